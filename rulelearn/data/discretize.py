"""Fayyad and Irani's discretisation: cut where the classes part, while the cut pays for itself."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulelearn.base import Codes, Floats
from rulelearn.data.bins import cut_between
from rulelearn.data.schema import Attribute

_TIE = 1e-9  # bits per case below which two cuts are as good as each other


def mdl_cuts(
    attribute: Attribute, column: NDArray[Any], labels: Codes, weights: Floats | None = None
) -> tuple[float, ...]:
    """Rising thresholds for an ordered attribute's encoded column; `value <= cut` goes left.

    Gaps are skipped and `weights` count as repeated cases. Of equally good cuts, the lowest wins.
    `np.searchsorted(cuts, column)` gives each value's interval.

    >>> mdl_cuts(Attribute("x", "numeric"), np.arange(10), np.arange(10) // 5)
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


def bits(counts: Floats) -> Floats:
    """The information in class counts along the last axis: their total times their entropy."""
    totals = counts.sum(axis=-1, keepdims=True)
    ratios = np.divide(totals, counts, out=np.ones(counts.shape), where=counts > 0)
    information: Floats = (counts * np.log2(ratios)).sum(axis=-1)
    return information


def _counts_by_value(
    column: NDArray[Any], labels: Codes, weights: Floats | None
) -> tuple[Floats, Floats]:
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
