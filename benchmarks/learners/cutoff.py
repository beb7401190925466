"""The cut-off of least cost, for a peer's scorecard that was fitted for likelihood."""

import numpy as np


def cutoff(totals: np.ndarray, codes: np.ndarray, matrix: np.ndarray) -> float:
    """The second class is for totals above it. It lies midway between two of `totals`."""
    values, places = np.unique(totals, return_inverse=True)
    extra = np.bincount(places, matrix[codes, 0] - matrix[codes, 1])
    costs = np.concatenate([[0], np.cumsum(extra)])
    cuts = np.concatenate([[-np.inf], (values[1:] + values[:-1]) / 2, [np.inf]])
    return float(cuts[costs.argmin()])
