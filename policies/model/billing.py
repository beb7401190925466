"""What a priced model costs with its tests: the bill of a consultation of some rows."""

from typing import Any

import attrs
import numpy as np

from evaluators import Model, Outcome, Problem
from evaluators.audit.judging import judged
from evaluators.buying import buy_back, hidden_mask
from evaluators.costs import CostMatrix
from evaluators.protocols import rules_of
from evaluators.splits import thinned
from policies.testcost.bayes.naive import NaiveBayes
from rulelearn import InputError, Scorecard
from rulelearn.base import warn

_MOST_ROWS = 10_000  # to consult
_MOST_PLANNED = 400  # for a model that may plan ahead, which takes up to 15 ms a case
EVALUATING = 5  # the effort of an evaluation, against that of a fit


@attrs.frozen
class Bill:
    """A model on some rows, when it buys back in turn the `hidden` share of the priced values.

    Costs are per case, `constants` among them: those of always taking each action. `confusion` is
    classes by actions. If only a sample was consulted, `sample` is its number of rows.
    """

    hidden: float
    budget: float | None
    sample: int | None
    test_cost: float
    error_cost: float
    confusion: tuple[tuple[float, ...], ...]
    constants: tuple[float, ...]

    def __attrs_post_init__(self) -> None:
        counts = np.array(self.confusion)
        amounts = [self.hidden, 1 - self.hidden, self.budget or 0, self.sample or 0, self.test_cost]
        if not (counts.sum() > 0 and min(counts.min(), *amounts) >= 0):
            raise InputError("a bill needs cases, and has no negative count, share or price")

    @property
    def cost(self) -> float:
        return self.test_cost + self.error_cost

    @property
    def cases(self) -> float:
        return round(float(np.sum(self.confusion)), 6)

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion) / np.sum(self.confusion))

    def fits(self, classes: int, actions: int) -> bool:
        return np.shape(self.confusion) == (classes, actions) and len(self.constants) == actions

    def outcome(self, costs: CostMatrix) -> Outcome:
        constants, cases = np.array(self.constants), self.cases
        totals = constants * cases, self.error_cost * cases, self.test_cost * cases
        found = Outcome(
            costs.classes, costs.actions, np.array(self.confusion), costs.fixed, *totals
        )
        return attrs.evolve(found, limited=costs.limited, includes_tests=True)

    def as_dict(self) -> dict[str, Any]:
        names = "cases", "cost", "test_cost", "error_cost", "accuracy", "hidden", "budget", "sample"
        return {name: getattr(self, name) for name in names} | {"includes_tests": True}


def bill_of(
    model: Model,
    problem: Problem,
    hidden: float = 1.0,
    budget: float | None = None,
    effort: int = 1,
) -> Bill | None:
    """None without prices; and, with a warning, if the model cannot be consulted."""
    return billed_outcome(model, problem, hidden, budget, effort)[0]


def billed_outcome(
    model: Model,
    problem: Problem,
    hidden: float,
    budget: float | None,
    effort: int,
    beside: Model | None = None,
) -> tuple[Bill, Outcome] | tuple[None, None]:
    """The bill, and the outcome that it sums up. The constants of both are of all the rows.

    `effort` multiplies the most rows that are consulted. A model `beside` it gets the same rows.
    """
    if not problem.tariff.for_sale.any():
        return None, None
    quick = _is_quick(model) and (beside is None or _is_quick(beside))
    rng = np.random.default_rng(0)
    rows = _sample(problem, effort * (_MOST_ROWS if quick else _MOST_PLANNED), rng)
    gaps = hidden_mask(len(rows), rows.tariff.for_sale, hidden, rng)
    try:
        consulted = buy_back(model, rows.cases, gaps, rows.tariff, budget)
    except Exception as error:  # a user's model may predict well enough, and be unable to buy
        warn(f"the model cannot be consulted, so its figures leave out the tests: {error}")
        return None, None
    outcome = judged(rows, consulted.predictions, consulted.spent)
    constants = problem.outcome(problem.labels).constants / problem.totals.sum()
    bill = Bill(
        hidden=float(hidden),
        budget=None if budget is None or budget == np.inf else float(budget),
        sample=len(rows) if len(rows) < len(problem) else None,
        test_cost=outcome.test_cost,
        error_cost=outcome.error_cost,
        confusion=tuple(map(tuple, outcome.confusion.round(9).tolist())),
        constants=tuple(constants.tolist()),
    )
    return bill, attrs.evolve(outcome, constants=constants * outcome.cases)


def _is_quick(model: Model) -> bool:
    return bool(rules_of(model)) or isinstance(model, Scorecard | NaiveBayes)


def _sample(problem: Problem, most: int, rng: np.random.Generator) -> Problem:
    """Rare classes whole, and each class with the weight that it has in all the rows.

    Rows are drawn whole, so each counts as one case, whatever its repeats.
    """
    rows = thinned(problem, most, rng)
    if rows is problem:
        return problem
    scale = problem.totals / np.where(rows.totals > 0, rows.totals, 1)
    weights = rows.mass * scale[rows.labels]
    return attrs.evolve(rows, weights=weights, importance=np.where(weights > 0, weights, 1))
