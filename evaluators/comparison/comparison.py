"""What a comparison on one table found: its runs, means, intervals and paired tests."""

import textwrap
from collections.abc import Mapping
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np
import pandas as pd

from evaluators.comparison.running import Task
from evaluators.comparison.statistics import Estimate, holm
from evaluators.comparison.tables import (
    baseline_sentence,
    failures,
    paired_table,
    policy_table,
    run_table,
)
from evaluators.comparison.trial import Run, Trial
from evaluators.outcome import Outcome, cheapest
from evaluators.publishing.provenance import Provenance
from evaluators.publishing.tables import PaperTable
from evaluators.splits import Split
from rulelearn import released
from rulelearn.base import InputError, Label, printable, suggest
from rulelearn.data import Sampling
from rulelearn.data.splitting import Splitting

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OF_OUTCOME = ("cost", "accuracy", "error_cost", "test_cost", "risky_rate")
METRICS = (*_OF_OUTCOME, "rules", "conditions")
_PAIRED = ("policy", "against", "difference", "low", "high", "relative", "wins", "ties", "losses")


@released.with_later_fields
@attrs.frozen(eq=False, repr=False)
class Comparison:
    """What `compare` found. Costs are per case, and rates are fractions of all test cases.

    Parameters
    ----------
    trial, runs
        The table with its splits, and the finished runs. `compare` supplies them.
    confidence
        The level of the intervals.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import compare
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> result = compare(["cs-bayes", "lazy-bayes"], X, y, folds=2, repeats=1)
    >>> result.paired("accuracy")[["policy", "against", "difference", "ties"]]
         policy     against  difference  ties
    0  cs-bayes  lazy-bayes         0.0     2
    """

    _trial: Trial
    _runs: Mapping[Task, Run]
    confidence: float = 0.95
    _provenance: Provenance | None = attrs.field(default=None, init=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "_provenance", self._trial.provenance())

    @property
    def provenance(self) -> Provenance:
        """The versions, the seed and a hash of the data, as they were when it was made."""
        # A pickle of a release has none, and its versions are unknown.
        return self._provenance or attrs.evolve(self._trial.provenance(), versions={})

    def __repr__(self) -> str:
        tables = {name: table.text for name, table in self.paper_tables().items()}
        baseline = baseline_sentence(self.baseline_action, self.baseline_cost)
        lines = [*tables["summary"].lines(), baseline, *failures(self.runs)]
        lines += ["", *tables["tests"].lines()] if tables["tests"].rows else []
        return "\n".join(map(printable, [*lines, "", *textwrap.wrap(self.method, 100)]))

    @property
    def splits(self) -> tuple[Split, ...]:
        """The positions of each split's training and test rows."""
        return self._trial.splits

    @property
    def scheme(self) -> str:
        """The splits, weights and hidden values in a phrase, which is the same for like tables."""
        trial, terms = self._trial, self._trial.terms
        parts = [trial.scheme, *["with weighted rows"] * bool(trial.sampling)]
        if named := trial.splitting:
            parts += [f"in order of {named.time_noun}"] * bool(named.time_column)
            parts += [f"with the {named.group_noun} kept apart"] * bool(named.group_column)
        if terms.hide is not None:
            values = "priced values" if trial.priced.any() else "values"
            parts.append(f"with {terms.hide * 100:g}% of the {values} hidden")
        parts += ["with no test charged for"] * (self.includes_tests is False)
        if terms.budget is not None:
            parts.append(f"at most {terms.budget:g} a case spent on tests")
        return ", ".join([*parts, *["bought in one batch"] * terms.batch])

    @property
    def method(self) -> str:
        """How the figures were measured, in words."""
        if len(self.splits) == 1:
            return f"{self._trial.method} One split gives no interval or p-value."
        return (
            f"{self._trial.method} Figures are means over the splits; {self.confidence * 100:g}% "
            "intervals and p-values use the corrected resampled t, as the splits share rows."
        )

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

    @cached_property
    def _constants(self) -> list[Outcome]:
        """For each split, an outcome that holds what each constant action costs there."""
        sizes = [len(test) for _, test in self.splits]
        return [self._trial.outcome(n, np.zeros(size, np.intp)) for n, size in enumerate(sizes)]

    @cached_property
    def _baseline(self) -> int:
        return int(cheapest(np.mean([one.constants / one.cases for one in self._constants], 0)))

    @property
    def baseline_action(self) -> Label:
        """The one action that costs least, on average, when taken for every test case."""
        return self._trial.matrix.actions[self._baseline]

    @property
    def baseline_cost(self) -> float:
        """The mean cost per case of `baseline_action`."""
        return float(np.mean([self._baseline_cost(n) for n in range(len(self.splits))]))

    @property
    def baseline_accuracy(self) -> float:
        """The mean accuracy of `baseline_action`."""
        code = self._baseline
        right = [one.confusion[code : code + 1].sum() / one.cases for one in self._constants]
        return float(np.mean(right))

    @property
    def perfect_cost(self) -> float:
        """The mean cost per case of always taking the right action, with no test."""
        trial = self._trial
        right = trial.matrix.losses(trial.labels, trial.amounts).argmin(axis=1)
        outcomes = (trial.outcome(n, right[test]) for n, (_, test) in enumerate(self.splits))
        return float(np.mean([outcome.cost for outcome in outcomes]))

    def _baseline_cost(self, split: int) -> float:
        return (
            float(self._constants[split].constants[self._baseline]) / self._constants[split].cases
        )

    @cached_property
    def outcomes(self) -> dict[Task, Outcome]:
        """The outcome of each run that finished, by (policy, split)."""
        matrix = self._trial.matrix.typical(self._trial.amounts, self._trial.weights)
        return {
            (label, split): attrs.evolve(
                self._constants[split],
                confusion=np.array(run.confusion),
                matrix=matrix,
                error_total=run.error_total,
                test_total=run.test_total,
            )
            for (label, split), run in self._runs.items()
            if not run.error
        }

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row per policy and split. A failed run has no figures, and says why in `error`."""
        rows = [
            {
                "policy": label,
                "split": split,
                "status": "failed" if run.error else "ok",
                **{n: getattr(self.outcomes.get((label, split)), n, None) for n in _OF_OUTCOME},
                "rules": run.rules,
                "conditions": run.conditions,
                "baseline_cost": self._baseline_cost(split),
                "train_cases": len(self.splits[split][0]),
                "test_cases": len(self.splits[split][1]),
                "error": run.error,
            }
            for (label, split), run in self._runs.items()
        ]
        return pd.DataFrame(rows).astype(dict.fromkeys(METRICS, float))

    @property
    def sizes(self) -> pd.Series:
        """Each policy's mean size in conditions, as `size_` counts them; NaN if it has none."""
        sizes = pd.Series([run.size for run in self._runs.values()], dtype=float)
        return sizes.groupby(self.runs["policy"], sort=False).mean()

    @property
    def timings(self) -> pd.DataFrame:
        """The seconds of each run, kept out of `runs` so that it is the same on any machine."""
        rows = [(*task, run.seconds) for task, run in self._runs.items()]
        return pd.DataFrame(rows, columns=["policy", "split", "seconds"])

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per policy, the cheapest first. Those with a failed run come after all others."""
        rows = []
        for label, runs in self.runs.groupby("policy", sort=False):
            row: dict[str, Any] = {"policy": label}
            for metric in METRICS:
                estimate = self._estimate(runs[metric])
                row[metric] = estimate.mean
                if metric in ("cost", "accuracy"):
                    row[f"{metric}_low"], row[f"{metric}_high"] = self._within(estimate, metric)
            row |= {"baseline_action": self.baseline_action, "baseline_cost": self.baseline_cost}
            rows.append({**row, "runs": len(runs), "failed": sum(runs["status"] == "failed")})
        rows.sort(key=lambda row: (row["failed"] > 0, np.nan_to_num(row["cost"], nan=np.inf)))
        return pd.DataFrame(rows)

    def _estimate(self, values: pd.Series) -> Estimate:
        return self._trial.estimate(values.dropna().to_numpy(), self.confidence)

    def _within(self, estimate: Estimate, metric: str) -> list[float]:
        """An interval, cut to the values that the figure can take."""
        prices = self._trial.matrix
        gains = (prices.fixed < 0).any() or prices.columns
        limits = (0, 1) if metric == "accuracy" else (-np.inf if gains else 0, np.inf)
        return np.clip([estimate.low, estimate.high], *limits).tolist()

    @cached_property
    def tests(self) -> pd.DataFrame:
        """The paired tests of cost: `paired("cost")`."""
        return self.paired()

    def paired(self, metric: str = "cost") -> pd.DataFrame:
        """A row per pair of policies, on the splits that both finished.

        `difference` is `policy` less `against`, with its interval, and `relative` is its share of
        the latter's mean. `wins` counts the splits where `policy` did better.

        Parameters
        ----------
        metric
            `"cost"`, `"accuracy"`, `"error_cost"`, `"test_cost"`, `"risky_rate"`, `"rules"` or
            `"conditions"`.
        """
        values = self.runs.pivot(index="split", columns="policy", values=check_metric(metric))
        rows = []
        for first, second in combinations(self.summary["policy"], 2):
            both = values[[first, second]].dropna()
            tied = np.isclose(both[first], both[second], rtol=1e-12, atol=0)
            gaps = (both[first] - both[second]).mask(tied, 0.0)
            found, scale = self._estimate(gaps), abs(both[second].mean())
            gains = gaps if metric == "accuracy" else -gaps
            tally = [int(count.sum()) for count in (gains > 0, gains == 0, gains < 0)]
            effect = found.mean, found.low, found.high, found.mean / scale if scale else np.nan
            rows.append([first, second, *effect, *tally, found.p_value])
        table = pd.DataFrame(rows, columns=[*_PAIRED, "p_value"])
        return table.assign(p_holm=holm(table["p_value"].to_numpy(dtype=float)))

    def paper_tables(self) -> dict[str, PaperTable]:
        """The tables that `write_table` can write: `summary`, `tests` and `runs`."""
        return {
            "summary": policy_table(self.summary, self.confidence, self.method),
            "tests": paired_table(self.tests, self.confidence, self.method),
            "runs": run_table(self.runs, self._trial.method),
        }

    def plot(self, metric: str = "cost") -> "Figure":
        """Each policy's runs, mean and interval.

        Parameters
        ----------
        metric
            `"cost"`, `"accuracy"`, `"error_cost"`, `"test_cost"`, `"risky_rate"`, `"rules"` or
            `"conditions"`.
        """
        from evaluators.comparison.plots import comparison_plot

        runs = self.runs.set_index("policy")[check_metric(metric)]
        rows = self.summary[["policy", "runs", "failed"]].copy()
        estimates = [self._estimate(runs[[label]]) for label in rows["policy"]]
        rows["mean"] = [estimate.mean for estimate in estimates]
        rows[["low", "high"]] = [self._within(estimate, metric) for estimate in estimates]
        baseline = self.baseline_action, self.baseline_cost, self.baseline_accuracy
        return comparison_plot(rows, runs, metric, baseline, self.confidence, self.provenance)


def check_metric(metric: str) -> str:
    if metric not in METRICS:
        raise InputError(f"there is no figure {metric!r}; {suggest(metric, METRICS)}")
    return metric
