"""Which missing values a rule set's decision still depends on. Masks are rules by cases."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from rulelearn.base import Codes, Floats, Mask
from rulelearn.data import Cases
from rulelearn.rules.rule import Rule


class Ordering(Protocol):
    """The part of `evaluators.Offer` that rules use: they rank values, and it keeps the budget."""

    @property
    def available(self) -> Mask: ...
    def rows(self, rows: Mask) -> "Ordering": ...
    def fits(self, order: Mask) -> Mask: ...
    def planned(self, rank: Callable[[Any], Floats]) -> Mask: ...


def open_rules(rules: Sequence[Rule], cases: Cases, offer: Ordering) -> tuple[Mask, Mask]:
    """Where each rule fires whatever is bought, and where it is open.

    A rule is open while no condition fails and the values that it cannot do without can be bought
    together. A gap meets an `or missing` only once it cannot be bought.
    """
    fires, opened = np.zeros((2, len(rules), len(cases)), dtype=bool)
    for place, rule in enumerate(rules):
        fires[place] = rule.covers(cases)
        if optional := [test.attribute for test in rule.conditions if test.or_missing]:
            fires[place] &= ~_lacking(optional, cases, offer).any(axis=1)
        rows = ~fires[place]
        for test in rule.conditions:
            rows &= test.holds(cases) | offer.available[:, cases.schema.index(test.attribute)]
        opened[place, rows] = _affordable(_needed(rule), cases, offer.rows(rows))
    return fires, opened


def _needed(rule: Rule) -> list[str]:
    return [test.attribute for test in rule.conditions if not test.or_missing]


def _lacking(names: Sequence[str], cases: Cases, offer: Ordering) -> Mask:
    return offer.available & np.isin(cases.schema.names, names)


def _affordable(names: Sequence[str], cases: Cases, offer: Ordering) -> Mask:
    return offer.fits(_lacking(names, cases, offer))


def in_order(verdicts: Codes, deciders: Codes, opened: Mask) -> Mask:
    """Open rules ahead of the deciding one, up to the last that would act otherwise."""
    ahead = opened & (np.arange(len(opened))[:, None] < deciders)
    dissent = ahead & (verdicts[:-1, None] != verdicts[deciders])
    return ahead & np.logical_or.accumulate(dissent[::-1], axis=0)[::-1]


def in_vote(votes: Floats, safety: Codes, current: Codes, fires: Mask, opened: Mask) -> Mask:
    """Every open rule, for as long as the open votes could put another action ahead.

    `votes` is actions by rules, and the action with the lower `safety` rank wins a tie.
    """
    most, rows = votes @ (fires | opened), np.arange(len(current))
    lead = (votes @ fires)[current, rows]
    wins_tie = (safety[:, None] < safety[current]) & (most > 0)
    overtakes = (most > lead) | ((most == lead) & wins_tie)
    overtakes[current, rows] = False
    return opened & overtakes.any(axis=0)


def urgency(rules: Sequence[Rule], matter: Mask, cases: Cases, offer: Ordering) -> Floats:
    """Cases by attributes: the position of the first rule that needs a value, or infinity.

    If a rule's values cannot all be afforded, those that it can do without come after the others.
    """
    rank = np.full(offer.available.shape, np.inf)
    for place in reversed(range(len(rules))):
        tested, needed = [c.attribute for c in rules[place].conditions], _needed(rules[place])
        short = np.zeros(len(cases), dtype=bool)
        if 0 < len(needed) < len(tested):
            short[matter[place]] = ~_affordable(tested, cases, offer.rows(matter[place]))
        for name in tested:
            column = cases.schema.index(name)
            rows = matter[place] & offer.available[:, column]
            rank[rows, column] = place if name in needed else place + short[rows] / 2
    return rank
