"""LicketySPLIT: a near-optimal sparse tree, on rows weighted by what their errors cost."""

import functools
import itertools

import numpy as np
from licketysplit import LicketySPLITClassifier, ThresholdGuessBinarizer
from sklearn.model_selection import StratifiedKFold

from benchmarks.learners.common import clocked, one_hot
from benchmarks.task import Answer, Fold

DEPTHS = (1, 2, 3, 4, 5)
CHARGES = (0.02, 0.01, 0.005, 0.002, 0.001, 0.0003)  # for a leaf, as a share of all the weight

Setting = tuple[int, float]


def run(fold: Fold, *, splits: int) -> Answer:
    """Of the settings whose tree has at most `splits`, the one of least three-fold cost."""

    def tuned() -> LicketySPLITClassifier:
        trees = _trees(fold)
        small = (setting for setting, tree in trees.items() if _splits(tree) <= splits)
        return trees[min(small, key=lambda setting: _validated(fold, setting))]

    tree, seconds = clocked(tuned)
    size, predicted = _splits(tree), tree.predict(_binary(fold)[1])
    return Answer(seconds=seconds, predicted=predicted, rules=size + 1, conditions=size)


@functools.lru_cache(1)
def _binary(fold: Fold) -> tuple[np.ndarray, np.ndarray]:
    """Training and held-out rows, cut where boosting cuts them, as the package recommends."""
    train, unseen = one_hot(fold)
    cuts = ThresholdGuessBinarizer(
        n_estimators=50, max_depth=2, learning_rate=0.1, random_state=0, column_elimination=False
    ).fit(train, fold.codes, sample_weight=_weights(fold))
    return cuts.transform(train).astype(np.uint8), cuts.transform(unseen).astype(np.uint8)


@functools.lru_cache(1)
def _trees(fold: Fold) -> dict[Setting, LicketySPLITClassifier]:
    rows = np.arange(len(fold.y))
    return {setting: _fit(fold, setting, rows) for setting in itertools.product(DEPTHS, CHARGES)}


@functools.lru_cache(len(DEPTHS) * len(CHARGES))
def _validated(fold: Fold, setting: Setting) -> float:
    X, y = _binary(fold)[0], fold.codes
    return sum(
        fold.task.matrix[y[test], _fit(fold, setting, train).predict(X[test])].sum()
        for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(X, y)
    )


def _fit(fold: Fold, setting: Setting, rows: np.ndarray) -> LicketySPLITClassifier:
    """Costs must be whole: repeating rows finds the tree that weights do, several times sooner."""
    rows = np.repeat(rows, np.rint(_weights(fold)[rows]).astype(int))
    tree = LicketySPLITClassifier(depth_budget=setting[0], lambda_leaf=setting[1])
    return tree.fit(_binary(fold)[0][rows], fold.codes[rows])


def _weights(fold: Fold) -> np.ndarray:
    return fold.task.matrix.sum(axis=1)[fold.codes]


def _splits(tree: LicketySPLITClassifier) -> int:
    return len(tree.leaf_actions()) - 1
