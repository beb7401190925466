"""The cells of a Parquet file's columns, by their logical types. Importing this needs pyarrow."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import types

from rulelearn.io.cells.floats import widened
from rulelearn.io.options import Options

Key = tuple[str, int]  # a name, and how many earlier columns have it too


class ArrowColumns:
    """The columns of one file. Each field of a struct is a column, named as `address.city`."""

    def __init__(self, parquet: Any, options: Options) -> None:
        self.options, self.orders = options, dict[Key, list[str]]()
        self.marks = {c.path: {c.logical_type.type, c.converted_type} for c in parquet.schema}
        schema = parquet.schema_arrow
        self.earlier = {schema.names[at] for at in options.earlier(schema.names)}
        empty = [pa.nulls(0, field.type) for field in schema]
        columns = self._leaves(pa.RecordBatch.from_arrays(empty, schema=schema))
        self.kinds = {key: _kind(column.type) for key, column in columns}

    def cells(self, batch: Any) -> dict[Key, np.ndarray]:
        found = {}
        for key, column in self._leaves(batch):
            if types.is_dictionary(column.type) and column.type.ordered:
                self.orders[key] = list(filter(None, _texts(column.dictionary)))
            found[key] = _cells(column)
        return found

    def _leaves(self, batch: Any) -> Iterator[tuple[Key, Any]]:
        seen: Counter[str] = Counter()
        for field, whole in zip(batch.schema, batch.columns, strict=True):
            if not field.name.startswith("__index_level_"):
                for name, column in self._plain(field.name, field, whole):
                    yield (name, seen[name]), column
                    seen[name] += 1

    def _plain(self, name: str, field: Any, column: Any) -> Iterator[tuple[str, Any]]:
        """The column, or those inside it, in the few types that `_cells` takes."""
        period = _period(field)
        column = column.storage if isinstance(column, pa.ExtensionArray) else column
        dtype, marks = column.type, self.marks.get(name, set())
        # A model that was fitted on a frame has no record of its columns, and knows seconds.
        is_known = name in self.earlier or not (self.earlier or types.is_duration(dtype))
        if self.options.first_revision and is_known:
            yield name, _first_revision(column)
        elif types.is_struct(dtype) and name not in self.earlier:
            for inner, part in zip(dtype, column.flatten(), strict=True):
                yield from self._plain(f"{name}.{inner.name}", inner, part)
        elif period:
            ordinals = column.fill_null(pd.NaT.value).to_numpy()
            yield name, pa.array(pd.PeriodIndex.from_ordinals(ordinals, freq=period).start_time)
        elif "UUID" in marks:
            yield name, _mapped(column, lambda data: str(UUID(bytes=data)))
        elif "INTERVAL" in marks:
            yield name, _mapped(column, _milliseconds, pa.duration("ms"))
        elif types.is_time(dtype):
            yield name, column.cast(pa.time64("us"), safe=False).view(pa.duration("us"))
        elif types.is_floating(dtype) and not self.options.first_revision:
            yield name, pa.array(widened(column.to_numpy(zero_copy_only=False)))
        elif _is_binary(dtype.value_type if types.is_dictionary(dtype) else dtype):
            yield name, _mapped(column, _decoded)
        else:
            yield name, _mapped(column, str) if types.is_nested(dtype) else column


def _first_revision(column: Any) -> Any:
    """A column as the models of release 0.1 met it. A duration was a count of its own unit."""
    if types.is_nested(column.type) or types.is_binary(column.type):
        return _mapped(column, str)
    is_text = types.is_duration(column.type) or types.is_time(column.type)
    return column.cast(pa.string()) if is_text else column


def _period(field: Any) -> str | None:
    """The frequency of a column of pandas' periods, whether or not pyarrow knows the type yet."""
    if getattr(field.type, "extension_name", "") == "pandas.period":
        return str(field.type.freq)
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return str(json.loads(metadata[b"ARROW:extension:metadata"])["freq"])
    return None


def _mapped(column: Any, convert: Any, dtype: Any = None) -> Any:
    values = [None if value is None else convert(value) for value in column.to_pylist()]
    return pa.array(values, dtype or pa.string())


def _milliseconds(interval: bytes) -> int:
    """A month counts as 30 days, as it does in PostgreSQL and DuckDB."""
    months, days, rest = np.frombuffer(interval, "<i4").tolist()
    return (30 * months + days) * 86_400_000 + rest % 2**32


def _is_binary(dtype: Any) -> bool:
    tests = types.is_binary, types.is_large_binary, types.is_fixed_size_binary, types.is_binary_view
    return any(test(dtype) for test in tests)


def _decoded(data: bytes) -> str:
    """Older writers do not mark text as text. Other bytes are shown in hexadecimal."""
    try:
        return text if (text := data.decode()).isprintable() else data.hex()
    except UnicodeDecodeError:
        return data.hex()


def _kind(dtype: Any) -> str | None:
    numeric = types.is_integer, types.is_floating, types.is_decimal, types.is_duration
    if any(test(dtype) for test in numeric):
        return "numeric"
    if types.is_timestamp(dtype) or types.is_date(dtype):
        return "date"
    if types.is_null(dtype):
        return None
    return "boolean" if types.is_boolean(dtype) else "categorical"


def _cells(column: Any) -> np.ndarray:
    dtype = column.type
    if _kind(dtype) == "date":
        return column.to_numpy(zero_copy_only=False).astype("datetime64[us]")
    if types.is_duration(dtype):
        return column.to_numpy(zero_copy_only=False).astype("timedelta64[us]")
    if types.is_floating(dtype):
        return column.to_numpy(zero_copy_only=False).astype(float)
    if types.is_signed_integer(dtype) and not column.null_count:
        return column.to_numpy().astype(np.int64)
    return _texts(column)


def _texts(column: Any) -> np.ndarray:
    coded = column.cast(pa.string()).fill_null("").dictionary_encode()
    return np.array(coded.dictionary.to_pylist(), dtype=object)[coded.indices.to_numpy()]
