"""Spare warnings: rules for the safest action that no training row needs, but a new case may.

A hundred rows cannot show a risk of 1%, so pruning alone would leave such cases to a risky rule.
"""

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import regrets
from evaluators.sampled import as_sampled
from evaluators.scores import beats
from policies.loop.revisions.workbench import Workbench
from rulelearn import Bias, Rule, RuleSet
from rulelearn.search import Coverage, search
from rulelearn.search.coverage import unpack

_SPARES = 32  # when one risky error outweighs as many false alarms as there are rows
_MOST, _CANDIDATES, _LONGEST = 64, 1000, 3


def spares_for(stakes: Problem) -> int:
    """More for a worse mistake, and fewer for more rows, which leave less unseen."""
    worst = regrets(as_sampled(stakes).matrix).max(axis=0)
    if not worst.min():
        return 0
    return int(min(_SPARES * (worst.max() / worst.min() - 1) / stakes.totals.sum() + 1e-9, _MOST))


def with_spares(rules: RuleSet, bias: Bias, coverage: Coverage, bench: Workbench) -> RuleSet:
    """The rules, led by up to `bias.spares` warnings that raise no false alarm on these rows.

    Each is the widest left, with a case counting half for every spare that covers it. If they lower
    the score, as by the tests that they need, none is added.
    """
    safest = rules.caution[0]
    if safest not in coverage.classes or (rules.verdicts == rules.actions.index(safest)).all():
        return rules
    longest = min(bias.max_conditions, _LONGEST)
    clean = attrs.evolve(bias, max_negative=0, min_new=0, max_conditions=longest)
    known = {frozenset(rule.conditions) for rule in rules.rules}
    prices = bench.problem.expected_prices().mean.prices
    found = search(coverage, clean, classes=[safest], prices=prices)
    found = tuple(rule for rule in found[:_CANDIDATES] if frozenset(rule.conditions) not in known)
    covers, left = coverage.covers(found), np.ones(len(found), dtype=bool)
    spares: list[Rule] = []
    worth = unpack(coverage.everything).astype(float)
    worth *= coverage.weights if len(coverage.weights) else 1
    reach = np.array([worth @ unpack(cover) for cover in covers])  # each only ever falls
    while left.any() and len(spares) < (bias.spares or 0):
        best = int(np.where(left, reach, -1).argmax())
        if (now := worth @ (cover := unpack(covers[best]))) < reach[best]:
            reach[best] = now
        else:
            spares.append(found[best])
            worth[cover] /= 2
            left[best] = False
    locked = sum(rule.locked for rule in rules.rules)
    wary = rules.with_rules([*rules.rules[:locked], *spares, *rules.rules[locked:]])
    return rules if beats(bench.score(rules), bench.score(wary)) else wary
