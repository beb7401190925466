"""The loops beside `auto` on 22 tables, as shares of what the best constant action costs."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from benchmarks import data, scores
from benchmarks.peers import ours
from benchmarks.report import markdown
from benchmarks.runner import Runner
from benchmarks.task import Task

SETS = data.WIDE
PEERS = ()
OURS = tuple(map(ours, ("auto", "hill-climb", "widen-beam", "prune-once")))
NOT_REAL = {"magic": "simulated", "kr-vs-kp": "generated", "telco-churn": "fictional"}
SMALL = 1_500  # rows, under which the folds are drawn three times

Results = Sequence[tuple[float, float]]  # for each of OURS, its share and its conditions


def task(name: str, runner: Runner) -> Task:
    """With two classes, missing the rarer costs 5 and a false alarm 1. Otherwise errors cost 1."""
    X, y = data.table(name, runner.data_dir)
    matrix = data.flat_costs(y)
    if len(matrix) == 2:
        matrix[np.bincount(y.cat.codes).argmin()] *= 5
    held_out = data.folds(y, splits=3, seeds=range(3 if len(y) < SMALL else 1))
    return Task(X=X, y=y, held_out=held_out, matrix=matrix)


def results(runner: Runner, task: Task) -> Results:
    given = [runner.run(learner, task) for learner in OURS]
    return [
        (scores.share(task, answers), fmean(answer.conditions for answer in answers))
        for answers in given
    ]


def table(heading: str, rows: Mapping[str, Results]) -> str:
    means = np.mean(list(rows.values()), axis=0)
    lines = [
        [name, *(f"{share:.3f} ({size:.0f})" for share, size in row)]
        for name, row in {**rows, "**Mean**": means}.items()
    ]
    lines.append(["Mean over `auto`'s", *(f"{share / means[0, 0]:.3f}" for share in means[:, 0])])
    return markdown([heading, *(learner.name for learner in OURS)], lines)


def run(runner: Runner) -> str:
    groups: dict[str, dict[str, Results]] = {"Two classes": {}, "More classes": {}}
    for name in runner.chosen(SETS):
        one = task(name, runner)
        group = "Two classes" if len(one.labels) == 2 else "More classes"
        title = f"{name} ({NOT_REAL[name]})" if name in NOT_REAL else name
        groups[group][title] = results(runner, one)
    shares = np.array([row for rows in groups.values() for row in rows.values()])[:, :, 0]
    summary = [
        [f"All {len(shares)}: mean", *(f"{share:.3f}" for share in shares.mean(axis=0))],
        ["Mean over `auto`'s", *(f"{x:.3f}" for x in shares.mean(axis=0) / shares[:, 0].mean())],
        ["Highest", *(f"{share:.3f}" for share in shares.max(axis=0))],
    ]
    tables = [table(heading, rows) for heading, rows in groups.items() if rows]
    return "\n\n".join([*tables, markdown(["", *(learner.name for learner in OURS)], summary)])
