"""What it costs to check a rule list when every priced value has to be bought."""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np

from evaluators.costs import Tariff
from policies.auto.search import kernels
from policies.auto.search.boxes import Box, TestCosts, as_arrays
from policies.auto.search.features import Binned, FeatureSet
from rulelearn.base import Codes, Floats, Mask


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

    def bought(self, bins: Binned, boxes: Sequence[Box]) -> Mask:
        features, masks = as_arrays([self.in_order(box) for box in boxes])
        return kernels.check(bins, features, masks, self._places, len(self.tariff.full))

    def bills(self, bins: Binned, boxes: Sequence[Box]) -> Floats:
        order = self.bought(bins, boxes)
        return self.hidden * self.tariff.money(self.tariff.bill(order, np.zeros_like(order)))

    def test_costs(self, bins: Binned, weights: Floats, boxes: Sequence[Box]) -> TestCosts:
        """For a new rule, what the rows in a box would pay for each feature that they lack."""
        rows = np.flatnonzero(weights)
        bought = self.bought(bins[rows], boxes)

        def test_costs(box: Box) -> Floats:
            features, masks = as_arrays([box])
            places = kernels.inside(bins, rows, features[0], masks[0])
            have = bought[places]
            have[:, self._places[features[0]]] = True
            units = weights[rows[places]] @ np.where(have, 0, self.tariff.quote(have))
            return self.hidden * self.tariff.money(units)[self._places]

        return test_costs
