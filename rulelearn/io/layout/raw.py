"""What every format is read into: a header and columns of cells, each row with its line number."""

from collections.abc import Iterable, Iterator, Sequence

import attrs
import numpy as np
import pandas as pd

from rulelearn.base import InputError, limits
from rulelearn.io.cells.arrays import as_strings, concatenate, is_text
from rulelearn.io.roles import Roles


@attrs.frozen(eq=False)
class Cells:
    """Some rows of a table, by column. `cells.arrays` describes how a column is held."""

    lines: np.ndarray
    columns: list[np.ndarray]

    @classmethod
    def of_rows(cls, lines: Sequence[int], rows: Sequence[Sequence[str]], width: int) -> "Cells":
        table = np.array(rows, dtype=object).reshape(len(rows), width)
        return cls(np.array(lines, dtype=np.int64), list(table.T))

    @classmethod
    def join(cls, parts: Sequence["Cells"]) -> "Cells":
        if len(parts) == 1:
            return parts[0]
        columns = zip(*(part.columns for part in parts), strict=True)
        return cls(np.concatenate([part.lines for part in parts]), list(map(concatenate, columns)))

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: slice | np.ndarray) -> "Cells":
        return Cells(self.lines[rows], [column[rows] for column in self.columns])

    def with_column(self, cells: Sequence[str] | np.ndarray) -> "Cells":
        return Cells(self.lines, [*self.columns, np.array(cells, dtype=object)])

    def row(self, index: int) -> list[str]:
        return [as_strings(column[[index]])[0].strip() for column in self.columns]

    def texts(self) -> list[list[str]]:
        return [[cell.strip() for cell in as_strings(column)] for column in self.columns]

    def filled_in(self, most: int) -> np.ndarray:
        """The rows that have at most so many cells that are not empty."""
        rows, counts = np.arange(len(self)), np.zeros(len(self), np.int8)
        for at, column in enumerate(self.columns):
            counts += _is_filled(column if len(rows) == len(self) else column[rows])
            if at >= most:
                rows, counts = rows[counts <= most], counts[counts <= most]
            if not len(rows):
                break
        return rows

    def dropping(self, rows: np.ndarray) -> "Cells":
        return self.take(np.delete(np.arange(len(self)), rows)) if len(rows) else self

    def equal_to(self, row: Sequence[str]) -> np.ndarray:
        """The rows that equal `row`, spaces aside. A quick test clears most rows first."""
        same = np.arange(len(self))
        for test in (_may_equal, _equals):
            for column, cell in zip(self.columns, row, strict=True):
                if not len(same := same[test(column[same], cell)]):
                    return same
        return same


def _is_filled(column: np.ndarray) -> np.ndarray:
    if column.dtype.kind == "S":
        return column[:, None].view(np.uint8)[:, 0] != 0
    return column != "" if is_text(column) else ~pd.isna(column)


def _may_equal(column: np.ndarray, cell: str) -> np.ndarray:
    """Bytes are judged by their first, which must be the cell's or may be that of a space."""
    if column.dtype.kind == "S":
        first = column.astype("S1").view(np.int8)  # a byte beyond ASCII is negative
        return (first <= ord(" ")) | (first == f"{cell} ".encode()[0])
    return _equals(column, cell) if is_text(column) else pd.isna(column) & (not cell)


def _equals(column: np.ndarray, cell: str) -> np.ndarray:
    return np.array([text.strip() == cell for text in as_strings(column)], dtype=bool)


@attrs.define(eq=False)
class RawTable:
    """A table before its columns have types. `parts` can be gone through once.

    What a format knows about its columns is given by their positions.
    """

    name: str
    header: list[str]
    parts: Iterable[Cells]
    notes: list[str] = attrs.Factory(list)
    kinds: dict[int, str] = attrs.Factory(dict)  # the types that the file declares
    decimal_point: set[int] = attrs.Factory(set)  # columns known to use a decimal point
    keep_case: set[int] = attrs.Factory(set)  # columns that declare values differing only in case
    separator: str | None = None
    encoding: str | None = None  # only if it is not Unicode
    row_word: str = "line"
    laid_out: bool = False  # a person may have added empty rows, units, totals or footnotes
    titles: list[list[str]] = attrs.Factory(list)  # the rows above the header
    values: dict[int, tuple[str, ...]] = attrs.Factory(dict)  # declared, so none marks a gap
    levels: dict[int, tuple[str, ...]] = attrs.Factory(dict)  # of ordered columns, lowest first
    short: dict[int, int] = attrs.Factory(dict)  # the count of cells on lines that lacked some
    roles: Roles = attrs.Factory(Roles)

    def place(self, line: int) -> str:
        return f"{self.name}, {self.row_word} {line}"


def check_width(name: str, width: int) -> None:
    if width > limits.MAX_COLUMNS:
        raise InputError(
            f"{name} has {width:,} columns and the limit is {limits.MAX_COLUMNS:,}; "
            f"keep fewer, or check that its cases are rows"
        )


def batches(parts: Iterable[Cells], rows: int) -> Iterator[Cells]:
    """The same rows, `rows` at a time."""
    held: list[Cells] = []
    count = 0
    for part in parts:
        held.append(part)
        count += len(part)
        if count >= rows:
            joined, whole = Cells.join(held), count - count % rows
            yield from (joined.take(slice(at, at + rows)) for at in range(0, whole, rows))
            held, count = [joined.take(slice(whole, None))], count - whole
    if count:
        yield Cells.join(held)
