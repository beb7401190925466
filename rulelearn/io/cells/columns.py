"""What one column holds, judged on its distinct values rather than cell by cell."""

from collections import Counter
from collections.abc import Sequence

import attrs
import numpy as np
import pandas as pd

from rulelearn.io.cells.dates import is_date, parse_dates
from rulelearn.io.cells.labels import merge, tidy
from rulelearn.io.cells.numbers import is_number, parse_numbers, plain_numbers, shows_mark

SHEET_ERRORS = frozenset(
    ["#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"]
)
# Gaps among numbers, dates or booleans. Among text they are values: NA is also a region.
GAP_WORDS = frozenset(
    {"na", "n/a", "n.a.", "#na", "<na>", "nan", "-nan", "nat", "null", "(null)", "\\n"}
    | {".", "-", "--", "\u2013", "\u2014"}
)
_TRUTH = {"true": 1.0, "false": 0.0}
_DECLARED_TRUTH = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero"], 1.0),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"], 0.0),
}
MAX_SPELLINGS = 5_000  # recorded for a column, commonest first
_MANY = 10  # more distinct numbers than this are a measurement rather than a set of grades


@attrs.frozen(eq=False)
class Distinct:
    """A column as its distinct tidied texts, and each row's position among them (-1: a gap)."""

    codes: np.ndarray
    texts: list[str]
    counts: np.ndarray
    gaps: tuple[str, ...] = ()  # the markers that were met

    @classmethod
    def of(cls, cells: np.ndarray) -> "Distinct":
        codes, values = pd.factorize(cells)
        return cls(codes, list(map(tidy, values)), np.bincount(codes, minlength=len(values)))

    def without(self, markers: frozenset[str]) -> "Distinct":
        """With the texts that are `markers` in lower case turned into gaps."""
        if markers.isdisjoint(map(str.lower, self.texts)):
            return self
        kept = np.array([text.lower() not in markers for text in self.texts])
        texts = np.array(self.texts, dtype=object)
        moved = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)
        gaps = tuple(sorted({*self.gaps, *texts[~kept]} - {""}))
        return Distinct(moved[self.codes], texts[kept].tolist(), self.counts[kept], gaps)

    def first(self, among: np.ndarray) -> tuple[int, str]:
        """The first row that has one of the texts picked by the mask, and its text."""
        row = int(np.append(among, False)[self.codes].argmax())
        return row, self.texts[self.codes[row]]


@attrs.frozen(eq=False)
class Parsed:
    """The value of each distinct text under each convention: decimal mark, or what comes first."""

    kind: str
    values: dict[str, np.ndarray]
    unit: str = ""
    formatted: bool = False

    def fits(self, convention: str) -> np.ndarray:
        return ~pd.isna(self.values[convention])

    @property
    def strays(self) -> np.ndarray:
        return ~np.any([self.fits(convention) for convention in self.values], axis=0)

    @property
    def ambiguous(self) -> np.ndarray:
        one, *others = self.values.values()
        other = others[0] if others else one
        return (one != other) & ~pd.isna(one) & ~pd.isna(other)

    @property
    def shown(self) -> str | None:
        """The convention that reads more of the texts than the other does."""
        fitting = {convention: self.fits(convention).sum() for convention in self.values}
        return max(fitting, key=fitting.__getitem__) if len(set(fitting.values())) > 1 else None


def parse(column: Distinct, kind: str, *, declared: bool) -> Parsed:
    if kind == "numeric":
        return _numbers(column)
    if kind == "date":
        moments = parse_dates(column.texts, declared=declared)
        return Parsed(kind, {"day": moments[:, 0], "month": moments[:, 1]})
    truth = _DECLARED_TRUTH if declared else _TRUTH
    return Parsed(kind, {"": np.array([truth.get(text.lower(), np.nan) for text in column.texts])})


def _numbers(column: Distinct) -> Parsed:
    texts = column.texts
    for mark, other in (".,", ",."):
        if (values := plain_numbers(texts, mark)) is None:
            continue
        marked = np.array([mark in text for text in texts], dtype=bool)
        if not marked.any() or shows_mark(texts, mark):
            return Parsed("numeric", {mark: values, other: np.where(marked, np.nan, values)})
    pairs, written, formatted = parse_numbers(texts)
    units = list(map(_singular, written))
    unit, foreign = _common_unit(units, column.counts, zero=(pairs == 0).any(axis=1))
    pairs[foreign] = np.nan
    return Parsed("numeric", {".": pairs[:, 0], ",": pairs[:, 1]}, unit, formatted)


def _singular(unit: str) -> str:
    return unit.removesuffix("s") if len(unit) > 2 and unit != "pcs" else unit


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


def likely_kind(column: Distinct) -> str:
    """The kind that is worth parsing the column as, from a sample of its distinct texts."""
    step = len(column.texts) // 300 + 1
    texts, counts = column.texts[::step], column.counts[::step]
    tests = {"numeric": is_number, "date": is_date, "boolean": lambda text: text.lower() in _TRUTH}
    for kind, test in tests.items():
        fits = np.array([test(text) for text in texts], dtype=bool)
        if counts[fits].sum() >= counts.sum() / 2 or fits.sum() > max(_MANY, len(texts) / 2):
            return kind
    return "categorical"


def judge_strays(column: Distinct, parsed: Parsed) -> str:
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


def numeric_array(values: np.ndarray) -> np.ndarray | pd.arrays.IntegerArray:
    """Whole numbers as int64, or Int64 if there are gaps; any others as float64."""
    if values.dtype.kind == "i":
        return values.astype(np.int64)
    gaps = np.isnan(values)
    known = values[~gaps]
    if not len(known) or (known != np.trunc(known)).any() or np.abs(known).max() > 2**53:
        return values
    whole = np.where(gaps, 0, values).astype(np.int64)
    return pd.arrays.IntegerArray(whole, gaps) if gaps.any() else whole


def typed_array(column: Distinct, kind: str, values: np.ndarray) -> object:
    """The value of each row, from those of the distinct texts."""
    gaps = column.codes < 0
    if kind == "date":
        return np.append(values, np.datetime64("NaT", "us"))[column.codes]
    cells = np.append(values, np.nan)[column.codes]
    if kind == "boolean":
        return pd.arrays.BooleanArray(cells == 1, gaps)
    if len(values) and 2**53 <= np.abs(values).max() <= 2**63:
        try:  # long identifiers, whose last digits a float would lose
            whole = np.array([*map(int, column.texts), 0], dtype=np.int64)[column.codes]
            return pd.arrays.IntegerArray(whole, gaps) if gaps.any() else whole
        except (ValueError, OverflowError):
            pass
    return numeric_array(cells)


def text_array(
    column: Distinct, known: Sequence[str], *, keep_case: bool
) -> tuple[pd.Categorical, tuple[str, ...]]:
    """The rows with their spellings merged, and the spellings to record, `known` ones first."""
    merged = merge(column.texts, column.counts.tolist(), known, keep_case=keep_case)
    moved, spellings = pd.factorize(np.array(merged, dtype=object))
    categories = pd.Index(spellings, dtype=str)
    common = order = categories.argsort()
    if len(order) > MAX_SPELLINGS:
        totals = np.bincount(moved, weights=column.counts)
        repeated = order[totals[order] > 1]
        common = repeated[np.argsort(-totals[repeated], kind="stable")[:MAX_SPELLINGS]]
    codes = np.append(np.argsort(order)[moved], -1)[column.codes]
    recorded = tuple(dict.fromkeys([*known, *spellings[common]]))[:MAX_SPELLINGS]
    return pd.Categorical.from_codes(codes, categories[order]), recorded
