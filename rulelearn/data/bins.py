"""Candidate cut points for ordered attributes, as round as the data allows."""

import math
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulelearn.base import Codes, Floats
from rulelearn.base.values import from_seconds
from rulelearn.data.schema import Attribute

_DAY = 86_400
_SAMPLE = 100_000


def cut_between(attribute: Attribute, low: float, high: float) -> float:
    """A round threshold t with low <= t < high, for neighbouring values of an attribute.

    It lies in the middle half of the gap, unless the gap is one step of the data's own
    resolution: then it is `low`. Dates are cut at midnight where possible.

    >>> x = Attribute("x", "numeric")
    >>> cut_between(x, 5, 6), cut_between(x, 0, 100), cut_between(x, 0.1234, 0.1391)
    (5.0, 50.0, 0.13)
    """
    low, high = float(low), float(high)
    middle = low / 2 + high / 2
    if attribute.kind == "date":
        cuts = (middle // _DAY * _DAY, middle // 1)
        return next((cut for cut in cuts if low <= cut < high), low)
    gap = high - low
    if not math.isfinite(gap):
        return low
    coarsest = -math.floor(math.log10(gap) + 1e-9)
    if coarsest >= 0 and round(low, coarsest) == low and math.isclose(gap, 10.0**-coarsest):
        return low
    rounded = (round(middle, digits) for digits in range(coarsest, coarsest + 3))
    return next((cut + 0.0 for cut in rounded if abs(cut - middle) <= gap / 4 and cut < high), low)


def in_units(attribute: Attribute, cut: float) -> float | datetime:
    """A point of an encoded column, as the value of a condition."""
    return from_seconds(cut) if attribute.kind == "date" else float(cut)


def sample_rows(rows: Codes) -> Codes:
    """Enough of the rows to place cuts by. The choice is fixed, and blind to any period."""
    if len(rows) <= _SAMPLE:
        return rows
    return rows[np.sort(np.random.default_rng(0).integers(len(rows), size=_SAMPLE))]


def distinct(column: NDArray[Any], weights: Floats | None) -> tuple[Floats, Floats]:
    """A column's finite values in rising order, and the weight of each."""
    finite = np.isfinite(column)
    if weights is None:
        values, counts = np.unique(column[finite], return_counts=True)
        return values.astype(float), counts.astype(float)
    values, places = np.unique(column[finite], return_inverse=True)
    return values.astype(float), np.bincount(places, weights[finite], len(values)).astype(float)


def quantile_cuts(attribute: Attribute, values: Floats, mass: Floats, most: int) -> Floats:
    """At most `most` thresholds that part the `distinct` values into bins of like weight.

    No value counts for more than one bin, so a column that is mostly zeros is still cut finely.
    """
    gaps = np.arange(max(len(values) - 1, 0))
    if len(gaps) > most:
        for _ in range(8):
            mass = np.minimum(mass, mass.sum() / (most + 1))
        running = np.cumsum(mass)
        marks = running[-1] * (np.arange(1, most + 1) / (most + 1) - 1e-9)
        gaps = np.unique(np.searchsorted(running, marks).clip(max=len(gaps) - 1))
    return np.array([cut_between(attribute, values[gap], values[gap + 1]) for gap in gaps])
