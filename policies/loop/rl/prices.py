"""Ceilings on the prices of the tests that a search may use. The search itself sees no money."""

from collections.abc import Iterable

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import regrets
from policies.loop.learning import Context
from rulelearn import Bias, Rule


def worth(context: Context) -> float:
    """The price from which a test costs more than the worst mistake on any row."""
    problem, stakes = context.stakes.problem, context.stakes
    if not (weight := context.hidden * stakes.tests * bool(stakes.unit)):
        return np.inf
    return float(regrets(problem.costs.losses(problem.labels, problem.amounts)).max() / weight)


def dearest(rules: Iterable[Rule], problem: Problem) -> float:
    """The highest price of a test in the rules that are not locked."""
    prices = _prices(problem)
    tests = (test for rule in rules if not rule.locked for test in rule.conditions)
    return max((prices.get(test.attribute, 0.0) for test in tests), default=0.0)


def within(bias: Bias, problem: Problem, ceiling: float) -> Bias:
    """With only the tests that are free, or cost less than the ceiling."""
    prices = _prices(problem)
    cheap = [name for name, price in prices.items() if not price or price < ceiling]
    if len(cheap) == len(prices):
        return bias
    bias.vocabulary.check(problem.schema)
    allowed = filter(bias.vocabulary.allows, cheap)
    return attrs.evolve(bias, vocabulary=attrs.evolve(bias.vocabulary, attributes=allowed))


def _prices(problem: Problem) -> dict[str, float]:
    least = problem.expected_prices().least
    return dict(zip(problem.schema.names, least.tolist(), strict=True))
