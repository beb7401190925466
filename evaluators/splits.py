"""Stratified splits of rows, for policies' own validation and for comparisons.

Rows are assigned to folds here, and scikit-learn's `PredefinedSplit` makes the splits. Its own
stratified splitters refuse very small classes and cannot draw from a `Generator`, and a change in
the rows that a seed gives would change users' seeded results.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import attrs
import numpy as np

from evaluators.problem import Problem
from rulelearn.base import Codes

Split = tuple[Codes, Codes]  # the positions of the training rows and of the test rows

ON_A_FOLD = ContextVar("on_a_fold", default=False)


@contextmanager
def on_a_fold() -> Iterator[None]:
    """A model fitted within is scored and thrown away, so it needs no figures that take time."""
    token = ON_A_FOLD.set(True)
    try:
        yield
    finally:
        ON_A_FOLD.reset(token)


def predefined(numbers: Codes) -> list[Split]:
    """A split for each fold number that occurs. Rows numbered -1 are never tested."""
    from sklearn.model_selection import PredefinedSplit

    return list(PredefinedSplit(numbers).split()) or [(np.arange(len(numbers)), numbers[:0])]


def folds(labels: Codes, count: int, rng: np.random.Generator | None) -> list[Split]:
    """`count` folds, over which each class is spread evenly; in row order without an `rng`."""
    rows = np.arange(len(labels)) if rng is None else rng.permutation(len(labels))
    numbers = np.empty(len(labels), dtype=np.intp)
    numbers[rows[np.argsort(labels[rows], kind="stable")]] = np.arange(len(labels)) % count
    return predefined(numbers)


def holdout(labels: Codes, share: float, rng: np.random.Generator) -> Split:
    """A random `share` of each class to test on, in whole rows. One row of each stays to train."""
    numbers = np.full(len(labels), -1)
    for code in range(labels.max() + 1):
        rows = np.flatnonzero(labels == code)
        size = min(round(share * len(rows)), max(len(rows) - 1, 0))
        numbers[rows[rng.choice(len(rows), size, replace=False, shuffle=False)]] = 0
    return predefined(numbers)[0]


def sample(labels: Codes, train: int, test: int, rng: np.random.Generator) -> Split:
    """Exactly so many rows on each side, with the classes in proportion."""
    places = np.empty(len(labels))  # each class is spread evenly along one random order
    for code in np.unique(labels):
        rows = np.flatnonzero(labels == code)
        places[rng.permutation(rows)] = (np.arange(len(rows)) + rng.random()) / len(rows)
    order = np.argsort(places, kind="stable")
    return np.sort(order[:train]), np.sort(order[train : train + test])


def thinned(problem: Problem, most: int, rng: np.random.Generator) -> Problem:
    """About `most` rows at most: rare classes whole, and a reweighted sample of the others."""
    if len(problem) <= most:
        return problem
    sizes = np.bincount(problem.labels)
    quota = most // len(sizes)
    for _ in sizes:
        quota += (most - np.minimum(sizes, quota).sum()) // np.count_nonzero(sizes > quota)
    chances = np.minimum(max(quota, 1) / np.maximum(sizes, 1), 1)
    kept = problem.take(rng.random(len(problem)) < chances[problem.labels])
    return attrs.evolve(kept, weights=kept.mass / chances[kept.labels])
