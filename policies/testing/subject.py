"""The policy under check, and the small simulated tables that it is checked on."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators import Costs, Learned, Model, Policy, Price, Problem, Tradeoff
from evaluators.scores import Score
from policies.model.fitted import summarise
from rulelearn import Cases
from rulelearn.base import Label

ERRORS = {("bad", "ok"): 10.0, ("ok", "bad"): 1.0}
_PRICES = (Price("colour", 0.2, 0.1, "A"), Price("size", 0.3, 0.1, "A"), Price("flag", 0.1))
_ROWS = 60


@attrs.frozen(eq=False)
class Subject:
    policy: Policy

    def learn(self, problem: Problem) -> Learned:
        return self.policy.learn(problem, np.random.default_rng(0))

    def decisions(self, problem: Problem) -> list[Label]:
        """What it learns to do with the training cases, as labels."""
        return [problem.actions[code] for code in self.learn(problem).model.predict(problem.cases)]

    @property
    def score(self) -> Score:
        """What it says that it maximises: by default, minus the cost."""
        score = getattr(self.policy, "score", None)
        return score if callable(score) else Tradeoff()

    @cached_property
    def problem(self) -> Problem:
        return mixed(priced=True)

    @cached_property
    def learned(self) -> Learned:
        return self.learn(self.problem)

    @cached_property
    def model(self) -> Model:
        """As a fitted classifier holds it, with a rule set's probabilities counted."""
        return summarise(self.learned.model, self.problem)[0]

    @cached_property
    def gappy(self) -> Cases:
        """The training cases with half their values hidden, and all of the first one's."""
        hidden = np.random.default_rng(1).random(self.problem.cases.known.shape) < 0.5
        hidden[0] = True
        return self.problem.cases.hide(hidden)


def expect(holds: Any, fault: str) -> None:
    if not holds:
        raise AssertionError(fault)


def mixed_table() -> tuple[pd.DataFrame, list[str]]:
    """Text, numbers and booleans, with gaps and noise, in three classes of different sizes."""
    rng = np.random.default_rng(0)
    colour = rng.choice(["red", "green", "blue"], _ROWS, p=[0.3, 0.4, 0.3])
    size = rng.integers(0, 20, _ROWS).astype(float)
    y = np.where(colour == "red", "bad", np.where(size > 13, "odd", "ok"))
    y[:4] = ["bad", "ok", "odd", "ok"]
    X = pd.DataFrame({"colour": colour, "size": size, "flag": rng.random(_ROWS) < 0.5})
    return X.mask(rng.random(X.shape) < 0.05), y.tolist()


def mixed(
    *, priced: bool = False, scale: float = 1, names: Mapping[str, Label] | None = None
) -> Problem:
    X, y = mixed_table()
    names = names or {label: label for label in y}
    errors = {(true, other): 2.0 for true in names for other in names if true != other} | ERRORS
    costs = {(names[true], names[other]): scale * cost for (true, other), cost in errors.items()}
    return Problem.of(
        X, [names[label] for label in y], Costs(costs, tests=_PRICES if priced else ())
    )


def blind(ok: int, bad: int, errors: Mapping[Any, Any], **options: Any) -> Problem:
    """A constant column, so that only the costs can decide."""
    X = pd.DataFrame({"x": ["same"] * (ok + bad)})
    return Problem.of(X, ["ok"] * ok + ["bad"] * bad, Costs(errors), **options)
