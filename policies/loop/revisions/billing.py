"""What checking a rule set would cost in tests, counted on bitsets for pruning."""

from collections.abc import Sequence

import numpy as np

from evaluators.costs.expected import ExpectedPrices
from rulelearn import Rule, RuleSet
from rulelearn.search import Coverage
from rulelearn.search.coverage import unpack


def bill(rules: RuleSet, coverage: Coverage, prices: ExpectedPrices) -> float:
    """The total for all rows, if every priced value has to be bought.

    Rules are checked in order, and a rule's cheapest test first. A consultation pays less where a
    value bought for one rule already rules out another, or where a vote is settled early.
    """
    checked, place = _checked(rules), coverage.cases.schema.index
    tariff = prices.mean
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
    for test, rates in prices.rates.items():  # what the rows that buy it pay beyond its average
        means = np.array([[tariff.full[test]], [tariff.discounted[test]]])
        full, discounted = tariff.money(rates - means)[:, coverage.sources]
        extra = unpack(have[test]) * discounted + unpack(opening[test]) * (full - discounted)
        total += extra @ coverage.weights if len(coverage.weights) else extra.sum()
    return float(total)


def _checked(rules: RuleSet) -> Sequence[Rule]:
    """The rules that can change a decision: those after the last dissenter repeat the default."""
    dissent = np.flatnonzero(rules.verdicts != rules.verdicts[-1])
    if not len(dissent):
        return ()
    return rules.rules[: dissent[-1] + 1] if rules.in_order else rules.rules
