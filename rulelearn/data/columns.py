"""A frame's columns, typed as a file's are: afresh for training, and later by a stored reading."""

import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import attrs
import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from rulelearn.base import Codes, InputError, InputWarning, as_text, warn
from rulelearn.data.schema import BOOLEANS, Attribute, Schema
from rulelearn.data.times import written_as
from rulelearn.io.cells.labels import GAP_WORDS, SHEET_ERRORS, fold
from rulelearn.io.cells.ordinal import stated_levels
from rulelearn.io.columns.distinct import DistinctTexts, parse
from rulelearn.io.columns.frames import (
    cell_text,
    exact,
    factorized,
    holds_text,
    marks_values,
    plain_words,
    read_frame,
)
from rulelearn.io.options import Options
from rulelearn.io.reading import KINDS, REVISION, ColumnReading, Reading, attach, reading_of

Columns = dict[str, pd.Series]
NO_READING = Reading(revision=REVISION)


def training_columns(
    frame: pd.DataFrame, types: Mapping[str, Any], ignore: Collection[str] = ()
) -> tuple[Columns, Reading]:
    """The columns that are not ignored, each with a type, and how they were read.

    A column that `read_table` has read is not typed again, and a `category` stays as it is.
    """
    earlier = reading_of(frame) or NO_READING
    columns = {name: _unpacked(series) for name, series in frame.items() if name not in ignore}
    ordinal = [name for name, kind in types.items() if stated_levels(name, kind) is not None]
    kinds = {name: kind for name, kind in types.items() if name not in ordinal and kind in KINDS}
    kinds |= dict.fromkeys(ordinal, "categorical")
    before = {c.name: c for c in earlier.columns if kinds.get(c.name, c.kind) == c.kind}
    texts = {name: own for name, own in columns.items() if _is_unread(own, kinds.get(name))}
    columns |= {name: _settled(own) for name, own in columns.items() if name not in texts}
    known = {name: texts.pop(name) for name in before if name in texts}
    for name in [name for name in texts if name not in kinds]:
        if (words := plain_words(texts[name])) is not None:
            columns[name] = words
            del texts[name]
    readings = {name: reading for name, reading in before.items() if name in columns}
    stated = {name: types[name] for name in kinds}
    again = _read(known, earlier, {name: stated[name] for name in known if name in stated})
    for typed, found in (again, _read_afresh(texts, stated)):
        blank = typed.keys() - {column.name for column in found}
        columns |= {n: own.astype(object) if n in blank else own for n, own in typed.items()}
        readings |= {column.name: column for column in found}
    ordered = tuple(readings[name] for name in columns if name in readings)
    return columns, Reading(ordered, earlier.encoding, REVISION)


def typed_table(
    frame: pd.DataFrame, types: Mapping[str, Any], ignore: Collection[str]
) -> pd.DataFrame:
    """The table with its reading attached, so that any of its rows are typed as the whole is.

    Text that stays text keeps its dtype, which a user's pipeline may select it by.
    """
    columns, reading = training_columns(frame, types, ignore)
    read = {column.name for column in reading.columns if column.kind != "categorical"}
    typed = frame.copy(deep=False)
    for name in frame.columns:
        if name in read and columns[name].dtype != frame[name].dtype:
            typed[name] = columns[name].array
    whole = {c.name: c for c in (*(reading_of(frame) or reading).columns, *reading.columns)}
    return attach(typed, attrs.evolve(reading, columns=tuple(whole.values()))) if whole else frame


def later_columns(frame: pd.DataFrame, kinds: Mapping[str, str], reading: Reading) -> Columns:
    """The columns named in `kinds`. Numbers and dates are read as in training."""
    columns, unread = {name: frame[name] for name in kinds}, {}
    stored = {column.name: column for column in reading.columns}
    for name, series in columns.items():
        if (kind := kinds[name]) not in ("numeric", "date"):
            continue
        own = stored[name] if name in stored and stored[name].kind == kind else None
        if not reading.current:
            needs_reading = _is_beyond_pandas(series, kind)
        else:
            marked = own is not None and series.dtype.kind != "b" and marks_values(own.gaps)
            needs_reading = marked or _is_unread(series, kind)
            columns[name] = series if needs_reading else _settled(series)
        if needs_reading:
            unread[name] = own or _unrecorded(name, kind, reading)
    part = {name: columns[name] for name in unread}
    return columns | _read(part, attrs.evolve(reading, columns=tuple(unread.values())))[0]


def later_texts(
    series: pd.Series, attribute: Attribute, reading: Reading
) -> tuple[Codes, list[str]]:
    """Codes, -1 for a gap, and their texts. One that the attribute lacks is read as in a file.

    So it may turn out to be a gap, which is the empty text, or another spelling of a known value.
    """
    codes, distinct = factorized(series)
    distinct = written_as(distinct, attribute.values)
    if not reading.current:
        return codes, [as_text(value) for value in distinct]
    texts = list(map(cell_text, distinct.to_numpy() if distinct.dtype.kind == "f" else distinct))
    if new := [at for at, text in enumerate(texts) if text and text not in attribute.codes]:
        rows = np.empty(len(texts) + 1, dtype=np.intp)
        rows[codes[::-1]] = np.arange(len(codes))[::-1]  # where each is first met
        column = {attribute.name: pd.Series([texts[at] for at in new], dtype=object)}
        own = column_reading(attribute, reading)
        if any(c.keep_case for c in (reading_of(series.to_frame()) or NO_READING).columns):
            own = attrs.evolve(own, keep_case=True)  # as `read_table` was told, or found
        [read] = _read(column, attrs.evolve(reading, columns=(own,)), rows=rows[new])[0].values()
        for at, text in zip(new, read.tolist(), strict=True):
            texts[at] = text if isinstance(text, str) else ""
    return codes, texts


def later_truths(texts: list[str], attribute: Attribute, reading: Reading) -> list[str]:
    """The texts of a boolean column, with a file's gaps and its words for true and false.

    Any other word stays, as a value that training never met.
    """
    if not reading.current or set(texts) <= set(BOOLEANS):
        return texts
    markers = map(str.lower, column_reading(attribute, reading).gaps)
    column = DistinctTexts.of(np.array(texts, dtype=object))
    column = column.without(frozenset(["", "?", *markers, *GAP_WORDS, *SHEET_ERRORS]))
    truths = parse(column, "boolean", declared=True).values[""]
    read = [t if v != v else BOOLEANS[int(v)] for t, v in zip(column.texts, truths, strict=True)]
    return [read[code] if code >= 0 else "" for code in column.codes]


def column_reading(attribute: Attribute, reading: Reading) -> ColumnReading:
    """How to read an attribute from text, even if training had it typed."""
    kind = attribute.kind if attribute.kind in KINDS else "categorical"
    stored = (c for c in reading.columns if (c.name, c.kind) == (attribute.name, kind))
    if kind != "categorical":
        return next(stored, ColumnReading(attribute.name, kind))
    apart = len(set(map(fold, attribute.values))) < len(attribute.values)
    own = next(stored, ColumnReading(attribute.name, kind, keep_case=apart))
    return attrs.evolve(own, spellings=tuple(dict.fromkeys([*own.spellings, *attribute.values])))


def file_reading(schema: Schema, reading: Reading) -> Reading:
    """How to read a later file for a model with this schema and stored reading."""
    if not reading.current:
        return reading
    columns = {column.name: column for column in reading.columns}
    columns |= {a.name: column_reading(a, reading) for a in schema if a.kind != "boolean"}
    return attrs.evolve(reading, columns=tuple(columns.values()))


def _unrecorded(name: str, kind: str, reading: Reading) -> ColumnReading:
    """A column that has no record follows the others' decimal mark, if they agree on one."""
    marks = {column.decimal for column in reading.columns if kind == "numeric"} - {None}
    return ColumnReading(name, kind, decimal=marks.pop() if len(marks) == 1 else None)


def _is_unread(series: pd.Series, kind: str | None) -> bool:
    """Whether it holds text, or values that only their text can turn into the `kind`."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        return kind not in (None, "categorical")
    if kind == "date" and dtypes.is_numeric_dtype(series):
        return bool(series.notna().any())
    return holds_text(series)


def _unpacked(series: pd.Series) -> pd.Series:
    """An ordered Arrow dictionary as the ordered Categorical that it stands for."""
    if not getattr(getattr(series.dtype, "pyarrow_dtype", None), "ordered", False):
        return series
    return series.array.__arrow_array__().to_pandas().set_axis(series.index).rename(series.name)


def _settled(series: pd.Series) -> pd.Series:
    """A column that needs no reading, with narrow floats as they print, and durations as such."""
    if series.dtype == object and dtypes.infer_dtype(series) in ("timedelta", "timedelta64"):
        return pd.to_timedelta(series)
    return exact(series)


def _is_beyond_pandas(series: pd.Series, kind: str) -> bool:
    """Whether a column has text that the first revision of reading refused."""
    if not holds_text(series):
        return False
    texts = pd.Series(factorized(series)[1], dtype=object)
    texts = texts[texts.astype(str).str.strip() != ""]
    if kind == "numeric":
        return bool(pd.to_numeric(texts, errors="coerce").isna().any())
    return bool(pd.to_datetime(texts, errors="coerce", format="ISO8601", utc=True).isna().any())


def _read_afresh(
    columns: Columns, types: Mapping[str, Any]
) -> tuple[Columns, tuple[ColumnReading, ...]]:
    """Text that would be refused in a file stays categories, as programs rely on, and warns."""
    types = {name: types[name] for name in columns if name in types}
    with suppress(InputError):
        return _read(columns, None, types)
    for name in [name for name in columns if name not in types]:
        try:
            with warnings.catch_warnings(action="ignore", category=InputWarning):
                _read({name: columns[name]}, None)
        except InputError as error:
            warn(f"column {name!r} is taken as categories. {error}")
            types[name] = "categorical"
    return _read(columns, None, types)


def _read(
    columns: Columns,
    reading: Reading | None,
    types: Mapping[str, Any] | None = None,
    rows: Codes | None = None,
) -> tuple[Columns, tuple[ColumnReading, ...]]:
    if not columns:
        return {}, ()
    frame = pd.DataFrame(columns, copy=False)
    try:
        typed, readings = read_frame(frame, Options(reading=reading, types=types), rows)
    except InputError as error:
        raise InputError(f"{error}. A frame takes options through read_table(X, ...)") from None
    return dict(typed.items()), readings
