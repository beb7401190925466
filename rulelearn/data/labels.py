"""A table with its labels and weights, checked and encoded together."""

from collections.abc import Collection, Sequence
from typing import Any

import attrs
import numpy as np
import pandas as pd

from rulelearn.base import Array, Codes, Floats, InputError, Label, as_text, listing, plain
from rulelearn.base.limits import MAX_CLASSES
from rulelearn.data.cases import Cases
from rulelearn.data.columns import training_columns
from rulelearn.data.encoding import encode
from rulelearn.data.frames import as_column, as_frame, name_of
from rulelearn.data.order import column_order, row_hashes
from rulelearn.data.sampling import Prevalence, Sampling, at_prevalence
from rulelearn.data.weights import Weights
from rulelearn.io.cells.labels import SHEET_ERRORS, fold, merge, tidy
from rulelearn.io.cells.ordinal import Types
from rulelearn.io.columns.frames import cell_text


@attrs.frozen(eq=False)
class Labelled:
    """`labels` are positions in `classes`; `kept` lists the table rows of non-zero weight."""

    cases: Cases
    labels: Codes
    classes: tuple[Label, ...]
    weights: Floats | None
    kept: Codes
    importance: Floats | None = None
    sampling: Sampling | None = None


def encode_labelled(
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    types: Types | None = None,
    ignore: Collection[str] = (),
    prevalence: Prevalence | None = None,
    weights_as: str | None = None,
) -> Labelled:
    """Encode a training set. Classes run from the greatest weight.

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
    labels, classes = _training_labels(as_column(y), len(frame))
    given = Weights.of(sample_weight, len(frame), weights_as)
    kept = np.flatnonzero(given.mass(len(frame)))
    if len(kept) < len(frame):
        frame, labels, given = frame.iloc[kept], labels[kept], given.take(kept)
    weights, stated = at_prevalence(given, labels, classes, prevalence)
    cases, used = encode(frame, types=types, ignore=ignore), weights.for_learning()
    order = _class_order(cases, labels, np.bincount(labels, used.values, len(classes)))
    labels, ordered = np.argsort(order).astype(np.int16)[labels], tuple(classes[n] for n in order)
    sampling = Sampling.of(labels, ordered, given, weights, stated)
    return Labelled(cases, labels, ordered, used.values, kept, used.importance, sampling)


def factorize_labels(y: Any, rows: int) -> tuple[Codes, list[Label]]:
    """Codes for `y`, and its distinct labels in order of appearance, as Python values."""
    y = as_column(y)
    series = y if isinstance(y, pd.Series) else pd.Series(_one_column(y))
    if len(series) != rows:
        raise InputError(f"the table has {rows} rows but there are {len(series)} labels")
    codes, found = pd.factorize(series)
    classes = [cell_text(label) if isinstance(label, bytes) else plain(label) for label in found]
    gaps = np.flatnonzero((codes < 0) | (codes == (classes.index("") if "" in classes else -1)))
    if len(gaps):
        raise InputError(
            f"the target is missing (NaN) in {len(gaps)} of {rows} rows, first in row "
            f"{gaps[0] + 1}; fill it in or drop those rows"
        )
    _check_classes(classes)
    return codes, classes


def _training_labels(y: Any, rows: int) -> tuple[Codes, list[Label]]:
    """As `factorize_labels`, with the gaps and the spellings of text read as in a file.

    A class keeps its commonest spelling as it stands in `y`, so that predictions equal it.
    """
    codes, classes = factorize_labels(y, rows)
    declared = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
    if declared or not all(isinstance(label, str) for label in classes):
        return codes, classes
    keys = {fold(tidy(str(label))) for label in classes}
    if len(keys - {"", "?", *SHEET_ERRORS}) == len(classes):
        return codes, classes
    name, texts = name_of(y) or "y", np.array(classes, dtype=object)[codes]
    read = training_columns(pd.DataFrame({name: texts}), {name: "categorical"})[0][name]
    merged = factorize_labels(read, rows)[0]
    return merged, pd.Series(texts).groupby(merged).agg(lambda own: own.mode()[0]).tolist()


def as_known(y: Any, rows: int, classes: Sequence[Label]) -> Any:
    """The labels, with text spelled as a model's classes are, as a later file's would be."""
    codes, found = factorize_labels(y, rows)
    known = [label for label in classes if isinstance(label, str)]
    if not known or set(found) <= set(classes):
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(found, dtype=object)))
    texts = [tidy(as_text(label)) for label in found]
    merged = merge(texts, [1] * len(texts), known, keep_case=False)
    spelled = [
        text if text in known and own not in classes else own
        for own, text in zip(found, merged, strict=True)
    ]
    return np.array(spelled, dtype=object)[codes]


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


def _class_order(cases: Cases, labels: Codes, totals: Codes | Floats) -> list[int]:
    """Of two classes of one weight, the first has the case that sorts first."""
    totals = np.round(totals / totals.sum(), 12)  # the order of a sum moves its last digits
    if len(np.unique(totals[totals > 0])) == np.count_nonzero(totals):
        return np.argsort(-totals, kind="stable").tolist()
    columns = cases.select(column_order(cases, labels)).columns
    hashes = row_hashes(columns, len(cases))

    def key(code: int) -> tuple[float, list[float], int]:
        rows = np.flatnonzero(labels == code)
        return -totals[code], _least_case(columns, rows), int(hashes[rows].sum())

    return sorted(range(len(totals)), key=key)


def _least_case(columns: tuple[Array, ...], rows: Codes) -> list[float]:
    """The values of the case that sorts first among `rows`."""
    least = []
    for column in columns if len(rows) else ():
        values = np.nan_to_num(column[rows], nan=np.inf)
        least.append(float(values.min()))
        rows = rows[values == values.min()]
    return least
