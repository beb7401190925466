"""What blank cells cost a model that was trained without any, and what unseen poison costs."""

import itertools
from statistics import fmean

import numpy as np
import pandas as pd

from benchmarks import data, scores
from benchmarks.peers import ours
from benchmarks.report import figure, markdown
from benchmarks.runner import Runner
from benchmarks.suites import wide
from benchmarks.task import Answer, Task

TABLES = ("mushroom", "breast-cancer-wisconsin", "ann-thyroid", "kr-vs-kp")
SETS = (*TABLES, "halves")
PEERS = ()
OURS = (wide.AUTO, ours("prune-once"))
MISSES, BLANK, HALVES = (20, 100), 0.05, 10


def complete(X: pd.DataFrame, y: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """Without the columns in which gaps are common, and then the rows that have any."""
    X = X.loc[:, X.isna().mean() <= BLANK]
    whole = X.notna().all(axis=1)
    return X[whole].reset_index(drop=True), y[whole].reset_index(drop=True)


def task(X: pd.DataFrame, y: pd.Series, test: np.ndarray, miss: float) -> Task:
    """One fit for two figures: the held-out rows come twice, the second time with blanks."""
    blanked = X[test].mask(np.random.default_rng(0).random(X[test].shape) < BLANK)
    return Task(
        X=pd.concat([X, blanked], ignore_index=True),
        y=pd.concat([y, y[test]], ignore_index=True),
        held_out=np.r_[test, np.ones(len(blanked), dtype=bool)][None],
        matrix=data.rare_costs(y, miss),
    )


def shares(task: Task, answer: Answer) -> np.ndarray:
    """Of the best constant's cost: on the clean rows, and on their blanked copies."""
    losses = task.matrix[task.codes[task.held_out[0]]]
    paid = losses[np.arange(len(losses)), list(answer.predicted)]
    return paid.reshape(2, -1).mean(axis=1) / losses.mean(axis=0).min()


def run(runner: Runner) -> str:
    rows = [row for name in runner.chosen(TABLES) for row in _blanks(name, runner)]
    kinds = itertools.product(OURS, ("clean", f"{BLANK:.0%} blank"))
    header = ["Data", "A miss costs", *(f"{learner.name}, {kind}" for learner, kind in kinds)]
    parts = [markdown(header, rows)] if rows else []
    return "\n\n".join(parts + [_halves(runner) for _ in runner.chosen(["halves"])])


def _blanks(name: str, runner: Runner) -> list[list[object]]:
    X, y = complete(*data.table(name, runner.data_dir))
    if len(y.cat.categories) > 2:
        y = (y == y.mode()[0]).map({True: "commonest", False: "other"}).astype("category")
    rows: list[list[object]] = []
    for miss in MISSES:
        tests = data.folds(y, splits=3, seeds=[0])
        tasks = {str(fold): task(X, y, test, miss) for fold, test in enumerate(tests)}
        found = [
            [shares(tasks[fold], answers[learner][0]) for learner in OURS]
            for fold, answers in runner.compare(OURS, tasks).items()
        ]
        rows.append([wide.title(name), miss, *(f"{x:.3f}" for x in np.mean(found, axis=0).flat)])
    return rows


def _halves(runner: Runner) -> str:
    X, y = data.table("mushroom", None)
    held_out = np.vstack([data.holdout(y, share=0.5, seed=seed) for seed in range(HALVES)])
    halves = Task(X=X, y=y, held_out=held_out, matrix=data.rare_costs(y, 100))
    rows = []
    for learner in OURS:
        costs = scores.fold_costs(halves, runner.run(learner, halves))
        rows.append([learner.name, figure(fmean(costs)), figure(max(costs))])
    return markdown(
        ["Half of mushroom, at 100:1", f"Mean cost per case of {HALVES}", "Highest"], rows
    )
