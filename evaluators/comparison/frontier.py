"""What accuracy costs: one policy, from cost alone to accuracy alone."""

import math
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np
import pandas as pd
from attrs.validators import optional

from evaluators.comparison.comparison import Comparison, check_confidence
from evaluators.comparison.contenders.adapters import contender
from evaluators.comparison.contenders.protocols import Weighable
from evaluators.comparison.resampling import Resampling
from evaluators.comparison.running import run_all
from evaluators.comparison.trial import Trial
from evaluators.costs import Costs
from evaluators.weighting import ladder
from rulelearn.base import InputError, StrPath, checks, warn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

POINTS = 7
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
    """What `tradeoff` found. `comparison` has the runs and paired tests of its points."""

    comparison: Comparison
    _trial: Trial
    _policy: Weighable
    weights: tuple[float, ...]

    def __repr__(self) -> str:
        shown = ["point", "weight", "accuracy", "cost", "rules", "frontier", "failed"]
        return f"{self.summary[shown].to_string(index=False)}\n{self.method}"

    @property
    def method(self) -> str:
        return (
            f"{self.comparison.method} A point that is chosen by these same figures may do a "
            "little worse on new rows."
        )

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per `point`, by rising `weight`. None beats a `frontier` one on both figures."""
        table = self.comparison.summary.set_index("policy").loc[list(map(_label, self.weights))]
        table = table.set_axis(pd.Index(self.weights, name="weight")).reset_index()
        table.insert(0, "point", range(1, len(table) + 1))
        whole = (table["failed"] == 0).to_numpy()
        gains = table[["accuracy", "cost"]].to_numpy() * [1, -1]
        ties = np.isclose(gains[:, None], gains, _NOISE, 0)
        ahead = (gains[:, None] > gains) & ~ties
        beats = (ahead | ties).all(axis=2) & ahead.any(axis=2)
        table.insert(2, "frontier", whole & ~beats[whole].any(axis=0))
        return table

    def choose(self, *, min_accuracy: float | None = None, max_cost: float | None = None) -> int:
        """The cheapest point of at least an accuracy, or else the most accurate within a cost."""
        levels = Levels(min_accuracy=min_accuracy, max_cost=max_cost)
        points = list(self.summary[self.summary["failed"] == 0].itertuples())
        if not points:
            raise InputError("every point has a failed run, so none can be chosen")
        best = min(points, key=lambda point: levels.rank(point.accuracy, point.cost))
        if levels.rank(best.accuracy, best.cost)[0]:
            raise InputError(
                f"no point reaches {levels}; the nearest is point {best.point}, with accuracy "
                f"{best.accuracy:.2%} at cost {best.cost:.4g}"
            )
        return int(best.point)

    def model(self, point: int | None = None, **levels: float | None) -> Any:
        """The classifier at a point, or at the one that `choose` gives, fitted on all the rows."""
        if (point is None) == all(level is None for level in levels.values()):
            raise InputError("give either a point's number, or min_accuracy or max_cost")
        point = self.choose(**levels) if point is None else point
        check_point(point, len(self.weights))
        chosen = self._policy.weighing(self.weights[int(point) - 1])
        return chosen.fit(self._trial.X, self._trial.y, self._trial.terms)

    def plot(self) -> "Figure":
        """Accuracy against cost, with the points numbered and the best constant action."""
        from evaluators.comparison.plots import frontier_plot

        found = self.comparison
        baseline = found.baseline_action, found.baseline_cost, found.baseline_accuracy
        return frontier_plot(self.summary, baseline)


def check_point(point: Any, count: int) -> None:
    if point not in range(1, count + 1):
        raise InputError(f"there is no point {point!r}; they run from 1 to {count}")


def _label(weight: float) -> str:
    return f"weight {weight:.12g}"


def _weights(given: Iterable[float]) -> list[float]:
    weights = list(given) if isinstance(given, Iterable) else []
    if not weights or not all(w == math.inf or (checks.is_number(w) and w >= 0) for w in weights):
        raise InputError(f"weights must be a list of numbers from 0 to inf, not {given!r}")
    return sorted(set(map(float, weights)))


def tradeoff(
    policy: Any,
    X: Any,
    y: Any,
    costs: Costs | None = None,
    *,
    weights: Iterable[float] | None = None,
    hide: float | None = None,
    budget: float | None = None,
    batch: bool = False,
    types: Mapping[str, str] | None = None,
    ignore: Collection[str] = (),
    confidence: float = 0.95,
    checkpoint: StrPath | None = None,
    n_jobs: int | None = None,
    scheduler: Any = None,
    verbose: bool = False,
    **splitting: Any,
) -> Frontier:
    """Measure a policy that maximises weight x accuracy - cost, for each of the `weights`.

    A weight is Provost's A over B: what turning one wrong decision right is worth, beyond its
    cost. By default seven run from 0, cost alone, to inf, accuracy alone. The other options are
    those of `compare`.
    """
    entrant = contender(policy)
    if not isinstance(entrant, Weighable):
        raise InputError(f"{entrant.name} cannot weigh accuracy against cost; give a policy")
    check_confidence(confidence)
    resampling = Resampling(**splitting)
    trial = Trial.of(X, y, costs, resampling, types, ignore, hide=hide, budget=budget, batch=batch)
    swept = ladder(trial.stakes, POINTS) if weights is None else _weights(weights)
    _warn_if_aligned(trial)
    entrants = {_label(weight): entrant.weighing(weight) for weight in swept}
    runs = run_all(trial, entrants, checkpoint, verbose, n_jobs=n_jobs, scheduler=scheduler)
    return Frontier(Comparison(trial, runs, confidence), trial, entrant, tuple(swept))


def _warn_if_aligned(trial: Trial) -> None:
    fixed = trial.matrix.fixed
    regrets = (fixed - fixed.diagonal()[:, None])[np.eye(*fixed.shape) == 0]
    same = len(np.unique(regrets)) <= 1 and (regrets > 0).all()
    if same and not (trial.matrix.columns or trial.terms.costs.tests):
        warn("every error costs the same, so there is nothing to trade; give unequal costs")
