"""How time and memory grow with each size of the job. The planted tables are simulated."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from benchmarks import data
from benchmarks.peers import Learner, ours
from benchmarks.planted import NEGATIVE, concept, planted
from benchmarks.report import figure, markdown
from benchmarks.runner import Runner, TimeLimitError
from benchmarks.suites import yang
from benchmarks.task import Task

PEERS = ()
ROWS = 100_000
LIMIT_SECONDS = 120
PRUNE_ONCE = ours("prune-once")

Point = tuple[int, Learner, Task]


def _rows() -> Iterator[Point]:
    for learner in (PRUNE_ONCE, ours("auto")):
        for rows in (ROWS, 10 * ROWS, 100 * ROWS):
            yield rows, learner, _task(*planted(rows)[:2])


def _attributes() -> Iterator[Point]:
    for attributes in (30, 120, 480):
        yield attributes, PRUNE_ONCE, _task(*planted(ROWS, attributes=attributes)[:2])


def _classes() -> Iterator[Point]:
    """The ten rules are dealt among the classes; a flipped "no" goes to one at random."""
    X, y, rules = planted(ROWS)
    cause = np.random.default_rng(0).integers(len(rules), size=ROWS)
    for index, rule in enumerate(rules):
        cause[concept(X, (rule,))] = index
    for classes in (2, 6, 11):
        labels = pd.Series(cause % (classes - 1), name=y.name).astype(str)
        labels = labels.mask(y == NEGATIVE, NEGATIVE).astype("category")
        yield classes, PRUNE_ONCE, _task(X, labels)


def _beam_width() -> Iterator[Point]:
    """The coverage limit is low, so that enough candidates survive to fill the widest beam."""
    task = _task(*planted(ROWS)[:2])
    for width in (100, 1000, 10_000):
        learner = _own("`learn_rules`", "search", depth=3, width=width, min_positive=0.005)
        yield width, learner, task


def _rules_pruned() -> Iterator[Point]:
    task = _task(*planted(ROWS)[:2])
    for rules in (250, 1000, 4000):
        yield rules, _own("non-redundant pruning", "prune", rules=rules), task


def _cases_consulted() -> Iterator[Point]:
    """Fit on mushroom, and consult on rows drawn from it with replacement."""
    X, y = data.table("mushroom", None)
    for cases in (ROWS // 10, ROWS):
        rows = np.r_[: len(y), np.random.default_rng(0).integers(len(y), size=cases)]
        held_out = np.arange(len(rows))[None] >= len(y)
        task = yang.task(X.iloc[rows], y.iloc[rows], held_out, seed=0)
        yield cases, _own("sequential `cs-bayes`", "consult", policy="cs-bayes"), task


SETS = {
    "rows": _rows,
    "attributes": _attributes,
    "classes": _classes,
    "beam-width": _beam_width,
    "rules-pruned": _rules_pruned,
    "cases-consulted": _cases_consulted,
}


def run(runner: Runner) -> str:
    header = ["Growing", "Size", "Timed", "Seconds", "Size grew", "Time grew", "Peak GB"]
    return markdown(
        header,
        [[name, *row] for name in runner.chosen(SETS) for row in _series(SETS[name](), runner)],
    )


def _series(points: Iterable[Point], runner: Runner) -> Iterator[list[str]]:
    """Growth is against the same learner's previous size."""
    previous: dict[str, tuple[int, float]] = {}
    for size, learner, task in points:
        try:
            answer = runner.timed(learner, task, limit=LIMIT_SECONDS)
        except TimeLimitError:
            yield [f"{size:,}", learner.name, f"**stopped at {LIMIT_SECONDS}**", "", "", ""]
            continue
        if "rules" in learner.options:
            size = answer.rules or 0  # The search may have found fewer than were asked for.
        growth = ["", ""]
        if learner.name in previous:
            last_size, last_seconds = previous[learner.name]
            growth = [f"{size / last_size:.1f}x", f"{answer.seconds / last_seconds:.1f}x"]
        previous[learner.name] = size, answer.seconds
        peak = f"{answer.peak_bytes / 1e9:.2f}"
        yield [f"{size:,}", learner.name, figure(answer.seconds), *growth, peak]


def _task(X: pd.DataFrame, y: pd.Series) -> Task:
    return Task(X=X, y=y, held_out=data.all_rows(y), matrix=data.flat_costs(y))


def _own(name: str, function: str, **options: object) -> Learner:
    return Learner(name, f"ours:{function}", options=options, warm_up=True)
