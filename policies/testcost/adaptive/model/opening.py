"""A tree of first tests that a `Mixture` follows before it plans for itself."""

import attrs
import numpy as np

from evaluators import Offer
from evaluators.costs import Tariff
from policies.testcost.trees.tree import Tree
from rulelearn import Cases
from rulelearn.base import Mask, checks
from rulelearn.data import Schema


def price_key(tariff: Tariff) -> tuple[float, ...]:
    """Each attribute's full price and then each one's discounted price; -1 if it has none."""
    prices = np.where(tariff.for_sale, tariff.money(np.array([tariff.full, tariff.discounted])), -1)
    return tuple(prices.ravel().tolist())


@attrs.frozen
class Opening:
    """A tree that was searched whole, at some `prices`, for cases that have bought nothing."""

    tree: Tree
    prices: tuple[float, ...] = attrs.field(converter=checks.as_tuple, repr=False)

    def request(self, cases: Cases, offer: Offer) -> Mask:
        """The tree's next test, on the terms that it was made for, and else nothing.

        Those are its prices, tests in turn, money for all that may follow, and no priced value
        known but those on the case's path.
        """
        tariff = offer.tariff
        if offer.batch or tariff.delayed.any() or price_key(tariff) != self.prices:
            return np.zeros_like(offer.wanting)
        stops = self.tree.stops(cases, offer.available)
        above, below = (tests[stops] for tests in self._tests(cases.schema))
        strays = (cases.known & tariff.for_sale & ~above).any(axis=1)
        covered = (below & offer.wanting) @ tariff.full <= offer.purse
        return self.tree.request(cases, offer) & (covered & ~strays)[:, None]

    def _tests(self, schema: Schema) -> tuple[Mask, Mask]:
        """Nodes by attributes: those asked on the way to each, and those asked from there on."""
        above, below = np.zeros((2, len(self.tree.nodes), len(schema)), dtype=bool)
        links = [
            (place, node.parent, schema.index(node.conditions[0].attribute))
            for place, node in enumerate(self.tree.nodes[1:], 1)
        ]
        for place, parent, test in links:
            above[place] = above[parent]
            above[place, test] = below[parent, test] = True
        for place, parent, _ in reversed(links):
            below[parent] |= below[place]
        return above, below
