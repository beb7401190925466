"""What every format is read into: named columns of cells, each row with its line number."""

from collections.abc import Iterable, Iterator, Sequence

import attrs
import numpy as np
import pandas as pd

from rulelearn.base import InputError, limits


@attrs.frozen(eq=False)
class Cells:
    """Some rows. A column holds text as written, or numbers or dates that need no parsing."""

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
        return cls(np.concatenate([part.lines for part in parts]), list(map(_join, columns)))

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: slice | np.ndarray) -> "Cells":
        return Cells(self.lines[rows], [column[rows] for column in self.columns])

    def row(self, index: int) -> list[str]:
        return [as_text(column[[index]])[0].strip() for column in self.columns]

    def without(self, row: Sequence[str]) -> "Cells":
        """Drop the rows that equal `row`, spaces aside. Most are cleared by their first cell."""
        same = np.arange(len(self))
        for column, cell in zip(self.columns, row, strict=True):
            if column.dtype == object:
                same = same[np.array([text.strip() == cell for text in column[same]], dtype=bool)]
            else:
                same = same[pd.isna(column[same]) & (not cell)]
            if not len(same):
                return self
        return self.take(np.delete(np.arange(len(self)), same))


def _join(parts: Sequence[np.ndarray]) -> np.ndarray:
    if len({part.dtype for part in parts}) > 1:
        parts = [as_text(part) for part in parts]
    return np.concatenate(parts)


def as_text(column: np.ndarray) -> np.ndarray:
    """Typed cells as the text that reads back as them; a gap is empty."""
    if column.dtype == object:
        return column
    codes, values = pd.factorize(column)
    if column.dtype.kind == "M":
        texts = [str(value).removesuffix(" 00:00:00") for value in pd.DatetimeIndex(values)]
    else:
        texts = [repr(value).removesuffix(".0") for value in values.tolist()]
    return np.array([*texts, ""], dtype=object)[codes]


@attrs.define(eq=False)
class Grid:
    """A table before its columns have types. `parts` can be gone through once."""

    name: str
    header: list[str]
    parts: Iterable[Cells]
    notes: list[str] = attrs.Factory(list)
    kinds: dict[int, str] = attrs.Factory(dict)  # by position, where the format declares them
    pointed: set[int] = attrs.Factory(set)  # columns known to use a decimal point
    cased: set[int] = attrs.Factory(set)  # columns that declare values differing only in case
    separator: str | None = None
    encoding: str | None = None
    row_word: str = "line"
    laid_out: bool = False  # a person may have added empty rows, units, totals or footnotes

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
