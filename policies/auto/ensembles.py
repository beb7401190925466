"""A random forest and boosted trees, each giving class probabilities for rows that it did not see.

`data` is the bins as features by rows, whether each feature is ordered, and the labels and weights
of the first rows. The other rows are only predicted.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import expit

from policies.auto.search.tree import add_tree
from rulelearn.base import Array, Floats

_FOLDS, _TREES, _STEPS = 3, 25, 30  # each fold has so many trees, and so many steps of boosting
_DEEPEST, _RATE = 5, 0.5  # for boosting; a small table gets less of both
_DRAWS = 1031


def _folds(data: Any, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    """The rows to learn from, and those to predict."""
    size, everyone = len(data[2]), np.arange(data[0].shape[1], dtype=np.uint32)
    numbers = np.full(len(everyone), -1)
    numbers[:size] = rng.permutation(size) % _FOLDS
    for fold in range(_FOLDS):
        seen = (numbers != fold) & (numbers >= 0)
        yield everyone[seen], everyone[~seen]


def _tries(features: int, share: float) -> int:
    return max(round(features * share), round(features**0.5))


def forest(data: Any, rng: np.random.Generator) -> Floats:
    columns, _, labels, _ = data
    votes = np.zeros((columns.shape[1], labels.max() + 1))
    shape = _tries(len(columns), 1 / 4), 3, 64
    for _ in range(_TREES):
        for seen, asked in _folds(data, rng):
            add_tree(data, seen, asked, shape, rng.random(_DRAWS), votes)
    return votes / votes.sum(axis=1, keepdims=True)


def boosting(data: Any, rng: np.random.Generator) -> Floats:
    """For two classes: gentle boosting, in which each tree weighs a row by its residual."""
    columns, ordered, labels, weights = data
    size, everyone = len(labels), np.arange(columns.shape[1], dtype=np.uint32)
    signs, shares = 2.0 * labels - 1, np.bincount(labels, weights)
    depth = int(np.clip(np.log2(size / 30), 2, _DEEPEST))
    shape = _tries(len(columns), 1 / 3), int(np.clip(size / 50, 3, 10)), depth
    total, count = np.zeros(len(everyone)), np.zeros(len(everyone))
    for seen, asked in _folds(data, rng):
        votes, start = np.zeros((len(everyone), 2)), np.log(shares[1] / shares[0])
        rate = _RATE * depth / _DEEPEST
        for _ in range(_STEPS):
            odds = start + rate * (votes[:size, 1] - votes[:size, 0])
            own = columns, ordered, labels, weights * expit(-signs * odds)
            rows = seen[rng.random(len(seen)) < 0.6]
            add_tree(own, rows, everyone.copy(), shape, rng.random(_DRAWS), votes)
        total[asked] += start + rate * (votes[asked, 1] - votes[asked, 0])
        count[asked] += 1
    return expit(np.outer(total / count, [-1, 1]))
