"""Binning: the ways to choose cuts for an ordered attribute, and the bin of each value.

Cuts are rising thresholds, as round as the data allows. A value on a cut falls in the lower bin.
Gaps are skipped when cuts are chosen, and weights count as repeated cases.
"""

import math
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from rulelearn.base import Array, Codes, Floats
from rulelearn.data.cases import Cases
from rulelearn.data.schema import Attribute

Cuts = tuple[float, ...]
UNKNOWN = -1  # the bin of a gap, and of a value that training never met
_DAY = 86_400
_TIE = 1e-9  # bits per case below which two cuts are as good as each other


def quantile_cuts(attribute: Attribute, column: Array, weights: Floats | None, most: int) -> Cuts:
    """At most `most` cuts that part a column into bins of like weight.

    No value counts for more than one bin, so a column that is mostly zeros is still cut finely.
    """
    values, mass = distinct(column, weights)
    gaps = np.arange(max(len(values) - 1, 0))
    if len(gaps) > most:
        for _ in range(8):
            mass = np.minimum(mass, mass.sum() / (most + 1))
        running = np.cumsum(mass)
        marks = running[-1] * (np.arange(1, most + 1) / (most + 1) - 1e-9)
        gaps = np.unique(np.searchsorted(running, marks).clip(max=len(gaps) - 1))
    return tuple(cut_between(attribute, values[gap], values[gap + 1]) for gap in gaps)


def entropy_cuts(
    attribute: Attribute, column: Array, labels: Codes, weights: Floats | None = None
) -> Cuts:
    """Fayyad and Irani's cuts: where the classes part, while a cut saves more bits than it costs.

    Of equally good cuts, the lowest wins.

    >>> entropy_cuts(Attribute("x", "numeric"), np.arange(10), np.arange(10) // 5)
    (4.0,)
    """
    values, counts = _counts_by_value(column, labels, weights)
    gaps, pending = [], [(0, len(values))]
    while pending:
        start, stop = pending.pop()
        size = _worthy_split(counts[start:stop])
        if size:
            gaps.append(start + size)
            pending += [(start, start + size), (start + size, stop)]
    return tuple(cut_between(attribute, values[gap - 1], values[gap]) for gap in sorted(gaps))


def all_entropy_cuts(cases: Cases, labels: Codes, weights: Floats | None) -> tuple[Cuts, ...]:
    """The entropy cuts of each ordered attribute, and none for the others."""
    return tuple(
        entropy_cuts(attribute, column, labels, weights) if attribute.ordered else ()
        for attribute, column in zip(cases.schema, cases.columns, strict=True)
    )


def balanced_cuts(
    attribute: Attribute, column: Array, labels: Codes, weights: Floats | None, most: int
) -> Cuts:
    """At most `most` cuts: up to half by entropy, and the rest at class-balanced quantiles."""
    sharp: Cuts = ()
    if len(distinct(column)[0]) > most + 1:
        sharp = spaced(entropy_cuts(attribute, column, labels, weights), most // 2 + 1)[: most // 2]
    balanced = (1 if weights is None else weights) / np.bincount(labels, weights)[labels]
    return tuple(sorted({*sharp, *quantile_cuts(attribute, column, balanced, most - len(sharp))}))


def spaced(cuts: Cuts, most: int) -> Cuts:
    """Every nth cut, so that at most `most` are left."""
    return cuts[:: len(cuts) // most + 1]


def bin_column(attribute: Attribute, column: Array, cuts: Sequence[float]) -> Codes:
    """Each value's bin: its interval, or for a categorical attribute its code."""
    if attribute.ordered:
        return np.where(np.isnan(column), UNKNOWN, np.searchsorted(cuts, column))
    return np.maximum(column, UNKNOWN)


def binned(cases: Cases, cuts: Sequence[Sequence[float]]) -> Codes:
    """Cases by attributes: each value's bin, given the cuts of each attribute."""
    bins = np.empty((len(cases), len(cuts)), dtype=np.int32, order="F")
    for place, column in enumerate(zip(cases.schema, cases.columns, cuts, strict=True)):
        bins[:, place] = bin_column(*column)
    return bins


def bin_count(attribute: Attribute, cuts: Sequence[float]) -> int:
    return len(cuts) + 1 if attribute.ordered else max(len(attribute.values), 1)


def cut_between(attribute: Attribute, low: float, high: float) -> float:
    """A round threshold t with low <= t < high, for neighbouring values of an attribute.

    It lies in the middle half of the gap, so a value that is stored less precisely stays on its
    side. Whole numbers are exact in any type: between two that are 1 apart, it is the lower.
    Dates are cut at midnight where possible.

    >>> x = Attribute("x", "numeric")
    >>> cut_between(x, 5, 6), cut_between(x, 0, 100), cut_between(x, 0.3, 0.4)
    (5.0, 50.0, 0.35)
    """
    low, high = float(low), float(high)
    middle = low / 2 + high / 2
    if attribute.kind == "date":
        cuts = (middle // _DAY * _DAY, middle // 1)
        return next((cut for cut in cuts if low <= cut < high), low)
    gap = high - low
    if not math.isfinite(gap):
        return low
    if gap == 1 and low.is_integer():
        return low
    coarsest = -math.floor(math.log10(gap) + 1e-9)
    rounded = (round(middle, digits) for digits in range(coarsest, coarsest + 3))
    return next((cut + 0.0 for cut in rounded if abs(cut - middle) <= gap / 4 and cut < high), low)


def in_units(attribute: Attribute, cut: float) -> float | datetime | str:
    """A point of an encoded column, as the value of a condition."""
    return attribute.value_at(cut)


def distinct(column: Array, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """A column's finite values in rising order, and the weight of each."""
    finite = np.isfinite(column)
    if weights is None:
        values, counts = np.unique(column[finite], return_counts=True)
        return values.astype(float), counts.astype(float)
    values, places = np.unique(column[finite], return_inverse=True)
    return values.astype(float), np.bincount(places, weights[finite], len(values)).astype(float)


def bits(counts: Floats) -> Floats:
    """The information in class counts along the last axis: their total times their entropy."""
    totals = counts.sum(axis=-1, keepdims=True)
    ratios = np.divide(totals, counts, out=np.ones(counts.shape), where=counts > 0)
    return (counts * np.log2(ratios)).sum(axis=-1)


def _counts_by_value(column: Array, labels: Codes, weights: Floats | None) -> tuple[Floats, Floats]:
    """The distinct values in rising order, and the weight of each class at each."""
    rows = np.isfinite(column) if weights is None else np.isfinite(column) & (weights > 0)
    values, places = np.unique(column[rows].astype(float), return_inverse=True)
    classes = int(labels.max(initial=0)) + 1
    mass = None if weights is None else weights[rows]
    counts = np.bincount(places * classes + labels[rows], mass, len(values) * classes)
    return values, counts.reshape(len(values), classes).astype(float)


def _worthy_split(counts: Floats) -> int:
    """How many values lie left of the best cut, or 0 if it costs more bits than it saves."""
    total = counts.sum()
    if len(counts) < 2 or total < 2:
        return 0
    lefts, rights = np.cumsum(counts[:-1], axis=0), np.cumsum(counts[:0:-1], axis=0)[::-1]
    remaining = bits(lefts) + bits(rights)
    best = int(np.argmax(remaining <= remaining.min() + _TIE * total))
    parts = np.array([counts.sum(axis=0), lefts[best], rights[best]])
    present = np.count_nonzero(parts, axis=1)
    whole, left, right = present * bits(parts) / parts.sum(axis=1)
    price = math.log2(total - 1) + math.log2(3 ** int(present[0]) - 2) - (whole - left - right)
    return best + 1 if bits(parts[0]) - remaining[best] > max(price, _TIE * total) else 0
