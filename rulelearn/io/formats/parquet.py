"""Parquet files and folders of them, whose columns keep the types that they were saved with."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

import numpy as np

from rulelearn.base import InputError
from rulelearn.base.files import check_input
from rulelearn.io.layout.raw import Cells, RawTable, check_width
from rulelearn.io.options import Options
from rulelearn.io.sources import Source, check_size

_BATCH_CELLS = 2**21
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"

Piece = tuple[str, Path | IO[bytes], Mapping[str, str]]  # a name, a file and its partition's values


def is_parquet(source: Source) -> bool:
    return source.suffix == ".parquet" or bool(re.match(rb"PAR1[\0-\x08\x15-\x19]", source.head))


def read_parquet(source: Source, options: Options, known: Collection[str]) -> RawTable:
    return _table(source.name, [(source.name, source.seekable(), {})], options, source.whole)


def read_folder(name: str, options: Options, *, whole: bool) -> RawTable:
    """The files of a folder as one table. A folder named `year=2024` gives its rows a column."""
    folder = Path(os.path.expanduser(name))
    if (folder / "_delta_log").is_dir() or (folder / ".hoodie").is_dir():
        raise InputError(f"{name} keeps old versions of its rows too; export it as plain Parquet")
    paths = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    paths = [p for p in paths if not any(n[0] in "._" and "=" not in n for n in p.parts)]
    if not paths:
        raise InputError(f"{name} is a folder with no Parquet file in it; name a file")
    pieces: list[Piece] = []
    for path in sorted(paths, key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(20), str(p))):
        if path.suffix.lower() not in (".parquet", ".parq", ".pq", ""):
            raise InputError(
                f"{name} is a folder that holds {str(path)!r}; name one file, or a folder of "
                "Parquet files alone"
            )
        pairs = (map(unquote, part.split("=", 1)) for part in path.parts[:-1] if "=" in part)
        keys = {key: "" if value == _NO_PARTITION else value for key, value in pairs}
        check_input(folder / path)
        pieces.append((os.path.join(name, path), folder / path, keys))
    return _table(name, pieces, options, whole)


def _table(name: str, pieces: list[Piece], options: Options, whole: bool) -> RawTable:
    """Files are joined by their columns' names, with gaps where one lacks a column."""
    try:
        from rulelearn.io.formats.arrow import ArrowColumns
    except ImportError:
        raise InputError(
            f"{name} is Parquet, which needs pyarrow; run `pip install pyarrow`"
        ) from None
    layouts, size = [], 0
    for place, file, _ in pieces:
        with _opened(place, file, options) as parquet:
            layouts.append(ArrowColumns(parquet, options))
            meta = parquet.metadata
            stored = sum(meta.row_group(at).total_byte_size for at in range(meta.num_row_groups))
            size += max(stored, 8 * meta.num_rows * meta.num_columns)
    check_size(name, size, whole)
    kinds = {key: kind for layout in layouts for key, kind in layout.kinds.items()}
    kinds |= {key: kind for layout in layouts for key, kind in layout.kinds.items() if kind}
    kinds |= {(key, 0): None for *_, keys in pieces for key in keys if (key, 0) not in kinds}
    check_width(name, len(kinds))

    def parts() -> Iterator[Cells]:
        done = 0
        for (place, file, keys), layout in zip(pieces, layouts, strict=True):
            with _opened(place, file, options) as parquet:
                for batch in parquet.iter_batches(_BATCH_CELLS // max(len(kinds), 1)):
                    found, rows = layout.cells(batch), len(batch)
                    for at, key in enumerate(kinds):
                        if key not in found:
                            found[key] = np.full(rows, keys.get(key[0], ""), dtype=object)
                        if order := layout.orders.get(key):
                            table.levels[at] = (
                                *dict.fromkeys([*table.levels.get(at, ()), *order]),
                            )
                    yield Cells(done + 1 + np.arange(rows), [found[key] for key in kinds])
                    done += rows

    table = RawTable(name, [key for key, _ in kinds], parts(), row_word="row")
    table.kinds = {at: kind for at, kind in enumerate(kinds.values()) if kind}
    table.decimal_point = {at for at, kind in table.kinds.items() if kind == "numeric"}
    return table


@contextmanager
def _opened(name: str, file: Path | IO[bytes], options: Options) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    unit = "ns" if options.first_revision else "us"  # nanoseconds end in the year 2262
    try:
        with pq.ParquetFile(file, coerce_int96_timestamp_unit=unit) as parquet:
            yield parquet
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"cannot read {name} as Parquet ({error}); save it again, with columns of numbers, "
            "text, booleans or dates"
        ) from error
