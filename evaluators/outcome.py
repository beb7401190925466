"""How a model's decisions on some labelled rows turned out."""

from typing import Any

import attrs
import numpy as np

from evaluators.bounds.check import CapCheck
from evaluators.costs import CostMatrix
from evaluators.uncertainty import Decisions, Difference, intervals, paired, sensitivity
from rulelearn import released
from rulelearn.base import Codes, Floats, InputError, Label, locate
from rulelearn.data import factorize_labels

ACTION = "class or action"  # what messages call a prediction

__getattr__ = released.forwarding(__name__)


@released.with_later_fields
@attrs.frozen(eq=False)
class Outcome:
    """How a model's decisions on some labelled rows turned out. `measure` and `evaluate` give one.

    Names that end in `total` are sums. The other costs are per case. Intervals are at 95%, and
    need the `rows`, which `measure`, `evaluate` and `evaluate_buying` keep.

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
    rows
        Each row's class, action and weight, if they were kept.
    limited
        The positions of the actions that a `max_share` rules out as a constant.
    measured_on
        `"given"` for rows that were passed in, `"held-out"` in a comparison, or else None.
    includes_tests
        Whether the costs include the tests. None if no test is known to have a price.
    caps
        What these rows show of each error cap, if a classifier with a certificate was evaluated.

    Examples
    --------
    >>> from evaluators import Costs, measure
    >>> costs = Costs({("bad", "ok"): 10, ("ok", "bad"): 1})
    >>> outcome = measure(["ok", "ok", "bad", "bad"], ["ok", "ok", "ok", "bad"], costs)
    >>> outcome.cost, outcome.rate("bad", "ok"), outcome.rate("bad", "ok", of="class")
    (2.5, 0.25, 0.5)
    >>> [round(limit, 3) for limit in outcome.rate_interval("bad", "ok", of="class")]
    [0.013, 0.987]
    """

    classes: tuple[Label, ...]
    actions: tuple[Label, ...]
    confusion: Floats
    matrix: Floats
    constants: Floats
    error_total: float
    test_total: float = 0.0
    rows: Decisions | None = attrs.field(default=None, repr=False)
    limited: tuple[int, ...] = ()
    measured_on: str | None = None
    includes_tests: bool | None = None
    caps: tuple[CapCheck, ...] = ()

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
        figures = confusion, matrix, constants, total, float(tests)
        return cls(costs.classes, costs.actions, *figures, limited=costs.limited)

    @classmethod
    def with_rows(cls, rows: Decisions, includes_tests: bool | None = None) -> "Outcome":
        """As `of`, but the rows are kept.

        Parameters
        ----------
        rows
            The `rows` of another outcome, or some of them from their `take(mask)`.
        includes_tests
            That outcome's own.
        """
        parts = rows.labels, rows.predictions, rows.weights, rows.amounts, rows.spent
        found = cls.of(rows.costs, *parts)
        return attrs.evolve(found, rows=rows, measured_on="given", includes_tests=includes_tests)

    @property
    def decisions(self) -> Decisions:
        """The `rows`. An outcome without them is refused."""
        if self.rows is None:
            raise InputError("this outcome has only totals; use one from evaluate or measure")
        return self.rows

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
    def cost_low(self) -> float:
        """The lower limit of the interval for `cost`; NaN without `rows`."""
        return self._cost_interval[0]

    @property
    def cost_high(self) -> float:
        """The upper limit of the interval for `cost`; NaN without `rows`."""
        return self._cost_interval[1]

    @property
    def _cost_interval(self) -> tuple[float, float]:
        if self.rows is None:
            return np.nan, np.nan
        low, high = intervals.cost_interval(self.rows)
        return min(low, self.cost), max(high, self.cost)  # whatever the rounding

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
        """The best constant action on these rows, of those that are not `limited`."""
        free = np.delete(np.arange(len(self.actions)), self.limited)
        return self.actions[free[cheapest(self.constants[free])]]

    @property
    def baseline_cost(self) -> float:
        """The cost per case of the best constant action."""
        return float(np.delete(self.constants, self.limited).min()) / self.cases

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
        row, column = self.cell(true, predicted)
        cases = self.confusion[row].sum() if _of_class(of) else self.cases
        return float(self.confusion[row, column] / cases) if cases else 0.0

    def rate_interval(
        self, true: Label, predicted: Label, *, of: str = "all"
    ) -> tuple[float, float]:
        """The interval for `rate`.

        Parameters
        ----------
        true, predicted, of
            As for `rate`.
        """
        find = intervals.class_rate_intervals if _of_class(of) else intervals.rate_intervals
        low, high = find(self.decisions)[:, *self.cell(true, predicted)].tolist()
        return low, high

    def cell(self, true: Label, predicted: Label) -> tuple[int, int]:
        """Where one kind of case stands in `confusion`.

        Parameters
        ----------
        true, predicted
            As for `rate`.
        """
        return place_of(true, self.classes, "class"), place_of(predicted, self.actions, ACTION)

    def errors(self) -> list[dict[str, Any]]:
        """Each kind of error: its cases, and their share of all cases and of the true class.

        With `rows`, each share has an interval, as in `rate_low` and `class_rate_high`.
        """
        totals, cases = self.confusion.sum(axis=1), self.cases
        limits: dict[str, Floats] = {}
        if self.rows is not None:
            limits |= _limits("rate", intervals.rate_intervals(self.rows))
            limits |= _limits("class_rate", intervals.class_rate_intervals(self.rows))
        return [
            {
                "true": self.classes[true],
                "predicted": self.actions[action],
                "cases": float(count),
                "rate": float(count / cases),
                "class_rate": float(count and count / totals[true]),
                **{name: float(cells[true, action]) for name, cells in limits.items()},
            }
            for (true, action), count in np.ndenumerate(self.confusion)
            if true != action
        ]

    def shares(self) -> list[dict[str, Any]]:
        """Each `action`: its `cases` and `share`, and with `rows`, `share_low` and `share_high`."""
        limits = _limits("share", intervals.action_intervals(self.rows)) if self.rows else {}
        return [
            {"action": self.actions[place], "cases": count, "share": count / self.cases}
            | {name: float(ends[place]) for name, ends in limits.items()}
            for place, count in enumerate(self.confusion.sum(axis=0).tolist())
        ]

    def against(self, other: "Outcome") -> Difference:
        """This cost per case less another model's, with a paired interval.

        Parameters
        ----------
        other
            The other model's outcome, on the same rows and at the same error costs.
        """
        if not isinstance(other, Outcome):
            raise InputError(f"against takes another Outcome, not a {type(other).__name__}")
        return paired.paired(self.decisions, other.decisions)

    def cost_ranges(self) -> list[dict[str, Any]]:
        """For each error, the costs at which these decisions beat every constant action.

        The other costs are held. Each has the error's `true` and `predicted`, its `cost` now,
        whether such a range `exists`, and its ends `low` and `high`, which may be infinite. If
        `per` names a column, the figures are rates that multiply it.
        """
        rows = self.decisions
        amounts = zip(rows.costs.columns, rows.amounts.T, strict=True)
        volumes = {None: self.confusion} | {name: rows.tally(amount) for name, amount in amounts}
        return list(sensitivity.cost_ranges(rows.costs, self.total, self.constants, volumes))

    def as_dict(self) -> dict[str, Any]:
        """The figures as plain data, ready for `json.dumps`."""
        costs = "cost", *("cost_low", "cost_high") * bool(self.rows), "error_cost", "test_cost"
        names = ["cases", "accuracy", *costs, "total", "risky_rate", "baseline_action"]
        names += "baseline_cost", "measured_on", "includes_tests"
        figures = {name: getattr(self, name) for name in names}
        caps = {"caps": [cap.as_dict() for cap in self.caps]} if self.caps else {}
        return figures | {"errors": self.errors(), "shares": self.shares()} | caps


def _of_class(of: str) -> bool:
    if of not in ("all", "class"):
        raise InputError(f"a rate is of 'all' cases or of the true 'class', not {of!r}")
    return of == "class"


def _limits(name: str, ends: Floats) -> dict[str, Floats]:
    return {f"{name}_low": ends[0], f"{name}_high": ends[1]}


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
