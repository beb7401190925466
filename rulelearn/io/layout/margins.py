"""Rows at the top and the foot of the cases that are none: units, totals and footnotes."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from rulelearn.base import warn
from rulelearn.io.cells.arrays import as_strings
from rulelearn.io.cells.numbers import UNIT, is_number, parse_number
from rulelearn.io.layout.raw import Cells, RawTable

TAIL = 20  # rows held back, in case they turn out to be the last
_TOTAL = re.compile(r"(?i)(grand |sub)?(total[se]?|totaal|sum|summe|gesamt|suma|итого|合[计計]):?")
_FOOTNOTE = re.compile(r"\(\d+ rows?\b|```|[#*] |[^\W\d][\w ]*: ")
_RULE = re.compile(r":?[-=]{3,}:?")


def _is_unit(cell: str) -> bool:
    bracketed = re.fullmatch(r"[(\[][^\d].*[)\]]", cell)
    return bool(bracketed or UNIT.fullmatch(cell) or UNIT.fullmatch(" " + cell, 1))


def is_rule(row: Sequence[str]) -> bool:
    """Whether a row is of dashes, as under the header in Markdown."""
    return all(_RULE.fullmatch(cell) for cell in row if cell)


def starts_with_units(cells: Cells) -> bool:
    first = cells.row(0)
    if any(map(is_number, first)) or not any(map(_is_unit, first)):
        return False
    below = zip(*map(cells.row, range(1, min(len(cells), TAIL))), strict=True)
    pairs = [(cell, column) for cell, column in zip(first, below, strict=True) if cell]
    over_numbers = any(_is_unit(c) and 2 * sum(map(is_number, v)) > len(v) for c, v in pairs)
    return over_numbers and not any(cell in column for cell, column in pairs)


def ending(table: RawTable, cells: Cells) -> Iterator[tuple[int, str]]:
    """The footnotes at the end and a row of totals above them, and what each is."""
    end = len(cells)
    while end > max(1, len(cells) - TAIL) and _is_footnote(cells, end - 1):
        end -= 1
        yield end, "" if cells.row(end)[0] == "```" else "a footnote"
    if end > 1 and _is_total(table, cells.take(slice(end))):
        yield end - 1, "totals"


def _is_footnote(cells: Cells, at: int) -> bool:
    """A lone first cell that reads like a remark, or is a phrase set off by an empty row."""
    first, *rest = cells.row(at)
    if not rest or any(rest):
        return False
    set_off = cells.lines[at] > cells.lines[at - 1] + 1 and len(first.split()) > 2
    return set_off or bool(_FOOTNOTE.match(first))


def _is_total(table: RawTable, cells: Cells) -> bool:
    """The last row says Total, and is unlike a case or does add up the rows above it."""
    last, above = cells.row(-1), cells.row(-2)
    words = [at for at, cell in enumerate(last) if cell and not is_number(cell)]
    if len(words) != 1 or len(last) < 2 or not _TOTAL.fullmatch(last[at := words[0]]):
        return False
    if (as_strings(cells.columns[at][:-1]) == last[at]).any():
        return False
    lacks_text = any(not c and a and not is_number(a) for c, a in zip(last, above, strict=True))
    if lacks_text or is_number(above[at]) or any(map(_adds_up, cells.columns)):
        return True
    warn(
        f"{table.place(cells.lines[-1])}: the row {last[at]!r} was read like the others, since it "
        f"is not their sum; if it holds totals, delete it"
    )
    return False


def _adds_up(column: np.ndarray) -> bool:
    if not is_number(as_strings(column[-1:])[0].strip()):
        return False
    values = np.array([parse_number(text.strip())[:2] for text in as_strings(column)])
    return len(values) > 2 and bool(np.isclose(np.nansum(values[:-1], 0), values[-1], 1e-3).any())
