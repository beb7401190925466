"""Later tables, brought into line with a fitted model."""

from collections.abc import Collection, Sequence
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators import Costs, Problem
from evaluators.outcome import encode_labels
from policies.model.fitted import Fitted
from policies.model.outliers import warn_of_outliers
from rulelearn import Cases, InputError, encode
from rulelearn.base import Array, Codes, Label, listing
from rulelearn.data import Prevalence, Sampling, as_frame
from rulelearn.data.columns import NO_READING, training_columns
from rulelearn.data.frames import name_of, spelled_as
from rulelearn.data.labels import as_known
from rulelearn.data.sampling import at_prevalence
from rulelearn.data.weights import Weights
from rulelearn.io import Reading, reading_of
from rulelearn.io.formats.frames import named_frame


def has_names(X: Any) -> bool:
    return named_frame(X)[1]


def training_reading(problem: Problem, X: Any, y: Any) -> Reading:
    """How the attributes were read, the columns that costs are per, and a target from a file."""
    frame, reading = as_frame(X), problem.schema.reading or NO_READING
    amounts = frame[list(problem.schema.amounts)]
    others = training_columns(amounts, dict.fromkeys(amounts, "numeric"))[1].columns
    probe = pd.DataFrame(columns=[name_of(y)])
    probe.attrs = frame.attrs
    target = () if name_of(y) in frame else (reading_of(probe) or reading.restrict(())).columns
    return attrs.evolve(reading, columns=(*reading.columns, *others, *target))


def aligned(fitted: Fitted, X: Any) -> pd.DataFrame:
    """Columns match by name; by position when either table has no names."""
    frame, named = named_frame(X)
    ours, theirs = set(fitted.columns), set(frame.columns)
    numbered = isinstance(X, pd.DataFrame) and theirs >= ours
    if numbered or (named and (fitted.named or theirs >= ours or theirs < ours)):
        return spelled_as(frame, fitted.columns)
    if frame.shape[1] != len(fitted.columns):
        raise InputError(
            f"X has {frame.shape[1]} features, but PolicyClassifier is expecting "
            f"{len(fitted.columns)} features as input"
        )
    return frame.set_axis(list(fitted.columns), axis=1)


def as_cases(fitted: Fitted, X: Any) -> Cases:
    return encoded(fitted, aligned(fitted, X))


def encoded(
    fitted: Fitted, frame: pd.DataFrame, amounts: Sequence[str] = (), also: Collection[str] = ()
) -> Cases:
    """An aligned table, carrying the left-out columns that the model reads and any `amounts`.

    It may lack any attribute that the model does not need, but for those in `also`.
    """
    if absent := [name for name in getattr(fitted.model, "amounts", ()) if name not in frame]:
        raise InputError(
            f"the table lacks the column {listing(absent)}, whose amount has a say in each decision"
        )
    if absent := [name for name in fitted.schema.names if name not in frame.columns]:
        needed = {*fitted.needed, *amounts, *also}
        frame = frame.reindex(columns=[*frame.columns, *(n for n in absent if n not in needed)])
    cases = encode(frame, fitted.schema.carrying({*fitted.schema.amounts, *amounts}))
    warn_of_outliers(fitted, cases)
    return cases


def labelled(
    fitted: Fitted,
    X: Any,
    y: Any,
    *,
    costs: Costs | None = None,
    sample_weight: Any = None,
    prevalence: Prevalence | None = None,
    weights_as: str | None = None,
    whole: bool = False,
) -> Problem:
    """Labelled rows in a fitted model's own codes, to judge it on.

    No row is dropped, and the weights keep their total: the user's own, or the number of rows.
    Without `weights_as`, whole weights are taken as the model's were. A `whole` table must have
    even the attributes that the model does not need.
    """
    frame, matrix = aligned(fitted, X), fitted.matrix(costs)
    if len(frame) == 0:
        raise InputError("the table has no rows to measure on")
    frame = spelled_as(frame, (*fitted.columns, *matrix.columns))
    cases = encoded(fitted, frame, matrix.columns, fitted.schema.names if whole else ())
    labels = encode_labels(as_known(y, len(frame), fitted.classes), len(frame), fitted.classes)
    usual = fitted.sampling.weights_as if fitted.sampling else None
    given = Weights.of(sample_weight, len(frame), weights_as, whole=usual)
    used, stated = at_prevalence(given, labels, fitted.classes, prevalence)
    sampling = Sampling.of(labels, fitted.classes, given, used, stated)
    amounts = matrix.amounts(frame, reading=fitted.reading or Reading())
    rows = amounts, np.arange(len(frame)), used.importance, sampling
    return Problem(cases, labels, used.values, matrix, fitted.tariff(costs), *rows)


def lab_cases(fitted: Fitted, known: pd.DataFrame, lab: Any) -> Cases:
    """The answers to `known`'s gaps. The lab needs only the columns that are for sale."""
    frame, schema = aligned(fitted, lab), fitted.schema
    priced = np.array(schema.names, dtype=object)[fitted.tariff().for_sale]
    if absent := [name for name in priced if name not in frame.columns]:
        raise InputError(f"the lab table lacks the column {listing(absent)}, which is for sale")
    ours, theirs = known.index, frame.index
    if isinstance(lab, pd.DataFrame) and len(ours) == len(theirs) and not ours.equals(theirs):
        counted = pd.RangeIndex(len(ours))
        if set(ours) == set(theirs) or not (ours.equals(counted) or theirs.equals(counted)):
            raise InputError(
                "the lab table's rows do not line up with the cases: the indexes differ; "
                "pass lab.loc[known.index]"
            )
    cases = encode(frame.reindex(columns=list(schema.names)), schema)
    warn_of_outliers(fitted, cases)
    return cases


def as_labels(labels: Sequence[Label], used: Codes | None = None) -> Array:
    """Labels as an array of their own type; those at the codes `used`, if given."""
    kinds = {type(label) for label in labels}
    if used is not None and len(kinds) > 1:
        distinct, used = np.unique(used, return_inverse=True)
        labels = [labels[code] for code in distinct]
        kinds = {type(label) for label in labels}
    array = np.array(labels, dtype=object if str in kinds or len(kinds) > 1 else None)
    return array if used is None else array[used]
