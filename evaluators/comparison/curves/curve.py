"""What `tradeoff` found, for any number of policies and whatever it varied."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np
import pandas as pd

from evaluators.comparison.comparison import Comparison
from evaluators.comparison.curves import tables
from evaluators.comparison.curves.axes.points import Point
from evaluators.comparison.curves.axes.rows import subsets_in_words
from evaluators.comparison.frontier import (
    LUCK,
    Levels,
    check_asked,
    check_point,
    chosen_point,
    has_model,
    unbeaten,
    with_model,
)
from evaluators.comparison.running import Task
from evaluators.comparison.trial import Run, Trial
from evaluators.publishing.provenance import Provenance
from evaluators.publishing.tables import PaperTable
from rulelearn.base import InputError, warn
from rulelearn.data import Sampling
from rulelearn.data.splitting import Splitting

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMNS = {"accuracy": "weight", "size": "limit", "costs": "ratio", "rows": "rows"}
_UNSWEPT = {"accuracy": "ignores costs, so cannot weigh accuracy", "size": "has no setting 'size'"}


@attrs.frozen(eq=False, repr=False)
class Curve:
    """What `tradeoff` found: a numbered point for each policy at each value.

    Parameters
    ----------
    over
        What was varied: `"accuracy"`, `"size"`, `"costs"` or `"rows"`.
    trial, points, runs
        The table with its splits, the points and their finished runs. `tradeoff` supplies them.
    confidence
        The level of the intervals.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import tradeoff
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> curve = tradeoff(["cs-bayes"], X, y, over="rows", at=[4, "100%"], folds=2, repeats=1)
    >>> curve.summary[["policy", "rows", "cost", "baseline_cost"]]
         policy  rows  cost  baseline_cost
    0  cs-bayes   4.0   0.0            0.5
    1  cs-bayes  10.0   0.0            0.5
    """

    over: str
    _trial: Trial
    _points: Sequence[Point]
    _runs: Mapping[str, Mapping[Task, Run]]
    confidence: float = 0.95
    _provenance: Provenance = attrs.field(init=False)

    @_provenance.default
    def _recorded(self) -> Provenance:
        return self._trial.provenance()

    @cached_property
    def _comparisons(self) -> dict[str, Comparison]:
        """Intervals allow for the rows that the whole splits share, however few are trained on."""
        trials = {point.name: point.trial for point in self._points}
        whole = {name: attrs.evolve(t, splits=self._trial.splits) for name, t in trials.items()}
        return {name: Comparison(whole[name], self._runs[name], self.confidence) for name in whole}

    def __repr__(self) -> str:
        return "\n".join([*self.paper_tables()["summary"].text.lines(), *self.notes, self.method])

    @property
    def _first(self) -> Comparison:
        return self._comparisons[self._points[0].name]

    @property
    def provenance(self) -> Provenance:
        """The versions, the seed, and a hash of the data, the given costs and the splits."""
        return self._provenance

    @property
    def includes_tests(self) -> bool | None:
        """Whether the costs include the tests, as they do with `hide`. None without prices."""
        return self._trial.includes_tests

    @property
    def sampling(self) -> Sampling | None:
        """The record of the rows' weights and prevalence, if they have any."""
        return self._trial.sampling

    @property
    def splitting(self) -> Splitting | None:
        """The record of the groups and times that the splits keep to, if there are any."""
        return self._trial.splitting

    @property
    def method(self) -> str:
        """How the figures were measured, in words."""
        measured = self._first.method.replace("intervals and p-values", "intervals")
        if self.over == "rows":
            return f"{measured} {subsets_in_words(self._trial)}"
        return f"{measured} {LUCK}"

    @property
    def notes(self) -> list[str]:
        """A sentence for each policy that could not be swept."""
        alone = [point.policy for point in self._points if not point.name]
        return [f"{label} {_UNSWEPT[self.over]}: it is one point, as it stands." for label in alone]

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row per point and split, with the columns of a comparison's `runs`, and `size`."""
        parts = []
        for number, point in enumerate(self._points, 1):
            runs = self._comparisons[point.name].runs
            runs = runs[runs["policy"] == point.policy].copy()
            runs.insert(0, "point", number)
            runs.insert(2, COLUMNS[self.over], float(point.value))
            sizes = [self._runs[point.name][point.policy, n].size for n in runs["split"]]
            runs["train_cases"] = [len(train) for train, _ in point.trial.splits]
            parts.append(runs.assign(size=np.array(sizes, dtype=float)))
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per point, by policy and then by rising value."""
        rows = []
        for number, point in enumerate(self._points, 1):
            found = self._comparisons[point.name]
            figures = found.summary.set_index("policy").loc[point.policy]
            place = {"point": number, "policy": point.policy, COLUMNS[self.over]: point.value}
            rows.append({**place, **figures, "size": found.sizes[point.policy]})
        return self._extended(pd.DataFrame(rows).astype({COLUMNS[self.over]: float}))

    def _extended(self, table: pd.DataFrame) -> pd.DataFrame:
        """With the columns that only this kind of curve has."""
        if self.over == "rows":
            return table
        gain = table["accuracy"] if self.over == "accuracy" else -table["size"]
        return table.assign(frontier=unbeaten(table, gain))

    def choose(self, *, min_accuracy: float | None = None, max_cost: float | None = None) -> int:
        """The number of the best point that reaches the stated levels, over accuracy or size.

        Points of scikit-learn classifiers are passed over, as they have no `model`.

        Parameters
        ----------
        min_accuracy, max_cost
            As for a `Frontier`: the cheapest that is so accurate, or the most accurate so cheap.
        """
        levels = Levels(min_accuracy=min_accuracy, max_cost=max_cost)
        check_choice(self.over, self._points, None)
        saved = [has_model(point.contender) for point in self._points]
        return chosen_point(self.summary[saved], levels)

    def model(self, point: int | None = None, **levels: float | None) -> Any:
        """The classifier at one point, fitted on all the rows. Over costs, it has the point's.

        Parameters
        ----------
        point, **levels
            The point's number, from 1; or else the arguments of `choose`.
        """
        check_asked(point, levels)
        point = self.choose(**levels) if point is None else point
        check_choice(self.over, self._points, point)
        chosen = self._points[int(point) - 1]
        model = chosen.contender.fit(chosen.trial.X, chosen.trial.y, chosen.trial.terms)
        if model.certificate_:
            warn(
                "the curve was measured on the rows that certify this model's cap, so the "
                "certificate does not allow for choosing a point by it; certify on other rows"
            )
        return model

    def paper_tables(self) -> dict[str, PaperTable]:
        """The tables that `write_table` can write, by name."""
        about = " ".join([*self.notes, self.method])
        return {
            "summary": tables.point_table(self.over, self.summary, self.confidence, about),
            "runs": tables.run_table(self.runs, self.method),
        }

    def plot(self) -> "Figure":
        """Each policy's curve with its intervals, and the best constant action."""
        from evaluators.comparison.curves import plots

        found = self._first
        baseline = found.baseline_action, found.baseline_cost, found.baseline_accuracy
        return plots.curve_plot(self.over, self.summary, baseline, self.confidence, self.provenance)


def check_choice(over: str, points: Sequence[Point], point: Any) -> None:
    """Refuse to fit this `point`, or without one to choose by levels, where that has no meaning."""
    if over == "rows":
        raise InputError(
            "a curve over rows has no model to choose: on all the rows, every point is the "
            "policy itself, so use fit"
        )
    if point is not None:
        check_point(point, len(points))
        points = [points[int(point) - 1]]
    elif over == "costs":
        raise InputError(
            "min_accuracy (--min-accuracy) and max_cost (--max-cost) cannot choose among points "
            "with different costs; give a point's number"
        )
    best = max(points, key=lambda one: has_model(one.contender))
    with_model(best.contender, best.policy)
