"""From a DataFrame to cases: inferring a schema from training rows, and applying it to others."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from rulelearn.base import Array, Codes, InputError, as_text, listing, suggest, warn
from rulelearn.base.errors import UnseenValueWarning
from rulelearn.data.cases import Cases
from rulelearn.data.frames import as_frame
from rulelearn.data.schema import BOOLEANS, MISSING, UNSEEN, Attribute, Kind, Schema, names_rows
from rulelearn.io.reading import KINDS

_GLANCE = 10_000  # rows that usually show every category, sparing a pass over the rest
_INFERRED: dict[str, Kind] = {
    "boolean": "boolean",
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], "numeric"),
    **dict.fromkeys(["datetime64", "datetime", "date"], "date"),
}
TRUTH = {
    **dict.fromkeys(["false", "f", "no", "n", "0"], "false"),
    **dict.fromkeys(["true", "t", "yes", "y", "1"], "true"),
}


def encode(
    table: Any,
    schema: Schema | None = None,
    *,
    types: Mapping[str, str] | None = None,
    ignore: Collection[str] = (),
) -> Cases:
    """Encode a table as the `Cases` that learners and models work on.

    A text column that identifies its rows is left out with a warning, unless `types` names it.

    Parameters
    ----------
    table
        A pandas DataFrame, a 2-d array or a list of rows. Columns may hold text, numbers, booleans,
        dates and gaps.
    schema
        The attributes of earlier cases, such as the training rows. Columns are matched by name.
        Without it, a schema is inferred from the table.
    types
        Column name to `"categorical"`, `"numeric"`, `"boolean"` or `"date"`, where the inferred
        kind is wrong. Used only without `schema`.
    ignore
        Columns to leave out. Used only without `schema`.

    Examples
    --------
    >>> import pandas as pd
    >>> from rulelearn import encode
    >>> known = encode(pd.DataFrame({"odor": ["none", "foul"], "size": [3, 8]}))
    >>> [attribute.kind for attribute in known.schema]
    ['categorical', 'numeric']
    >>> later = encode(pd.DataFrame({"size": [5], "odor": ["none"]}), known.schema)
    >>> later.column("odor").tolist()
    [1]
    """
    frame = as_frame(table)
    if schema is None:
        return _infer(frame, types or {}, [ignore] if isinstance(ignore, str) else ignore)
    if absent := [name for name in schema.names if name not in frame.columns]:
        raise InputError(
            f"the table lacks the column {listing(absent)}, which the model was fit on"
        )
    columns = tuple(_apply(attribute, frame[attribute.name]) for attribute in schema)
    amounts = {name: as_numbers(frame[name]) for name in schema.amounts if name in frame.columns}
    return Cases(schema, columns, len(frame), amounts)


def _infer(frame: pd.DataFrame, types: Mapping[str, Any], ignore: Collection[str]) -> Cases:
    for name in (*types, *ignore):
        if name not in frame.columns:
            raise InputError(f"there is no column {name!r}; {suggest(name, frame.columns)}")
    attributes, columns, ignored = [], [], []
    for name, series in frame.items():
        found = None if name in ignore else _infer_column(name, series, types.get(name))
        if found is None:
            ignored.append(name)
        else:
            attributes.append(found[0])
            columns.append(found[1])
    return Cases(Schema(attributes, ignored), tuple(columns), len(frame))


def _infer_column(
    name: str, series: pd.Series, given: Kind | None
) -> tuple[Attribute, Array] | None:
    if given is not None and given not in KINDS:
        raise InputError(f"{given!r} is no type for column {name!r}; {suggest(given, KINDS)}")
    kind = given or _kind(name, series)
    if kind != "categorical":
        attribute = Attribute(name, kind, BOOLEANS if kind == "boolean" else ())
        return attribute, _apply(attribute, series)
    codes, distinct = _factorize(series)
    if given is None and names_rows(len(distinct), int(np.count_nonzero(codes >= 0))):
        warn(f"column {name!r} is left out: nearly every row has its own value, as identifiers do")
        return None
    texts = [as_text(value) for value in distinct]
    attribute = Attribute(name, kind, sorted(set(texts) - {""}))
    return attribute, _recode(attribute, codes, texts)


def _kind(name: str, series: pd.Series) -> Kind:
    if dtypes.is_complex_dtype(series):
        raise InputError(f"Complex data not supported: column {name!r} holds complex numbers")
    if dtypes.is_timedelta64_dtype(series):
        return "numeric"
    inferred = dtypes.infer_dtype(series.dropna() if series.dtype == object else series)
    return _INFERRED.get(inferred, "categorical")


def _apply(attribute: Attribute, series: pd.Series) -> Array:
    if attribute.ordered:
        return as_numbers(series) if attribute.kind == "numeric" else _seconds(series)
    codes, distinct = _factorize(series)
    texts = [as_text(value) for value in distinct]
    if attribute.kind == "boolean":
        texts = [TRUTH.get(text.strip().casefold(), text) for text in texts]
    return _recode(attribute, codes, texts)


def _factorize(series: pd.Series) -> tuple[Codes, Any]:
    """Codes, -1 for a gap, and the distinct values that occur."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, values = series.cat.codes.to_numpy(), series.cat.categories
        used = np.zeros(len(values) + 1, dtype=bool)
        for part in (codes[:_GLANCE], codes[_GLANCE:]):
            used[part] = True
            if used[:-1].all():
                return codes, values
        return np.append(np.cumsum(used[:-1]) - 1, -1)[codes], values[used[:-1]]
    try:
        return pd.factorize(series)
    except TypeError:  # unhashable cells, such as lists
        return pd.factorize(series.map(str, na_action="ignore"))


def _recode(attribute: Attribute, codes: Codes, texts: list[str]) -> Codes:
    table = [attribute.codes.get(text, UNSEEN if text else MISSING) for text in texts]
    if unseen := [text for text, code in zip(texts, table, strict=True) if code == UNSEEN]:
        message = (
            f"column {attribute.name!r} has values that the model never saw: {listing(unseen, 4)}. "
            "They equal none of the values that it tests for"
        )
        warn(UnseenValueWarning(message, attribute.name))
    smallest = np.min_scalar_type(-len(attribute.values) - 2)
    if table == list(range(len(table))):
        return codes.astype(smallest, copy=False)
    return np.array([*table, MISSING], dtype=smallest)[codes]


def as_numbers(series: pd.Series) -> Array:
    """A column as float64 with NaN for gaps. Plain integers stay as they are, to save a copy."""
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iu":
        return series.to_numpy()
    if dtypes.is_timedelta64_dtype(series):
        series = series.dt.total_seconds()
    elif not dtypes.is_numeric_dtype(series):
        series = _converted(series, pd.to_numeric(series.astype(object), errors="coerce"), "number")
    return series.to_numpy(dtype=np.float64, na_value=np.nan)


def _seconds(series: pd.Series) -> Array:
    if not dtypes.is_datetime64_any_dtype(series):
        parsed = pd.to_datetime(series.astype(object), errors="coerce", format="ISO8601", utc=True)
        series = _converted(series, parsed, "date, written as 2024-01-31")
    moments = pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
    return (moments - np.datetime64(0, "us")) / np.timedelta64(1, "s")


def _converted(before: pd.Series, after: pd.Series, wanted: str) -> pd.Series:
    for row in np.flatnonzero(after.isna().to_numpy() & before.notna().to_numpy()):
        if str(before.iloc[row]).strip():
            raise InputError(
                f"column {before.name!r}, row {row + 1}: {before.iloc[row]!r} is not a {wanted}; "
                "correct it or leave it empty"
            )
    return after
