"""`adaptive` against `cs-bayes` under the protocol of Yang et al. (2006)."""

from statistics import fmean

import numpy as np
import pandas as pd

from benchmarks import data, scores
from benchmarks.peers import ours
from benchmarks.report import cost_ratio, figure, markdown, ratio_summary
from benchmarks.runner import Runner
from benchmarks.task import Price, Task

SETS = (
    "ecoli",
    "breast-cancer-wisconsin",
    "heart-cleveland",
    "hypothyroid",
    "credit-approval",
    "car",
    "vote",
    "mushroom",
)
PEERS = ()
SEEDS = range(3)
ERROR_COST, HIDDEN_SHARE, HIGHEST_PRICE = 400, 0.4, 100


def task(X: pd.DataFrame, y: pd.Series, held_out: np.ndarray, seed: int) -> Task:
    """The seed draws the prices, in cents, and the hidden cells."""
    rng = np.random.default_rng(seed)
    drawn = rng.uniform(0, HIGHEST_PRICE, X.shape[1]).round(2).tolist()
    return Task(
        X=X,
        y=y,
        held_out=held_out,
        matrix=data.flat_costs(y, ERROR_COST),
        prices=tuple(Price(name, cost, cost) for name, cost in zip(X, drawn, strict=True)),
        hidden=rng.random(X.shape) < HIDDEN_SHARE,
    )


def run(runner: Runner) -> str:
    rows, ratios = [], {}
    for name in runner.chosen(SETS):
        X, y = data.table(name, runner.data_dir)
        y = _two_classes(y)
        tasks = [task(X, y, data.folds(y, splits=3, seeds=[seed]), seed) for seed in SEEDS]
        bayes, adaptive = (
            [scores.cost(each, runner.run(ours(policy), each)) for each in tasks]
            for policy in ("cs-bayes", "adaptive")
        )
        ratios[name] = scores.ratio(fmean(adaptive), fmean(bayes))
        by_seed = ", ".join(f"{ratio:.2f}" for ratio in map(scores.ratio, adaptive, bayes))
        costs = figure(fmean(bayes)), figure(fmean(adaptive))
        rows.append([name, *costs, cost_ratio(ratios[name]), by_seed])
    header = ["Cost per case", "`cs-bayes`", "`adaptive`", "Ratio", "Ratio by seed"]
    return f"{markdown(header, rows)}\n\n{ratio_summary('`adaptive` to `cs-bayes`', ratios)}"


def _two_classes(y: pd.Series) -> pd.Series:
    """The largest class against the rest."""
    if len(y.cat.categories) == 2:
        return y
    return y.astype(str).where(y == y.mode()[0], "rest").astype("category")
