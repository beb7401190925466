"""`auto` beside its peers on 22 tables, as shares of what the best constant action costs."""

from collections.abc import Iterable, Mapping, Sequence

import attrs
import numpy as np

from benchmarks import data, scores
from benchmarks.peers import BOOSTING, C50, CART, JRIP, LOGISTIC, Learner, ours
from benchmarks.report import cost_ratio, markdown, ratio_summary
from benchmarks.runner import Runner
from benchmarks.task import Task

SETS = data.WIDE
NOT_REAL = {"magic": "simulated", "kr-vs-kp": "generated", "telco-churn": "fictional"}
SMALL = 1_500  # rows, under which the folds are drawn three times
AUTO = ours("auto")
READABLE = (C50, JRIP, CART)
PEERS = (*READABLE, LOGISTIC, attrs.evolve(BOOSTING, options={"small": SMALL}))

Results = Mapping[str, Sequence[tuple[float, float]]]
"""For each table, each learner's share and size."""


def task(name: str, runner: Runner) -> Task:
    """With two classes, missing the rarer costs 5 and a false alarm 1. Otherwise errors cost 1."""
    X, y = data.table(name, runner.data_dir)
    matrix = data.rare_costs(y, 5) if len(y.cat.categories) == 2 else data.flat_costs(y)
    held_out = data.folds(y, splits=3, seeds=range(3 if len(y) < SMALL else 1))
    return Task(X=X, y=y, held_out=held_out, matrix=matrix)


def tasks(runner: Runner, names: Iterable[str] = SETS) -> dict[str, Task]:
    """The chosen tables, by the titles that they are shown under."""
    return {title(name): task(name, runner) for name in runner.chosen(names)}


def title(name: str) -> str:
    return f"{name} ({NOT_REAL[name]})" if name in NOT_REAL else name


def groups(given: Mapping[str, Task]) -> dict[str, list[str]]:
    """The tables of two classes, and of more."""
    found: dict[str, list[str]] = {}
    for name, one in given.items():
        found.setdefault("Two classes" if len(one.labels) == 2 else "More classes", []).append(name)
    return found


def results(runner: Runner, learners: Sequence[Learner], given: Mapping[str, Task]) -> Results:
    return {
        name: [
            (scores.share(given[name], answers[one]), scores.size(answers[one])) for one in learners
        ]
        for name, answers in runner.compare(learners, given).items()
    }


def lines(rows: Results) -> list[list[str]]:
    """A line for each table, and one for their mean."""
    means = np.mean(list(rows.values()), axis=0)
    return [
        [name, *(f"{share:.3f} ({size:,.0f})" for share, size in row)]
        for name, row in {**rows, "**Mean**": means}.items()
    ]


def run(runner: Runner) -> str:
    given, learners, parts = tasks(runner), (AUTO, *PEERS), []
    found = results(runner, learners, given)
    place = 1 + len(READABLE)
    for heading, names in groups(given).items():
        rows = {name: found[name] for name in names}
        ratios = {name: scores.ratio(row[0][0], min(row[1:place])[0]) for name, row in rows.items()}
        column = ["To best readable", *map(cost_ratio, ratios.values()), ""]
        table = [[heading, *(learner.name for learner in learners)], *lines(rows)]
        for line, cell in zip(table, column, strict=True):
            line.insert(1 + place, cell)
        parts.append(markdown(table[0], table[1:]))
        parts.append(ratio_summary("`auto` to the best readable peer on each", ratios))
    return "\n\n".join(parts)
