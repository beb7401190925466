"""Stratified splits of a problem's rows, for policies that judge on rows they did not learn on."""

import numpy as np

from rulelearn.base import Codes, Mask


def _dealt(labels: Codes, rng: np.random.Generator) -> Codes:
    """The rows class by class, in random order within each."""
    shuffled = rng.permutation(len(labels))
    return shuffled[np.argsort(labels[shuffled], kind="stable")]


def folds(labels: Codes, count: int, rng: np.random.Generator) -> Codes:
    """A fold number for each row. Classes smaller than `count` are spread as far as they go."""
    numbers = np.empty(len(labels), dtype=np.int16)
    numbers[_dealt(labels, rng)] = np.arange(len(labels)) % count
    return numbers


def hold_out(labels: Codes, share: float, rng: np.random.Generator) -> Mask:
    """True for a random `share` of each class, rounded to whole rows; one row always stays."""
    held = np.zeros(len(labels), dtype=bool)
    for code in range(labels.max() + 1):
        rows = np.flatnonzero(labels == code)
        size = min(round(share * len(rows)), max(len(rows) - 1, 0))
        held[rows[rng.choice(len(rows), size, replace=False, shuffle=False)]] = True
    return held
