"""The protocol that Yang's experiments share (section 6)."""

from collections.abc import Iterable, Sequence
from numbers import Integral

import numpy as np
import pandas as pd

from domains import Domain, load
from domains.studies import Claim, means
from evaluators import Costs, compare
from rulelearn import InputError
from rulelearn.base import StrPath, listing, progress

SETS = {
    "Ecoli": "ecoli-two-class",
    "Breast": "breast-cancer-wisconsin",
    "Heart": "heart-cleveland",
    "Thyroid": "hypothyroid",
    "Australia": "credit-approval",
    "Cars": "car-two-class",
    "Voting": "vote",
    "Mushroom": "mushroom",
}
PROPOSED = ["cs-bayes", "cs-tree"]
RIVALS = ["eg2", "cs-id3", "idx", "icet"]


def data_sets(names: Iterable[str] = SETS, data_dir: StrPath | None = None) -> dict[str, Domain]:
    """The sets by the paper's names for them."""
    if unknown := [name for name in names if name not in SETS]:
        raise InputError(f"Yang has no set {unknown[0]!r}; choose from {listing(SETS)}")
    return {name: load(SETS[name], data_dir=data_dir) for name in names}


def random_costs(
    domain: Domain, seed: int, *, highest: float = 100, false_negative: float = 400
) -> Costs:
    """A false positive costs 400, and each test a random price up to `highest`, to the cent.

    The rarer class is the positive one.
    """
    counts = domain.y.value_counts()
    if len(counts) != 2:
        raise InputError(f"{domain.name} has {len(counts)} classes, but this study needs two")
    negative, positive = counts.index
    prices = np.random.default_rng([seed, 2]).uniform(0, highest, domain.X.shape[1]).round(2)
    errors = {(negative, positive): 400, (positive, negative): false_negative}
    return Costs(errors, tests=dict(zip(domain.X, prices, strict=True)))


def seeds(seed: int, repeats: int) -> list[int]:
    """A seed for each repeat. More repeats extend fewer."""
    for name, value, least in (("seed", seed, 0), ("repeats", repeats, 1)):
        if not isinstance(value, Integral) or value < least:
            raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return np.random.SeedSequence(seed).generate_state(repeats).tolist()


def trial(
    policies: Sequence[str],
    name: str,
    domain: Domain,
    costs: Costs,
    seed: int,
    missing: float,
    budget: float | None = None,
) -> pd.DataFrame:
    """One three-fold cross-validation. With a `budget`, tests are ordered in one batch."""
    progress.report(f"{name}, {missing:.0%} hidden")
    with progress.listening(None):
        comparison = compare(
            list(policies), domain.X, domain.y, costs, folds=3, repeats=1, random_state=seed,
            hide=missing, budget=budget, batch=budget is not None,
        )  # fmt: skip
    rows = means(comparison)[["accuracy", "error_cost", "test_cost", "cost"]].reset_index()
    return rows.assign(data=name, missing=missing)


def averaged(trials: Iterable[pd.DataFrame], *also: str) -> pd.DataFrame:
    """Means over the repeats, by data set, hidden share, any other columns, and setting."""
    groups = pd.concat(trials).groupby(["data", "missing", *also, "setting"], sort=False)
    return groups.mean().assign(cost_se=groups["cost"].sem()).reset_index()


def side_by_side(rows: pd.DataFrame, *index: str, figure: str = "cost") -> pd.DataFrame:
    """A column for each setting."""
    return rows.pivot_table(figure, list(index), "setting", sort=False)


def mostly(text: str, holds: pd.Series, costs: pd.DataFrame, *, share: float = 0.51) -> Claim:
    """A claim that holds if it does in that `share` of places. Three exceptions are named."""
    evidence = f"True in {holds.sum()} of {len(holds)}"
    for number, (place, row) in enumerate(costs[~holds].head(3).iterrows()):
        figures = ", ".join(f"{name} {cost:.1f}" for name, cost in row.items())
        parts = place if isinstance(place, tuple) else [place]
        where = ", ".join(f"{p:.0%} hidden" if isinstance(p, float) else str(p) for p in parts)
        evidence += f"; {'nor' if number else 'not'} at {where} ({figures})"
    return Claim(text, holds.mean() >= share, evidence)


def against_rivals(rows: pd.DataFrame) -> list[Claim]:
    cost = side_by_side(rows, "data", "missing")
    cost["best rival"] = cost[RIVALS].min(axis=1)
    return [
        mostly(
            f"{policy} is cheaper than all four earlier trees",
            cost[policy] < cost["best rival"],
            cost[[policy, "best rival"]],
        )
        for policy in PROPOSED
    ]


def method(repeats: int, seed: int, costs: str = "Both errors cost 400") -> str:
    return (
        f"Mean cost per held-out case over {repeats} three-fold cross-validations with seed {seed}."
        f" {costs}. Each repeat draws new folds, hidden values and test prices (0 to 100 unless "
        "stated), the same for all policies. The paper gives these results only as plots."
    )
