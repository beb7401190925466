"""The most valuable batch of tests within each case's budget, exactly."""

import attrs
import numpy as np

from evaluators import Offer
from rulelearn.base import Codes, Mask

_CASES = 512  # solved together


@attrs.frozen(eq=False)
class _Baskets:
    """Part-filled orders of many cases. `opened` says that the current group is paid for."""

    case: Codes
    cost: Codes
    value: Codes
    opened: Mask
    order: Mask

    def take(self, rows: Codes | Mask) -> "_Baskets":
        return _Baskets(*(column[rows] for column in attrs.astuple(self, recurse=False)))

    def join(self, other: "_Baskets") -> "_Baskets":
        pairs = zip(*(attrs.astuple(part, recurse=False) for part in (self, other)), strict=True)
        return _Baskets(*map(np.concatenate, pairs))

    def undominated(self) -> "_Baskets":
        """Those worth more than every cheaper one of their case, in rising order of cost."""
        kind = 2 * self.case + self.opened
        rows = np.lexsort((-self.value, self.cost, kind))
        height = (kind * len(kind) + np.unique(self.value, return_inverse=True)[1])[rows]
        return self.take(rows[np.diff(np.maximum.accumulate(height), prepend=-1) > 0])


def knapsack(values: Codes, offer: Offer) -> Mask:
    """The affordable order of greatest total value, and of those the cheapest.

    `values` are whole numbers, cases by attributes, so that sums tie exactly. Only orders that no
    cheaper one matches are kept (Nemhauser and Ullmann), so prices need no coarse grid.
    """
    order = offer.available & (values > 0)
    tight = np.flatnonzero(~offer.fits(order))
    for alike in _priced_alike(offer, tight):
        for start in range(0, len(alike), _CASES):
            rows = alike[start : start + _CASES]
            order[rows] = _solve(values[rows] * order[rows], offer.rows(rows))
    return order


def _priced_alike(offer: Offer, rows: Codes) -> list[Codes]:
    if not offer.tariff.conditional:
        return [rows]
    own = offer.rows(rows)
    rates = np.hstack(own.tariff.rates(own.bought, own.possible))
    distinct, kinds = np.unique(rates, axis=0, return_inverse=True)
    return [rows[kinds.ravel() == kind] for kind in range(len(distinct))]


def _solve(values: Codes, offer: Offer) -> Mask:
    """Tests come group by group, smallest discount first: the first one taken pays in full.

    All the cases have the same prices.
    """
    tariff, size, first = offer.tariff, len(values), offer.rows(np.arange(1))
    (full,), (discounted,) = tariff.rates(first.bought, first.possible)
    nothing = np.zeros(size, dtype=np.int64)
    baskets = _Baskets(np.arange(size), nothing, nothing, nothing > 0, np.zeros(values.shape, bool))
    tests = np.lexsort((full - discounted, tariff.groups))
    tests = tests[values[:, tests].any(axis=0)]
    groups = tariff.groups[tests]
    continues = np.append((groups[1:] == groups[:-1]) & (groups[1:] >= 0), False)
    for test, grouped in zip(tests, continues, strict=True):
        baskets = baskets.join(_adding(baskets, test, discounted[test], values, offer))
        baskets = attrs.evolve(baskets, opened=baskets.opened & grouped).undominated()
    return baskets.order[np.diff(baskets.case, append=size) > 0]


def _adding(baskets: _Baskets, test: int, discounted: int, values: Codes, offer: Offer) -> _Baskets:
    case = baskets.case
    price = np.where(baskets.opened, discounted, offer.units[case, test])
    cost, gain = baskets.cost + price, values[case, test]
    larger = _Baskets(case, cost, baskets.value + gain, np.ones(len(case), bool), baskets.order)
    larger = larger.take((gain > 0) & (cost <= offer.purse[case]))
    larger.order[:, test] = True
    return larger
