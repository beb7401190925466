"""The best condition to add to a box, on each feature."""

from typing import Any

import numpy as np

from policies.auto.search.beam import add_up, within
from policies.auto.search.scanning import scan
from rulelearn.base import Bits, Codes
from rulelearn.base.compiling import compiled


@compiled
def contrasts(
    data: Any, layout: Any, features: Codes, masks: Bits, least: float, needs: Bits
) -> Any:
    """Two directions by features: how well the best condition sets apart the box's rows of high,
    and then of low, residuals, as a gain in log likelihood; and its mask.

    `data` is the bins, their transpose, all rows, and each row's residual plus its curvature times
    i. A condition keeps `least` of the curvature, and has the bins that its direction `needs`.
    """
    bins, columns, rows, stakes = data
    for at, feature in enumerate(features):
        rows = within(columns, rows, feature, masks[at])
    histograms = np.empty((bins.shape[1], 64), dtype=np.complex128)
    add_up(histograms, bins, rows, stakes)
    whole = histograms[0].sum()
    gains, best = np.zeros((2, bins.shape[1])), np.zeros((2, bins.shape[1]), dtype=np.uint64)
    merits, found = np.empty_like(gains), np.empty_like(best)
    for direction in range(2):
        terms = whole.real * (1 - 2 * direction), whole.imag, 0.0, least
        scan(histograms, layout, needs[direction], terms, merits, found)
        for feature in range(bins.shape[1]):
            if merits[1, feature] > 0:
                gains[direction, feature] = merits[1, feature] ** 2 * whole.imag / 2
                best[direction, feature] = found[1, feature]
            for place in range(layout[0][feature]):
                histograms[feature, place] = -histograms[feature, place].conjugate()
    return gains, best
