"""Cost at equal size, on the wide suite's tables of two classes."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from benchmarks import data
from benchmarks.peers import C50, CART, JRIP, Learner, cart, ours, split
from benchmarks.report import markdown
from benchmarks.runner import Runner
from benchmarks.suites import wide

SETS = data.WIDE_TWO_CLASSES
SIZES, EQUAL = (3, 5, 10, 20), 10
PEERS = (CART, split(EQUAL), C50, JRIP)
UNLIMITED = (wide.AUTO, CART, C50, JRIP)
CONSTANT = (1.0, 0.0)  # its share and its size
IMAGE = "cost-against-size.png"


def limited(size: int) -> tuple[Learner, ...]:
    return ours("auto", size=size), cart(size), split(size)


def run(runner: Runner) -> str:
    learners = [*(learner for size in SIZES for learner in limited(size)), *UNLIMITED]
    found = wide.results(runner, learners, wide.tasks(runner, SETS))
    means = dict(zip(learners, np.mean(list(found.values()), axis=0), strict=True))
    if runner.images:
        plot(means, runner.images / IMAGE)

    def at(size: int) -> wide.Results:
        """The three learners, then the best of the peers and the constant on each table."""
        places = [learners.index(learner) for learner in limited(size)]
        rows = {name: [row[place] for place in places] for name, row in found.items()}
        return {name: [*row, min(*row[1:], CONSTANT)] for name, row in rows.items()}

    names = [*(learner.name for learner in limited(EQUAL)), "Best peer, in hindsight"]
    others = [[size, *wide.lines(at(size))[-1][1:]] for size in SIZES if size != EQUAL]
    return "\n\n".join(
        [
            markdown([f"Size at most {EQUAL}", *names], wide.lines(at(EQUAL))),
            markdown(["Mean, at size at most", *names], others),
            f"![Mean cost against mean size, for each learner](../images/{IMAGE})",
        ]
    )


def plot(means: Mapping[Learner, np.ndarray], path: Path) -> None:
    """`means` has a share and a size. A line joins a learner's limits; hollow is for no limit."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, marker in zip(dict.fromkeys(one.name for one in means), "os^Dv", strict=False):
        own = [learner for learner in means if learner.name == name]
        shares, sizes = np.transpose([means[learner] for learner in own])
        free = [place for place, learner in enumerate(own) if learner in UNLIMITED]
        style, face = ("-", None) if len(own) > 1 else ("", "white")
        [line] = axes.plot(sizes, shares, marker + style, mfc=face, label=name.strip("`"))
        axes.plot(sizes[free], shares[free], marker, color=line.get_color(), mfc="white", ms=8)
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    ticks = [tick for tick in (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500) if low <= tick <= high]
    axes.set_xticks(ticks, labels=map(str, ticks))
    axes.minorticks_off()
    axes.set_xlabel("Mean size, in conditions or splits (hollow: no size asked for)")
    axes.set_ylabel("Mean share of the best constant's cost")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=130)
