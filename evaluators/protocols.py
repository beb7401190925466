"""What a policy and a model are. Nothing needs to inherit from these."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeGuard, runtime_checkable

import attrs
import numpy as np

from evaluators.bounds import Certificate
from evaluators.capacity.limits import ShareLimit
from evaluators.costs import Offer
from evaluators.expectation import ExpectedCost
from evaluators.problem import Problem
from rulelearn import Cases, RuleSet, released
from rulelearn.base import Codes, Floats, Label, Mask
from rulelearn.data import Schema
from rulelearn.rules.forecast import Forecast


class Model(Protocol):
    """A decision procedure: any object with these two methods.

    Both are pure, and treat each case on its own. A model may also have `proba(cases)` for
    probabilities, `as_rules()` to be printed and exported, and `savings(cases, offer)`.

    Examples
    --------
    >>> import numpy as np
    >>> from rulelearn import encode
    >>> class AlwaysFirst:
    ...     def predict(self, cases):
    ...         return np.zeros(len(cases), dtype=int)
    ...     def request(self, cases, offer):
    ...         return np.zeros_like(offer.wanting)
    >>> AlwaysFirst().predict(encode([[1], [2]])).tolist()
    [0, 0]
    """

    def predict(self, cases: Cases) -> Codes:
        """Positions in the problem's `actions`, from what is known. Never buys.

        Parameters
        ----------
        cases
            The encoded cases.
        """

    def request(self, cases: Cases, offer: Offer) -> Mask:
        """Cases by attributes: the values to buy next. A case that asks for none is done.

        Parameters
        ----------
        cases
            The cases, with gaps for what has not been bought.
        offer
            The tests on sale to them.
        """


@runtime_checkable
class Probabilistic(Protocol):
    def proba(self, cases: Cases) -> Floats:
        """Cases by the problem's `classes`: probabilities, untouched by costs."""


@runtime_checkable
class Readable(Protocol):
    def as_rules(self) -> RuleSet:
        """Rules that predict exactly as the model does, on gaps and unseen values too."""


@runtime_checkable
class Appraising(Protocol):
    def savings(self, cases: Cases, offer: Offer) -> Floats:
        """Cases by attributes: each test's expected saving before its price; NaN if unknown."""


@runtime_checkable
class Forecasting(Protocol):
    def forecast_tests(self, case: Cases, unknown: Mask) -> Forecast:
        """One case's class probabilities, and how the tests that it lacks may come out."""


@runtime_checkable
class Patterned(Protocol):
    def with_patterns(self, cases: Cases, labels: Codes, weights: Floats | None) -> Model:
        """A copy."""


class Describable(Protocol):
    def describe(self, schema: Schema, classes: Sequence[Label]) -> list[str]:
        """Lines of text that show a model that is not made of rules."""


@runtime_checkable
class Editable(Protocol):
    def with_default(self, default: Label) -> Model:
        """A copy."""

    def with_counts(self, counts: Floats) -> Model:
        """A copy."""


@released.with_later_fields
@attrs.frozen(eq=False)
class Learned:
    """What a policy's `learn` returns.

    Parameters
    ----------
    model
        The decision procedure.
    history
        A dict of plain values for each thing tried. It becomes the classifier's `history_`.
    reason
        Why learning stopped.
    certificate
        The outcome of an error cap, from a policy that tests one.
    estimate
        The cost to expect on new cases, from a policy that validates.
    limits
        The limits on actions' shares that the model was learned under.

    Examples
    --------
    >>> from evaluators import Learned
    >>> from rulelearn import RuleSet
    >>> learned = Learned(RuleSet([], "ok", ["ok", "bad"]), [{"cost": 0.3}], "no rule paid")
    >>> print(learned.model)
    ELSE ok
    """

    model: Model
    history: Sequence[Mapping[str, Any]] = ()
    reason: str = ""
    certificate: Certificate | None = None  # from a policy that caps errors
    estimate: ExpectedCost | None = None
    limits: tuple[ShareLimit, ...] = ()


@runtime_checkable
class Policy(Protocol):
    """A way to learn: any object with a `learn` method.

    Examples
    --------
    >>> from evaluators import Learned
    >>> from policies import PolicyClassifier
    >>> from rulelearn import RuleSet
    >>> class Cheapest:
    ...     def learn(self, problem, rng):
    ...         action = problem.actions[(problem.totals @ problem.matrix).argmin()]
    ...         return Learned(RuleSet([], action, problem.actions))
    >>> PolicyClassifier(Cheapest()).fit([[1], [2], [3]], ["ok", "ok", "bad"]).predict([[3]])
    array(['ok'], dtype=object)
    """

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model from the training rows.

        Parameters
        ----------
        problem
            The training rows and their costs. It must be left unchanged.
        rng
            The only source of randomness to use.
        """


def rules_of(model: Model) -> RuleSet | None:
    """The rules of a `Readable` model, or else None."""
    return model.as_rules() if isinstance(model, Readable) else None


def proba_of(model: Model, cases: Cases) -> Floats | None:
    """The class probabilities from a `Probabilistic` model, or else None."""
    return model.proba(cases) if isinstance(model, Probabilistic) else None


def savings_of(model: Model, cases: Cases, offer: Offer) -> Floats:
    """Each test's expected saving from an `Appraising` model, or else NaN for each."""
    unknown = np.full(offer.wanting.shape, np.nan)
    return model.savings(cases, offer) if isinstance(model, Appraising) else unknown


def description_of(
    model: Describable | Model, schema: Schema, classes: Sequence[Label]
) -> list[str]:
    """The lines of a `Describable` model, or else its `repr`. A forwarded `describe` counts."""
    describe = getattr(model, "describe", None)
    return describe(schema, classes) if describe else [repr(model)]


def is_editable(model: Model) -> TypeGuard[Editable]:
    """Whether the model is `Editable` itself.

    A wrapper that forwards to a rule set is not: the copy would come back without the wrapper.
    """
    return issubclass(type(model), Editable)


def forecasts(model: Model) -> TypeGuard[Forecasting]:
    """Whether the model is `Forecasting` itself. A wrapper may have probabilities of its own."""
    return issubclass(type(model), Forecasting)


def with_patterns(model: Model, problem: Problem) -> Model:
    """A model that is `Patterned` itself, counted on these rows; any other as it is."""
    if issubclass(type(model), Patterned):
        return model.with_patterns(problem.cases, problem.labels, problem.weights)  # type: ignore[attr-defined]
    return model
