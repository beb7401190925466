"""A small, fast policy for every kind of model, and a simulated table to fit them on."""

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs
from policies.registry import POLICIES
from tests.tables import SHORTENED

KINDS = {**POLICIES, **SHORTENED}
QUICK = ("auto", "points", "eg2", "cs-bayes")  # a list, a card, a tree and a table of chances
BUYERS = ("flowchart", "adaptive", "cs-bayes", "exacting-bayes", "cs-tree", "icet")  # need prices

ERRORS = {("bad", "ok"): 50, ("ok", "bad"): 20}
PRICES = {"dose": 2, "age": 1, "region": 1.5, "smoker": 0.5}


def kinds(*quick):
    """The names in `KINDS` as parameters. All are slow but those named, or else `QUICK`."""
    fast = quick or QUICK
    return [pytest.param(name, marks=[] if name in fast else pytest.mark.slow) for name in KINDS]


def costs(kind, *, priced=False):
    return Costs(ERRORS, tests=PRICES if priced or kind in BUYERS else {})


def table(seed=0, rows=120, gaps=0.05):
    """A decimal, a whole number, a category, a boolean and a date, of which four bear on y."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "dose": rng.integers(1, 40, rows) / 10,
            "age": rng.integers(18, 90, rows),
            "region": rng.choice(["north", "south", "east", "west"], rows),
            "smoker": rng.random(rows) < 0.4,
            "seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, rows), "D"),
        }
    )
    risk = (X["dose"] - 2) + (X["age"] - 55) / 20 + (X["region"] == "south") + X["smoker"]
    y = pd.Series(np.where(risk + rng.normal(0, 0.5, rows) > 1, "bad", "ok"), name="y")
    for name in ("dose", "region"):
        X[name] = X[name].mask(rng.random(rows) < gaps)
    return X, y
