"""The fit time of `points` over that of `auto`, at the same size."""

from collections.abc import Mapping
from statistics import median

from benchmarks.peers import ours
from benchmarks.report import markdown
from benchmarks.runner import Runner
from benchmarks.suites import scorecards, wide

SETS = wide.SETS
PEERS = ()


def run(runner: Runner) -> str:
    tasks, rows = wide.tasks(runner), []
    for heading, names in wide.groups(tasks).items():
        for size in (*scorecards.SIZES, None):
            pair = [ours(policy, size=size) for policy in ("points", "auto")]
            ratios = {}
            for name in names:
                points, auto = runner.side_by_side(pair, tasks[name].first_fold())
                ratios[name] = points.seconds / auto.seconds
            rows.append([heading, size or "None", *spread(ratios)])
    return markdown(
        ["Time of `points` over `auto`'s", "Size", "Median", "Worst", "Slower on"], rows
    )


def spread(ratios: Mapping[str, float]) -> list[str]:
    worst = max(ratios, key=ratios.__getitem__)
    slower = f"{sum(ratio > 1 for ratio in ratios.values())} of {len(ratios)}"
    return [f"{median(ratios.values()):.2f}", f"{ratios[worst]:.2f}, {worst}", slower]
