"""A warning for values far outside those of the training rows, such as an age of 450."""

from bisect import bisect_left
from functools import lru_cache
from itertools import accumulate

import numpy as np

from policies.model.fitted import Fitted
from policies.model.profile.columns import ColumnProfile, attribute_of, column_of
from rulelearn import Cases
from rulelearn.base import warn
from rulelearn.base.errors import UnseenValueWarning
from rulelearn.data.scales import warn_unless_binary

_NEAREST, _FARTHEST = 2.0, 100.0  # how many times the training range a value may lie beyond it
_MILD = 5.0  # a squared ratio of the outer deciles' distances, up to which skew adds no room
_ENOUGH = 30  # cases, below which a range says less


def warn_of_outliers(fitted: Fitted, cases: Cases) -> None:
    """For each column that the model tests, and whose training range it has on record."""
    tested = {*fitted.needed} & {*cases.schema.names, *cases.amounts}
    for attribute, values in zip(cases.schema, cases.columns, strict=True):
        if attribute.name in tested:
            warn_unless_binary(attribute, values)
    for column in fitted.profile.columns if fitted.profile and len(cases) else ():
        attribute = attribute_of(cases.schema, column.name)
        bounded = attribute.ordinal or attribute.binary
        if column.name not in tested or bounded or len(set(column.span)) < 2:
            continue
        values, (low, high) = column_of(cases, column.name), limits(column)
        if np.fmin.reduce(values) < low or np.fmax.reduce(values) > high:
            rows = np.flatnonzero((values < low) | (values > high))

            first, least, most = map(attribute.spell, (float(values[rows[0]]), *column.span))
            message = (
                f"column {column.name!r} has values far outside the training range of {least} to "
                f"{most}, such as {first}; check their unit, and whether they mark gaps"
            )
            warn(UnseenValueWarning(message, column.name))


@lru_cache(maxsize=1024)
def limits(column: ColumnProfile) -> tuple[float, float]:
    """The least and the greatest value that is not far out. A long tail has more room."""
    least, most = column.span
    edges, totals = (*column.cuts, most), list(accumulate(column.counts[1:-1]))
    low, middle, high = (edges[bisect_left(totals, q * totals[-1])] for q in (0.09, 0.49, 0.89))
    room = (most - least) * max(1.0, _ENOUGH / max(totals[-1], 1.0))
    below = _stretch(middle - least, middle - low, high - middle)
    above = _stretch(most - middle, high - middle, middle - low)
    return least - below * room, most + above * room


def _stretch(end: float, decile: float, opposite: float) -> float:
    """How long a tail is, from the distances of its end and the outer deciles to the median."""
    if not end:
        return _NEAREST
    if not (decile and opposite):
        return min(_FARTHEST, _NEAREST * (end / decile) ** 2) if decile else _FARTHEST
    skew = max(1.0, (decile / opposite) ** 2 / _MILD)
    return min(_FARTHEST, max(_NEAREST, end / decile) * skew)
