"""Tables and columns that are already in memory, whatever holds them, as pandas objects."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import attrs
import numpy as np
import pandas as pd

from rulelearn.base import InputError, listing
from rulelearn.base.limits import MAX_COLUMNS


def as_frame(table: Any) -> pd.DataFrame:
    """A table keeps its names, as text. An array's columns are named x0, x1 and so on.

    >>> as_frame([{"a": 1, "b": 2}, {"b": 4, "a": 3}]).to_dict("list")
    {'a': [1, 3], 'b': [2, 4]}
    """
    return named_frame(table)[0]


def named_frame(table: Any) -> tuple[pd.DataFrame, bool]:
    """As `as_frame`, and whether any column had a name of its own, not just a number."""
    table = _gathered(table)
    frame = _with_names(table)
    named = frame is not None and any(isinstance(name, str) for name in frame.columns)
    frame = _from_array(table) if frame is None else frame
    if frame.shape[1] > MAX_COLUMNS:
        raise InputError(f"the table has {frame.shape[1]:,} columns; the limit is {MAX_COLUMNS:,}")
    if not all(isinstance(name, str) for name in frame.columns):
        frame = frame.set_axis([str(name) for name in frame.columns], axis=1)
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise InputError(f"more than one column is named {listing(repeated)}; rename them")
    return frame, named


def reusable(table: Any) -> Any:
    """The table in a form that is quick to ask for again, and that has names only if it had."""
    table = _gathered(table)
    frame, named = named_frame(table)
    return frame if named else table


def as_column(values: Any) -> Any:
    """Another library's column as a Series, and its table as a DataFrame. Anything else stays."""
    if isinstance(values, pd.Series | pd.DataFrame | np.ndarray | list | tuple | str | None):
        return values
    found = _from_library(values)
    return values if found is None else found


def _gathered(table: Any) -> Any:
    """What can be gone through only once, as a list of rows or as an Arrow table."""
    if not isinstance(table, Iterator):
        return table
    return _from_stream(table) if hasattr(table, "__arrow_c_stream__") else list(table)


def _with_names(table: Any) -> pd.DataFrame | None:
    """The frame of a table that labels its columns; None for any other."""
    if isinstance(table, pd.DataFrame):
        return table
    if hasattr(table, "toarray"):
        raise InputError("sparse input is not supported; pass X.toarray()")
    if isinstance(table, np.ndarray | np.void):
        fields = table.dtype.names
        return _from_columns({n: np.atleast_1d(table[n]) for n in fields}) if fields else None
    if isinstance(table, Mapping) and any(map(pd.api.types.is_list_like, table.values())):
        if lone := [name for name, own in table.items() if not pd.api.types.is_list_like(own)]:
            raise InputError(
                f"some columns have many values, but {listing(lone, 3)} only one; give each "
                "column a value for each row, or put a single record in a list"
            )
        return _from_columns(table)
    if (record := _record(table)) is not None:
        return _from_records([record], [table.name] if isinstance(table, pd.Series) else None)
    if not isinstance(table, list | tuple):
        return found if isinstance(found := _from_library(table), pd.DataFrame) else None
    return _from_records(list(map(_record, table))) if table and _record(table[0]) else None


def _record(row: Any) -> Mapping[Any, Any] | None:
    """One row's values by name, if it has names."""
    if isinstance(row, Mapping):
        return row
    if isinstance(row, pd.Series):
        named = any(isinstance(name, str) for name in row.index) and row.index.is_unique
        return dict(zip(row.index, row.array, strict=True)) if named else None
    if isinstance(row, np.void) and row.dtype.names:
        return {name: row[name] for name in row.dtype.names}
    if dataclasses.is_dataclass(row):
        return {field.name: getattr(row, field.name) for field in dataclasses.fields(row)}
    if attrs.has(type(row)):
        return attrs.asdict(row, recurse=False)
    if hasattr(row, "_asdict"):
        return row._asdict()
    return dict(row) if hasattr(row, "keys") else None  # such as a row from sqlite3


def _from_records(records: list[Any], index: list[Any] | None = None) -> pd.DataFrame:
    """A name that a record lacks is a gap there."""
    if (odd := next((at for at, one in enumerate(records) if one is None), None)) is not None:
        raise InputError(f"row {odd + 1} has no names, but the first row has; give all rows alike")
    names = dict.fromkeys(name for record in records for name in record)
    frame = _from_columns({name: [record.get(name) for record in records] for name in names})
    return frame if index in (None, [None]) else frame.set_axis(index)


def _from_columns(columns: Mapping[Any, Any]) -> pd.DataFrame:
    try:
        return pd.DataFrame({name: _held(values) for name, values in columns.items()}, copy=False)
    except ValueError as error:
        raise InputError(f"each column needs one value for each row ({error})") from error


def _held(values: Any) -> Any:
    """Beside a gap, pandas would widen narrow floats by their bits, so they stay as objects."""
    if isinstance(values, list | tuple) and {np.float32, np.float16} & set(map(type, values)):
        return np.array(values, dtype=object)
    return as_column(values)


def _from_library(native: Any) -> pd.DataFrame | pd.Series | None:
    """An Arrow, Polars or other such table or column; None if it is none."""
    import narwhals as nw

    try:
        found = nw.from_native(native, pass_through=True, allow_series=True)
        if found is native and hasattr(native, "__arrow_c_stream__"):
            found = _from_stream(native)
        found = found.collect() if isinstance(found, nw.LazyFrame) else found
    except nw.exceptions.DuplicateError as error:
        raise InputError("more than one column has the same name; rename them") from error
    try:
        return found.to_pandas() if hasattr(found, "to_pandas") else None
    except ModuleNotFoundError:  # Polars converts through pyarrow
        if isinstance(found, nw.Series):
            return _without_arrow(found)
        return pd.DataFrame({name: _without_arrow(found[name]) for name in found.columns})


def _from_stream(native: Any) -> Any:
    import pyarrow as pa

    chunks = pa.chunked_array(native)
    return pa.Table.from_struct_array(chunks) if pa.types.is_struct(chunks.type) else chunks


def _without_arrow(column: Any) -> pd.Series:
    import narwhals as nw

    series = pd.Series(column.to_numpy(), name=column.name)
    if column.dtype == nw.Enum:
        return series.astype(pd.CategoricalDtype(column.dtype.categories, ordered=True))
    return series.astype("category") if column.dtype == nw.Categorical else series


def _from_array(table: Any) -> pd.DataFrame:
    array = np.asarray(table, dtype=object if isinstance(table, list | tuple) else None)
    if array.ndim != 2:
        raise InputError(
            f"expected a table of rows and columns, not an array of shape {array.shape}. "
            "Reshape your data: X.reshape(-1, 1) for one column, X.reshape(1, -1) for one row"
        )
    names = [f"x{place}" for place in range(array.shape[1])]
    return pd.DataFrame(table if np.ma.isMaskedArray(table) else array, columns=names, copy=False)
