"""What checking a rule set would cost in tests, counted on bitsets for pruning."""

from collections.abc import Sequence

import numpy as np

from evaluators.costs import Tariff
from rulelearn import Rule, RuleSet
from rulelearn.search import Coverage


def bill(rules: RuleSet, coverage: Coverage, tariff: Tariff) -> float:
    """The total for all rows, if every priced value has to be bought.

    Rules are checked in order, and a rule's cheapest test first. A consultation pays less where a
    value bought for one rule already rules out another, or where a vote is settled early.
    """
    checked, place = _checked(rules), coverage.cases.schema.index
    table, bodies = coverage.numbered(checked)
    have = np.zeros((len(tariff.full), len(coverage.everything)), dtype=np.uint64)
    waiting = coverage.everything.copy()
    for rule, body in zip(checked, bodies.tolist(), strict=True):
        tests = [place(condition.attribute) for condition in rule.conditions]
        passing = waiting.copy()
        for _, test, term in sorted(zip(tariff.full[tests], tests, body, strict=False)):
            have[test] |= passing
            passing &= table[term]
        if rules.in_order:
            waiting &= ~passing
    total = coverage.tally(have).sum(axis=1) @ tariff.money(tariff.discounted)
    premiums = tariff.money(tariff.full - tariff.discounted)
    for group in range(tariff.groups.max(initial=-1) + 1):
        members = tariff.groups == group
        opened = np.bitwise_or.reduce(have[members], keepdims=True)
        total += coverage.tally(opened).sum() * premiums[members].max()
    return float(total)


def _checked(rules: RuleSet) -> Sequence[Rule]:
    """The rules that can change a decision: those after the last dissenter repeat the default."""
    dissent = np.flatnonzero(rules.verdicts != rules.verdicts[-1])
    if not len(dissent):
        return ()
    return rules.rules[: dissent[-1] + 1] if rules.in_order else rules.rules
