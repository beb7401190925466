"""How far `auto`'s answers depend on its seed, and how near its estimate is to held-out cost."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from benchmarks import scores
from benchmarks.peers import ours
from benchmarks.report import markdown
from benchmarks.runner import RunError, Runner
from benchmarks.suites import wide
from benchmarks.task import Answer, Task

SETS = wide.SETS
PEERS = ()
RESEEDED = ours("auto", seed=1)


def figures(task: Task, answers: Sequence[Answer], other: Answer) -> tuple[float, float, int, int]:
    """The share of the first fold on which `other` differs; the estimate over the held-out cost;
    the folds whose cost lies in the interval; and all the folds.
    """
    if not all(answer.estimate for answer in answers):
        raise RunError("a model of `auto` has no estimate")
    costs = np.array(scores.fold_costs(task, answers))
    expected, low, high = np.transpose([answer.estimate for answer in answers])
    return (
        float(np.not_equal(answers[0].predicted, other.predicted).mean()),
        scores.ratio(expected.mean(), costs.mean()),
        int(((low <= costs) & (costs <= high)).sum()),
        len(costs),
    )


def run(runner: Runner) -> str:
    tasks = wide.tasks(runner)
    first = runner.compare([wide.AUTO], tasks)
    second = runner.compare([RESEEDED], {name: task.first_fold() for name, task in tasks.items()})
    rows = {
        name: figures(task, first[name][wide.AUTO], second[name][RESEEDED][0])
        for name, task in tasks.items()
    }
    differ, ratios, inside, folds = zip(*rows.values(), strict=True)
    rows["**Mean**, or total"] = fmean(differ), fmean(ratios), sum(inside), sum(folds)
    return markdown(
        ["Data", "Two seeds disagree", "Estimate over held-out cost", "Folds inside the interval"],
        [[name, f"{a:.1%}", f"{b:.2f}", f"{c} of {d}"] for name, (a, b, c, d) in rows.items()],
    )
