"""A problem as it was sampled: evidence is in observed cases, whatever a class weighs.

At a prevalence of 2%, 500 frauds of 1,000 rows weigh 20. Smoothing, pruning and binning that went
by weight would take them for 20 cases. So those work on the sample, and totals on the weights.
"""

import attrs
import numpy as np

from evaluators.problem import Problem
from rulelearn.base import Floats


def as_sampled(problem: Problem) -> Problem:
    """With each class's weight moved into its costs, so that it weighs its observed cases.

    Any decisions cost the same in all, but for their tests.
    """
    if problem.importance is None:
        return problem
    own, old = problem.case_weights[problem.labels], problem.costs
    factors = problem.case_weights[:, None]
    costs = attrs.evolve(old, fixed=factors * old.fixed, rates=factors * old.rates)
    weights, importance = (
        None if (part == own).all() else part / own for part in (problem.mass, problem.importance)
    )
    return attrs.evolve(problem, costs=costs, weights=weights, importance=importance)


def in_population(problem: Problem, chances: Floats) -> Floats:
    """Rows by classes: probabilities among the rows as sampled, as they are under the weights."""
    return chances if problem.importance is None else _normalised(chances * problem.case_weights)


def in_sample(problem: Problem, chances: Floats) -> Floats:
    """The reverse of `in_population`."""
    return chances if problem.importance is None else _normalised(chances / problem.case_weights)


def case_weight(problem: Problem, chances: Floats) -> Floats:
    """The weight to expect of a sampled case that has these probabilities under the weights."""
    if problem.importance is None:
        return np.ones(len(chances))
    return 1 / (chances @ (1 / problem.case_weights))


def expected_mass(problem: Problem, chances: Floats) -> Floats:
    """Each row's weight with its class unknown, for a sum in which `chances` replace the labels."""
    return as_sampled(problem).mass * case_weight(problem, chances)


def smoothing(problem: Problem, conditions: int) -> float:
    """The imagined cases that join each rule's or leaf's counts, in a model of so many conditions.

    It is 1 unless one class's cases weigh over twice another's. Each condition was picked to miss
    some heavy cases, so without more, the light class would come out too likely.
    """
    units = problem.case_weights[problem.totals > 0]
    return round(1 + max(1 - 2 * units.min() / units.max(), 0.0) * conditions**0.5, 3)


def _normalised(table: Floats) -> Floats:
    return table / table.sum(axis=-1, keepdims=True)
