"""Parquet files, whose columns keep the types that they were saved with."""

import re
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from rulelearn.base import InputError
from rulelearn.io.layout.raw import Cells, RawTable, check_width
from rulelearn.io.options import Options
from rulelearn.io.sources import Source, check_size

_BATCH_CELLS = 2**21


def is_parquet(source: Source) -> bool:
    return source.suffix == ".parquet" or bool(re.match(rb"PAR1[\0-\x08\x15-\x19]", source.head))


def read_parquet(source: Source, options: Options, known: Collection[str]) -> RawTable:
    name, file = source.name, source.seekable()
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise InputError(
            f"{name} is a Parquet file, which needs pyarrow; run `pip install pyarrow`"
        ) from None
    damage = (pa.ArrowException, OSError, ValueError, OverflowError)
    remedy = "save it again, with columns of numbers, text, booleans or dates"
    try:
        parquet = pq.ParquetFile(file)
        fields = [f for f in parquet.schema_arrow if not f.name.startswith("__index_level_")]
    except damage as error:
        raise InputError(f"cannot read {name} as Parquet ({error}); {remedy}") from error
    check_width(name, len(fields))
    if source.whole:
        meta = parquet.metadata
        stored = sum(meta.row_group(at).total_byte_size for at in range(meta.num_row_groups))
        check_size(name, max(stored, 8 * meta.num_rows * len(fields)))

    def parts() -> Iterator[Cells]:
        done = 0
        try:
            for batch in parquet.iter_batches(_BATCH_CELLS // max(len(fields), 1)):
                pairs = zip(batch.schema.names, batch.columns, strict=True)
                columns = [_cells(c) for key, c in pairs if not key.startswith("__index_level_")]
                yield Cells(done + 1 + np.arange(len(batch)), columns)
                done += len(batch)
        except damage as error:
            raise InputError(f"cannot read {name} past row {done} ({error}); {remedy}") from error

    kinds = {at: _kind(field.type) for at, field in enumerate(fields)}
    numeric = {at for at, kind in kinds.items() if kind == "numeric"}
    names = [field.name for field in fields]
    return RawTable(name, names, parts(), kinds=kinds, decimal_point=numeric, row_word="row")


def _kind(dtype: Any) -> str:
    from pyarrow import types

    if types.is_integer(dtype) or types.is_floating(dtype) or types.is_decimal(dtype):
        return "numeric"
    if types.is_timestamp(dtype) or types.is_date(dtype):
        return "date"
    return "boolean" if types.is_boolean(dtype) else "categorical"


def _cells(column: Any) -> np.ndarray:
    import pyarrow as pa

    dtype = column.type
    if _kind(dtype) == "date":
        return column.to_numpy(zero_copy_only=False).astype("datetime64[us]")
    if pa.types.is_floating(dtype):
        return column.to_numpy(zero_copy_only=False).astype(float)
    if pa.types.is_signed_integer(dtype) and not column.null_count:
        return column.to_numpy().astype(np.int64)
    if pa.types.is_nested(dtype) or pa.types.is_binary(dtype):
        return np.array(["" if v is None else str(v) for v in column.to_pylist()], dtype=object)
    coded = column.cast(pa.string()).fill_null("").dictionary_encode()
    return np.array(coded.dictionary.to_pylist(), dtype=object)[coded.indices.to_numpy()]
