"""What it costs to check a rule list when every priced value has to be bought."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from evaluators.costs import Tariff
from policies.auto.search import kernels
from policies.auto.search.beam import BOUGHT, DISCOUNTED, FULL_PRICE
from policies.auto.search.boxes import Box, as_arrays
from policies.auto.search.features import Binned, FeatureSet
from rulelearn.base import Codes, Floats, Mask

_NONE = np.empty(0, dtype=np.int64)
NO_TOLLS = np.empty((0, 0), dtype=np.uint8), np.empty(0), np.empty(0), _NONE, _NONE


@attrs.frozen(eq=False)
class Billing:
    """Follows a consultation: rules in order, and within a rule the cheapest test first.

    `hidden` is the share of priced values that will have to be bought, and scales every bill.
    """

    feature_set: FeatureSet
    tariff: Tariff
    hidden: float

    @cached_property
    def _places(self) -> Codes:
        return np.array([feature.place for feature in self.feature_set.features], dtype=np.int64)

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
        return self.hidden * tariff.money(tariff.bill(order, np.zeros_like(order)))

    def tolls(self, columns: Binned, boxes: Sequence[Box]) -> tuple[Any, ...]:
        """For the search of a further rule: rows by features, which price is due after the boxes;
        and each feature's two prices, attribute and group.
        """
        tariff, places = self.tariff, self._places
        used, bought = self._bought(columns, boxes)
        dues, groups = np.full(columns.shape, FULL_PRICE, dtype=np.uint8), tariff.groups[places]
        for place, rows in zip(used, bought.T, strict=True):
            if tariff.groups[place] >= 0:
                dues[np.ix_(groups == tariff.groups[place], rows)] = DISCOUNTED
        for place, rows in zip(used, bought.T, strict=True):
            dues[np.ix_(places == place, rows)] = BOUGHT
        prices = (self.hidden * tariff.money(u[places]) for u in (tariff.full, tariff.discounted))
        return np.ascontiguousarray(dues.T), *prices, places, groups
