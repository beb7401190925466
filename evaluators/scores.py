"""Scores: how a policy judges an outcome. Higher is better."""

import math
from collections.abc import Callable
from typing import Any, ClassVar, Self

import attrs
import numpy as np

from evaluators.costs import CostMatrix, Costs
from evaluators.measuring import measure
from evaluators.outcome import Outcome
from rulelearn import released
from rulelearn.base import InputError, Label, checks, suggest
from rulelearn.data import Prevalence, factorize_labels
from rulelearn.data.weights import RELATIVE

Score = Callable[[Outcome], float]

_METADATA = ("sample_weight", "amounts")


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
@attrs.define(unsafe_hash=True)
class _CostScorer:
    """`requests` has the metadata that it asks scikit-learn for, beyond or against the default."""

    costs: Costs | None
    prevalence: Prevalence | None = None
    requests: dict[str, bool | str | None] = attrs.field(factory=dict, repr=False, hash=False)

    # With `_score_func`, what `TunedThresholdClassifierCV` reads of a scorer.
    _sign: ClassVar[int] = -1
    _kwargs: ClassVar[dict[str, Any]] = {}

    def __call__(
        self, estimator: Any, X: Any, y: Any, sample_weight: Any = None, amounts: Any = None
    ) -> float:
        table = X if amounts is None else amounts
        return -self._score_func(y, estimator.predict(X), sample_weight, table)

    def _score_func(
        self, y: Any, predicted: Any, sample_weight: Any = None, amounts: Any = None
    ) -> float:
        if (
            amounts is None
            and self.costs
            and CostMatrix.covering(self.costs, factorize_labels(y, len(y))[1]).columns
        ):
            raise InputError(
                "a cost is per row, but the scorer is not shown the table; enable scikit-learn's "
                "metadata routing, and pass the table to fit again as amounts=X"
            )
        weighing: dict[str, Any] = {"sample_weight": sample_weight, "prevalence": self.prevalence}
        if sample_weight is not None:  # a mean is the same whatever they stand for
            weighing["weights_as"] = RELATIVE
        return measure(y, predicted, self.costs, X=amounts, **weighing).cost

    def _accept_sample_weight(self) -> bool:
        """A search with several scorers asks this of each."""
        return True

    def set_score_request(self, **requests: bool | str | None) -> Self:
        """As for scikit-learn's scorers: True, False, None or another name, for each metadata."""
        for name in requests.keys() - _METADATA:
            raise InputError(f"the scorer takes no {name!r}; {suggest(name, _METADATA)}")
        self.requests = self.requests | requests
        return self

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner="cost_scorer")
        for name in _METADATA:
            request.score.add_request(param=name, alias=self.requests.get(name, True))
        return request

    _get_metadata_request = get_metadata_routing  # the name that older scikit-learn calls


def cost_scorer(
    costs: Costs | None = None, *, prevalence: Prevalence | None = None
) -> Callable[..., float]:
    """A scikit-learn `scoring` function: minus the error cost per case. No test is charged for.

    Under metadata routing it asks for `sample_weight`, and for `amounts`: a table with the columns
    that costs are `Per`, in place of `X`.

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
