"""Making any policy that minimises cost weigh accuracy too."""

import math
from typing import Any

import attrs
import numpy as np

from evaluators.problem import Problem
from evaluators.protocols import Learned, Policy
from evaluators.scores import Tradeoff
from rulelearn.base import Floats, InputError

_OVERWHELMING = 1e6  # times the largest sum at stake: the weight that stands for accuracy alone


def score_for(weight: float) -> Tradeoff:
    """Accuracy at `weight` against cost at 1. An infinite weight is accuracy alone."""
    return Tradeoff(accuracy=1, cost=0) if weight == math.inf else Tradeoff(accuracy=weight)


def surcharged(problem: Problem, extra: Floats) -> Problem:
    """The problem with `extra`, classes by actions, added to its costs."""
    costs = attrs.evolve(problem.costs, fixed=problem.costs.fixed + extra)
    return attrs.evolve(problem, costs=costs)


@attrs.frozen
class Weighted:
    """A policy that learns under raised costs: each wrong decision costs A/B more.

    Minimising that is the same as maximising A x accuracy - B x cost.
    """

    policy: Policy
    score: Tradeoff

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        if self.score.cost:
            extra = self.score.accuracy / self.score.cost
        else:
            extra = _OVERWHELMING * stakes(problem).max()
        wrong = 1 - np.eye(*problem.matrix.shape)
        return self.policy.learn(surcharged(problem, extra * wrong), rng)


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
    sums = np.append(gaps, problem.tariff.prices.sum())
    return sums[sums > 0] if sums.any() else np.ones(1)


def ladder(sums: Floats, count: int) -> list[float]:
    """`count` weights from cost alone to accuracy alone, spread over the `sums` at stake."""
    inner = np.geomspace(sums.min() / 4, sums.max() * 8, count)[1:-1]
    return list(dict.fromkeys([0.0, *(float(f"{weight:.3g}") for weight in inner), math.inf]))
