"""Turning a score into costs, so that any policy that minimises cost can pursue it."""

import math
from typing import Any

import attrs
import numpy as np

from evaluators.outcome import Outcome, regrets
from evaluators.problem import Problem
from evaluators.protocols import Learned, Policy
from evaluators.scores import Score, Tradeoff, scored
from rulelearn.base import Floats, InputError

_OVERWHELMING = 1e6  # times the largest sum at stake: the weight that stands for accuracy alone
_STEP = (
    0.01  # the share of a class that is moved to another action, to see what a score makes of it
)


def score_for(weight: float) -> Tradeoff:
    """Accuracy at `weight` against cost at 1. An infinite weight is accuracy alone."""
    return Tradeoff(accuracy=1, cost=0) if weight == math.inf else Tradeoff(accuracy=weight)


@attrs.frozen(eq=False)
class Stakes:
    """A score restated as costs. Saving 1 a case under `problem`'s costs adds `unit` to the score,
    and money spent on tests counts `tests` times in those costs.
    """

    problem: Problem
    unit: float = 1.0
    tests: float = 1.0

    @classmethod
    def of(cls, problem: Problem, score: Score) -> "Stakes":
        """Exact for a linear score. Any other is taken as linear near a perfect outcome, and if
        that says nothing of some class, the problem's own costs stand in, with a `unit` of 0.
        """
        if isinstance(score, Tradeoff):
            if not score.accuracy:
                return cls(problem, score.cost)
            extra = (
                score.accuracy / score.cost if score.cost else _OVERWHELMING * stakes(problem).max()
            )
            wrong = 1 - np.eye(*problem.matrix.shape)
            return cls(surcharged(problem, extra * wrong), score.accuracy / extra, bool(score.cost))
        extra, errors, tests = _slopes(problem, score)
        if np.isfinite([*extra.flat, errors, tests]).all():
            restated = surcharged(problem, extra, errors)
            if regrets(restated.matrix).max(axis=0).min() > 0:
                return cls(restated, 1.0, max(tests, 0.0))
        return cls(problem, 0.0)


def surcharged(problem: Problem, extra: Floats, factor: float = 1.0) -> Problem:
    """The problem with its costs multiplied, and `extra`, classes by actions, added to them."""
    old = problem.costs
    costs = attrs.evolve(old, fixed=factor * old.fixed + extra, rates=factor * old.rates)
    return attrs.evolve(problem, costs=costs)


def _slopes(problem: Problem, score: Score) -> tuple[Floats, float, float]:
    """What the score loses by each kind of error apart from its cost, and by each unit of money
    spent on errors and on tests.
    """
    matrix, totals, cases = problem.matrix, np.maximum(problem.totals, 1), problem.totals.sum()
    right = np.eye(*matrix.shape)
    confusion = totals[:, None] * ((1 - _STEP) * right + _STEP / matrix.shape[1])
    total = float((confusion * matrix).sum())
    near = Outcome(problem.classes, problem.actions, confusion, matrix, totals @ matrix, total)
    best, money = scored(score, near), _STEP * cases * stakes(problem).min()

    def slope(step: float, **change: Any) -> float:
        lost = (best - scored(score, attrs.evolve(near, **change))) * near.cases / step
        return float(f"{lost:.7g}")  # without rounding noise, so that equal costs stay equal

    extra = np.zeros(matrix.shape)
    for true, action in np.argwhere(right == 0):
        moved, step = confusion.copy(), _STEP * totals[true]
        moved[true, [true, action]] += -step, step
        extra[true, action] = slope(step, confusion=moved)
    return extra, slope(money, error_total=total + money), slope(money, test_total=money)


@attrs.frozen
class Weighted:
    """A policy that learns under raised costs: each wrong decision costs A/B more.

    Minimising that is the same as maximising A x accuracy - B x cost.
    """

    policy: Policy
    score: Tradeoff

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        learned = self.policy.learn(Stakes.of(problem, self.score).problem, rng)
        # An estimate under raised costs is not in the user's money.
        return attrs.evolve(learned, estimate=None) if isinstance(learned, Learned) else learned


def weighted(policy: Policy, weight: float) -> Policy:
    """The policy with its `Tradeoff` score replaced, if it has one, or else under raised costs."""
    kind: Any = type(policy)
    if attrs.has(kind) and "score" in attrs.fields_dict(kind):
        if not isinstance(policy.score, Tradeoff):  # type: ignore[attr-defined]
            raise InputError(
                "weighing accuracy against cost would replace the policy's own score; "
                "leave its score at the default"
            )
        return attrs.evolve(policy, score=score_for(weight))  # type: ignore[misc]
    return Weighted(policy, score_for(weight)) if weight else policy


def stakes(problem: Problem) -> Floats:
    """The sums that one decision can gain or lose: each error's regret, and all the tests."""
    gaps = np.abs(problem.matrix - problem.matrix.diagonal()[:, None])
    sums = np.append(gaps, problem.expected_prices().mean.prices.sum())
    return sums[sums > 0] if sums.any() else np.ones(1)


def ladder(sums: Floats, count: int) -> list[float]:
    """`count` weights from cost alone to accuracy alone, spread over the `sums` at stake."""
    inner = np.geomspace(sums.min() / 4, sums.max() * 8, count)[1:-1]
    return list(dict.fromkeys([0.0, *(float(f"{weight:.3g}") for weight in inner), math.inf]))
