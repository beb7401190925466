"""What the tests on a tree's path cost, for a case that starts with no priced value."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np

from evaluators.costs import Tariff
from rulelearn import Condition
from rulelearn.base import Codes, Mask
from rulelearn.notation.charts.chart import Span

_MOST_KINDS = 2_000  # of case to price; with more, a range may be wider than need be


def bill_in_turn(
    tariff: Tariff, orders: Iterable[Mask], bought: Mask, known: Iterable[Mask]
) -> Codes:
    """Units per case for one order after another, on top of what is `bought`.

    For each order, `known` has what was `Tariff.possible` when it was placed.
    """
    units = np.zeros(len(bought), dtype=np.int64)
    for order, possible in zip(orders, known, strict=False):
        units += tariff.bill(np.broadcast_to(order, bought.shape), bought, possible)
        bought = bought | order
    return units


def price_range(
    tariff: Tariff, orders: Sequence[Mask], bought: Mask, conditions: Sequence[Condition]
) -> Span:
    """The least and the dearest bill for some orders in turn, where the `conditions` hold."""
    tests = [test for order in orders for test in np.flatnonzero(order).tolist()]
    possible = _kinds(tariff, {name for test in tests for name in tariff.needs(test)}, conditions)
    if possible is None:
        least = sum(tariff.span(test, conditions, discounted=True)[0] for test in tests)
        return least, float(tariff.prices[tests].sum())
    start = np.tile(bought, (len(possible), 1))
    paid = accumulate(orders, np.logical_or, initial=start)
    known = (tariff.hiding(possible, tariff.for_sale & ~so_far) for so_far in paid)
    bills = tariff.money(bill_in_turn(tariff, orders, start, known))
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
