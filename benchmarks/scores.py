"""Scores every learner's answers by the same arithmetic, which shares no code with the library."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from benchmarks.task import Answer, Task


def cost(task: Task, answers: Sequence[Answer]) -> float:
    """Error plus test cost per held-out case, as a mean over folds."""
    return fmean(fold_costs(task, answers))


def fold_costs(task: Task, answers: Sequence[Answer]) -> list[float]:
    return [
        task.matrix[task.codes[test], list(answer.predicted)].mean() + answer.spent
        for test, answer in zip(task.held_out, answers, strict=True)
    ]


def share(task: Task, answers: Sequence[Answer]) -> float:
    """`cost`, over that of the best action to take for every row without buying anything."""
    return ratio(cost(task, answers), task.matrix[task.codes].mean(axis=0).min())


def size(answers: Sequence[Answer]) -> float:
    return fmean(answer.conditions for answer in answers)


def accuracy(task: Task, predicted: Sequence[int] | np.ndarray) -> float:
    """On the held-out rows of a task with one fold."""
    [test] = task.held_out
    return float(np.mean(task.codes[test] == np.asarray(predicted)))


def ratio(ours: float, theirs: float) -> float:
    """A tie at zero is 1."""
    if theirs == 0:
        return 1.0 if ours == 0 else float("inf")
    return ours / theirs
