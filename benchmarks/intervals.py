"""Simulated populations of known cost: how often do the intervals of `evaluate` hold it?

Run `python -m benchmarks.intervals`. Every world is a finite population with two fixed ways of
deciding, so the true cost, error rate and difference are counted, not estimated.
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators import Costs, Outcome, Per, measure
from evaluators.uncertainty.intervals import cost_interval
from rulelearn.base import Floats

MISS, ALARM = ("bad", "ok"), ("ok", "bad")
FIGURES = "cost", "rate of all", "rate of class", "difference", "cost of a group"


@attrs.frozen
class World:
    """A share of the cases is `bad`. The model `misses` a share of those, and `alarms` on others.

    Amounts are lognormal. `sampled` is "evenly", "by class" (half of each, with the prevalence),
    "unevenly" (with weights that undo it), or "repeats" (equal rows merged and counted).
    """

    costs: Costs
    rows: int
    bad: float
    misses: float
    alarms: float = 0.1
    sampled: str = "evenly"
    priced: bool = False

    def population(self, size: int) -> pd.DataFrame:
        """With the `first` model's decisions, and those of a `second` that alarms less."""
        rng = np.random.default_rng(0)
        bad, luck = np.arange(size) < self.bad * size, rng.random(size)
        passed = np.where(bad, self.misses, 1 - self.alarms)
        columns = {
            "y": bad,
            "first": luck >= passed,
            "second": luck >= passed + np.where(bad, self.misses, self.alarms) / 4,
        }
        table = pd.DataFrame({name: np.where(is_bad, *MISS) for name, is_bad in columns.items()})
        return table.astype("category").assign(
            amount=rng.lognormal(4 + bad, 1.0),
            spent=self.priced * (2 + 300 * (rng.random(size) < 0.02 + 0.2 * bad)),
            chance=rng.choice([1, 5, 25], size) if self.sampled == "unevenly" else 1,
            member=rng.random(size) < 0.2 + 0.1 * bad,
        )

    def samples(
        self, table: pd.DataFrame, rng: np.random.Generator
    ) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
        """Rows without end, each time with the options that say how they were sampled."""
        running, bad = table["chance"].to_numpy().cumsum(), int((table["y"] == "bad").sum())
        while True:
            rows = table.iloc[np.searchsorted(running, rng.random(self.rows) * running[-1])]
            if self.sampled == "by class":
                halves = rng.integers([0, bad], [bad, len(table)], (self.rows // 2, 2))
                yield table.iloc[halves.ravel()], {"prevalence": {"bad": bad / len(table)}}
            elif self.sampled == "repeats":
                merged = rows.groupby(
                    ["y", "first", "second", "spent", "member"], observed=True
                ).size()
                counted = {"sample_weight": merged.to_numpy(), "weights_as": "repeats"}
                yield merged.index.to_frame(), counted
            elif self.sampled == "unevenly":
                yield rows, {"sample_weight": 100 / rows["chance"], "weights_as": "relative"}
            else:
                yield rows, {}

    def outcomes(self, rows: pd.DataFrame, **options: Any) -> list[Outcome]:
        options |= {"X": rows, "spent": rows["spent"]}
        return [measure(rows["y"], rows[n], self.costs, **options) for n in ("first", "second")]


_FIVE, _DEAR = Costs({MISS: 5, ALARM: 1}), Costs({MISS: 1000, ALARM: 1})
_AMOUNTS = Costs({MISS: Per("amount"), ALARM: 10})
_GAINS = Costs({("bad", "bad"): -500, MISS: 0, ALARM: 5})
WORLDS = {
    "Common errors": World(_FIVE, 1000, 0.3, 0.2),
    "30 rows": World(_FIVE, 30, 0.3, 0.2),
    "Rare dear errors": World(_DEAR, 1000, 0.02, 0.2),
    "Mostly no dear error seen": World(_DEAR, 300, 0.01, 0.2),
    "Costs per amount": World(_AMOUNTS, 2000, 0.05, 0.3),
    "Costs per amount, rare": World(_AMOUNTS, 300, 0.03, 0.3, 0.02),
    "Rare large gains": World(_GAINS, 500, 0.01, 0.4),
    "Tests bought": World(_FIVE, 300, 0.1, 0.2, priced=True),
    "Repeats": World(_DEAR, 5000, 0.02, 0.2, sampled="repeats"),
    "Relative weights": World(_FIVE, 2000, 0.3, 0.2, sampled="unevenly"),
    "Relative weights, rare dear errors": World(_DEAR, 1000, 0.02, 0.2, sampled="unevenly"),
    "Prevalence": World(_DEAR, 400, 0.01, 0.1, sampled="by class"),
    "Prevalence, gains": World(_GAINS, 400, 0.02, 0.3, sampled="by class"),
}


def _figures(rows: pd.DataFrame, first: Outcome, second: Outcome) -> Floats:
    """By `FIGURES`: the value, and the two limits."""
    gap = second.against(first)
    rates = [(first.rate(*MISS, of=n), *first.rate_interval(*MISS, of=n)) for n in ("all", "class")]
    of_group = (np.nan, -np.inf, np.inf)  # an empty group claims nothing
    cost = first.cost, *cost_interval(first.decisions)
    if (members := rows["member"].to_numpy()).any():
        group = Outcome.with_rows(first.decisions.take(members))
        of_group = group.cost, *cost_interval(group.decisions)
    return np.array([cost, *rates, (gap.cost, gap.low, gap.high), of_group])


def coverage(world: World, runs: int, seed: int = 0, size: int = 400_000) -> dict[str, float]:
    """The share of runs in which each interval held the truth, and two figures for the cost.

    `normal` is the coverage of the mean +- 1.96 standard errors. `width` is our mean width over
    that of the middle 95% of the costs measured.
    """
    table = world.population(size)
    truth = _figures(table, *world.outcomes(table))[:, 0]
    samples = world.samples(table, np.random.default_rng(seed))
    found, normal = [], []
    for rows, options in islice(samples, runs):
        first, second = world.outcomes(rows, **options)
        found.append(_figures(rows, first, second))
        own = first.decisions
        error = np.sqrt(own.weights * own.units @ (own.paid - first.cost) ** 2) / first.cases
        normal.append(abs(first.cost - truth[0]) <= 1.96 * error)
    value, low, high = np.transpose(found, (2, 0, 1))
    held = ((low <= truth) & (truth <= high)).mean(axis=0)
    width = (high - low)[:, 0].mean() / np.ptp(np.quantile(value[:, 0], [0.025, 0.975]))
    return dict(zip(FIGURES, held, strict=True)) | {"normal": np.mean(normal), "width": width}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    header = ["World", "Rows", *map(str.capitalize, FIGURES), "Normal", "Width"]
    print(f"| {' | '.join(header)} |\n|---{'|--:' * (len(header) - 1)}|")
    for name, world in WORLDS.items():
        *shares, width = coverage(world, given.runs, given.seed).values()
        cells = [name, f"{world.rows:,}", *(f"{share:.1%}" for share in shares), f"{width:.2f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
