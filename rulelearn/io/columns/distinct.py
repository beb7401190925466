"""What one column holds, judged on its distinct values rather than cell by cell."""

import functools
import re
from collections import Counter
from collections.abc import Sequence

import attrs
import numpy as np
import pandas as pd

from rulelearn.io.cells.arrays import factorize, is_varied
from rulelearn.io.cells.dates import are_months, is_date, is_period, parse_dates
from rulelearn.io.cells.labels import GAP_WORDS, tidy
from rulelearn.io.cells.numbers import is_number, parse_numbers, plain_numbers, shows_mark
from rulelearn.io.cells.units import SECONDS, clock_time

_TRUTH = {"true": 1.0, "false": 0.0}
_DECLARED_TRUTH = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero"], 1.0),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"], 0.0),
}
_RATIO = re.compile(r"-?\d+:\d\d")
_MANY = 10  # more distinct numbers than this are a measurement rather than a set of grades


@attrs.frozen(eq=False)
class DistinctTexts:
    """A column as its distinct tidied texts, and each row's position among them (-1: a gap)."""

    codes: np.ndarray
    texts: Sequence[str]
    counts: np.ndarray
    gaps: tuple[str, ...] = ()  # the markers that were met

    @classmethod
    def of(cls, cells: np.ndarray) -> "DistinctTexts":
        codes, texts = factorize(cells)
        tidied = map(str.strip if all(map(str.isascii, texts)) else tidy, texts)
        return cls(codes, list(tidied), np.bincount(codes, minlength=len(texts)))

    @functools.cached_property
    def lengths(self) -> np.ndarray:
        return np.fromiter(map(len, self.texts), np.intp, len(self.texts))

    def without(self, markers: frozenset[str]) -> "DistinctTexts":
        """With the texts that are `markers` in lower case turned into gaps."""
        kept = self.lengths > max(map(len, markers))
        short = np.flatnonzero(~kept)
        kept[short] = [self.texts[at].lower() not in markers for at in short.tolist()]
        if kept.all():
            return self
        texts = np.array(self.texts, dtype=object)
        moved = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
        gaps = tuple(sorted({*self.gaps, *texts[~kept]} - {""}))
        return DistinctTexts(moved[self.codes], texts[kept].tolist(), self.counts[kept], gaps)

    def first(self, among: np.ndarray) -> tuple[int, str]:
        """The first row that has one of the texts picked by the mask, and its text."""
        row = int(np.append(among, False)[self.codes].argmax())
        return row, self.texts[self.codes[row]]


@attrs.frozen(eq=False)
class Interpretations:
    """The value of each distinct text under each convention, or NaN where it has none.

    A convention is a decimal mark, or "day" or "month" for what comes first in a date.
    """

    kind: str
    values: dict[str, np.ndarray]
    unit: str = ""
    formatted: bool = False

    def fits(self, convention: str) -> np.ndarray:
        return ~pd.isna(self.values[convention])

    @functools.cached_property
    def strays(self) -> np.ndarray:
        """The texts that no convention reads."""
        return ~np.any([self.fits(convention) for convention in self.values], axis=0)

    @functools.cached_property
    def ambiguous(self) -> np.ndarray:
        """The texts that have a different value under each convention."""
        one, *others = self.values.values()
        other = others[0] if others else one
        return (one != other) & ~pd.isna(one) & ~pd.isna(other)

    @functools.cached_property
    def shown(self) -> str | None:
        """The convention that reads more of the texts than the other does."""
        fitting = {convention: self.fits(convention).sum() for convention in self.values}
        return max(fitting, key=fitting.__getitem__) if len(set(fitting.values())) > 1 else None


def parse(column: DistinctTexts, kind: str, *, declared: bool) -> Interpretations:
    """The texts as values of this kind. A kind that is `declared` takes more spellings."""
    if kind == "numeric":
        return _numbers(column)
    if kind == "date":
        moments = parse_dates(column.texts, declared=declared)
        return Interpretations(kind, {"day": moments[:, 0], "month": moments[:, 1]})
    truth = _DECLARED_TRUTH if declared else _TRUTH
    values = np.array([truth.get(text.lower(), np.nan) for text in column.texts])
    return Interpretations(kind, {"": values})


def _numbers(column: DistinctTexts) -> Interpretations:
    texts = column.texts
    for mark in ".,":
        if (values := plain_numbers(texts, mark)) is not None:
            marked = np.array([mark in text for text in texts], dtype=bool)
            if not marked.any() or shows_mark(texts, mark):
                return _with_mark(values, marked, mark)
    if _are_durations(texts):
        seconds = np.array([0.0 if text == "0" else clock_time(text) for text in texts])
        return Interpretations("numeric", {".": seconds, ",": seconds}, SECONDS)
    pairs, written, formatted = parse_numbers(texts)
    units = [u.removesuffix("s") if len(u) > 2 and u != "pcs" else u for u in written]
    unit, foreign = _common_unit(units, column.counts, zero=(pairs == 0).any(axis=1))
    pairs[foreign] = np.nan
    return Interpretations("numeric", {".": pairs[:, 0], ",": pairs[:, 1]}, unit, formatted)


def _is_time(text: str) -> bool:
    return not np.isnan(clock_time(text))


def _are_durations(texts: Sequence[str]) -> bool:
    sample = texts[:: len(texts) // 300 + 1]
    return 2 * sum(map(_is_time, sample)) >= len(sample) > 0


def _with_mark(values: np.ndarray, marked: np.ndarray | bool, mark: str) -> Interpretations:
    """Plain numbers, of which the `marked` ones are no numbers under the other decimal mark."""
    other = "," if mark == "." else "."
    return Interpretations("numeric", {mark: values, other: np.where(marked, np.nan, values)})


def varied_numbers(
    cells: np.ndarray, markers: frozenset[str]
) -> tuple[DistinctTexts, Interpretations] | None:
    """Bytes that are gaps and plain numbers, too varied to be worth grouping; else None.

    Each number counts as a text of its own. Codes and very long numbers are left to `parse`.
    """
    if cells.dtype.kind != "S" or not is_varied(cells):
        return None
    first, second = cells.astype("S2").view(np.uint8).reshape(-1, 2).T - np.uint8(ord("0"))
    numbered = [marker.encode() for marker in markers if is_number(marker)]
    filled = ((first < 10) | (second < 10)) & ~np.isin(cells, np.array(numbered, dtype="S"))
    texts = cells[filled]
    if not len(texts) or plain_numbers(texts[:99]) is None or ((first == 0) & (second < 10)).any():
        return None
    gaps = DistinctTexts.of(cells[~filled]).without(markers | GAP_WORDS)
    if gaps.texts or (values := plain_numbers(texts)) is None or np.abs(values).max() >= 2**53:
        return None
    has_point, strings = b"." in texts.tobytes(), texts.astype(np.dtypes.StringDType())
    if has_point and not shows_mark(strings, "."):
        return None
    codes = np.where(filled, np.cumsum(filled) - 1, -1)
    column = DistinctTexts(codes, strings, np.ones(len(texts), np.intp), gaps.gaps)
    return column, _with_mark(values, has_point and np.strings.find(texts, b".") >= 0, ".")


def _common_unit(
    units: Sequence[str], counts: np.ndarray, zero: np.ndarray
) -> tuple[str, np.ndarray]:
    """The column's unit, and the texts in another. Among percentages, a bare 5 is in another."""
    totals: Counter[str] = Counter()
    for unit, count in zip(units, (counts * ~zero).tolist(), strict=True):
        totals[unit] += count
    if "%" not in totals:
        del totals[""]
    common = max(sorted(totals), key=totals.__getitem__, default="")
    allowed = {common} if common == "%" else {common, ""}
    return common, np.array([unit not in allowed for unit in units], dtype=bool) & ~zero


def likely_kind(column: DistinctTexts, *, times: bool = True) -> str:
    """The kind that is worth parsing the column as, from a sample of its distinct texts.

    Without `times`, months, quarters, weeks and durations are categories.
    """
    if not column.texts:
        return "categorical"
    step = len(column.texts) // 300 + 1
    texts, counts = column.texts[::step], column.counts[::step]
    for kind, test in (
        ("numeric", is_number),
        ("date", lambda text: is_date(text) or (times and is_period(text))),
        ("boolean", lambda text: text.lower() in _TRUTH),
        ("numeric", lambda text: times and _is_time(text) and not _RATIO.fullmatch(text)),
    ):
        fits = np.array([test(text) for text in texts], dtype=bool)
        if counts[fits].sum() >= counts.sum() / 2 or fits.sum() > max(_MANY, len(texts) / 2):
            return kind
    if times and len(texts) > _MANY and all(map(_is_time, column.texts)):
        return "numeric"  # hours and minutes, of which a few may be ratios or scores
    return "date" if times and are_months(column.texts) else "categorical"


def judge_strays(column: DistinctTexts, parsed: Interpretations) -> str:
    """What to do with an undeclared column in which some texts are not of the kind.

    "refuse" for a word or two among measurements, or one odd cell; "text" for a set of grades
    such as 2, 4 and more; "warn" for what lies between, which is read as text but not silently.
    """
    strays = parsed.strays
    words, values = int(strays.sum()), int((~strays).sum())
    odd = int(column.counts[strays].sum())
    share = 1 - odd / column.counts.sum()
    if (values > _MANY and words <= 3) or (odd == 1 and values >= 2):
        return "refuse"
    return "warn" if share > 0.8 or (values > _MANY and share >= 0.5) else "text"
