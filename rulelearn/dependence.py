"""Which missing values a rule set's decision still depends on."""

from typing import TYPE_CHECKING, Protocol

import numpy as np

from rulelearn.arrays import Floats, Mask
from rulelearn.cases import Cases

if TYPE_CHECKING:
    from rulelearn.rules import Rule, RuleSet


class Shop(Protocol):
    """What rules need of `evaluators.Offer`: they rank the values, and it minds the money."""

    @property
    def available(self) -> Mask: ...

    def rows(self, rows: Mask) -> "Shop": ...

    def fits(self, order: Mask) -> Mask: ...

    def take(self, rank: Floats) -> Mask: ...


def urgency(rules: "RuleSet", cases: Cases, shop: Shop) -> Floats:
    """Cases by attributes: the position of the first rule that needs a value, or infinity.

    A rule is open while no condition fails and the values it lacks can all be bought
    together. It needs them only if settling it can change the action.
    """
    available = shop.available
    fires = np.zeros((len(rules.rules), len(cases)), dtype=bool)
    opened = np.zeros_like(fires)
    for place, rule in enumerate(rules.rules):
        fires[place] = rule.covers(cases)
        opened[place] = _possible(rule, cases, available) & ~fires[place]
        rows = opened[place].copy()
        opened[place, rows] = _affordable(rule, cases, shop.rows(rows), available[rows])
    matters = (_in_vote if rules.evidence == "vote" else _in_order)(rules, cases, fires, opened)
    rank = np.full(available.shape, np.inf)
    for place in reversed(range(len(rules.rules))):
        for condition in rules.rules[place].conditions:
            column = cases.schema.index(condition.attribute)
            rank[matters[place] & available[:, column], column] = place
    return rank


def _possible(rule: "Rule", cases: Cases, available: Mask) -> Mask:
    possible = np.ones(len(cases), dtype=bool)
    for condition in rule.conditions:
        possible &= condition.holds(cases) | available[:, cases.schema.index(condition.attribute)]
    return possible


def _affordable(rule: "Rule", cases: Cases, shop: Shop, available: Mask) -> Mask:
    tested = np.isin(cases.schema.names, [condition.attribute for condition in rule.conditions])
    return shop.fits(available & tested)


def _in_order(rules: "RuleSet", cases: Cases, fires: Mask, opened: Mask) -> Mask:
    """Open rules ahead of the deciding one, up to the last that would act otherwise."""
    deciders = rules.decide(cases)
    current = rules.verdicts[deciders]
    ahead = opened & (np.arange(len(fires))[:, None] < deciders)
    dissent = ahead & (rules.verdicts[:-1, None] != current)
    return ahead & np.logical_or.accumulate(dissent[::-1], axis=0)[::-1]


def _in_vote(rules: "RuleSet", cases: Cases, fires: Mask, opened: Mask) -> Mask:
    """Every open rule, for as long as the open votes could put another action ahead."""
    weights = np.zeros((len(rules.actions), len(fires)))
    weights[rules.verdicts[:-1], np.arange(len(fires))] = [rule.votes for rule in rules.rules]
    cast, most = weights @ fires, weights @ (fires | opened)
    current, rows = rules.predict(cases), np.arange(len(cases))
    lead = cast[current, rows]
    safety = np.array([rules.caution.index(action) for action in rules.actions])
    wins_tie = (safety[:, None] < safety[current]) & (most > 0)
    overtakes = (most > lead) | ((most == lead) & wins_tie)
    overtakes[current, rows] = False
    return opened & overtakes.any(axis=0)
