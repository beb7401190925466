"""Training columns whose values differ by less than float64, which models compare in, can show."""

from datetime import datetime

import numpy as np
import pandas as pd

from rulelearn.base import Array, InputError, warn
from rulelearn.base.values import to_seconds
from rulelearn.data.schema import Attribute

_EXACT = 2**53  # whole numbers up to here are all floats
_TOLERATED = 0.1  # the share of a column's distinct values that may be lost with only a warning
_FIRST, _LAST = to_seconds(datetime.min), to_seconds(datetime(9999, 12, 31, 23, 59, 59, 999_900))


def comparable(attribute: Attribute, series: pd.Series, column: Array) -> Array:
    """The encoded column of `series`, after a warning or a refusal if it has merged values."""
    name, is_date = attribute.name, attribute.kind == "date"
    if is_date and (outside := (column < _FIRST) | (column > _LAST)).any():
        raise InputError(
            f"column {name!r}, row {outside.argmax() + 1}: a date must be in the years 1 to 9999; "
            "correct it or leave it empty"
        )
    if not _may_merge(series, column):
        return column
    column = column.astype(float)
    pairs = pd.DataFrame({"given": series.array, "held": column}).dropna().drop_duplicates()
    merged = pairs["held"].duplicated()
    if merged.any():
        one, other = pairs["given"][pairs["held"] == pairs["held"][merged].iloc[0]].iloc[:2]
        limit = "times to about a microsecond" if is_date else "numbers to about 16 digits"
        fault = (
            f"column {name!r} has values that cannot be told apart, such as {one} and {other}, "
            f"since models compare {limit}"
        )
        remedy = "subtract the least value from all, or leave the column out if it identifies rows"
        if merged.mean() > _TOLERATED:
            raise InputError(f"{fault}; {remedy}")
        warn(f"{fault}. They count as equal; if that matters, {remedy}")
    return column


def _may_merge(series: pd.Series, column: Array) -> bool:
    """A quick test, which ordinary columns fail."""
    kind = series.dtype.kind
    if kind == "M":
        return bool(series.dt.nanosecond.fillna(0).any())
    if kind == "f":
        return bool(series.dtype.itemsize > 8)
    if kind in "iu":
        ends = (reduce(column, initial=0) for reduce in (np.fmin.reduce, np.fmax.reduce))
        return max(abs(float(end)) for end in ends) >= _EXACT
    exact = ("integer", "decimal", "mixed-integer", "mixed-integer-float", "datetime")
    return series.dtype == object and pd.api.types.infer_dtype(series) in exact
