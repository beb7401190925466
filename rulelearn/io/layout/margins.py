"""Rows under the header that are not cases: empty ones, units, totals and footnotes."""

import re
from collections.abc import Iterator

import numpy as np

from rulelearn.base import warn
from rulelearn.io.cells.arrays import as_strings
from rulelearn.io.cells.numbers import UNIT, is_number, parse_number
from rulelearn.io.layout.raw import Cells, RawTable

_TAIL = 20  # rows held back, in case they turn out to be the last
_TOTAL = re.compile(r"(?i)(grand |sub)?(total[se]?|totaal|sum|summe|gesamt|suma|итого|合[计計]):?")
_FOOTNOTE = re.compile(r"\(\d+ rows?\b|```|[#*] |[^\W\d][\w ]*: ")
_RULE = re.compile(r":?[-=]{3,}:?")


def case_rows(table: RawTable) -> Iterator[Cells]:
    """The parts of the table, without the rows that are not cases."""
    if not table.laid_out:
        yield from table.parts
        return
    held, begun = None, False  # the latest part is held back, since it may be the last
    header = [cell.strip() for cell in table.header]
    for part in table.parts:
        part = part.without([""] * len(header))
        if len(header) > 1:
            part = part.without(header)  # as when files are joined end to end
        if held is None or len(part) > _TAIL:
            if held is not None:
                yield held
                begun = True
            held = part if begun or len(part) < 2 else _without_units(table, part)
        else:
            held = Cells.join([held, part])
    if held is not None:
        yield _without_ending(table, held)


def _pass_over(table: RawTable, cells: Cells, row: int, what: str) -> None:
    text = next(filter(None, cells.row(row)))[:60]
    table.notes.append(f"{table.row_word} {cells.lines[row]} was passed over as {what}")
    warn(f"{table.place(cells.lines[row])}: the row with {text!r} was passed over as {what}")


def _is_unit(cell: str) -> bool:
    bracketed = re.fullmatch(r"[(\[][^\d].*[)\]]", cell)
    return bool(bracketed or UNIT.fullmatch(cell) or UNIT.fullmatch(" " + cell, 1))


def _without_units(table: RawTable, cells: Cells) -> Cells:
    """Drop a first row of dashes, as in Markdown, or of units that stand over numbers."""
    first = cells.row(0)
    if all(_RULE.fullmatch(cell) for cell in first if cell):
        return cells.take(slice(1, None))
    if any(map(is_number, first)) or not any(map(_is_unit, first)):
        return cells
    below = zip(*map(cells.row, range(1, min(len(cells), _TAIL))), strict=True)
    pairs = [(cell, column) for cell, column in zip(first, below, strict=True) if cell]
    over_numbers = any(_is_unit(c) and 2 * sum(map(is_number, v)) > len(v) for c, v in pairs)
    if not over_numbers or any(cell in column for cell, column in pairs):
        return cells
    _pass_over(table, cells, 0, "units")
    return cells.take(slice(1, None))


def _without_ending(table: RawTable, cells: Cells) -> Cells:
    """Drop the footnotes at the end, and a row of totals above them."""
    end = len(cells)
    while end > max(1, len(cells) - _TAIL) and _is_footnote(cells, end - 1):
        end -= 1
        if cells.row(end)[0] != "```":
            _pass_over(table, cells, end, "a footnote")
    cells = cells.take(slice(end))
    if end > 1 and _is_total(table, cells):
        _pass_over(table, cells, end - 1, "totals")
        return cells.take(slice(end - 1))
    return cells


def is_footnote_text(text: str) -> bool:
    return bool(_FOOTNOTE.match(text))


def _is_footnote(cells: Cells, at: int) -> bool:
    """A lone first cell that reads like a remark, or is a phrase set off by an empty row."""
    first, *rest = cells.row(at)
    if not rest or any(rest):
        return False
    set_off = cells.lines[at] > cells.lines[at - 1] + 1 and len(first.split()) > 2
    return set_off or is_footnote_text(first)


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
