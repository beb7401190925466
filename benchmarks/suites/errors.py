"""Error cost per case on eight two-class tables."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from benchmarks import data, scores
from benchmarks.peers import BOOSTING, CART, CSTREE, JRIP, STREED, Learner, ours
from benchmarks.report import cost_ratio, figure, markdown, ratio_summary
from benchmarks.runner import Runner
from benchmarks.task import Answer, Task

SETS = {
    "german-credit": "bad",
    "breast-cancer-ljubljana": "recurrence-events",
    "pima": "pos",
    "heart-cleveland": "1",
    "credit-approval": "-",
    "hypothyroid": "hypothyroid",
    "breast-cancer-wisconsin": "malignant",
    "adult": ">50K",
}
"""Each table, and the class that is costly to miss."""

PEERS = (JRIP, STREED, CSTREE, CART, BOOSTING)
MISS, FALSE_ALARM = 5.0, 1.0


def task(name: str, runner: Runner) -> Task:
    X, y = data.table(name, runner.data_dir, positive=SETS[name])
    held_out = data.folds(y, seeds=range(1 if name == "adult" else 3))
    return Task(X=X, y=y, held_out=held_out, matrix=np.array([[0, FALSE_ALARM], [MISS, 0]]))


def run(runner: Runner) -> str:
    return compare(runner, {name: task(name, runner) for name in runner.chosen(SETS)}, PEERS)


def compare(runner: Runner, tasks: Mapping[str, Task], peers: Sequence[Learner]) -> str:
    """Costs and model sizes of `auto` and `peers`, of which boosting is one."""
    auto = ours("auto")
    readable = [peer for peer in peers if peer is not BOOSTING]
    cost_rows, size_rows, to_readable, to_boosting = [], [], {}, {}
    for name, answers in runner.compare([*peers, auto], tasks).items():
        task = tasks[name]
        costs = {learner: scores.cost(task, given) for learner, given in answers.items()}
        to_readable[name] = scores.ratio(costs[auto], min(costs[peer] for peer in readable))
        to_boosting[name] = scores.ratio(costs[auto], costs[BOOSTING])
        cost_rows.append(
            [
                name,
                *(figure(costs[learner]) for learner in (*readable, auto)),
                cost_ratio(to_readable[name]),
                figure(costs[BOOSTING]),
                cost_ratio(to_boosting[name]),
            ]
        )
        size_rows.append([name, *(_size(answers[learner]) for learner in (*readable, auto))])
    names = [learner.name for learner in (*readable, auto)]
    ratios = ["To best readable", BOOSTING.name, "To boosting"]
    return "\n\n".join(
        [
            markdown(["Cost per case", *names, *ratios], cost_rows),
            ratio_summary("`auto` to the best readable peer on each", to_readable),
            ratio_summary("`auto` to boosting", to_boosting),
            markdown(["Rules: mean (most)", *names], size_rows),
        ]
    )


def _size(answers: Sequence[Answer]) -> str:
    counts = [answer.rules or 0 for answer in answers]
    return f"{fmean(counts):.1f} ({max(counts)})"
