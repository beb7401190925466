"""Scores: how a policy judges an outcome. Higher is better."""

import math
from collections.abc import Callable
from typing import Any, ClassVar

import attrs
import numpy as np

from evaluators.costs import Costs
from evaluators.outcome import Outcome, measure
from rulelearn import released
from rulelearn.base import InputError, Label, checks
from rulelearn.data import Prevalence
from rulelearn.data.weights import RELATIVE

Score = Callable[[Outcome], float]


def beats(score: float, other: float) -> bool:
    """Whether a score is higher by more than rounding noise, so that 0.1 + 0.2 ties with 0.3."""
    return score > other and not score - other < 1e-12 * max(abs(score), abs(other))


def scored(score: Score, outcome: Outcome) -> float:
    """What a user's score function makes of an outcome, checked."""
    value = score(outcome)
    if not isinstance(value, int | float | np.number) or math.isnan(value):
        raise InputError(f"the score function must return a number, not {value!r}")
    return float(value)


@attrs.frozen(kw_only=True)
class Tradeoff:
    """Provost's score: A x accuracy - B x cost, with accuracy a fraction and cost per case.

    Its `linear` flag tells pruning that a rule's worth does not depend on errors elsewhere.

    Parameters
    ----------
    accuracy
        A, the weight on accuracy.
    cost
        B, the weight on cost.

    Examples
    --------
    >>> from evaluators import Costs, Tradeoff, measure
    >>> costs = Costs({("bad", "ok"): 10, ("ok", "bad"): 1})
    >>> outcome = measure(["ok", "bad"], ["ok", "ok"], costs)  # accuracy 0.5, cost 5
    >>> Tradeoff()(outcome), Tradeoff(accuracy=20)(outcome)
    (-5.0, 5.0)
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
    """A score for caution: accuracy, less a penalty times one error's share of all cases.

    Parameters
    ----------
    penalty
        How many right answers one risky error outweighs.
    error
        The risky `(true, predicted)` pair. It defaults to the costliest error.

    Examples
    --------
    >>> from evaluators import Costs, RiskPenalty, measure
    >>> costs = Costs({("bad", "ok"): 10, ("ok", "bad"): 1})
    >>> outcome = measure(["ok", "bad"], ["ok", "ok"], costs)  # accuracy 0.5, cost 5
    >>> RiskPenalty(3)(outcome)
    -1.0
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


@released.with_later_fields
@attrs.frozen
class _CostScorer:
    costs: Costs | None
    prevalence: Prevalence | None = None

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        weighing = {"sample_weight": sample_weight, "prevalence": self.prevalence}
        if sample_weight is not None:  # a mean is the same whatever they stand for
            weighing["weights_as"] = RELATIVE
        return -measure(y, estimator.predict(X), self.costs, X=X, **weighing).cost


def cost_scorer(
    costs: Costs | None = None, *, prevalence: Prevalence | None = None
) -> Callable[..., float]:
    """A scikit-learn `scoring` function: minus the error cost per case.

    Parameters
    ----------
    costs
        The error costs. Without them, every error costs 1.
    prevalence
        `{class: share}` to weight the scored rows to. Without it they are taken as they come.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> from evaluators import Costs, cost_scorer
    >>> X, y = [[0], [1]], ["ok", "bad"]
    >>> trusting = DummyClassifier(strategy="constant", constant="ok").fit(X, y)
    >>> cost_scorer(Costs({("bad", "ok"): 10, ("ok", "bad"): 1}))(trusting, X, y)
    -5.0
    """
    return _CostScorer(costs, prevalence)
