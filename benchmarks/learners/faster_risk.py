"""FasterRisk: whole points for a few yes-or-no features, fitted for likelihood."""

import functools

import numpy as np
import pandas as pd
from fasterrisk.fasterrisk import RiskScoreOptimizer

from benchmarks.learners.common import clocked, questions
from benchmarks.learners.cutoff import cutoff
from benchmarks.task import Answer, Fold, nominal

MOST_POINTS = 20  # either way, as ours; the default is 5
SEARCH = {"parent_size": 5, "maxAttempts": 20}  # the defaults are 10 and 50
LARGE = 1_000  # training rows, from which cost weights and finer cuts help
CASES_EACH = 10  # of the rarer class for each feature, on fewer rows, which it would overfit


def run(fold: Fold, *, size: int) -> Answer:
    """Of its pool of cards, the one that costs least on the training rows."""
    (X, unseen), y, matrix = _binary(fold), fold.codes, fold.task.matrix
    pool, seconds = clocked(_pool, fold, size)
    cuts = [cutoff(X @ points, y, matrix) for points in pool]
    best = matrix[y[:, None], (cuts < X @ pool.T).astype(int)].sum(axis=0).argmin()
    predicted, used = unseen @ pool[best] > cuts[best], int(np.count_nonzero(pool[best]))
    return Answer(seconds=seconds, predicted=predicted, conditions=used)


def _pool(fold: Fold, size: int) -> np.ndarray:
    """Cards by features. It takes no weights, so rows are repeated: costs must be whole."""
    rows = np.arange(len(fold.y))
    if len(rows) >= LARGE:
        rows = np.repeat(rows, np.rint(fold.task.matrix.sum(axis=1)[fold.codes]).astype(int))
    else:
        size = min(size, np.bincount(fold.codes).min() // CASES_EACH)
    X, y = _binary(fold)[0][rows], 2.0 * fold.codes[rows] - 1
    search = RiskScoreOptimizer(X, y, size, lb=-MOST_POINTS, ub=MOST_POINTS, **SEARCH)
    search.optimize()
    return search.get_models()[2]


@functools.lru_cache(1)
def _binary(fold: Fold) -> tuple[np.ndarray, np.ndarray]:
    """Training and held-out rows, without constant features, or copies or opposites of others."""
    train, unseen = (
        np.hstack([_features(fold, column) for _, column in X.items()])
        for X in (fold.X, fold.unseen)
    )
    patterns = [bits.tobytes() for bits in np.packbits(train ^ train[0], axis=0).T]
    kept = ~pd.Series(patterns).duplicated().to_numpy() & (train != train[0]).any(axis=0)
    return train[:, kept].astype(float), unseen[:, kept].astype(float)


def _features(fold: Fold, column: pd.Series) -> np.ndarray:
    """Each question with gaps on either side, and the gap alone. Sets go by the training risk."""
    train, gap = fold.X[column.name], column.isna().to_numpy()[:, None]
    asked = questions(train, column, 49 if len(train) >= LARGE else 19)
    if nominal(train):
        seen = questions(train, train, 0)
        order = np.argsort((fold.codes @ seen + fold.codes.mean()) / (seen.sum(axis=0) + 1))
        asked = np.hstack([asked, asked[:, order].cumsum(axis=1) > 0])
    return np.hstack([asked, asked | gap, gap])
