"""Error cost per case under full cost matrices. The matrices are invented, not field prices."""

import numpy as np

from benchmarks import data
from benchmarks.peers import BOOSTING, CART, JRIP, STREED
from benchmarks.runner import Runner
from benchmarks.suites.errors import compare
from benchmarks.task import Task


def _thyroid(true: str, predicted: str) -> float:
    """Class 3 is normal."""
    if true == "3":
        return 1
    return {"1": 20, "2": 10}[true] if predicted == "3" else 3


def _car(true: str, predicted: str) -> float:
    grades = ["unacc", "acc", "good", "vgood"]
    overrated = grades.index(predicted) - grades.index(true)
    return 5 * overrated if overrated > 0 else -overrated


def _steel(true: str, predicted: str) -> float:
    scratches = ("K_Scatch", "Z_Scratch")
    if true in scratches:
        return 1 if predicted in scratches else 10
    return 1 if true == "Other_Faults" else 3


SETS = {"ann-thyroid": _thyroid, "car": _car, "steel-plates-faults": _steel}
"""Each table, and what each of its errors costs."""

PEERS = (JRIP, STREED, CART, BOOSTING)


def task(name: str, runner: Runner) -> Task:
    X, y = data.table(name, runner.data_dir)
    labels = y.cat.categories
    matrix = [[0 if t == p else SETS[name](t, p) for p in labels] for t in labels]
    return Task(X=X, y=y, held_out=data.folds(y), matrix=np.array(matrix, dtype=float))


def run(runner: Runner) -> str:
    return compare(runner, {name: task(name, runner) for name in runner.chosen(SETS)}, PEERS)
