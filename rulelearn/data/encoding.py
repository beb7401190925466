"""From a DataFrame to cases: inferring a schema from training rows, and applying it to others."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from rulelearn.base import Array, Codes, InputError, as_text, listing, suggest, warn
from rulelearn.base.errors import UnseenValueWarning
from rulelearn.data import scales
from rulelearn.data.cases import Cases
from rulelearn.data.columns import (
    NO_READING,
    later_columns,
    later_texts,
    later_truths,
    training_columns,
)
from rulelearn.data.frames import as_frame, spelled_as
from rulelearn.data.precision import comparable
from rulelearn.data.schema import (
    BOOLEANS,
    MISSING,
    UNSEEN,
    Attribute,
    Kind,
    Schema,
    names_rows,
    unit_of,
)
from rulelearn.io.cells.labels import locate_name
from rulelearn.io.cells.ordinal import ORDINAL, Types
from rulelearn.io.columns.frames import factorized
from rulelearn.io.reading import KINDS, Reading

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
    types: Types | None = None,
    ignore: Collection[str] = (),
) -> Cases:
    """Encode a table as the `Cases` that learners and models work on.

    A text column that identifies its rows is left out with a warning, unless `types` names it.

    Parameters
    ----------
    table
        A pandas, Polars or Arrow table, an array, a list of rows or records, or a dict of columns.
        Text is typed as in a file, so it may hold numbers, dates, booleans and gaps.
    schema
        The attributes of earlier cases, such as the training rows. Columns are matched by name,
        and read as those were. Without it, a schema is inferred from the table.
    types
        Column name to `"categorical"`, `"numeric"`, `"boolean"` or `"date"`, where the inferred
        kind is wrong, or to a list of its categories in rising order. Used only without `schema`.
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
        return _infer(frame, *column_options(frame, types, ignore))
    frame = spelled_as(frame, (*schema.names, *schema.ignored))
    if absent := [name for name in schema.names if name not in frame.columns]:
        raise InputError(
            f"the table lacks the column {listing(absent)}, which the model was fit on"
        )
    reading, carried = schema.reading or Reading(), [n for n in schema.amounts if n in frame]
    kinds = {attribute.name: attribute.kind for attribute in schema}
    typed = later_columns(frame, {**kinds, **dict.fromkeys(carried, "numeric")}, reading)
    columns = tuple(_apply(attribute, typed[attribute.name], reading) for attribute in schema)
    return Cases(schema, columns, len(frame), {name: _numbers(typed[name]) for name in carried})


def column_options(
    frame: pd.DataFrame, types: Mapping[str, Any] | None, ignore: Collection[str]
) -> tuple[dict[str, Any], list[str]]:
    """`types` and `ignore`, with each column named as the table names it."""

    def spell(name: str) -> str:
        return frame.columns[locate_name(name, frame.columns, f"there is no column {name!r}")]

    ignored = [ignore] if isinstance(ignore, str) else ignore
    return {spell(name): kind for name, kind in (types or {}).items()}, list(map(spell, ignored))


def encode_roughly(frame: pd.DataFrame) -> Cases:
    """As `encode`, for a summary, where values that a float cannot tell apart do no harm."""
    return _infer(frame, {}, (), checked=False)


def _infer(
    frame: pd.DataFrame, types: Mapping[str, Any], ignore: Collection[str], *, checked: bool = True
) -> Cases:
    typed, reading = training_columns(frame, types, ignore)
    attributes, columns, ignored = [], [], []
    for name in frame.columns:
        given = types.get(name)
        found = None if name in ignore else _infer_column(name, typed[name], given, reading)
        if found is None:
            ignored.append(name)
            continue
        attribute, column = found
        attributes.append(attribute)
        columns.append(comparable(attribute, typed[name], column) if checked else column)
    reading = reading.restrict(attribute.name for attribute in attributes)
    return Cases(Schema(attributes, ignored, reading=reading), tuple(columns), len(frame))


def _infer_column(
    name: str, series: pd.Series, given: Any, reading: Reading
) -> tuple[Attribute, Array] | None:
    if ordinal := scales.ordinal_attribute(name, series, given):
        return ordinal, _apply(ordinal, series)
    if given is not None and given not in KINDS:
        hint = suggest(given, (*KINDS, ORDINAL))
        raise InputError(f"{given!r} is no type for column {name!r}; {hint}")
    kind = given or _kind(name, series)
    if kind != "categorical":
        attribute = Attribute(name, kind, BOOLEANS if kind == "boolean" else ())
        column = _numbers(series) if kind == "numeric" else _apply(attribute, series)
        if kind == "numeric":
            attribute = scales.numeric_attribute(name, series, column, unit_of(name, reading))
        return attribute, column
    codes, distinct = factorized(series)
    if given is None and names_rows(len(distinct), int(np.count_nonzero(codes >= 0))):
        warn(f"column {name!r} is left out: nearly every row has its own value, as identifiers do")
        return None
    texts = [as_text(value) for value in distinct]
    attribute = Attribute(name, kind, sorted(set(texts) - {""}))
    return attribute, _recode(attribute, codes, texts)


def _kind(name: str, series: pd.Series) -> Kind:
    if dtypes.is_complex_dtype(series):
        raise InputError(f"Complex data not supported: column {name!r} holds complex numbers")
    if scales.is_duration(series):
        return "numeric"
    inferred = dtypes.infer_dtype(series.dropna() if series.dtype == object else series)
    return _INFERRED.get(inferred, "categorical")


def _apply(attribute: Attribute, series: pd.Series, reading: Reading = NO_READING) -> Array:
    if attribute.ordinal:
        return scales.level_positions(attribute, *later_texts(series, attribute, reading))
    if attribute.kind == "numeric":
        return scales.on_scale(attribute, series, _numbers(series), current=reading.current)
    if attribute.kind == "date":
        return _seconds(series)
    if attribute.kind == "categorical":
        return _recode(attribute, *later_texts(series, attribute, reading))
    codes, distinct = factorized(series)
    texts = [TRUTH.get(text.strip().casefold(), text) for text in map(as_text, distinct)]
    return _recode(attribute, codes, later_truths(texts, attribute, reading))


def _recode(attribute: Attribute, codes: Codes, texts: list[str]) -> Codes:
    table = [attribute.codes.get(text, UNSEEN if text else MISSING) for text in texts]
    if unseen := {text: 0 for text, code in zip(texts, table, strict=True) if code == UNSEEN}:
        message = (
            f"column {attribute.name!r} has values that the model never saw: {listing(unseen, 4)}. "
            "They equal none of the values that it tests for"
        )
        warn(UnseenValueWarning(message, attribute.name))
    smallest = np.min_scalar_type(-len(attribute.values) - 2)
    if table == list(range(len(table))):
        return codes.astype(smallest, copy=False)
    return np.array([*table, MISSING], dtype=smallest)[codes]


def as_numbers(series: pd.Series, reading: Reading = NO_READING) -> Array:
    """A column as float64 with NaN for gaps. Text is read as in a file, by any `reading`."""
    name = str(series.name)
    return _numbers(later_columns(series.to_frame(name), {name: "numeric"}, reading)[name])


def _numbers(series: pd.Series) -> Array:
    """Plain integers stay as they are, to save a copy."""
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iu":
        return series.to_numpy()
    if scales.is_duration(series):
        series = series.dt.total_seconds()
    elif not dtypes.is_numeric_dtype(series):
        try:
            numbers = pd.to_numeric(series.astype(object), errors="coerce")
        except OverflowError:
            raise InputError(
                f"column {series.name!r} has a number beyond 1e308, which no model can compare; "
                "scale the column down, or leave it out"
            ) from None
        series = _converted(series, numbers, "number")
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
