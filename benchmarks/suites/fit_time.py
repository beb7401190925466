"""`auto`'s fit time: over that of boosting, and against the number of priced columns."""

from itertools import pairwise
from statistics import median

import attrs

from benchmarks import data
from benchmarks.peers import BOOSTING
from benchmarks.planted import graded
from benchmarks.report import figure, markdown
from benchmarks.runner import Runner
from benchmarks.suites import wide
from benchmarks.task import Price, Task

SETS = (*wide.SETS, "priced-columns")
HUNDRED_TREES = attrs.evolve(BOOSTING, options={"small": 0, "early_stopping": False})
PEERS = (HUNDRED_TREES,)
ROWS, COLUMNS, ERROR_COST = 2_000, (10, 20, 40, 80, 160), 200


def run(runner: Runner) -> str:
    parts = [_beside_boosting(runner)] if runner.chosen(wide.SETS) else []
    return "\n\n".join(parts + [_priced(runner) for _ in runner.chosen(["priced-columns"])])


def priced(columns: int) -> Task:
    """A simulated table whose tests cost 1 to 5 in turn."""
    X, y = graded(ROWS, attributes=columns)
    prices = tuple(Price(name, 1 + place % 5, 1 + place % 5) for place, name in enumerate(X))
    matrix = data.flat_costs(y, ERROR_COST)
    return Task(X=X, y=y, held_out=data.all_rows(y), matrix=matrix, prices=prices)


def _beside_boosting(runner: Runner) -> str:
    tasks, rows, ratios = wide.tasks(runner), [], {}
    for name, task in tasks.items():
        pair = runner.side_by_side([wide.AUTO, HUNDRED_TREES], task.first_fold())
        own, theirs = (answer.seconds for answer in pair)
        ratios[name] = own / theirs
        rows.append([name, figure(own), figure(theirs), f"{ratios[name]:.2f}"])
    for heading, names in {**wide.groups(tasks), "All": list(tasks)}.items():
        middle = median(ratios[name] for name in names)
        rows.append([f"**{heading}: median of {len(names)}**", "", "", f"{middle:.2f}"])
    return markdown(["Data", "`auto`, s", "Boosting, s", "Ratio"], rows)


def _priced(runner: Runner) -> str:
    runner.side_by_side([wide.AUTO], priced(COLUMNS[0]))  # warms the code for all the sizes
    warm = attrs.evolve(wide.AUTO, warm_up=False)
    seconds = [runner.side_by_side([warm], priced(columns))[0].seconds for columns in COLUMNS]
    growth = ["", *(f"{now / last:.1f}x" for last, now in pairwise(seconds))]
    rows = zip(COLUMNS, map(figure, seconds), growth, strict=True)
    return markdown(["Priced columns (simulated)", "`auto`, s", "Time grew"], rows)
