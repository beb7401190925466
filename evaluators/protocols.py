"""What a policy and a model are. Nothing needs to inherit from these."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

import attrs
import numpy as np

from evaluators.bounds import Certificate
from evaluators.costs import Offer
from evaluators.problem import Problem
from rulelearn import Cases, RuleSet
from rulelearn.base import Codes, Floats, Mask


class Model(Protocol):
    """A decision procedure. Both methods are pure, and treat each case on its own."""

    def predict(self, cases: Cases) -> Codes:
        """Positions in the problem's `actions`, from what is known. Never buys."""

    def request(self, cases: Cases, offer: Offer) -> Mask:
        """Cases by attributes: the values to buy next. A case that asks for none is done."""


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


@attrs.frozen(eq=False)
class Learned:
    """A model, a record of plain values for each thing tried, and why learning stopped."""

    model: Model
    history: Sequence[Mapping[str, Any]] = ()
    reason: str = ""
    certificate: Certificate | None = None  # from a policy that caps errors


@runtime_checkable
class Policy(Protocol):
    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn from the training rows, drawing any randomness from `rng` alone."""
