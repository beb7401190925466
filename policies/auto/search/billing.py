"""What it costs to check a rule list when every priced value has to be bought."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from evaluators import Problem
from evaluators.costs import Tariff
from policies.auto.search import kernels
from policies.auto.search.beam import BOUGHT, DISCOUNTED, FULL_PRICE
from policies.auto.search.boxes import Box, as_arrays
from policies.auto.search.features import Binned, FeatureSet
from policies.auto.search.levels import PriceLevels
from rulelearn.base import Codes, Floats, Mask

_NONE = np.empty(0, dtype=np.int64)
NO_TOLLS = np.empty((0, 0), dtype=np.uint8), np.empty((0, 1)), np.empty((0, 1)), _NONE, _NONE


@attrs.frozen(eq=False)
class Billing:
    """Follows a consultation: rules in order, and within a rule the cheapest test first.

    `hidden` is the share of priced values that will have to be bought, and scales every bill.
    A price that depends on the case is at its average in `tariff`, and by row in `levels`.
    """

    feature_set: FeatureSet
    tariff: Tariff
    hidden: float
    levels: dict[int, PriceLevels] = attrs.field(factory=dict)

    @classmethod
    def of(cls, features: FeatureSet, problem: Problem, hidden: float, scale: float) -> "Billing":
        """`hidden` is the share that will have to be bought, and `scale` multiplies each bill."""
        prices = problem.expected_prices(hidden)
        levels = {test: PriceLevels.of(test, features, problem, hidden) for test in prices.rates}
        return cls(features, prices.mean, scale, levels)

    @cached_property
    def _places(self) -> Codes:
        return np.array([feature.place for feature in self.feature_set.features], dtype=np.int64)

    @cached_property
    def bargains(self) -> list[Box]:
        """Boxes in which a test is cheap. They may say nothing of the class, yet start a rule."""
        return list(dict.fromkeys(box for own in self.levels.values() for box in own.bargains))

    def in_order(self, box: Box) -> Box:
        return tuple(sorted(box, key=lambda part: self.tariff.full[self._places[part[0]]]))

    def _bought(self, columns: Binned, boxes: Sequence[Box]) -> tuple[Codes, Mask]:
        """The attributes that the boxes test, and rows by those: which are bought.

        Leaving out the others keeps the work from growing with the width of the table.
        """
        features, masks = as_arrays([self.in_order(box) for box in boxes])
        used = np.unique(self._places[features[features >= 0]])
        places = np.searchsorted(used, self._places)
        return used, kernels.check(columns, features, masks, places, len(used))

    def bills(self, columns: Binned, boxes: Sequence[Box]) -> Floats:
        """What each row spends. `columns` is features by rows."""
        used, order = self._bought(columns, boxes)
        tariff = self.tariff.take(used)
        full, discounted = tariff.full, tariff.discounted
        if varying := [
            (n, self.levels[test]) for n, test in enumerate(used) if test in self.levels
        ]:
            full, discounted = tariff.rates(order)
            for n, own in varying:
                full[:, n], discounted[:, n] = own.units[:, own.of_rows(columns)]
        units = tariff.bill_at(order, np.zeros_like(order), full, discounted)
        return self.hidden * tariff.money(units)

    def tolls(self, columns: Binned, boxes: Sequence[Box]) -> tuple[Any, ...]:
        """For the search of a further rule: rows by features, which price is due after the boxes;
        and each feature's two prices at each level, its attribute and group.
        """
        tariff, places = self.tariff, self._places
        used, bought = self._bought(columns, boxes)
        dues, groups = np.full(columns.shape, FULL_PRICE, dtype=np.uint8), tariff.groups[places]
        for place, rows in zip(used, bought.T, strict=True):
            if tariff.groups[place] >= 0:
                dues[np.ix_(groups == tariff.groups[place], rows)] = DISCOUNTED
        depth = max((own.units.shape[1] for own in self.levels.values()), default=1)
        units = np.zeros((2, len(places), depth), dtype=np.int64)
        units[:, :, 0] = tariff.full[places], tariff.discounted[places]
        for place, own in self.levels.items():
            dues[places == place] += 2 * own.of_rows(columns).astype(np.uint8)
            units[:, places == place, : own.units.shape[1]] = own.units[:, None]
        for place, rows in zip(used, bought.T, strict=True):
            dues[np.ix_(places == place, rows)] = BOUGHT
        return np.ascontiguousarray(dues.T), *self.hidden * tariff.money(units), places, groups
