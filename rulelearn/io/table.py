"""The one way in for tables."""

import sys
from collections.abc import Iterator, Mapping
from typing import IO, Any

import pandas as pd

from rulelearn.errors import InputError
from rulelearn.files import StrPath
from rulelearn.io.reading import ColumnReading, Reading, attach


def read_table(
    source: StrPath | IO[Any],
    *,
    reading: Reading | None = None,
    types: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Read a CSV file into numeric, boolean and text columns."""
    try:
        cells = pd.read_csv(
            sys.stdin.buffer if source == "-" else source, dtype=str, na_filter=False
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {source}: {error}") from error
    kinds = {column.name: column.kind for column in (reading or Reading()).columns}
    kinds |= types or {}
    read = {name: _column(cells[name], kinds.get(name)) for name in cells}
    frame = pd.DataFrame({name: values for name, (values, _) in read.items()})
    return attach(frame, Reading(tuple(ColumnReading(n, kind) for n, (_, kind) in read.items())))


def _column(cells: pd.Series, kind: str | None) -> tuple[pd.Series, str]:
    cells = cells.str.strip()
    cells = cells.mask(cells.isin(["", "?"]))
    if kind in (None, "boolean") and cells.dropna().str.lower().isin(["true", "false"]).all():
        return cells.str.lower().map({"true": True, "false": False}).astype("boolean"), "boolean"
    numbers = pd.to_numeric(cells, errors="coerce")
    if kind in (None, "numeric") and numbers.count() == cells.count():
        return numbers, "numeric"
    return cells.astype("category"), "categorical"


def read_chunks(
    source: StrPath | IO[Any], *, reading: Reading | None = None, rows: int = 100_000
) -> Iterator[pd.DataFrame]:
    """Read a table as frames of at most `rows` rows."""
    frame = read_table(source, reading=reading)
    for start in range(0, len(frame), rows):
        yield frame.iloc[start : start + rows]
