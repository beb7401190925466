"""Simulated tables whose class follows from their attributes in a known way, plus noise."""

import numpy as np
import pandas as pd

VALUES = ("a", "b", "c", "d", "e")
RULES = 10
CONDITIONS = 3
NOISE = 0.05
POSITIVE, NEGATIVE = "yes", "no"

PlantedRule = tuple[tuple[str, str], ...]
"""The (attribute, value) equalities of one rule, in column order."""


def planted(
    rows: int, *, attributes: int = 30, seed: int = 0
) -> tuple[pd.DataFrame, pd.Series, tuple[PlantedRule, ...]]:
    """Simulate `X`, `y` and the rules behind `y`, all of category dtype.

    Each attribute is uniform over five values. The class is "yes" where any of ten
    three-condition rules holds, and then 5% of labels are flipped. The rules depend on
    `attributes` and `seed` only, so tables of different lengths share one concept.
    """
    rule_rng, row_rng = np.random.default_rng(seed).spawn(2)
    names = [f"x{index}" for index in range(attributes)]
    rules = _draw_rules(names, rule_rng)
    X = pd.DataFrame({name: _draw_column(rows, row_rng) for name in names}, copy=False)
    noisy = concept(X, rules) ^ (row_rng.random(rows, dtype=np.float32) < NOISE)
    labels = pd.Categorical.from_codes(noisy.astype(np.int8), [NEGATIVE, POSITIVE])
    return X, pd.Series(labels, name="class"), rules


def graded(rows: int, *, attributes: int, seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """Simulate normal numbers. The class is the sign of the first five's sum, plus noise."""
    rng = np.random.default_rng(seed)
    noise, values = rng.normal(size=rows), rng.normal(size=(attributes, rows))
    X = pd.DataFrame({f"x{index}": column for index, column in enumerate(values)})
    codes = (values[:5].sum(axis=0) + noise > 0).astype(np.int8)
    return X, pd.Series(pd.Categorical.from_codes(codes, [NEGATIVE, POSITIVE]), name="class")


def concept(X: pd.DataFrame, rules: tuple[PlantedRule, ...]) -> np.ndarray:
    """The rows that some rule covers: the best possible prediction of "yes"."""
    covered = np.zeros(len(X), dtype=bool)
    for rule in rules:
        covered |= np.logical_and.reduce([(X[name] == value).to_numpy() for name, value in rule])
    return covered


def _draw_column(rows: int, rng: np.random.Generator) -> pd.Categorical:
    return pd.Categorical.from_codes(rng.integers(len(VALUES), size=rows, dtype=np.int8), VALUES)


def _draw_rules(names: list[str], rng: np.random.Generator) -> tuple[PlantedRule, ...]:
    rules: dict[PlantedRule, None] = {}
    while len(rules) < RULES:
        columns = np.sort(rng.choice(len(names), CONDITIONS, replace=False))
        rules[tuple((names[c], VALUES[rng.integers(len(VALUES))]) for c in columns)] = None
    return tuple(rules)
