"""Training columns whose values differ by less than float64, which models compare in, can show."""

from datetime import datetime

import numpy as np
import pandas as pd

from rulelearn.base import Array, InputError, warn
from rulelearn.base.values import to_seconds
from rulelearn.data.schema import Attribute

_EXACT = 2**53  # whole numbers up to here are all floats
_TOLERATED = 0.1  # the share of a column's distinct values that may be lost with only a warning
_FIRST, _LAST = to_seconds(datetime.min), to_seconds(datetime.max)


def comparable(attribute: Attribute, series: pd.Series, column: Array) -> Array:
    """The encoded column of `series`, after a warning or a refusal if it has merged values."""
    if attribute.kind not in ("numeric", "date"):
        return column
    name, is_date = attribute.name, attribute.kind == "date"
    if is_date and (outside := (column < _FIRST) | (column > _LAST)).any():
        raise InputError(
            f"column {name!r}, row {outside.argmax() + 1}: a date must be in the years 1 to 9999; "
            "correct it or leave it empty"
        )
    if column.dtype.kind == "f" and (count := np.count_nonzero(np.isinf(column))):
        warn(
            f"column {name!r} is infinite in {count:,} of {len(column):,} rows, which no threshold "
            "sets apart from the nearest finite values; if that matters, make them finite or gaps"
        )
    if not _may_merge(series, column):
        return column
    column = column.astype(float)
    given = series.astype(object) if series.dtype.kind == "f" else series
    pairs = pd.DataFrame({"given": given, "held": column}).dropna().drop_duplicates()
    merged = pairs["held"].duplicated()
    if merged.any():
        one, other = pairs["given"][pairs["held"] == pairs["held"][merged].iloc[0]].iloc[:2]
        limit = "times to about a microsecond" if is_date else "numbers to about 16 digits"
        fault = (
            f"column {name!r} has values that cannot be told apart, such as {one!s} and {other!s}, "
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
    if kind == "f":
        return getattr(series.dtype, "itemsize", 8) > 8
    if kind in "iuMm":
        size = max(abs(float(end.reduce(column, initial=0))) for end in (np.fmin, np.fmax))
        if kind in "iu":
            return size >= _EXACT
        if size >= _EXACT / 1e6 or "[ns" not in str(series.dtype):
            return size >= _EXACT / 1e6
        return bool((series.dt.nanosecond if kind == "M" else series.dt.nanoseconds).any())
    exact = ("integer", "decimal", "mixed-integer", "mixed-integer-float", "datetime")
    return series.dtype == object and pd.api.types.infer_dtype(series) in exact
