"""The clock, and the encodings that peers need. Cuts and medians come from training rows."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from benchmarks.task import Fold, nominal

T = TypeVar("T")


def clocked(call: Callable[..., T], *args: Any, **kwargs: Any) -> tuple[T, float]:
    start = time.perf_counter()
    result = call(*args, **kwargs)
    return result, time.perf_counter() - start


def numbers(X: pd.DataFrame) -> pd.DataFrame:
    """Categories as their codes, with gaps left as gaps."""
    codes = {name: c.cat.codes.where(c.notna()) for name, c in X.items() if nominal(c)}
    return X.assign(**codes)


def one_hot(fold: Fold) -> tuple[np.ndarray, np.ndarray]:
    """Training and held-out rows. A gap is the median, or has no category's column set."""
    medians = fold.X.median(numeric_only=True)
    train, unseen = (pd.get_dummies(X.fillna(medians)) for X in (fold.X, fold.unseen))
    return train.to_numpy(dtype=float), unseen.to_numpy(dtype=float)


def questions(train: pd.Series, column: pd.Series, cuts: int) -> np.ndarray:
    """Rows by yes-or-no questions about `column`: one per category, or per quantile cut."""
    if nominal(train):
        return column.cat.codes.to_numpy()[:, None] == np.arange(len(train.cat.categories))
    levels = np.arange(1, cuts + 1) / (cuts + 1)
    return column.to_numpy()[:, None] <= np.unique(train.quantile(levels))
