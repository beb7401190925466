"""What accuracy costs: one policy, from cost alone to accuracy alone."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np
import pandas as pd
from attrs.validators import optional

from evaluators.comparison.comparison import Comparison
from evaluators.comparison.contenders.classifiers import ClassifierContender
from evaluators.comparison.contenders.protocols import Contender, Weighable
from evaluators.comparison.tables import point_table
from evaluators.comparison.trial import Trial
from evaluators.publishing.provenance import Provenance
from evaluators.publishing.tables import PaperTable
from rulelearn.base import InputError, Mask, checks

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LUCK = "A point that is chosen by these same figures may do a little worse on new rows."
_NOISE = 1e-12

_finite = checks.require(checks.is_number, "a number")


@attrs.frozen(kw_only=True)
class Levels:
    """A least accuracy, a most cost per case, or both."""

    min_accuracy: float | None = attrs.field(default=None, validator=optional(checks.number(0, 1)))
    max_cost: float | None = attrs.field(default=None, validator=optional(_finite))

    def __attrs_post_init__(self) -> None:
        if self.min_accuracy is None and self.max_cost is None:
            raise InputError(
                "state a least accuracy (min_accuracy), a most cost (max_cost) or both"
            )

    def __str__(self) -> str:
        parts = [] if self.min_accuracy is None else [f"accuracy {self.min_accuracy:.2%} or more"]
        parts += [] if self.max_cost is None else [f"cost {self.max_cost:g} or less"]
        return " at ".join(parts)

    def accuracy_short(self, accuracy: float) -> float:
        """How far an accuracy falls short, as a share of the level; 0 when it is met."""
        return _short(accuracy, self.min_accuracy) if self.min_accuracy is not None else 0.0

    def cost_over(self, cost: float) -> float:
        return _short(-cost, -self.max_cost) if self.max_cost is not None else 0.0

    def rank(self, accuracy: float, cost: float) -> tuple[float, float, float]:
        """Least is best: the miss, then cost if an accuracy is stated, or else accuracy."""
        miss = self.accuracy_short(accuracy) + self.cost_over(cost)
        return (miss, -accuracy, cost) if self.min_accuracy is None else (miss, cost, -accuracy)


def _short(value: float, level: float) -> float:
    share = (level - value) / (abs(level) or 1)
    return share if share > _NOISE else 0.0


@attrs.frozen(eq=False, repr=False)
class Frontier:
    """What `tradeoff` found: a point for each weight on accuracy.

    Parameters
    ----------
    comparison
        The runs and paired tests of the points.
    trial, policy
        The table with its splits, and the policy. `tradeoff` supplies them.
    weights
        The weight of each point, in rising order.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs, tradeoff
    >>> X, y = pd.DataFrame({"x": ["same"] * 20}), ["ok"] * 16 + ["bad"] * 4
    >>> costs = Costs({("bad", "ok"): 10, ("ok", "bad"): 1})
    >>> frontier = tradeoff("cs-bayes", X, y, costs, weights=[0, 100], folds=2, repeats=1)
    >>> frontier.choose(min_accuracy=0.75)
    2
    >>> frontier.model(2).predict(X[:1]).tolist()
    ['ok']
    """

    comparison: Comparison
    _trial: Trial
    _policy: Weighable
    weights: tuple[float, ...]

    def __repr__(self) -> str:
        shown = ["point", "weight", "accuracy", "cost", "rules", "frontier", "failed"]
        return f"{self.summary[shown].to_string(index=False)}\n{self.method}"

    @property
    def includes_tests(self) -> bool | None:
        """Whether the costs include the tests, as they do with `hide`. None without prices."""
        return self.comparison.includes_tests

    @property
    def method(self) -> str:
        """How the figures were measured, in words."""
        return f"{self.comparison.method} {LUCK}"

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per point, by rising weight. `frontier` marks those that no other beats on both."""
        table = self.comparison.summary.set_index("policy").loc[list(map(_label, self.weights))]
        table = table.set_axis(pd.Index(self.weights, name="weight")).reset_index()
        table.insert(0, "point", range(1, len(table) + 1))
        table.insert(2, "frontier", unbeaten(table, table["accuracy"]))
        return table

    def choose(self, *, min_accuracy: float | None = None, max_cost: float | None = None) -> int:
        """The number of the best point that reaches the stated levels.

        Parameters
        ----------
        min_accuracy
            Take the cheapest point with at least this accuracy.
        max_cost
            Take a point within this cost per case: the most accurate, without `min_accuracy`.
        """
        levels = Levels(min_accuracy=min_accuracy, max_cost=max_cost)
        return chosen_point(self.summary, levels)

    def model(self, point: int | None = None, **levels: float | None) -> Any:
        """The classifier at one point, fitted on all the rows.

        Parameters
        ----------
        point
            The point's number, from 1.
        **levels
            `min_accuracy` or `max_cost` as for `choose`, in place of `point`.
        """
        check_asked(point, levels)
        point = self.choose(**levels) if point is None else point
        check_point(point, len(self.weights))
        chosen = self._policy.weighing(self.weights[int(point) - 1])
        return with_model(chosen, self._policy.name).fit(
            self._trial.X, self._trial.y, self._trial.terms
        )

    @property
    def provenance(self) -> Provenance:
        """The versions, the seed and a hash of the data."""
        return self.comparison.provenance

    def paper_tables(self) -> dict[str, PaperTable]:
        """The tables that `write_table` can write: `summary`, `tests` and `runs`."""
        points = point_table(self.summary, self.comparison.confidence, self.method)
        return self.comparison.paper_tables() | {"summary": points}

    def plot(self) -> "Figure":
        """Accuracy against cost, with the points numbered and the best constant action."""
        from evaluators.comparison.plots import frontier_plot

        found = self.comparison
        baseline = found.baseline_action, found.baseline_cost, found.baseline_accuracy
        return frontier_plot(self.summary, baseline, self.provenance)


def unbeaten(summary: pd.DataFrame, gain: pd.Series) -> Mask:
    """The points that no other beats on both cost and `gain`. One with a failed run is not."""
    whole = ((summary["failed"] == 0) & gain.notna()).to_numpy()
    gains = np.column_stack([gain, -summary["cost"]])
    ties = np.isclose(gains[:, None], gains, _NOISE, 0)
    ahead = (gains[:, None] > gains) & ~ties
    beats = (ahead | ties).all(axis=2) & ahead.any(axis=2)
    return whole & ~beats[whole].any(axis=0)


def chosen_point(summary: pd.DataFrame, levels: Levels) -> int:
    points = list(summary[summary["failed"] == 0].itertuples())
    if not points:
        raise InputError("every point has a failed run, so none can be chosen")
    best = min(points, key=lambda point: levels.rank(point.accuracy, point.cost))
    if levels.rank(best.accuracy, best.cost)[0]:
        raise InputError(
            f"no point reaches {levels}; the nearest is point {best.point}, with accuracy "
            f"{best.accuracy:.2%} at cost {best.cost:.4g}"
        )
    return int(best.point)


def check_asked(point: Any, levels: Mapping[str, float | None]) -> None:
    if (point is None) == all(level is None for level in levels.values()):
        raise InputError("give either a point's number, or min_accuracy or max_cost")


def has_model(contender: Contender | None) -> bool:
    """Whether fitting it gives a classifier that can be printed and saved."""
    return not isinstance(contender, ClassifierContender | None)


def with_model(contender: Contender | None, label: str) -> Contender:
    if contender is None or not has_model(contender):
        raise InputError(f"{label} is no policy, so it has no model to print or save")
    return contender


def check_point(point: Any, count: int) -> None:
    if point not in range(1, count + 1):
        raise InputError(f"there is no point {point!r}; they run from 1 to {count}")


def _label(weight: float) -> str:
    return f"weight {weight:.12g}"
