"""Rows that head the cases without being the header: questions, sections and page banners."""

import functools
import re
from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from rulelearn.io.cells.arrays import as_strings
from rulelearn.io.cells.dates import is_date, is_period
from rulelearn.io.cells.labels import GAP_WORDS, SHEET_ERRORS
from rulelearn.io.cells.numbers import is_number
from rulelearn.io.cells.units import clock_time
from rulelearn.io.layout.raw import Cells

_SAMPLE = 60  # rows, which show what a case is like
_MOST_HEADINGS = 3  # under the names
_GAPS = GAP_WORDS | SHEET_ERRORS | {"", "?"}
_PAGE = re.compile(
    r"(?i)(?:.*\W)?(?:page|seite|p[aá]gina) \d+ ?(?:of|von|de|sur|di|/) ?\d+(?:\W.*)?"
)
_BANNER = re.compile(
    r"(?i)\W*(?:page|seite|p[aá]gina) \d+\W*|\W*continued\W*|.*\(cont(?:inued|'d|\.)\)"
    r"|[-=*#_]{2,} .* [-=*#_]{2,}|[-=*_]{3,}|[^\W\d][\w ]*:(?: .+)?|# .+"
)
_SUBTOTAL = re.compile(r"(?i)(?:.+ )?(?:sub-?)?totals?(?:[ :].*)?|zwischensumme.*|sous-total.*")
_TYPES = re.compile(
    r"(?i)(?:int(?:eger)?|float|double|real|num(?:eric|ber)?|decimal|continuous|date(?:time)?)\d*"
)


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell) or is_period(cell) or not np.isnan(clock_time(cell))


class Sample:
    """What the columns hold, from some rows that are taken for cases.

    `typed` are the columns that are known to hold numbers or dates, and `markers` mark gaps.
    """

    def __init__(self, cells: Cells, typed: Collection[int], markers: Collection[str]) -> None:
        self.gaps = _GAPS | {marker.lower() for marker in markers}
        self.columns = [
            [cell for cell in column if cell.lower() not in self.gaps] for column in cells.texts()
        ]
        self.rows, self.typed = len(cells), typed
        self._holds_values: dict[int, bool] = {}

    def holds_values(self, at: int) -> bool:
        if at not in self._holds_values:
            cells = self.columns[at]
            found = len(cells) > 1 and sum(map(_is_value, cells)) > 0.7 * len(cells)
            self._holds_values[at] = found or at in self.typed
        return self._holds_values[at]

    def is_word(self, cell: str) -> bool:
        return cell.lower() not in self.gaps and not _is_value(cell)

    def stands_out(self, at: int, cell: str, most: int = 99) -> bool:
        """Whether a text has more words than the cases in its column, which have `most` at most."""
        counts = [len(other.split()) for other in self.columns[at]]
        return bool(counts) and max(counts) < min(len(cell.split()), most + 1)


def second_headers(cells: Cells, typed: Collection[int], markers: Collection[str]) -> int:
    """How many of the first rows describe the columns, as a survey's questions do."""
    top = [cells.row(at) for at in range(min(len(cells) - 1, _MOST_HEADINGS))]
    for count in range(len(top), 0, -1):
        rows = top[:count]
        if any(_is_value(cell) for row in rows for cell in row):
            continue
        sample = Sample(cells.take(slice(count, count + _SAMPLE)), typed, markers)
        if all(_describes(row, sample, rows) for row in rows):
            return count
    return 0


def _describes(row: Sequence[str], below: Sample, top: Sequence[Sequence[str]]) -> bool:
    """No cell comes again lower down, and several are unlike all that their columns hold."""
    words = {at: cell for at, cell in enumerate(row) if below.is_word(cell)}
    if len(words) < 2 or any(cell.lower() in below.gaps for cell in row if cell):
        return False
    if any(cell in below.columns[at] for at, cell in words.items()):
        return False
    over_values = [cell for at, cell in words.items() if below.holds_values(at)]
    if len(set(over_values)) > 1 or any(map(_TYPES.fullmatch, over_values)):
        return True
    asked = [cell for cell in words.values() if cell.endswith("?") or cell.startswith('{"')]
    long = [at for at, cell in words.items() if below.stands_out(at, cell)]
    if over_values:
        return bool(asked) or len(long) > 1 or "Response" in words.values()
    few = [at for at in words if 2 * len(set(below.columns[at])) <= len(below.columns[at])]
    return len(few) > 1 and (
        len(asked) > 1 or all(at in long and len(row[at].split()) > 2 for at in few)
    )


def interruptions(
    cells: Cells, titles: Sequence[Sequence[str]], typed: Collection[int], markers: Collection[str]
) -> Iterator[tuple[int, str]]:
    """The rows among the cases that are none, and what each is. All are half empty or more."""
    width = len(cells.columns)
    sparse = cells.filled_in(min(max(width // 2, 1), 3)) if width > 1 else np.arange(0)
    if not len(sparse):
        return
    full = np.delete(np.arange(len(cells)), sparse)
    sample = Sample(cells.take(full[:: len(full) // _SAMPLE + 1]), typed, markers)
    banners = {tuple(filter(None, map(str.strip, title))) for title in titles}
    held = functools.cache(lambda at: set(map(str.strip, as_strings(cells.columns[at][full]))))
    verdicts: dict[tuple[str, ...], str | None] = {}
    rows = zip(*cells.take(sparse).texts(), strict=True)
    for place, row in zip(sparse.tolist(), rows, strict=True):
        if row not in verdicts:
            is_banner = any(row) and tuple(filter(None, row)) in banners
            verdicts[row] = "a page banner" if is_banner else _what(row, sample, held)
        if what := verdicts[row]:
            yield place, what


def _what(row: Sequence[str], sample: Sample, held: Callable[[int], set[str]]) -> str | None:
    """`held` gives the texts that the fuller rows have in a column."""
    filled = {at: cell for at, cell in enumerate(row) if cell}
    if any(map(_PAGE.fullmatch, filled.values())):
        return "a page banner"
    words = [(at, cell) for at, cell in filled.items() if sample.is_word(cell)]
    if len(words) != 1:
        return None
    [(at, cell)] = words
    if len(filled) > 1:
        others = [n for n, column in enumerate(sample.columns) if n not in filled and column]
        what = "a subtotal" if others and _SUBTOTAL.fullmatch(cell) else None
    else:
        is_odd = sample.holds_values(at) or (sample.rows >= 5 and sample.stands_out(at, cell, 1))
        is_odd = is_odd and at == next((n for n, c in enumerate(sample.columns) if c), 0)
        is_odd = is_odd and (len(row) > 2 or " " in cell)
        what = "a section line" if is_odd or _BANNER.fullmatch(cell) else None
    return what if what and cell not in held(at) else None
