"""A table with its labels and weights, checked and encoded together."""

from collections.abc import Collection, Mapping
from typing import Any

import attrs
import numpy as np
import pandas as pd

from rulelearn.base import Codes, Floats, InputError, Label, as_text, listing, plain
from rulelearn.base.limits import MAX_CLASSES
from rulelearn.data.cases import Cases
from rulelearn.data.encoding import encode
from rulelearn.data.frames import as_frame

_GRAIN = 2.0**-20  # weights are multiples of this, so their sums are exact in any order


@attrs.frozen(eq=False)
class Labelled:
    """`labels` are positions in `classes`; `kept` lists the table rows of non-zero weight."""

    cases: Cases
    labels: Codes
    classes: tuple[Label, ...]
    weights: Floats | None
    kept: Codes


def encode_labelled(
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    types: Mapping[str, str] | None = None,
    ignore: Collection[str] = (),
) -> Labelled:
    """Encode a training set. Classes run from the most frequent.

    Equally frequent classes are ordered by their cases, never by their names, so that renaming a
    class cannot change a tie-break in any learner.
    """
    frame = as_frame(X)
    if len(frame) == 0:
        raise InputError("the table has no rows (0 sample(s)); at least one is needed")
    if frame.shape[1] == 0:
        raise InputError(
            "the table has no attributes beside the target: "
            f"0 feature(s) (shape={frame.shape}) while a minimum of 1 is required."
        )
    labels, classes = factorize_labels(y, len(frame))
    weights = check_weights(sample_weight, len(frame))
    kept = np.arange(len(frame))
    if weights is not None and not weights.all():
        kept = np.flatnonzero(weights)
        frame, labels, weights = frame.iloc[kept], labels[kept], weights[kept]
    cases = encode(frame, types=types, ignore=ignore)
    weights = _as_counts(weights)
    order = _class_order(cases, labels, np.bincount(labels, weights, len(classes)))
    labels = np.argsort(order).astype(np.int16)[labels]
    return Labelled(cases, labels, tuple(classes[code] for code in order), weights, kept)


def factorize_labels(y: Any, rows: int) -> tuple[Codes, list[Label]]:
    """Codes for `y`, and its distinct labels in order of appearance, as Python values."""
    series = y if isinstance(y, pd.Series) else pd.Series(_one_column(y))
    if len(series) != rows:
        raise InputError(f"the table has {rows} rows but there are {len(series)} labels")
    codes, found = pd.factorize(series)
    classes = [plain(label) for label in found]
    gaps = np.flatnonzero((codes < 0) | (codes == (classes.index("") if "" in classes else -1)))
    if len(gaps):
        raise InputError(
            f"the target is missing (NaN) in {len(gaps)} of {rows} rows, first in row "
            f"{gaps[0] + 1}; fill it in or drop those rows"
        )
    _check_classes(classes)
    return codes, classes


def _one_column(y: Any) -> Any:
    if y is None:
        raise InputError("learning requires y to be passed, but the target y is None")
    array = np.asarray(y)
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise InputError(f"y should be a 1d array of labels, not one of shape {array.shape}")
    return y if isinstance(y, list) else array


def _check_classes(classes: list[Any]) -> None:
    odd = [
        label
        for label in classes
        if not isinstance(label, Label) or (isinstance(label, float) and not label.is_integer())
    ]
    if any(isinstance(label, complex) for label in odd):
        raise InputError("Complex data not supported: the target holds complex numbers")
    if odd:
        raise InputError(
            f"Unknown label type: the target holds {listing(odd, 3)}. Classes must be text, whole "
            "numbers or booleans; group a continuous target into classes first"
        )
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"the target has {len(classes):,} classes, and the limit is {MAX_CLASSES:,}; "
            "is it the right column?"
        )
    if len({as_text(label) for label in classes}) < len(classes):
        raise InputError(f"the target mixes text and numbers for one class: {listing(classes)}")


def check_weights(sample_weight: Any, rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    try:
        weights = np.asarray(sample_weight, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"sample_weight must hold numbers: {error}") from error
    if weights.shape not in ((), (rows,)):
        raise InputError(f"sample_weight has shape {weights.shape}, but there are {rows} rows")
    if not np.isfinite(weights).all() or (weights < 0).any():
        raise InputError("sample_weight must be finite and not negative")
    if not weights.any():
        raise InputError("sample_weight is all zero; at least one weight must be above zero")
    return np.broadcast_to(weights, rows)


def _as_counts(weights: Floats | None) -> Floats | None:
    """Whole weights count as repeated cases. Others are relative, and scaled to average 1."""
    if weights is None:
        return None
    if (weights % 1).any():
        weights = np.maximum(np.round(weights / weights.mean() / _GRAIN), 1) * _GRAIN
    return None if (weights == 1).all() else np.array(weights)


def _class_order(cases: Cases, labels: Codes, totals: Codes | Floats) -> list[int]:
    def key(code: int) -> tuple[float, list[float]]:
        tied = totals[code] > 0 and np.count_nonzero(totals == totals[code]) > 1
        return -totals[code], _least_case(cases, np.flatnonzero(labels == code)) if tied else []

    return sorted(range(len(totals)), key=key)


def _least_case(cases: Cases, rows: Codes) -> list[float]:
    """The values of the case that sorts first among `rows`."""
    least = []
    for column in cases.columns:
        values = np.nan_to_num(column[rows], nan=np.inf)
        least.append(float(values.min()))
        rows = rows[values == values.min()]
    return least
