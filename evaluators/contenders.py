"""Whatever a user wants compared, behind one small interface.

This package knows no learner. A package that has some supplies an adapter for them through the
entry point group `evaluators.adapters`: a function from a candidate to a `Contender`, or None.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib.metadata import entry_points
from typing import Any, Protocol, runtime_checkable

import attrs
import pandas as pd

from evaluators.costs import Costs
from rulelearn import checks
from rulelearn.arrays import Floats
from rulelearn.errors import InputError, listing

_ADAPTERS = "evaluators.adapters"


@attrs.frozen(kw_only=True, eq=False)
class Terms:
    """What is the same for every contender. `budget` is per case."""

    costs: Costs
    hide: float | None = attrs.field(default=None, validator=checks.number(0, 1, optional=True))
    budget: float | None = attrs.field(default=None, validator=checks.number(0, optional=True))
    batch: bool = attrs.field(default=False, validator=checks.flag)
    types: Mapping[str, str] = attrs.field(factory=dict)
    ignore: tuple[str, ...] = ()
    seed: int = 0

    def __attrs_post_init__(self) -> None:
        if (self.budget is not None or self.batch) and (self.hide is None or not self.costs.tests):
            raise InputError(
                "a budget or a batch needs something to buy: give test prices, and a share of "
                "values to hide"
            )


@attrs.frozen(eq=False)
class Decisions:
    """Predictions in the user's labels, each case's bill, and the size of a readable model."""

    predictions: Any
    spent: Floats | None = None
    rules: int | None = None
    conditions: int | None = None


class Contender(Protocol):
    @property
    def name(self) -> str:
        """Its label, when the user gave none."""

    def fit(self, X: pd.DataFrame, y: pd.Series, terms: Terms) -> Any:
        """A new model. The contender itself stays as it is."""

    def decide(self, model: Any, known: pd.DataFrame, lab: pd.DataFrame, terms: Terms) -> Decisions:
        """Decide the `known` cases. A value that they lack may be taken from `lab` at its price."""


@runtime_checkable
class Weighable(Contender, Protocol):
    def weighing(self, weight: float) -> Contender:
        """Itself, but maximising weight x accuracy - cost."""


def contenders(given: Any) -> dict[str, Contender]:
    """Contenders by label, from one candidate, a list of them, or a dict by label."""
    if hasattr(given, "shape"):
        raise InputError("the policies come first: compare(policies, X, y)")
    if isinstance(given, Mapping):
        found = {str(label): contender(candidate) for label, candidate in given.items()}
        if len(found) < len(given):
            raise InputError(f"two of the labels {listing(given)} read the same; rename one")
    else:
        several = isinstance(given, Iterable) and not (
            isinstance(given, str) or hasattr(given, "fit")
        )
        found = {}
        for entrant in map(contender, given if several else [given]):
            found[unused(entrant.name, found)] = entrant
    if not found:
        raise InputError("there is nothing to compare; give at least one policy")
    return found


def unused(name: str, taken: Mapping[str, Any]) -> str:
    """The name, or else the name with the first free number."""
    labels = (name if n == 1 else f"{name} ({n})" for n in range(1, len(taken) + 2))
    return next(label for label in labels if label not in taken)


def contender(candidate: Any) -> Contender:
    from evaluators.estimators import LeastRisk, Plain

    if isinstance(candidate, type):
        raise InputError(f"give an instance, as {candidate.__name__}(), not the class")
    for adapt in _adapters():
        if (adapted := adapt(candidate)) is not None:
            return adapted
    if isinstance(candidate, LeastRisk):
        return Plain(candidate.estimator, least_risk=True)
    if hasattr(candidate, "fit") and not hasattr(candidate, "learn"):
        return Plain(candidate)
    if not _adapters():
        raise InputError(
            f"no adapter for policies such as {candidate!r} is installed (entry point group "
            f"{_ADAPTERS}); install rulelearn-policies with pip, not by adding it to the path"
        )
    raise InputError(
        f"{candidate!r} is no policy name, policy or scikit-learn classifier. "
        "A steering function goes in Loop(steer=...)"
    )


@cache
def _adapters() -> tuple[Callable[[Any], Contender | None], ...]:
    points = sorted(entry_points(group=_ADAPTERS), key=lambda point: point.name)
    return tuple(point.load() for point in points)
