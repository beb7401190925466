"""A price that depends on the case, as far as the bins of a row tell it."""

import attrs
import numpy as np

from evaluators import Problem
from policies.auto.search.boxes import Box
from policies.auto.search.features import FIRST, Binned, Feature, FeatureSet
from rulelearn.base import Array, Codes, Mask

_STEPS = 14  # that many amounts are rounded to, which leaves at most 120 pairs of them
_MOST_LEVELS = 120  # of one price, so that a byte can tell which is due
_MIX = np.uint64(0x9E3779B97F4A7C15)  # an odd multiplier, to hash the cells of a row


@attrs.frozen(eq=False)
class PriceLevels:
    """The few amounts that one test comes to, so that simulated rows can be billed as well.

    `cells` has, for each feature that the price needs, the commonest cell in each bin. A row whose
    cells hash to one of `keys` pays the column of `units` that `levels` names, full or discounted.
    Any other pays the last, which is the average. In `bargains`, the price is below that.
    """

    cells: dict[int, Array]
    keys: Array
    levels: Codes
    units: Codes
    bargains: tuple[Box, ...]

    @classmethod
    def of(cls, test: int, features: FeatureSet, problem: Problem, hidden: float) -> "PriceLevels":
        prices, tariff, mass = problem.expected_prices(hidden), problem.tariff, problem.mass
        cells, columns, bargains = {}, {}, list[Box]()
        for at, feature in enumerate(features.features):
            if (name := feature.attribute.name) in tariff.needs(test):
                own = tariff.needed[name].cells
                columns[at] = feature.binned(problem.cases.columns[feature.place])
                counts = np.zeros((feature.size, len(own)))
                np.add.at(counts, (columns[at], own.of_cases(problem.cases)), mass)
                cells[at] = counts.argmax(axis=1).astype(np.uint64)
                excess = (prices.rates[test][0] / max(prices.mean.full[test], 1) - 1) * mass
                cheap = np.bincount(columns[at], excess, feature.size) < -1e-6
                bargains += [((at, mask),) for mask in _masks(feature, cheap)]
        keys, kinds = np.unique(_keys(cells, columns, len(problem)), return_inverse=True)
        sums = np.array([np.bincount(kinds, mass * rates) for rates in prices.rates[test]])
        means = sums / np.maximum(np.bincount(kinds, mass), 1e-300)
        if np.unique(means.round(), axis=1).shape[1] > _MOST_LEVELS:
            step = means.max() / _STEPS
            means = (means / step).round() * step
        units, levels = np.unique(means.round().astype(np.int64), axis=1, return_inverse=True)
        mean = [[prices.mean.full[test]], [prices.mean.discounted[test]]]
        return cls(cells, keys, levels.ravel(), np.hstack([units, mean]), tuple(bargains))

    def of_rows(self, columns: Binned) -> Codes:
        """Each row's level. `columns` is features by rows."""
        keys = _keys(self.cells, columns, columns.shape[1])
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.levels[places], self.units.shape[1] - 1)


def _masks(feature: Feature, inside: Mask) -> list[int]:
    """Some bins as the masks of conditions: one for categories, and one for each run of numbers."""
    bins = np.flatnonzero(inside[FIRST:]) + FIRST
    gaps = np.flatnonzero((np.diff(bins) > 1) & feature.attribute.ordered) + 1
    runs = (run.tolist() for run in np.split(bins, gaps))
    return [sum(1 << at for at in run) for run in runs if 0 < len(run) < feature.size - FIRST]


def _keys(cells: dict[int, Array], columns: Binned | dict[int, Array], size: int) -> Array:
    keys = np.zeros(size, dtype=np.uint64)
    for at, table in cells.items():
        keys = keys * _MIX + table[columns[at]]
    return keys
