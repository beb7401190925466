"""How a model's decisions on some labelled rows turned out."""

from typing import Any

import attrs
import numpy as np

from evaluators.costs import CostMatrix, Costs
from rulelearn.base import Codes, Floats, InputError, Label, locate
from rulelearn.data import check_weights, factorize_labels

ACTION = "class or action"  # what messages call a prediction


@attrs.frozen(eq=False)
class Outcome:
    """How a model's decisions on some labelled rows turned out. `measure` and `evaluate` give one.

    Names that end in `total` are sums. The other costs are per case.

    Parameters
    ----------
    classes
        The classes.
    actions
        The right action for each class, and then any other actions.
    confusion
        Classes by actions: the cases, or their weight.
    matrix
        Classes by actions: the cost for a typical row.
    constants
        What each action would have cost in all, if taken for every case.
    error_total
        The cost of the decisions.
    test_total
        The amount spent on tests.

    Examples
    --------
    >>> from evaluators import Costs, measure
    >>> costs = Costs({("bad", "ok"): 10, ("ok", "bad"): 1})
    >>> outcome = measure(["ok", "ok", "bad", "bad"], ["ok", "ok", "ok", "bad"], costs)
    >>> outcome.cost, outcome.rate("bad", "ok"), outcome.rate("bad", "ok", of="class")
    (2.5, 0.25, 0.5)
    """

    classes: tuple[Label, ...]
    actions: tuple[Label, ...]
    confusion: Floats
    matrix: Floats
    constants: Floats
    error_total: float
    test_total: float = 0.0

    @classmethod
    def of(
        cls,
        costs: CostMatrix,
        labels: Codes,
        predictions: Codes,
        weights: Floats | None,
        amounts: Floats,
        spent: Floats | None = None,
    ) -> "Outcome":
        """The outcome of encoded predictions. `Problem.outcome` fills these arguments in.

        Parameters
        ----------
        costs
            A problem's `costs`.
        labels
            Each case's position in the classes.
        predictions
            Each case's position in the actions.
        weights
            Each case's weight, or None.
        amounts
            The values that per-row costs multiply.
        spent
            Each case's bill for tests.
        """
        shape = costs.fixed.shape
        cells = labels.astype(np.intp) * shape[1] + predictions

        def tally(values: Floats | None) -> Floats:
            return np.bincount(cells, values, np.prod(shape)).reshape(shape).astype(float)

        confusion = tally(weights)
        total, constants = (confusion * costs.fixed).sum(), confusion.sum(axis=1) @ costs.fixed
        for rates, amount in zip(costs.rates, amounts.T, strict=True):
            sums = tally(amount if weights is None else amount * weights)
            total, constants = total + (sums * rates).sum(), constants + sums.sum(axis=1) @ rates
        tests = 0.0 if spent is None else (spent if weights is None else spent * weights).sum()
        matrix = costs.typical(amounts, weights)
        return cls(costs.classes, costs.actions, confusion, matrix, constants, total, float(tests))

    @property
    def cases(self) -> float:
        """The number of cases, or their weight."""
        return float(self.confusion.sum())

    @property
    def accuracy(self) -> float:
        """The share of cases given their own class. An action such as "review" is never right."""
        return float(self.confusion.trace()) / self.cases

    @property
    def total(self) -> float:
        """Errors and tests together, for all the cases."""
        return float(self.error_total + self.test_total)

    @property
    def cost(self) -> float:
        """Errors and tests together, per case."""
        return self.total / self.cases

    @property
    def error_cost(self) -> float:
        """The cost of the decisions, per case."""
        return float(self.error_total) / self.cases

    @property
    def test_cost(self) -> float:
        """The amount spent on tests, per case."""
        return self.test_total / self.cases

    @property
    def baseline_action(self) -> Label:
        """The best constant action on these rows."""
        return self.actions[cheapest(self.constants)]

    @property
    def baseline_cost(self) -> float:
        """The cost per case of the best constant action."""
        return float(self.constants.min()) / self.cases

    @property
    def riskiest(self) -> tuple[Label, Label] | None:
        """The (true, predicted) error that costs most, if one costs more than all the others."""
        errors = np.where(np.eye(*self.matrix.shape), -np.inf, self.matrix)
        worst = np.argwhere((errors == errors.max()) & np.isfinite(errors))
        return (self.classes[worst[0, 0]], self.actions[worst[0, 1]]) if len(worst) == 1 else None

    @property
    def risky_rate(self) -> float | None:
        """The `riskiest` error as a share of all cases."""
        return None if self.riskiest is None else self.rate(*self.riskiest)

    def rate(self, true: Label, predicted: Label, *, of: str = "all") -> float:
        """How often one kind of error was made.

        Parameters
        ----------
        true
            The true class.
        predicted
            The class or action that was chosen.
        of
            `"all"` for a share of all cases, or `"class"` for a share of the true class.
        """
        if of not in ("all", "class"):
            raise InputError(f"a rate is of 'all' cases or of the true 'class', not {of!r}")
        row = self.confusion[place_of(true, self.classes, "class")]
        count = row[place_of(predicted, self.actions, ACTION)]
        return float(count / (self.cases if of == "all" else row.sum())) if count else 0.0

    def errors(self) -> list[dict[str, Any]]:
        """Each kind of error: its cases, and their share of all cases and of the true class."""
        return [
            {
                "true": self.classes[true],
                "predicted": self.actions[action],
                "cases": float(count),
                "rate": float(count / self.cases),
                "class_rate": float(count and count / self.confusion[true].sum()),
            }
            for (true, action), count in np.ndenumerate(self.confusion)
            if true != action
        ]

    def as_dict(self) -> dict[str, Any]:
        """The figures as plain data, ready for `json.dumps`."""
        costs = "cost", "error_cost", "test_cost", "total"
        names = "cases", "accuracy", *costs, "risky_rate", "baseline_action", "baseline_cost"
        return {name: getattr(self, name) for name in names} | {"errors": self.errors()}


def cheapest(costs: Floats) -> Any:
    """The first position of least cost along the last axis, counting rounding noise as a tie."""
    noise = 1e-12 * np.abs(costs).max(axis=-1, keepdims=True)
    return (costs <= costs.min(axis=-1, keepdims=True) + noise).argmax(axis=-1)


def regrets(costs: Any) -> Floats:
    """Each action's cost beyond that of the best action, for each row of costs."""
    return np.asarray(costs) - np.min(costs, axis=1, keepdims=True)


def place_of(label: Label, labels: tuple[Label, ...], kind: str) -> int:
    return locate(label, labels, f"{label!r} is no known {kind}")


def encode_labels(y: Any, rows: int, labels: tuple[Label, ...], kind: str = "class") -> Codes:
    codes, found = factorize_labels(y, rows)
    return np.array([place_of(label, labels, kind) for label in found], dtype=np.int16)[codes]


def measure(
    y: Any,
    predicted: Any,
    costs: Costs | None = None,
    *,
    X: Any = None,
    spent: Any = None,
    sample_weight: Any = None,
) -> Outcome:
    """The `Outcome` of any model's predictions.

    Parameters
    ----------
    y
        The true class of each case.
    predicted
        The class or action chosen for each case.
    costs
        The error costs. Without them, every error costs 1.
    X
        The table, if some cost is `Per` a column.
    spent
        Each case's bill for tests.
    sample_weight
        A weight for each case.

    Examples
    --------
    >>> outcome = measure(["ok", "bad"], ["ok", "ok"], Costs({("bad", "ok"): 10, ("ok", "bad"): 1}))
    >>> outcome.accuracy, outcome.cost, outcome.baseline_action, outcome.baseline_cost
    (0.5, 5.0, 'bad', 0.5)
    """
    rows, costs = len(y), costs or Costs()
    if rows == 0:
        raise InputError("there are no rows to measure on")
    matrix = CostMatrix.covering(costs, *(factorize_labels(v, rows)[1] for v in (y, predicted)))
    return Outcome.of(
        matrix,
        encode_labels(y, rows, matrix.classes),
        encode_labels(predicted, rows, matrix.actions, ACTION),
        check_weights(sample_weight, rows),
        matrix.amounts(np.empty((rows, 0)) if X is None else X),
        None if spent is None else np.asarray(spent, dtype=float),
    )
