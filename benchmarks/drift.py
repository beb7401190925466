"""How often does `drift` raise a false alarm, and how often does it find a plain shift?

Run `python -m benchmarks.drift`, and with `--power` for the shifts. Each trial fits a new model on
new training rows, from a simulated source or from a random split of a bundled table.
"""

import argparse
import itertools
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from domains import load
from evaluators import Costs
from policies import CsId3, PolicyClassifier
from rulelearn import InputWarning

Table = tuple[pd.DataFrame, np.ndarray]
Source = Callable[[int, np.random.Generator], Table]

COSTS = Costs({("bad", "ok"): 4, ("ok", "bad"): 1})
POLICIES: dict[str, Any] = {
    **{name: name for name in ("auto", "points", "cs-tree", "cs-bayes", "adaptive", "flowchart")},
    "overgrown": CsId3(confidence=0.99, min_cases=1),  # a tree that is hardly pruned
}
SLOW = ("adaptive", "flowchart")  # these get a fifth of the trials, and no million rows
REAL = ("credit-approval", "hypothyroid", "mushroom", "car")
PREVALENCE = 0.03


def _labels(odds: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.where(rng.logistic(size=len(odds)) < odds, "bad", "ok")


def _category(codes: np.ndarray, count: int) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, [f"v{code}" for code in range(count)])


def loans(rows: int, rng: np.random.Generator) -> Table:
    """Numbers, a skewed amount with gaps, and a category. Risk needs both `a` and `b` high."""
    a, b, c = rng.normal(size=(3, rows))
    amount, region = np.exp(7 + c).round(), rng.choice(4, rows, p=[0.4, 0.3, 0.2, 0.1])
    X = pd.DataFrame({"a": a, "b": b, "amount": amount, "region": _category(region, 5)})
    X["amount"] = X["amount"].mask(rng.random(rows) < 0.05)
    X["visits"] = rng.poisson(1, rows)
    return X, _labels(-3 + 5 * ((a > 0) & (b > 0)) + 1.5 * c + 3 * (region == 2), rng)


def noise(rows: int, rng: np.random.Generator) -> Table:
    """Thirty numbers and thirty rare flags that tell nothing, so that every rule is luck."""
    numbers = {f"x{n}": rng.random(rows, dtype=np.float32) for n in range(30)}
    flags = {f"f{n}": rng.random(rows, dtype=np.float32) < 0.06 for n in range(30)}
    return pd.DataFrame(numbers | flags), _labels(np.full(rows, -1.0), rng)


def categories(rows: int, rng: np.random.Generator) -> Table:
    """A long tail of 2,000 values, and columns of 150, 30 and 8 equally likely ones."""
    tail = 1 / np.arange(1, 2001) ** 1.2
    codes = {2000: rng.choice(2000, rows, p=tail / tail.sum())}
    codes |= {count: rng.integers(count, size=rows) for count in (150, 30, 8)}
    X = pd.DataFrame({f"of{count}": _category(own, count) for count, own in codes.items()})
    return X, _labels(-2.5 + sum(own % 2 for own in codes.values()), rng)


def rare(rows: int, rng: np.random.Generator) -> Table:
    """A population with 3% of bad cases, whose columns depend on the class."""
    return _given_class(rng.random(rows) < PREVALENCE, rng)


def balanced(rows: int, rng: np.random.Generator) -> Table:
    """A sample of `rare` in which half the cases are bad."""
    return _given_class(np.arange(rows) % 2 == 0, rng)


def _given_class(bad: np.ndarray, rng: np.random.Generator) -> Table:
    a, b = rng.normal(size=(2, len(bad))) + 2 * bad
    kind = _category(rng.binomial(5, 0.2 + 0.5 * bad), 6)
    X = pd.DataFrame({"a": a, "b": np.where(rng.random(len(bad)) < 0.3 * bad, np.nan, b)})
    return X.assign(kind=kind), np.where(bad, "bad", "ok")


def _blank(X: pd.DataFrame, share: float, rng: np.random.Generator) -> pd.DataFrame:
    return X.assign(amount=X["amount"].mask(rng.random(len(X)) < share))


SOURCES: dict[str, tuple[Source, Source]] = {  # of the training rows, and of the new ones
    "loans": (loans, loans),
    "noise": (noise, noise),
    "categories": (categories, categories),
    "prevalence": (balanced, rare),
}
SHIFTS: dict[str, Callable[[pd.DataFrame, np.random.Generator], pd.DataFrame]] = {
    "none": lambda X, rng: X,
    "a mean, by 0.25 sd": lambda X, rng: X.assign(a=X["a"] + 0.25),
    "a mean, by 0.5 sd": lambda X, rng: X.assign(a=X["a"] + 0.5),
    "a unit, times 100": lambda X, rng: X.assign(amount=X["amount"] * 100),
    "a new category in 5%": lambda X, rng: X.assign(
        region=X["region"].mask(rng.random(len(X)) < 0.05, "v4")
    ),
    "gaps, from 5% to 15%": lambda X, rng: _blank(X, 0.1 / 0.95, rng),
    "a blank column": lambda X, rng: _blank(X, 1, rng),
    "a correlation, from 0 to -0.8": lambda X, rng: X.assign(b=0.6 * X["b"] - 0.8 * X["a"]),
}


def simulated(source: str, policy: str, rows: int, sizes: list[int], seed: Any) -> Iterator[Any]:
    """For each size of a fresh table, what one newly fitted model finds in it."""
    rng, (training, fresh) = np.random.default_rng(seed), SOURCES[source]
    prevalence = {"bad": PREVALENCE} if source == "prevalence" else None
    model = PolicyClassifier(POLICIES[policy], COSTS, prevalence=prevalence).fit(
        *training(rows, rng)
    )
    return (model.drift(fresh(size, rng)[0]) for size in sizes)


def split(name: str, policy: str, rows: int, seed: Any) -> Iterator[Any]:
    """What a model of some rows finds in 5 of the others, in 100, and in them all."""
    table = load(name)
    order = np.random.default_rng(seed).permutation(len(table.y))
    X, y = table.X.iloc[order], table.y.iloc[order]
    model = PolicyClassifier(POLICIES[policy]).fit(X[:rows], y[:rows])
    return (model.drift(X[rows:][:size]) for size in (5, 100, len(X)))


def _trials(policies: list[str], count: int) -> Iterator[tuple[str, int]]:
    for policy in policies:
        print(f"fitting {policy}", file=sys.stderr, flush=True)
        for trial in range(-(-count // 5) if policy in SLOW else count):
            yield policy, trial


def false_alarms(trials: int, policies: list[str], seed: int) -> pd.DataFrame:
    """A row per check of unmoved rows. The first trial in five also checks a million."""
    found = []
    for policy, trial in _trials(policies, trials):
        sizes = [5, 100, 2_000, 30_000, *[1_000_000] * (trial % 5 == 0 and policy not in SLOW)]
        for place, (source, rows) in enumerate(itertools.product(SOURCES, (50, 300, 2_000))):
            results = simulated(source, policy, rows, sizes, [seed, trial, place, *policy.encode()])
            found += [(source, policy, rows, f"{d.rows:,}", d.moved) for d in results]
        for place, (name, rows) in enumerate(itertools.product(REAL, (50, 300))):
            results = split(name, policy, rows, [seed, trial, place, *policy.encode()])
            pairs = zip(("5", "100", "the rest"), results, strict=True)
            found += [(name, policy, rows, size, d.moved) for size, d in pairs]
    return pd.DataFrame(found, columns=["source", "policy", "training rows", "new rows", "alarm"])


def power(trials: int, policies: list[str], seed: int) -> pd.DataFrame:
    """A row per check of shifted rows, after training on 2,000 of `loans`."""
    found = []
    for policy, trial in _trials(policies, trials):
        rng = np.random.default_rng([seed, trial, *policy.encode()])
        model = PolicyClassifier(POLICIES[policy], COSTS).fit(*loans(2_000, rng))
        for (name, shift), size in itertools.product(SHIFTS.items(), (20, 100, 500, 5_000)):
            found.append((name, policy, size, model.drift(shift(loans(size, rng)[0], rng)).moved))
    return pd.DataFrame(found, columns=["shift", "policy", "new rows", "alarm"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--power", action="store_true", help="measure shifts, not false alarms")
    parser.add_argument("--trials", type=int, default=5, help="for each setting")
    parser.add_argument("--policies", nargs="+", choices=POLICIES, default=list(POLICIES))
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    warnings.simplefilter("ignore", InputWarning)
    found = (power if given.power else false_alarms)(given.trials, given.policies, given.seed)
    pd.set_option("display.width", 200, "display.max_columns", None)
    for name in ["shift"] if given.power else ["policy", "source", "training rows"]:
        print(
            found.pivot_table("alarm", name, "new rows", sort=False).map("{:.1%}".format, "ignore"),
            "\n",
        )
    if given.power:
        middle = found[found["new rows"] == 500]
        print(middle.pivot_table("alarm", "shift", "policy", sort=False).map("{:.0%}".format))
    else:
        print(found.groupby("new rows", sort=False)["alarm"].agg(["sum", "count", "mean"]))
        print(found.groupby("policy", sort=False)["alarm"].agg(["sum", "count", "mean"]))


if __name__ == "__main__":
    main()
