"""Rows that head the cases without being the header: questions, sections and page banners."""

import functools
import re
from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from rulelearn.io.cells.arrays import as_strings, factorize, is_text
from rulelearn.io.cells.dates import is_date, is_period
from rulelearn.io.cells.labels import GAP_WORDS, SHEET_ERRORS
from rulelearn.io.cells.numbers import is_number
from rulelearn.io.cells.units import clock_time
from rulelearn.io.layout.margins import is_rule
from rulelearn.io.layout.raw import Cells

_SAMPLE = 60  # rows, which show what a case is like
_MANY_ROWS = 1000
_MOST_HEADINGS = 3  # under the names
_GAPS = GAP_WORDS | SHEET_ERRORS | {"", "?"}
_PAGE = re.compile(r"(?i)\b(?:page|seite|p[aá]gina):? \d+( ?(?:of|von|de|sur|di|/) ?\d+)?")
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
        self.cells, self.typed = cells, typed
        self.gaps = _GAPS | {marker.lower() for marker in markers}
        self.column, self.mostly = functools.cache(self._column), functools.cache(self._mostly)
        self.most_words = functools.cache(self._most_words)

    def _column(self, at: int) -> list[str]:
        cells = map(str.strip, as_strings(self.cells.columns[at]))
        return [cell for cell in cells if cell.lower() not in self.gaps]

    def _mostly(self, at: int, test: Callable[[str], bool]) -> bool:
        cells = self.column(at)
        return len(cells) > 1 and sum(map(test, cells)) > 0.7 * len(cells)

    def holds_values(self, at: int) -> bool:
        return at in self.typed or self.mostly(at, _is_value)

    def has_few_values(self, at: int) -> bool:
        return 2 * len(set(self.column(at))) <= len(self.column(at)) > 0

    def is_word(self, cell: str) -> bool:
        return cell.lower() not in self.gaps and not _is_value(cell)

    def _most_words(self, at: int) -> int:
        return max((len(cell.split()) for cell in self.column(at)), default=99)

    def is_foreign(self, at: int, cell: str) -> bool:
        """Whether a text is of another sort than those in a column."""
        if self.holds_values(at):
            return self.is_word(cell) or (self.mostly(at, is_number) and not is_number(cell))
        if len(cells := self.column(at)) < 5:
            return False
        numbered = not re.search(r"\d", cell) and all(re.search(r"\d", one) for one in cells)
        return numbered or self.has_few_values(at) or self.most_words(at) == 1 < len(cell.split())


def second_headers(cells: Cells, typed: Collection[int], markers: Collection[str]) -> int:
    """How many of the first rows describe the columns, as a survey's questions do."""
    top = [cells.row(at) for at in range(min(len(cells) - 1, _MOST_HEADINGS))]
    for count in range(len(top), 0, -1):
        rows = top[:count]
        if any(_is_value(cell) for row in rows for cell in row):
            continue
        sample = Sample(cells.take(slice(count, count + _SAMPLE)), typed, markers)
        if all(_describes(row, sample) for row in rows):
            return count
    return 0


def _describes(row: Sequence[str], below: Sample) -> bool:
    """No cell comes again lower down, and several are unlike all that their columns hold."""
    words = {at: cell for at, cell in enumerate(row) if cell}
    if len(words) < 2 or any(cell.lower() in below.gaps for cell in words.values()):
        return False
    if any(cell in below.column(at) for at, cell in words.items()):
        return False
    over_values = [cell for at, cell in words.items() if below.holds_values(at)]
    if len(set(over_values)) > 1 or any(map(_TYPES.fullmatch, over_values)):
        return True
    asked = [cell for cell in words.values() if cell.endswith("?") or cell.startswith('{"')]
    long = [at for at, cell in words.items() if len(cell.split()) > below.most_words(at)]
    few = [at for at in words if below.has_few_values(at) and not below.holds_values(at)]
    if over_values:
        return bool(asked) or len(long) + len(few) > 1
    sentences = all(at in long and len(row[at].split()) > 2 for at in few)
    return len(few) > 1 and (len(asked) > 1 or sentences)


def interruptions(
    cells: Cells, titles: Sequence[Sequence[str]], typed: Collection[int], markers: Collection[str]
) -> Iterator[tuple[int, str]]:
    """The rows among the cases that are none, and what each is.

    Only those are looked at that are at least half empty, or have a word in place of a number.
    """
    if (width := len(cells.columns)) < 2:
        return
    sparse = cells.filled_in(min(width // 2, 3))
    if len(sparse) > max(len(cells) / 20, _MANY_ROWS):  # the cases themselves have many gaps
        sparse = sparse[:0]
    full = np.delete(np.arange(len(cells)), sparse) if len(sparse) else np.arange(len(cells))
    sample = Sample(cells.take(full[:: len(full) // _SAMPLE + 1]), typed, markers)
    worded = _with_words(cells, sample)
    if not len(odd := np.union1d(sparse, worded)):
        return
    banners = {tuple(filter(None, map(str.strip, title))) for title in titles}
    held = functools.cache(lambda at: set(map(str.strip, factorize(cells.columns[at][full])[1])))

    @functools.cache
    def verdict(row: tuple[str, ...], has_word: bool) -> str | None:
        if tuple(filter(None, row)) in banners or _has_page(row, has_word):
            return "a page banner"
        return "a section line" if has_word and is_rule(row) else _what(row, sample, held)

    rows = zip(*cells.take(odd).texts(), strict=True)
    for place, row, has_word in zip(odd.tolist(), rows, np.isin(odd, worded).tolist(), strict=True):
        if any(row) and (what := verdict(row, has_word)):
            yield place, what


def _with_words(cells: Cells, sample: Sample) -> np.ndarray:
    """The rows with a word in the first column of numbers."""
    columns = range(min(len(cells.columns), _SAMPLE))
    at = next((at for at in columns if sample.mostly(at, is_number)), None)
    if at is None or not is_text(column := cells.columns[at]):
        return np.arange(0)
    starts = column.astype("S2" if column.dtype.kind == "S" else "U2")
    first, second = starts[:, None].view(f"u{starts.itemsize // 2}").T
    rows = np.flatnonzero((first > ord("<")) | ((first == ord("-")) & (second == ord("-"))))
    if not len(rows):
        return np.arange(0)
    codes, texts = factorize(column[rows])
    if len(texts) > _MANY_ROWS:  # such as amounts that start with a currency
        return np.arange(0)
    return rows[np.array([sample.is_word(text.strip()) for text in texts])[codes]]


def _has_page(row: Sequence[str], has_word: bool) -> bool:
    """`Page 2 of 3`, or just `Page 2` in a row that can be no case."""
    pages = any(found[1] or has_word for found in map(_PAGE.search, row) if found)
    return pages and not any(map(is_number, row))


def _what(row: Sequence[str], sample: Sample, held: Callable[[int], set[str]]) -> str | None:
    """`held` gives the texts that the fuller rows have in a column."""
    filled = {at: cell for at, cell in enumerate(row) if cell}
    if len(filled) > 1:
        totals = [at for at, cell in filled.items() if _SUBTOTAL.fullmatch(cell)]
        if not totals or any(sample.is_word(filled[at]) for at in filled.keys() - {totals[0]}):
            return None
        lacks = any(sample.column(at) for at, cell in enumerate(row) if not cell)
        return "a subtotal" if lacks and filled[totals[0]] not in held(totals[0]) else None
    [(at, cell)] = filled.items()
    if cell.lower() in sample.gaps:
        return None
    is_first = not any(map(sample.column, range(at))) and (len(row) > 2 or " " in cell)
    if _BANNER.fullmatch(cell) or (is_first and sample.is_foreign(at, cell)):
        return None if cell in held(at) else "a section line"
    return None
