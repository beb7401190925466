"""Optbinning's scorecard, with variables and bins chosen by forward selection to fit a size."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from optbinning import BinningProcess, OptimalBinning, Scorecard
from sklearn.linear_model import LogisticRegression

from benchmarks.learners.common import clocked
from benchmarks.learners.cutoff import cutoff
from benchmarks.task import Answer, Fold, nominal

BINS = (2, 3, 4, 5, 6)
LEAST_SHARE, LEAST_CASES = 0.01, 15  # of a bin, whichever is more
SHORTLIST = 10  # steps that are tried by a full refit
LEAST_GAIN = 1.92  # of log-likelihood for a condition: a likelihood-ratio test at 5%
TRUST = 200  # a row's weight, over that of its copy with the other label

Binning = tuple[str, int]  # a variable, and its most bins


def run(fold: Fold, *, size: int) -> Answer:
    """A variable of b bins counts as b - 1 conditions, and its bin for gaps as none."""
    card, seconds = clocked(_fit, fold, size)
    cut = cutoff(card.score(_plain(fold.X)), fold.codes, fold.task.matrix)
    process = card.binning_process_
    used = sum(_conditions(process.get_binned_variable(name)) for name in process.variable_names)
    return Answer(seconds=seconds, predicted=card.score(_plain(fold.unseen)) > cut, conditions=used)


def _fit(fold: Fold, size: int) -> Scorecard:
    weights = fold.task.matrix.sum(axis=1)[fold.codes]
    chosen = _selected(_binnings(fold), fold.codes, weights / weights.mean(), size)
    settings = {name: _settings(fold, bins) for name, bins in chosen}
    categorical = [name for name in settings if nominal(fold.X[name])]
    process = BinningProcess(
        list(settings), categorical_variables=categorical, binning_fit_params=settings
    )
    card = Scorecard(process, LogisticRegression(C=1 / (TRUST * weights.mean())))
    return card.fit(*_smoothed(fold), metric_missing="empirical")


def _selected(
    binnings: Mapping[Binning, tuple[int, np.ndarray]],
    y: np.ndarray,
    weights: np.ndarray,
    size: int,
) -> list[Binning]:
    """Add a variable, or give one more bins: whichever gains most likelihood for each condition."""

    def fitted(card: list[Binning]) -> tuple[float, np.ndarray, np.ndarray]:
        X = np.column_stack([np.ones(len(y)), *(binnings[one][1] for one in card)])
        risk = LogisticRegression().fit(X, y, weights).predict_proba(X)[:, 1]
        return weights @ np.log(np.where(y, risk, 1 - risk)), X, risk

    def conditions(card: list[Binning]) -> int:
        return sum(binnings[one][0] for one in card)

    def promise(one: Binning) -> float:
        """The score test's statistic for adding that column."""
        column = binnings[one][1] - X @ (projection @ binnings[one][1])
        return (column @ (weights * (y - risk))) ** 2 / (column**2 @ curve + 1e-6)

    card: list[Binning] = []
    while True:
        likelihood, X, risk = fitted(card)
        curve = weights * risk * (1 - risk)
        projection = np.linalg.pinv((X.T * curve) @ X) @ (X.T * curve)
        steps = {new: [*(one for one in card if one[0] != new[0]), new] for new in binnings}
        used = conditions(card)
        added = {new: n - used for new in steps if used < (n := conditions(steps[new])) <= size}
        tried = sorted(added, key=lambda new: -promise(new) / added[new])[:SHORTLIST]
        gains = {new: (fitted(steps[new])[0] - likelihood) / added[new] for new in tried}
        if card and max(gains.values(), default=0) < LEAST_GAIN:
            return card
        card = steps[max(gains, key=gains.__getitem__)]


@functools.lru_cache(1)
def _binnings(fold: Fold) -> dict[Binning, tuple[int, np.ndarray]]:
    """The conditions of each way to bin a variable, and the training rows' weights of evidence."""
    X, y, weights = _smoothed(fold)
    found = {}
    for name, column in X.items():
        kind = "categorical" if nominal(fold.X[name]) else "numerical"
        for bins in BINS:
            binning = OptimalBinning(dtype=kind, **_settings(fold, bins)).fit(column, y, weights)
            if _conditions(binning) < bins - 1:
                break
            evidence = binning.transform(column[: len(fold.y)], metric_missing="empirical")
            found[name, bins] = bins - 1, evidence
    return found


def _smoothed(fold: Fold) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Rows, labels and whole weights. Without the copies, a bin of one class is merged away."""
    y = np.concatenate([fold.codes, 1 - fold.codes])
    weights = fold.task.matrix.sum(axis=1)[y] * np.repeat([TRUST, 1], len(fold.y))
    return pd.concat([_plain(fold.X)] * 2, ignore_index=True), y, weights


def _settings(fold: Fold, bins: int) -> dict[str, Any]:
    share = max(LEAST_SHARE, LEAST_CASES / len(fold.y))
    return {"max_n_bins": bins, "min_prebin_size": share, "monotonic_trend": None, "solver": "mip"}


def _conditions(binning: OptimalBinning) -> int:
    return len(binning.splits) - (binning.dtype == "categorical")


def _plain(X: pd.DataFrame) -> pd.DataFrame:
    return X.astype({name: object for name, column in X.items() if nominal(column)})
