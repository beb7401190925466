"""What the tests of a card's lines would lose, in the units of the search."""

from collections.abc import Sequence

import attrs
import numpy as np

from evaluators.costs import Tariff
from policies.auto.search.boxes import Box
from policies.points.search.subsets import Bills
from rulelearn.base import Codes, Floats, Mask


@attrs.frozen(eq=False)
class Tolls:
    """Each attribute is paid for once, however many lines test it, and money counts `rate` times.

    `places` has each feature's attribute, and `fixed` is the fixed lines by attributes.
    """

    tariff: Tariff
    places: Codes
    fixed: Mask
    rate: float

    def _tests(self, boxes: Sequence[Box]) -> Mask:
        tests = np.zeros((len(boxes), self.fixed.shape[1]), dtype=bool)
        for row, box in zip(tests, boxes, strict=True):
            row[self.places[[feature for feature, _ in box]]] = True
        return np.vstack([self.fixed, tests])

    def _further(self, bought: Mask) -> Floats:
        return self.rate * self.tariff.money(self.tariff.quote(bought)) * ~bought

    def by_feature(self, boxes: Sequence[Box]) -> Floats:
        """What testing each feature would add, after the fixed lines and these."""
        return self._further(self._tests(boxes).sum(axis=0, keepdims=True) > 0)[0, self.places]

    def of(self, boxes: Sequence[Box]) -> Bills:
        """The `bills` of a `Pool` of the fixed lines and these."""
        tests = self._tests(boxes)
        added = np.vstack([tests, np.zeros_like(tests[0])]).T.astype(float)

        def bills(lines: list[int]) -> Floats:
            own = np.vstack([tests[lines], np.zeros_like(tests[0])])
            kept = own.sum(axis=0) > own
            paid = self.tariff.money(self.tariff.bill(kept, np.zeros_like(kept)))
            return self.rate * paid[:, None] + self._further(kept) @ added

        return bills
