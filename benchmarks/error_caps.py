"""Simulated tables of known truth: how often is a certified cap broken, and what does it cost?

Run `python -m benchmarks.error_caps`. Every world is a finite population from which training
rows are drawn independently, so a model's true error rate and cost are counted, not estimated.
With `--priced`, tests have prices, and the cap is on the whole consultation.
"""

import argparse
import warnings
from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators import Costs
from evaluators.splits import on_a_fold
from policies import PolicyClassifier
from rulelearn import InputWarning
from rulelearn.base import Floats

ERROR = ("fraud", "pay")
COSTS = Costs({ERROR: 1, ("pay", "fraud"): 1})
PRICED = Costs(COSTS.errors, tests={"b": 0.02, "c": 0.03, "d": 0.08, "e": 0.01})


@attrs.frozen(eq=False)
class World:
    """Equally likely kinds of case, and the chance that each is a fraud."""

    X: pd.DataFrame
    chances: Floats

    def draw(self, rows: int, rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
        kinds = rng.integers(len(self.X), size=rows)
        return self.X.iloc[kinds], np.where(rng.random(rows) < self.chances[kinds], *ERROR)

    def truth(self, paid: np.ndarray, rate_of: str) -> tuple[float, float]:
        """The capped error's rate and the cost per case, if these kinds are paid."""
        missed = float(self.chances @ paid)
        cases = len(paid) if rate_of == "all" else self.chances.sum()
        return missed / cases, (missed + (1 - self.chances) @ ~paid) / len(paid)

    def least_cost(self, cap: float, rate_of: str) -> float:
        """The cost of paying the safest kinds, as far as the cap allows and paying is cheaper."""
        order = np.argsort(self.chances)
        allowed = cap * (len(order) if rate_of == "all" else self.chances.sum())
        paid = np.zeros(len(order), dtype=bool)
        paid[order] = (np.cumsum(self.chances[order]) <= allowed) & (self.chances[order] < 0.5)
        return self.truth(paid, rate_of)[1]


def ward(kinds: int = 20_000) -> World:
    """A population for `PRICED`: a free number and three priced ones each tell part of the risk."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(kinds, 5)).round(2), columns=list("abcde"))
    odds = np.exp(-3.5 + X.to_numpy() @ [1, 2.5, 1.5, 2.5, 0])
    return World(X, odds / (1 + odds))


def world(name: str, kinds: int = 20_000) -> World:
    """A population by name.

    - smooth: the risk rises along two numbers.
    - pockets: it sits in a few boxes, over a low floor.
    - edge: the best rule passes 5.5% of frauds, and no region is safer than it.
    - noise: no column tells anything.
    """
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(kinds, 4)).round(2), columns=list("abcd"))
    X["shop"] = pd.Categorical(rng.choice(list("pqrst"), kinds))
    a, b, c = (X[column].to_numpy() for column in "abc")
    pockets = [(a > 0.8) & (b > 0), X["shop"].isin(["p", "q"]).to_numpy() & (c > 0.3), b < -1]
    chances = {
        "smooth": 1 / (1 + np.exp(2 - 2.5 * a - 1.5 * b)),
        "pockets": np.select(pockets, [0.9, 0.6, 0.15], 0.002),
        "edge": np.where(a > 0, 0.567, 0.033),
        "noise": np.full(kinds, 0.25),
    }
    return World(X, chances[name])


def trials(
    place: World, rows: int, cap: float, repeats: int, seed: int, **options: object
) -> Iterator[dict[str, float]]:
    """For each fresh training set: whether the cap was claimed, and the truth of the model."""
    for repeat in range(repeats):
        model = PolicyClassifier(costs=COSTS, max_rate={ERROR: cap}, random_state=repeat, **options)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", InputWarning)
            model.fit(*place.draw(rows, np.random.default_rng([seed, repeat])))
        rate, cost = place.truth(model.predict(place.X) == "pay", model.rate_of)
        yield {"met": model.certificate_.met, "broken": rate > cap, "rate": rate, "cost": cost}


def priced_trials(
    place: World, rows: int, cap: float, repeats: int, seed: int, **options: Any
) -> Iterator[dict[str, float]]:
    """As `trials`, with every kind of case consulted on the certificate's terms.

    With a share hidden below 1, each kind has one fresh draw of hidden values, so the truth has a
    small error of sampling.
    """
    priced = place.X.columns.isin([price.attribute for price in PRICED.tests])
    for repeat in range(repeats):
        rng = np.random.default_rng([seed, repeat])
        model = PolicyClassifier(
            costs=PRICED, max_rate={ERROR: cap}, random_state=repeat, **options
        )
        with on_a_fold(), warnings.catch_warnings(action="ignore", category=InputWarning):
            certificate = model.fit(*place.draw(rows, rng)).certificate_
        terms = certificate.terms
        known = place.X.mask((rng.random(place.X.shape) < terms.hidden) & priced)
        result = model.consult(known, place.X, budget=terms.budget)
        rate, cost = place.truth(result["prediction"].to_numpy() == "pay", model.rate_of)
        tests = result["spent"].mean()
        figures = {"rate": rate, "cost": cost + tests, "tests": tests}
        yield {"met": certificate.met, "broken": rate > cap, **figures}


SETTINGS = [
    ("smooth", 2_000, 0.05, "class"),
    ("smooth", 4_000, 0.01, "class"),
    ("smooth", 2_000, 0.01, "all"),
    ("pockets", 2_000, 0.05, "class"),
    ("edge", 2_000, 0.05, "class"),
    ("noise", 2_000, 0.05, "class"),
]


TERMS: dict[str, dict[str, float]] = {
    "all hidden": {},
    "half hidden": {"hidden": 0.5},
    "budget 0.06": {"budget": 0.06},
}


def priced_table(policy: str, repeats: int, seed: int) -> None:
    """A cap of 5% of the frauds, from 2,000 rows."""
    place = ward()
    print("| Policy | Terms | Fits | Met | Broken | Mean rate | Cost | Tests | Over constant |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for number, (name, terms) in enumerate(TERMS.items()):
        own = seed * len(TERMS) + number  # other tables for each row
        runs = pd.DataFrame(priced_trials(place, 2_000, 0.05, repeats, own, policy=policy, **terms))
        mean = runs.mean()
        print(
            f"| `{policy}` | {name} | {repeats} | {mean['met']:.0%} | {mean['broken']:.1%} "
            f"| {mean['rate']:.2%} | {mean['cost']:.3f} | {mean['tests']:.3f} "
            f"| {mean['cost'] / (1 - place.chances.mean()):.2f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--policy", default="auto")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--priced", action="store_true")
    given = parser.parse_args()
    if given.priced:
        return priced_table(given.policy, given.repeats, given.seed)
    print("| World | Rows | Cap | Met | Broken | Mean rate | Cost | Best possible | Constant |")
    print("|---|--:|---|--:|--:|--:|--:|--:|--:|")
    for name, rows, cap, rate_of in SETTINGS:
        place, options = world(name), {"policy": given.policy, "rate_of": rate_of}
        runs = pd.DataFrame(trials(place, rows, cap, given.repeats, given.seed, **options))
        print(
            f"| {name} | {rows:,} | {cap:.0%} of {'all' if rate_of == 'all' else 'frauds'} "
            f"| {runs['met'].sum()} | {runs['broken'].sum()} | {runs['rate'].mean():.2%} "
            f"| {runs['cost'].mean():.3f} | {place.least_cost(cap, rate_of):.3f} "
            f"| {1 - place.chances.mean():.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
