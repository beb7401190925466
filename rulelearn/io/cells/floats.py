"""Narrow floats as the decimals that they print as: a float32 0.3 is 0.3."""

import numpy as np

_EXACT_POWERS = np.array([float(10**n) for n in range(23)])  # those that a float64 holds


def widened(values: np.ndarray) -> np.ndarray:
    """Floats as float64. A narrower one becomes the shortest decimal that reads back as it.

    >>> widened(np.array([0.3, 1e-30, np.nan], dtype=np.float32)).tolist()
    [0.3, 1e-30, nan]
    """
    if values.itemsize >= 8:
        return values.astype(float, copy=False)
    if values.itemsize == 2:
        return _as_printed(values)
    wide = values.astype(float)
    rows = np.flatnonzero(np.isfinite(values) & (values != 0))
    sizes = np.abs(wide[rows])
    usual = (sizes >= 1e-13) & (sizes < 2**24)
    wide[rows[~usual]] = _as_printed(values[rows[~usual]])
    rows, places = rows[usual], -1 - np.floor(np.log10(sizes[usual])).astype(int)
    for digits in range(6, 10):  # a decimal of up to six digits survives, and nine always suffice
        scale = _EXACT_POWERS[np.maximum(places + digits, 0)]
        rounded = np.rint(wide[rows] * scale) / scale
        fits = rounded.astype(values.dtype) == values[rows]
        wide[rows[fits]] = rounded[fits]
        rows, places = rows[~fits], places[~fits]
    return wide


def _as_printed(values: np.ndarray) -> np.ndarray:
    distinct, codes = np.unique(values, return_inverse=True)
    return distinct.astype(str).astype(float)[codes]
