"""Cutting delimited text into cells, with pandas' C parser.

The parser does not tell where a row starts or how many cells it had. So an extra cell, `_END`,
is put at the end of every line, and where it turns up gives both.
"""

import io
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rulelearn.io.cells.numbers import EXACT_FLOATS

_END = "\ufeff"  # decoding removes it, so no cell has it
_LAST = 'x"'  # closes a quote that is still open, and is an ordinary cell otherwise


class Record(NamedTuple):
    """A row of any length, with the numbers of its first and last lines."""

    line: int
    last_line: int
    cells: list[str]


class UnclosedQuoteError(Exception):
    """The argument is the line on which the row starts."""


def _parse(data: bytes, separator: str, **options: Any) -> Any:
    usual = {"header": None, "keep_default_na": False, "skip_blank_lines": False}
    return pd.read_csv(io.BytesIO(data), sep=separator, **usual | options)


def is_padded(data: bytes, separator: str) -> bool:
    """Whether spaces stand between separators and cells, where they would hide opening quotes."""
    if separator == " " or b'"' not in data:
        return separator == " "
    codes = np.frombuffer(data, np.uint8)
    spaces = np.flatnonzero((codes[1:-1] == ord(" ")) & (codes[2:] == ord('"')))
    return bool((codes[spaces] == ord(separator)).any())


def split_columns(
    data: bytes, separator: str, dtypes: Sequence[str], *, trailing: bool
) -> list[np.ndarray] | None:
    """Columns of these dtypes, or None unless each line is one row with a fitting cell for each.

    `trailing` says that the lines end in a separator. A float may be empty or `?`.
    """
    if data[: data.find(b"\n")].count(separator.encode()) > 2 * len(dtypes) + 1000:
        return None  # the parser would pad every row to this length
    ending = (separator * (not trailing) + _END).encode()
    marked = data.replace(b"\n", ending + b"\n")
    gaps = {at: ["", "?"] for at, dtype in enumerate(dtypes) if dtype == "f8"}
    wanted = dict(enumerate(map(np.dtype, [*dtypes, "S8"])))
    how = {"skipinitialspace": is_padded(data, separator), "low_memory": False, **EXACT_FLOATS}
    try:
        frame = _parse(marked, separator, dtype=wanted, na_values=gaps, na_filter=bool(gaps), **how)
    except ValueError:
        return None
    if frame.shape != ((len(marked) - len(data)) // len(ending), len(dtypes) + 1):
        return None
    *columns, ends = (np.asarray(frame[at], dtype) for at, dtype in wanted.items())
    is_even = (ends.view("u8") == np.array([_END.encode()], "S8").view("u8")).all()
    return columns if is_even and not any(np.isinf(columns[at]).any() for at in gaps) else None


def split_rows(data: bytes, separator: str, first: int, *, padded: bool) -> Iterator[Record]:
    """Rows of any length, from line `first` on. The parser reads one cell to a row of its own."""
    ending = f"{separator}{_END}{separator}"
    cells = _parse(
        f"{_LAST}{separator}".encode() + data.replace(b"\n", ending.encode()) + _LAST.encode(),
        separator="\0",
        lineterminator=separator,
        names=["cell"],
        dtype=object,
        na_filter=False,
        skip_blank_lines=separator == " ",
        skipinitialspace=padded,
        chunksize=2**12,
    )
    line, row, lines = first, list[str](), list[str]()
    for cell in islice(chain.from_iterable(chunk["cell"].tolist() for chunk in cells), 1, None):
        if cell != _END:
            row.append(cell)
            continue
        if breaks := "".join(row).count(_END):
            lines = lines or data.decode().split("\n")
            row = [cell.replace(ending, "\n") for cell in row]
            written = "\n".join(lines[line - first : line - first + breaks + 1])
            # A loose quote swallows the rows up to the next quote, which closes no cell.
            if any("\n" in c and '"' + c.replace('"', '""') + '"' not in written for c in row):
                raise UnclosedQuoteError(line)
        yield Record(line, line + breaks, row)
        line, row = line + breaks + 1, []
    if row != [_LAST]:
        raise UnclosedQuoteError(line)
