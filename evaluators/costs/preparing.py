"""When it pays to buy a value first because a later test's price depends on it."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from evaluators.costs.needs import Need
from evaluators.costs.tariff import Tariff
from rulelearn.base import Codes, Floats, Mask

_MOST_OUTCOMES = 256  # of several values together; with more, they are only weighed one by one
_NOISE = 1e-9  # of the dearest price


def first_steps(
    tariff: Tariff,
    state: tuple[Mask, Mask, Codes, Mask],
    worth: Floats,
    sunk: Mask,
    chances: Mapping[str, Floats],
) -> Mask:
    """For each case, the value to buy now for the sake of a lower price, if there is one.

    `state` is an offer's `wanting`, `bought`, `purse` and `possible`, and the rest is as for
    `Offer.prepared`. The plans weighed buy one needed value, or all that one test needs, and then
    the test that nets most at the prices which they reveal.
    """
    wanting, bought, purse, possible = state
    units = tariff.quote(bought, possible)
    nets = np.where(wanting & (units <= purse[:, None]), worth - tariff.money(units), 0)
    noise = _NOISE * tariff.prices.max()
    steps, best = np.zeros_like(wanting), np.full(len(wanting), noise)
    for needs in _plans(tariff):
        own = np.isin(np.arange(wanting.shape[1]), [need.place for need in needs])
        order = wanting & own
        paid = tariff.bill(order, bought, possible)
        rows = np.flatnonzero(order.any(axis=1) & (paid <= purse))
        order, left = order[rows], (purse - paid)[rows]
        later = np.where(wanting & ~own, worth, 0)[rows]
        fall = -np.where(own, 0, nets[rows]).max(axis=1, initial=0)
        odds = [_odds(need, order, chances, rows) for need in needs]
        for cells in itertools.product(*(np.flatnonzero(o.any(axis=0)) for o in odds)):
            after = possible[rows]
            for need, cell in zip(needs, cells, strict=True):
                after[order[:, need.place], need.span] = np.arange(len(need.cells)) == cell
            then = tariff.quote(bought[rows] | order, after)
            net = np.where(then <= left[:, None], later - tariff.money(then), 0).max(axis=1)
            chance = np.prod([o[:, cell] for o, cell in zip(odds, cells, strict=True)], axis=0)
            fall += chance * np.maximum(net, 0)
        anyway = (tariff.money(units[rows]) * (order & sunk[rows])).sum(axis=1)
        outlay = tariff.money(paid[rows]) - np.maximum((worth[rows] * order).max(axis=1), anyway)
        gain = fall - np.maximum(outlay, 0)
        better = gain > best[rows]
        cheapest = np.where(order, units[rows], np.iinfo(np.int64).max).argmin(axis=1)
        steps[rows[better]] = np.arange(len(own)) == cheapest[better, None]
        best[rows[better]] = gain[better] + noise
    return steps


def buyable(tariff: Tariff) -> dict[str, Need]:
    """The needed values that can be had in time to lower a price."""
    needs = tariff.needed.items()
    return {n: v for n, v in needs if v.for_sale and v.place >= 0 and not tariff.delayed[v.place]}


def _plans(tariff: Tariff) -> list[Sequence[Need]]:
    needs = buyable(tariff)
    sets = [tuple(sorted(needs.keys() & set(each.needs))) for each in tariff.schedules.values()]
    few = [s for s in sets if math.prod(len(needs[n].cells) - 1 for n in s) <= _MOST_OUTCOMES]
    plans = dict.fromkeys([*((name,) for name in needs), *filter(None, few)])
    return [[needs[name] for name in names] for names in plans]


def _odds(need: Need, order: Mask, chances: Mapping[str, Floats], rows: Codes) -> Floats:
    """Cases by cells. A case that does not buy the value has one outcome, which tells nothing."""
    given = chances.get(need.cells.attribute.name)
    odds = need.chances if given is None else given[rows]
    return np.where(order[:, [need.place]], odds, np.arange(len(need.cells)) == 0)
