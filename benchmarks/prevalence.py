"""Simulated tables sampled by class: does a model with `prevalence` match the true population?

Run `python -m benchmarks.prevalence`. Each table has equally many rows of each class. A model is
judged on fresh rows of each class, which are weighted to the population here, without the library.
With `--caps`, it counts how often a certified cap is broken.
"""

import argparse
import warnings
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators import Costs
from policies import PolicyClassifier
from rulelearn import InputWarning
from rulelearn.base import Floats

POLICIES = "auto points flowchart hill-climb prune-once cs-tree eg2 cs-bayes adaptive"
_CAP = 0.2  # on the share of frauds that are passed


def draw(ok: int, fraud: int, rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
    """Two kinds of fraud, each standing out in its own way, among six numbers and a category."""
    bad = np.repeat([False, True], [ok, fraud])
    first = rng.random(len(bad)) < 0.6
    shifts = np.where(first[:, None], [2, 1.2, 0, 0.8, 0, 0], [0, 0, 2, 0.8, 0, 0])
    X = pd.DataFrame(rng.normal(size=shifts.shape) + shifts * bad[:, None], columns=list("abcdef"))
    marked = rng.random(len(bad)) < np.where(bad, 0.5, 0.15)
    X["g"] = np.where(marked, "x", rng.choice(list("pqr"), len(bad)))
    return X.round(2), np.where(bad, "fraud", "ok")


@attrs.frozen(eq=False)
class Population:
    """Fresh rows, whose frauds stand for a `share` of all cases. Passing one costs `loss`."""

    X: pd.DataFrame
    fraud: np.ndarray
    share: float
    loss: float

    @classmethod
    def of(cls, share: float, loss: float, rows: int = 20_000) -> "Population":
        X, y = draw(rows, rows // 4, np.random.default_rng(0))
        return cls(X, y == "fraud", share, loss)

    @property
    def costs(self) -> Costs:
        return Costs({("fraud", "ok"): self.loss, ("ok", "fraud"): 1})

    @property
    def constant(self) -> float:
        return min(self.share * self.loss, 1 - self.share)

    def mean(self, values: Floats) -> float:
        frauds, others = values[self.fraud].mean(), values[~self.fraud].mean()
        return float(self.share * frauds + (1 - self.share) * others)

    def cost(self, model: PolicyClassifier) -> float:
        flagged = model.predict(self.X) == "fraud"
        return self.mean(np.where(self.fraud, self.loss * ~flagged, flagged))


def trial(world: Population, policy: str, rows: int, seed: Any, ignored: bool) -> dict[str, float]:
    """Costs are shares of the constant's. With `ignored`, also that of a fit without prevalence."""
    X, y = draw(rows, rows, np.random.default_rng(seed))
    model = PolicyClassifier(policy, world.costs, prevalence={"fraud": world.share}).fit(X, y)
    cost, risk = world.cost(model), world.mean(model.predict_proba(world.X)[:, 0])
    found = {"cost": cost / world.constant, "risk": risk}
    if ignored:
        plain = PolicyClassifier(policy, world.costs).fit(X, y)
        found["ignored"] = world.cost(plain) / world.constant
    if estimate := model.estimate_:
        found["estimate"] = estimate.cost / world.constant
        found["covered"] = estimate.low <= cost <= estimate.high
    return found


def cap_trial(world: Population, policy: str, rows: int, seed: Any) -> dict[str, float]:
    X, y = draw(rows, rows, np.random.default_rng(seed))
    options: dict[str, Any] = {"prevalence": {"fraud": world.share}}
    model = PolicyClassifier(policy, world.costs, max_rate={("fraud", "ok"): _CAP}, **options)
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        met = bool((certificate := model.fit(X, y).certificate_) and certificate.met)
    rate = float(np.mean(model.predict(world.X[world.fraud]) == "ok"))
    cost = world.cost(model) / world.constant
    return {"met": met, "broken": met and rate > _CAP, "rate": rate, "cost": cost}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="*", default=POLICIES.split())
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--rows", type=int, default=500, help="of each class")
    parser.add_argument("--share", type=float, default=0.02)
    parser.add_argument("--loss", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--caps", action="store_true")
    given = parser.parse_args()
    world = Population.of(given.share, given.loss)
    seeds = [[given.seed, number] for number in range(given.repeats)]
    if given.caps:
        print("| Policy | Met | Broken | Mean rate | Cost |\n|---|--:|--:|--:|--:|")
    else:
        print("| Policy | Cost | Without `prevalence` | Mean risk | Estimate | Covered |")
        print("|---|--:|--:|--:|--:|--:|")
    for policy in given.policies:
        if given.caps:
            runs = pd.DataFrame(cap_trial(world, policy, given.rows, seed) for seed in seeds)
            cells = [runs["met"].sum(), runs["broken"].sum(), f"{runs['rate'].mean():.1%}"]
            cells.append(f"{runs['cost'].mean():.2f}")
        else:
            runs = pd.DataFrame(
                trial(world, policy, given.rows, seed, number < 5)
                for number, seed in enumerate(seeds)
            )
            mean = runs.mean()
            cells = [f"{mean['cost']:.2f}", f"{mean['ignored']:.2f}", f"{mean['risk']:.2%}", "", ""]
            if "estimate" in runs:
                cells[3:] = f"{mean['estimate']:.2f}", f"{runs['covered'].sum()} of {len(runs)}"
        print(f"| `{policy}` |", *(f"{cell} |" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
