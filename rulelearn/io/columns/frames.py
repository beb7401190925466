"""Typing the columns of a frame, by the reader that types those of a file."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from rulelearn.base import Codes, InputError, as_text
from rulelearn.io.cells.floats import widened
from rulelearn.io.cells.labels import GAP_WORDS, merge, tidy
from rulelearn.io.columns.convert import Converter
from rulelearn.io.columns.distinct import DistinctTexts, likely_kind
from rulelearn.io.columns.reader import ColumnReader
from rulelearn.io.layout.raw import Cells, RawTable
from rulelearn.io.options import Options
from rulelearn.io.reading import (
    REVISION,
    ColumnReading,
    Reading,
    attach,
    kind_of,
    notes_of,
    reading_of,
)

_GLANCE = 10_000  # rows that usually show every category, sparing a pass over the rest
_NARROW = (np.float32, np.float16)
_TEXT = ("string", "bytes", "time")  # as pandas calls what a column of objects holds
_MIXED = ("mixed", "mixed-integer")


def factorized(series: pd.Series) -> tuple[Codes, Any]:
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


def cell_text(value: object) -> str:
    """A cell as a file would hold it.

    >>> [cell_text(value) for value in (b"foul", np.float32(0.3), 2.0)]
    ['foul', '0.3', '2']
    """
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return as_text(float(str(value)) if isinstance(value, _NARROW) else value)


def holds_text(series: pd.Series) -> bool:
    """Whether a column has text whose type is still open. A `category` has its type."""
    if isinstance(series.dtype, pd.CategoricalDtype) or series.dtype.kind in "biufcmM":
        return False
    if (held := dtypes.infer_dtype(series)) not in _MIXED:
        return held in _TEXT
    return any(isinstance(value, str | bytes) for value in series)


def plain_words(series: pd.Series) -> pd.Series | None:
    """A column of text as a `category`, if it has only words that reading would leave alone."""
    codes, distinct = factorized(series)
    texts = distinct.tolist()
    if not all(type(text) is str and text[:1].isalpha() and text == tidy(text) for text in texts):
        return None
    column = DistinctTexts(codes, texts, np.bincount(codes + 1, minlength=len(texts) + 1)[1:])
    if column.without(GAP_WORDS) is not column or likely_kind(column) != "categorical":
        return None
    if merge(texts, column.counts.tolist(), (), keep_case=False) != texts:
        return None
    words = pd.Categorical.from_codes(codes, distinct, validate=False)
    return pd.Series(words, index=series.index, name=series.name)


def marks_values(markers: Iterable[str]) -> bool:
    """Whether a marker of a gap could be a number or a date, as -9 is."""
    return any(character.isdigit() for marker in markers for character in marker)


def exact(series: pd.Series) -> pd.Series:
    """The column with narrow floats as the decimals that they print as. Any other is not copied."""
    dtype = getattr(series.dtype, "subtype", series.dtype)  # that of a sparse column's values
    if isinstance(dtype, pd.CategoricalDtype):
        if dtype.categories.dtype not in _NARROW:
            return series
        return series.cat.rename_categories(widened(dtype.categories.to_numpy()))
    if dtype.kind == "f" and dtype.itemsize < 8:
        values = widened(series.to_numpy(f"f{dtype.itemsize}", na_value=np.nan))
        return pd.Series(values, index=series.index, name=series.name, copy=False)
    if dtypes.is_object_dtype(dtype) and not set(map(type, series.to_numpy())).isdisjoint(_NARROW):
        return series.map(lambda cell: float(str(cell)) if isinstance(cell, _NARROW) else cell)
    return series


def typed_frame(frame: pd.DataFrame, options: Options) -> pd.DataFrame:
    """What `read_table` makes of a frame. It keeps what an earlier call found out."""
    for name in ("format", "separator", "encoding", "header_row", "skip_row", "sheet"):
        if getattr(options, name) not in (None, ()):
            raise InputError(f"a table in memory has no {name}; leave that option out")
    typed, readings = read_frame(frame, options)
    typed.attrs, earlier = frame.attrs, (reading_of(frame) or Reading()).columns
    stored = options.reading.columns if options.reading else ()
    columns = {c.name: c for c in (*earlier, *stored, *readings) if c.name in typed}
    revision = options.reading.revision if options.reading else REVISION
    return attach(typed, Reading(tuple(columns.values()), None, revision), notes_of(frame))


def read_frame(
    frame: pd.DataFrame, options: Options, rows: Sequence[int] | Codes | None = None
) -> tuple[pd.DataFrame, tuple[ColumnReading, ...]]:
    """A frame with typed columns, and how those that needed reading were read.

    A column that has its type keeps it, without a copy, unless the options ask for another or
    mark gaps in it. `rows` are the rows' positions for messages, if they are part of a table.
    """
    table = RawTable("the table", list(frame.columns), (), row_word="row")
    converter = Converter(table, table.header, options)
    columns = {reader.name: frame.iloc[:, reader.position] for reader in converter.readers}
    columns = {name: own if own.dtype == object else exact(own) for name, own in columns.items()}
    converter.readers = [r for r in converter.readers if _needs_reading(columns[r.name], r)]
    cells: list[Any] = [np.empty(0, dtype=object)] * frame.shape[1]
    for reader in converter.readers:
        cells[reader.position] = _cells(columns[reader.name], reader)
    lines = np.arange(len(frame)) if rows is None else np.asarray(rows)
    typed = converter.convert(Cells(lines + 1, cells))
    arrays = {name: typed.get(name, own).array for name, own in columns.items()}
    readings = tuple(reader.reading for reader in converter.readers if reader.reading)
    return pd.DataFrame(arrays, index=frame.index, copy=False), readings


def _needs_reading(series: pd.Series, reader: ColumnReader) -> bool:
    earlier, own = reader.reading, kind_of(series.dtype)
    wanted = reader.given_kind or (earlier.kind if earlier else own)
    if series.dtype == object or holds_text(series) or wanted != own:
        return True
    if own == "categorical":
        return bool(earlier or reader.markers or reader.options.keep_case is False)
    return own != "boolean" and marks_values(reader.markers)


def _cells(series: pd.Series, reader: ColumnReader) -> Any:
    """A column as a format would hand it over. Text is a Categorical, which is quick to group."""
    table, at = reader.table, reader.position
    if isinstance(series.dtype, pd.CategoricalDtype):
        table.kinds[at] = "categorical"
        if series.cat.ordered:
            table.levels[at] = tuple(map(cell_text, series.cat.categories))
    elif isinstance(series.dtype, np.dtype) and series.dtype.kind in "mM":
        return series.dt.as_unit("us").to_numpy()
    elif series.dtype.kind == "f":
        table.decimal_point.add(at)
        return series.to_numpy(float, na_value=np.nan)
    codes, distinct = factorized(series)
    values = distinct.tolist()
    if any(isinstance(value, float | np.floating | Decimal) for value in values):
        table.decimal_point.add(at)
    merged, texts = pd.factorize(np.array([*map(cell_text, values), ""], dtype=object))
    return pd.Categorical.from_codes(merged[codes], pd.Index(texts, dtype=object), validate=False)
