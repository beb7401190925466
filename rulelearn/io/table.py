"""The one way in for tables: whole, or a chunk of rows at a time."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import attrs
import pandas as pd

from rulelearn.base import InputError
from rulelearn.io.cells.arrays import as_strings
from rulelearn.io.cells.ordinal import Types
from rulelearn.io.columns.convert import Converter
from rulelearn.io.columns.frames import typed_frame
from rulelearn.io.formats.detection import open_table
from rulelearn.io.formats.frames import as_frame
from rulelearn.io.layout.header import column_names
from rulelearn.io.layout.raw import Cells, RawTable, batches
from rulelearn.io.layout.rows import case_rows, named, used_columns, with_values
from rulelearn.io.options import Options
from rulelearn.io.reading import Reading
from rulelearn.io.sources import Origin


def read_table(
    source: Any,
    *,
    reading: Reading | None = None,
    types: Types | None = None,
    ignore: Iterable[str] = (),
    missing: Iterable[object] | Mapping[str, object] = (),
    format: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    keep_case: bool | None = None,
    skip_row: Iterable[int | str] = (),
    empty_rows: bool = False,
) -> pd.DataFrame:
    """Read a table into typed columns, however it was saved.

    It takes delimited text, Excel, Parquet, ARFF, C4.5 and Turney's price files. No option is
    needed unless the file is ambiguous, and then the error names the one that settles it.

    Parameters
    ----------
    source : path, file or table
        A path, `"-"` for standard input, or an open file. It may be packed with gzip, bzip2 or
        xz, or be the only file in a zip archive. A folder is read as one Parquet table.
        A table in memory, in any form that `encode` takes, has its text typed likewise.
    reading : Reading, optional
        How an earlier file was read, from `reading_of`, to read this one alike.
    types : mapping, optional
        Column name to `"categorical"`, `"numeric"`, `"boolean"` or `"date"`, or to a list of
        its categories in rising order.
    ignore : iterable of str
        Columns to leave out.
    missing : iterable of str, or mapping
        Further markers of a gap, besides an empty cell and `?`. `["-9"]` holds for every column;
        `{"age": [-9]}` or `["age=-9"]` for one.
    format : str, optional
        `"csv"`, `"excel"`, `"parquet"`, `"arff"`, `"c45"` or `"turney"`.
    separator : str, optional
        The character between cells, or `"comma"`, `"semicolon"`, `"tab"`, `"pipe"` or `"space"`.
    encoding : str, optional
        The encoding of text that has no byte-order mark, such as `"cp1250"`.
    header_row : int, optional
        The line with the column names, counted from 1. With 0, the columns are numbered.
    sheet : str or int, optional
        A workbook's sheet, by name or by its number counted from 1.
    decimal : str, optional
        The decimal mark, `"."` or `","`.
    day_first : bool, optional
        Whether `01/02/2024` is the first of February.
    keep_case : bool, optional
        Whether values that differ only in case stay apart.
    skip_row : iterable of int or str
        Rows under the header that are no cases: each a line's number, or the text that rows
        start with.
    empty_rows : bool
        Whether a row of only empty cells is a case with nothing known. Otherwise it is passed over.

    Returns
    -------
    pandas.DataFrame
        Numeric, boolean, date and categorical columns. `reading_of` tells how each was read.

    Raises
    ------
    InputError
        If the file cannot be read, or could be read in more than one way.

    Examples
    --------
    >>> import io
    >>> read_table(io.StringIO("Sales\\n\\nzip;paid\\n01234;1.234,50 €\\n")).to_dict("list")
    {'zip': ['01234'], 'paid': [1234.5]}
    """
    options = Options(**{name: value for name, value in locals().items() if name != "source"})
    if isinstance(source, str | bytes | os.PathLike) or hasattr(source, "read"):
        return load(source, options).typed(options)
    return typed_frame(as_frame(source), options)


@attrs.frozen(eq=False)
class UntypedTable:
    """A whole table before typing, for readers that must see its names to know the types."""

    raw: RawTable
    names: list[str]  # empty for a column that has neither a name nor values
    cells: Cells

    def typed(self, options: Options) -> pd.DataFrame:
        return Converter(self.raw, self.names, options).convert(self.cells)

    def place(self, row: int) -> str:
        """The file and line of a row, to start a message with."""
        return self.raw.place(self.cells.lines[row])


def load(source: Origin, options: Options, known: Collection[str] = ()) -> UntypedTable:
    """`known` holds names that the header probably has."""
    with open_table(source, options, whole=True, known=known) as table:
        if not (parts := [part for part in case_rows(table, options) if len(part)]):
            raise _no_rows(table)
        cells = Cells.join(parts)
    used = with_values(named(table), cells)
    return UntypedTable(table, column_names(table.name, table.header, used), cells)


def read_chunks(source: Origin, *, rows: int = 100_000, **options: Any) -> Iterator[pd.DataFrame]:
    """Read a table as a series of frames, in bounded memory for delimited text and Parquet.

    What `reading` leaves open is settled by the first chunk that shows it, and a later chunk that
    contradicts it is refused.

    Parameters
    ----------
    source : path or file
        As for `read_table`.
    rows : int
        The most rows in one frame.
    **options
        Any option of `read_table`.

    Returns
    -------
    iterator of pandas.DataFrame
        The frames, whose index goes on from one to the next.

    Examples
    --------
    >>> import io
    >>> [list(frame["n"]) for frame in read_chunks(io.StringIO("n\\n5\\n3\\n8\\n"), rows=2)]
    [[5, 3], [8]]
    """
    for *_, frame in _chunks(source, rows, Options(**options)):
        yield frame


def read_written_chunks(
    source: Origin, *, rows: int = 100_000, **options: Any
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Read a table as `read_chunks` does, with each frame beside its cells as they were written.

    Parameters
    ----------
    source : path or file
        As for `read_table`.
    rows : int
        The most rows in one frame.
    **options
        Any option of `read_table`. Here `empty_rows` is true unless it is given.

    Returns
    -------
    iterator of (pandas.DataFrame, pandas.DataFrame)
        Each typed frame, and the same rows as text under the file's own header. The second has
        the ignored columns too. A header without rows gives one pair of empty frames.

    Examples
    --------
    >>> import io
    >>> [(frame, written)] = read_written_chunks(io.StringIO("id,share\\nx,12%\\n"))
    >>> list(frame["share"]), list(written["share"])
    ([0.12], ['12%'])
    """
    options = {"empty_rows": True, **options}
    for converter, cells, frame in _chunks(source, rows, Options(**options), empty=True):
        kept = [at for at, name in enumerate(converter.names) if name]
        columns = {at: as_strings(cells.columns[at]) for at in kept}
        written = pd.DataFrame(columns, index=frame.index, dtype=object)
        yield frame, written.set_axis([converter.table.header[at] for at in kept], axis=1)


def _chunks(
    source: Origin, rows: int, options: Options, *, empty: bool = False
) -> Iterator[tuple[Converter, Cells, pd.DataFrame]]:
    if rows < 1:
        raise InputError(f"a chunk needs at least one row; got rows={rows}")
    with open_table(source, options, whole=False) as table:
        used, parts = used_columns(table, case_rows(table, options))
        converter, start = (
            Converter(table, column_names(table.name, table.header, used), options),
            0,
        )
        for cells in batches(parts, rows):
            yield converter, cells, converter.convert(cells, start, last=False)
            start += len(cells)
        converter.report()
        if not start and not empty:
            raise _no_rows(table)
        if not start:
            cells = Cells.of_rows([], [], len(table.header))
            yield converter, cells, converter.convert(cells)


def _no_rows(table: RawTable) -> InputError:
    return InputError(f"{table.name} has a header but no rows; it needs at least one")
