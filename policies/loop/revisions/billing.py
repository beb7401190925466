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
    opening, waiting = np.zeros_like(have), coverage.everything.copy()  # first of its group
    for rule, body in zip(checked, bodies.tolist(), strict=True):
        tests = [place(condition.attribute) for condition in rule.conditions]
        passing = waiting.copy()
        for _, test, term in sorted(zip(tariff.full[tests], tests, body, strict=False)):
            if (group := tariff.groups[test]) >= 0:
                opening[test] |= passing & ~np.bitwise_or.reduce(have[tariff.groups == group])
            have[test] |= passing
            passing &= table[term]
        if rules.in_order:
            waiting &= ~passing
    total = coverage.tally(have).sum(axis=1) @ tariff.money(tariff.discounted)
    total += coverage.tally(opening).sum(axis=1) @ tariff.money(tariff.full - tariff.discounted)
    return float(total)


def _checked(rules: RuleSet) -> Sequence[Rule]:
    """The rules that can change a decision: those after the last dissenter repeat the default."""
    dissent = np.flatnonzero(rules.verdicts != rules.verdicts[-1])
    if not len(dissent):
        return ()
    return rules.rules[: dissent[-1] + 1] if rules.in_order else rules.rules
