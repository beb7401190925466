"""Planning several tests ahead: the next test of the best plan, or the best batch.

A plan opens with one of a few promising tests and goes on greedily. Its outcomes are enumerated
while they are few, and thinned to a fixed sample after that, so the work per case is bounded and
the answer depends on nothing but the case.
"""

import attrs
import numpy as np

from evaluators import Offer
from policies.testcost.adaptive.model.beliefs import Appraisal, States
from policies.testcost.bayes.evidence import NOISE
from rulelearn.base import Codes, Floats, Mask

_OPENINGS = 4  # plans tried for each case
_OUTCOMES = 16  # followed for each plan at each step
WIDTH = _OPENINGS * _OUTCOMES
_TRUST = 0.75  # in a saving one test further off: a deep search also finds the model's errors
_OFFSET = 0.5**0.5  # of the thinning grid: irrational, so that round chances never lie on it


@attrs.frozen(eq=False)
class _Nodes:
    """Outcomes that plans may reach, in plan order, each with its chance within its plan."""

    beliefs: Floats
    plans: Codes
    chances: Floats
    bins: Codes | None = None  # the result that led to each


def next_test(states: States, beliefs: Floats, offer: Offer, depth: int) -> Mask:
    """The first test of the plan, of at most `depth` tests, that saves most beyond its price."""
    appraisal = states.appraise(beliefs)
    worth = _utilities(appraisal.gains, offer)
    if depth > 1:
        cases, tests = _openings(appraisal, offer)
        roots = _Nodes(beliefs[cases], np.arange(len(cases)), np.ones(len(cases)))
        later = _sequel(states, roots, _rows(appraisal, cases), offer.rows(cases), tests, depth - 1)
        worth[cases, tests] += later
    noise = NOISE * appraisal.risk[:, None]
    leading = (worth > noise) & (worth >= worth.max(axis=1, keepdims=True) - noise)
    return offer.take(np.where(leading, 0.0, np.inf))


def _sequel(
    states: States, nodes: _Nodes, appraisal: Appraisal, offer: Offer, tests: Codes, depth: int
) -> Floats:
    """For each node: the expected net saving from up to `depth` tests that may follow its own."""
    offer = _holding(offer, np.arange(offer.wanting.shape[1]) == tests[:, None])
    floor = least_price(offer) if states.reveals is None else _least_ever(offer)
    parents, children = _outcomes(states, nodes, appraisal, tests, floor)
    if not len(parents):
        return np.zeros(len(tests))
    appraisal, offer = states.appraise(children.beliefs), offer.rows(parents)
    if states.reveals is not None and offer.possible is not None:
        offer = attrs.evolve(offer, possible=offer.possible & states.reveals[children.bins])
    worth = _utilities(appraisal.gains, offer)
    if depth > 1:
        picks = _leader(_value_for_money(appraisal.promise, appraisal.risk, offer))
        later = _sequel(states, children, appraisal, offer, picks, depth - 1)
        worth[np.arange(len(picks)), picks] += later
    savings = children.chances * worth.max(axis=1, initial=0)
    return _TRUST * np.bincount(parents, savings, len(tests)) / nodes.chances


def best_batch(states: States, beliefs: Floats, offer: Offer, depth: int) -> Mask:
    """The set of tests whose joint saving is furthest above its bill, of those that plans meet."""
    appraisal, offer = states.appraise(beliefs), attrs.evolve(offer, wanting=offer.available)
    cases, tests = _openings(appraisal, offer)
    worth, orders = _grow(states, beliefs[cases], offer.rows(cases), tests, depth)
    ranked = np.lexsort((-np.round(worth / appraisal.risk[cases], 7), cases))
    winners = ranked[np.diff(cases[ranked], prepend=-1) > 0]
    order = np.zeros_like(offer.wanting)
    order[cases[winners]] = orders[winners]
    return order


def _grow(
    states: States, beliefs: Floats, first: Offer, tests: Codes, depth: int
) -> tuple[Floats, Mask]:
    """The best net saving that each plan meets, and its set: the plan so far and one more test.

    A plan grows while it could still do better, and for `depth` tests at most since it last did.
    """
    size, plans, appraisal = len(tests), np.arange(len(tests)), states.appraise(beliefs)
    nodes = _Nodes(beliefs, plans, np.ones(size))
    gains, noise = appraisal.gains, NOISE * appraisal.risk
    net, best, patience = np.zeros(size), np.zeros(size), np.full(size, depth)
    offer, order, kept = first, np.zeros_like(first.wanting), np.zeros_like(first.wanting)
    while patience.any():
        worth = net[:, None] + _utilities(gains, offer)
        last = _leader(worth)
        better = (patience > 0) & (worth[plans, last] > best + noise)
        best[better], kept[better] = worth[plans, last][better], order[better]
        kept[better, last[better]] = True
        patience = np.where(better, depth, np.maximum(patience - 1, 0))
        order[plans, tests] = True
        before, offer = offer.purse, _holding(first, order)
        net += gains[plans, tests] - first.tariff.money(before - offer.purse)
        floor = np.where(patience > 0, 0, np.inf)[nodes.plans]
        nodes = _outcomes(states, nodes, appraisal, tests[nodes.plans], floor)[1]
        appraisal = states.appraise(nodes.beliefs)
        parts = appraisal.gains, appraisal.promise, appraisal.risk
        gains, promise, risk = (_expected(nodes, part, size) for part in parts)
        patience[net + risk - least_price(offer) <= best + noise] = 0
        tests = _leader(_value_for_money(promise, risk, offer))
    return best, kept


def least_price(offer: Offer) -> Floats:
    """Each case's cheapest test; infinite if it can buy none."""
    return np.where(offer.available, offer.prices, np.inf).min(axis=1, initial=np.inf)


def _least_ever(offer: Offer) -> Floats:
    """As `least_price`, whatever the values that prices depend on turn out to be."""
    tariff, prices = offer.tariff, offer.prices.copy()
    for test, schedule in tariff.schedules.items():
        prices[:, test] = tariff.money(schedule.discounted).min()
    return np.where(offer.wanting, prices, np.inf).min(axis=1, initial=np.inf)


def _expected(nodes: _Nodes, values: Floats, size: int) -> Floats:
    totals = np.zeros((size, *values.shape[1:]))
    np.add.at(totals, nodes.plans, (values.T * nodes.chances).T)
    return totals


def _holding(offer: Offer, order: Mask) -> Offer:
    """The offer that is left once `order` is paid for."""
    purse = offer.purse - offer.bill(order)
    return attrs.evolve(
        offer, wanting=offer.wanting & ~order, bought=offer.bought | order, purse=purse
    )


def _rows(appraisal: Appraisal, rows: Codes) -> Appraisal:
    return Appraisal(*(part[rows] for part in attrs.astuple(appraisal, recurse=False)))


def _utilities(gains: Floats, offer: Offer) -> Floats:
    return np.where(offer.available, gains - offer.prices, -np.inf)


def _value_for_money(promise: Floats, risk: Floats, offer: Offer) -> Floats:
    outlay = offer.prices + 1e-3 * risk[:, None] + 1e-300
    return np.where(offer.available & (offer.prices < risk[:, None]), promise / outlay, -np.inf)


def _leader(scores: Floats) -> Codes:
    """The first of each row's highest scores, counting rounding error as a tie."""
    top = scores.max(axis=1, keepdims=True)
    return (scores >= top - 1e-7 * np.abs(top)).argmax(axis=1)


def _openings(appraisal: Appraisal, offer: Offer) -> tuple[Codes, Codes]:
    """Cases and their first tests: the best alone, the most promising net, then best for money.

    Any test that may lower the price of another is tried as well.
    """
    ratios = _value_for_money(appraisal.promise, appraisal.risk, offer)
    rankings = [_utilities(appraisal.gains, offer), _utilities(appraisal.promise, offer)]
    untried, rows = np.isfinite(ratios), np.arange(len(ratios))
    for scores in [*rankings, *[ratios] * _OPENINGS][:_OPENINGS]:
        untried[rows, _leader(np.where(untried, scores, -np.inf))] = False
    if offer.possible is not None and not offer.batch:
        untried &= ~offer.tariff.could_lower(offer.wanting, offer.possible)
    cases, tests = np.nonzero(np.isfinite(ratios) & ~untried)
    return cases, tests


def _outcomes(
    states: States, nodes: _Nodes, appraisal: Appraisal, tests: Codes, floor: Floats
) -> tuple[Codes, _Nodes]:
    """The results of each node's test that leave a risk above `floor`, and the node of each.

    They are sampled systematically, in proportion to what is left to save, and a result that
    stands in for others takes on their chance.
    """
    open_bins = (states.owners == tests[:, None]) & (appraisal.risks > floor[:, None] * (1 + NOISE))
    parents, bins = np.nonzero(open_bins)
    plans, chances = nodes.plans[parents], nodes.chances[parents] * appraisal.chances[parents, bins]
    stakes = chances * (appraisal.risks[parents, bins] - floor[parents]) + 1e-300
    odds = np.minimum(_OUTCOMES * stakes / np.bincount(plans, stakes)[plans], 1)
    running = np.cumsum(odds)
    running += _OFFSET - (running - odds)[np.searchsorted(plans, plans)]
    drawn = np.floor(running) > np.floor(running - odds)
    parents, bins = parents[drawn], bins[drawn]
    beliefs = nodes.beliefs[parents] * states.by_bin[bins]
    beliefs /= appraisal.chances[parents, bins][:, None]
    return parents, _Nodes(beliefs, plans[drawn], chances[drawn] / odds[drawn], bins)
