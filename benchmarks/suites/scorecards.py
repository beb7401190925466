"""`points` beside two other scorecard learners at equal size, and beside `auto`."""

from collections.abc import Iterator, Mapping

from benchmarks import data, scores
from benchmarks.peers import Learner, faster_risk, optbinning, ours
from benchmarks.report import cost_ratio, markdown, ratio_summary
from benchmarks.runner import Runner
from benchmarks.suites import wide
from benchmarks.suites.size import CONSTANT
from benchmarks.task import Task

SETS = wide.SETS
SIZES = (10, 20)
POINTS = ours("points")
PEERS = (faster_risk(SIZES[0]), optbinning(SIZES[0]))


def limited(size: int) -> tuple[Learner, ...]:
    return ours("points", size=size), ours("auto", size=size), faster_risk(size), optbinning(size)


def run(runner: Runner) -> str:
    parts: list[str] = []
    if given := wide.tasks(runner, data.WIDE_TWO_CLASSES):
        wide.results(runner, [one for size in SIZES for one in limited(size)], given)  # shares work
        for size in SIZES:
            parts += at_size(size, wide.results(runner, limited(size), given))
    given = wide.tasks(runner)
    return "\n\n".join([*parts, unlimited(given, wide.results(runner, (POINTS, wide.AUTO), given))])


def at_size(size: int, found: wide.Results) -> Iterator[str]:
    """`found` is of the learners of `limited`."""
    rows = {name: [*row, min(*row[2:], CONSTANT)] for name, row in found.items()}
    ratios = {name: scores.ratio(row[0][0], row[-1][0]) for name, row in rows.items()}
    header = [f"Size at most {size}", *(one.name for one in limited(size))]
    column = [*map(cost_ratio, ratios.values()), ""]
    lines = [[*line, cell] for line, cell in zip(wide.lines(rows), column, strict=True)]
    yield markdown([*header, "Best peer, in hindsight", "`points` to it"], lines)
    yield ratio_summary("`points` to the best peer on each", ratios)


def unlimited(given: Mapping[str, Task], found: wide.Results) -> str:
    """`found` is of `points` and `auto`."""
    rows = []
    for heading, names in wide.groups(given).items():
        _, *means = wide.lines({name: found[name] for name in names})[-1]
        ratios = [round(scores.ratio(*(share for share, _ in found[name])), 2) for name in names]
        wins, losses = sum(ratio < 1 for ratio in ratios), sum(ratio > 1 for ratio in ratios)
        rows.append([f"{heading}: mean of {len(names)}", *means, wins, losses])
    return markdown(["No size asked for", "`points`", "`auto`", "Wins", "Losses"], rows)
