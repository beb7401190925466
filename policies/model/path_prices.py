"""What the tests on a tree's path cost, for a case that starts with no priced value."""

import math
from collections.abc import Sequence

import numpy as np

from evaluators.costs import Tariff
from rulelearn import Condition
from rulelearn.base import Mask
from rulelearn.notation.charts.chart import Span

_MOST_KINDS = 2_000  # of case to price; with more, a range may be wider than need be


def price_range(
    tariff: Tariff, orders: Sequence[Mask], bought: Mask, conditions: Sequence[Condition]
) -> Span:
    """The least and the dearest bill for some orders in turn, where the `conditions` hold."""
    tests = [test for order in orders for test in np.flatnonzero(order).tolist()]
    possible = _kinds(tariff, {name for test in tests for name in tariff.needs(test)}, conditions)
    if possible is None:
        least = sum(tariff.span(test, conditions, discounted=True)[0] for test in tests)
        return least, float(tariff.prices[tests].sum())
    units, shape = np.zeros(len(possible), dtype=np.int64), (len(possible), 1)
    for order in orders:
        known = tariff.hiding(possible, np.tile(tariff.for_sale & ~bought, shape))
        units += tariff.bill(np.tile(order, shape), np.tile(bought, shape), known)
        bought = bought | order
    bills = tariff.money(units)
    return float(bills.min()), float(bills.max())


def _kinds(tariff: Tariff, names: set[str], conditions: Sequence[Condition]) -> Mask | None:
    """As `Tariff.possible`: a case for each combination of these attributes' cells."""
    needs = [tariff.needed[name] for name in sorted(names)]
    cells = [np.flatnonzero(need.cells.unknown(conditions)) for need in needs]
    if math.prod(map(len, cells)) > _MOST_KINDS:
        return None
    possible = tariff.given(())
    for need, own in zip(needs, cells, strict=True):
        if len(own):  # or else no case takes this path
            each = np.tile(np.eye(len(need.cells), dtype=bool)[own], (len(possible), 1))
            possible = np.repeat(possible, len(own), axis=0)
            possible[:, need.span] = each
    return possible
