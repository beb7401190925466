"""The one way in for tables: whole, or a chunk of rows at a time."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import attrs
import pandas as pd

from rulelearn.base import InputError
from rulelearn.io.cells.convert import Converter
from rulelearn.io.formats.detection import open_grid
from rulelearn.io.layout.grid import Cells, Grid, as_text, batches
from rulelearn.io.layout.header import column_names
from rulelearn.io.layout.margins import cases
from rulelearn.io.options import Options
from rulelearn.io.reading import Reading
from rulelearn.io.sources import Origin


def read_table(
    source: Origin,
    *,
    reading: Reading | None = None,
    types: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
    missing: Iterable[str] = (),
    format: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    keep_case: bool | None = None,
) -> pd.DataFrame:
    """Read a path, "-" (standard input) or an open file into typed columns.

    It takes delimited text, Excel, Parquet, ARFF, C4.5 and Turney's price files. No option is
    needed unless the file is ambiguous, and then the error names the one that settles it.

    reading: how an earlier file was read (see `reading_of`), to read this one alike.
    types: column name to "categorical", "numeric", "boolean" or "date".
    ignore: columns to leave out unread.
    missing: further markers of a gap, besides an empty cell and `?`.
    format: "csv", "excel", "parquet", "arff", "c45" or "turney".
    header_row: the line with the column names, counted from 1; 0 if there is none.
    sheet: a sheet's name, or its number counted from 1.
    keep_case: whether values that differ only in case stay apart.

    >>> import io
    >>> read_table(io.StringIO("Sales\\n\\nzip;paid\\n01234;1.234,50 €\\n")).to_dict("list")
    {'zip': ['01234'], 'paid': [1234.5]}
    """
    options = Options(
        reading=reading,
        types=types,
        ignore=ignore,
        missing=missing,
        format=format,
        separator=separator,
        encoding=encoding,
        header_row=header_row,
        sheet=sheet,
        decimal=decimal,
        day_first=day_first,
        keep_case=keep_case,
    )
    return load(source, options).typed(options)


@attrs.frozen(eq=False)
class Loaded:
    """A whole table before typing, for readers that must see its names to know the types."""

    grid: Grid
    names: list[str]  # empty for a column that has neither a name nor values
    cells: Cells

    def typed(self, options: Options) -> pd.DataFrame:
        return Converter(self.grid, self.names, options).convert(self.cells)

    def place(self, row: int) -> str:
        """The file and line of a row, to start a message with."""
        return self.grid.place(self.cells.lines[row])


def load(source: Origin, options: Options, known: Collection[str] = ()) -> Loaded:
    with open_grid(source, options, whole=True, known=known) as grid:
        parts = [part for part in cases(grid) if len(part)]
        if not parts:
            raise _no_rows(grid)
        cells = Cells.join(parts)
    return Loaded(grid, _names(grid, cells), cells)


def read_chunks(source: Origin, *, rows: int = 100_000, **options: Any) -> Iterator[pd.DataFrame]:
    """Read a table as frames of at most `rows` rows, with the options of `read_table`.

    Delimited text and Parquet take bounded memory. What `reading` leaves open is settled by the
    first chunk that shows it, and a later chunk that contradicts it is refused.
    """
    for converter, cells, start in _chunks(source, rows, Options(**options)):
        yield converter.convert(cells, start)


def read_written_chunks(
    source: Origin, *, rows: int = 100_000, **options: Any
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """As `read_chunks`, with each frame paired with its header and cells as they were written.

    The second frame is all text, and has the ignored columns too. A header without rows gives one
    pair of empty frames.
    """
    for converter, cells, start in _chunks(source, rows, Options(**options), empty=True):
        frame = converter.convert(cells, start)
        kept = [at for at, name in enumerate(converter.names) if name]
        columns = {at: as_text(cells.columns[at]) for at in kept}
        written = pd.DataFrame(columns, index=frame.index, dtype=object)
        yield frame, written.set_axis([converter.grid.header[at] for at in kept], axis=1)


def _chunks(
    source: Origin, rows: int, options: Options, *, empty: bool = False
) -> Iterator[tuple[Converter, Cells, int]]:
    if rows < 1:
        raise InputError(f"a chunk needs at least one row; got rows={rows}")
    with open_grid(source, options, whole=False) as grid:
        converter, start = None, 0
        for cells in batches(cases(grid), rows):
            converter = converter or Converter(grid, _names(grid, cells), options)
            yield converter, cells, start
            start += len(cells)
        if converter is None and empty:
            cells = Cells.of_rows([], [], len(grid.header))
            yield Converter(grid, _names(grid, cells), options), cells, 0
        elif converter is None:
            raise _no_rows(grid)


def _names(grid: Grid, cells: Cells) -> list[str]:
    headless = not any(grid.header)
    has_values = [
        headless or bool(name.strip()) or any(map(str.strip, as_text(column)))
        for name, column in zip(grid.header, cells.columns, strict=True)
    ]
    return column_names(grid.name, grid.header, has_values)


def _no_rows(grid: Grid) -> InputError:
    return InputError(f"{grid.name} has a header but no rows; it needs at least one")
