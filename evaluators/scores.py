"""Scores: how a policy judges an outcome. Higher is better."""

from collections.abc import Callable
from typing import Any, ClassVar

import attrs

from evaluators.costs import Costs
from evaluators.outcome import Outcome, measure
from rulelearn.base import InputError, Label, checks

Score = Callable[[Outcome], float]


def beats(score: float, other: float) -> bool:
    """Whether a score is higher by more than rounding noise, so that 0.1 + 0.2 ties with 0.3."""
    return score > other and not score - other < 1e-12 * max(abs(score), abs(other))


@attrs.frozen(kw_only=True)
class Tradeoff:
    """A x accuracy - B x cost, with accuracy a fraction and cost per case.

    `linear` tells pruning that a rule's worth does not depend on errors elsewhere.
    """

    accuracy: float = attrs.field(default=0.0, validator=checks.number(0))
    cost: float = attrs.field(default=1.0, validator=checks.number(0))
    linear: ClassVar[bool] = True

    def __attrs_post_init__(self) -> None:
        if not (self.accuracy or self.cost):
            raise InputError("a Tradeoff needs a weight above 0 on accuracy or on cost")

    def __call__(self, outcome: Outcome) -> float:
        return self.accuracy * outcome.accuracy - self.cost * outcome.cost


@attrs.frozen
class RiskPenalty:
    """Accuracy less `penalty` times a risky error's share of all cases.

    `error` is a (true, predicted) pair, and defaults to the costliest one.
    """

    penalty: float = attrs.field(default=10.0, validator=checks.number(0))
    error: tuple[Label, Label] | None = None
    linear: ClassVar[bool] = True

    def __call__(self, outcome: Outcome) -> float:
        error = self.error or outcome.riskiest
        if error is None:
            raise InputError(
                "no error costs more than the others; give RiskPenalty(error=(true, predicted))"
            )
        return outcome.accuracy - self.penalty * outcome.rate(*error)


@attrs.frozen
class _CostScorer:
    costs: Costs | None

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        return -measure(y, estimator.predict(X), self.costs, X=X, sample_weight=sample_weight).cost


def cost_scorer(costs: Costs | None = None) -> Callable[..., float]:
    """A scikit-learn `scoring` function: minus the error cost per case."""
    return _CostScorer(costs)
