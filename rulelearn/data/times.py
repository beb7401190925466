"""Columns of times: as values that sort from the earliest, and as a model's categories."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from rulelearn.base import Array, InputError, as_text
from rulelearn.io.cells.dates import parse_dates
from rulelearn.io.cells.numbers import parse_number
from rulelearn.io.cells.units import clock_time


def sortable(column: pd.Series, name: str) -> pd.Series:
    """The column, with text read as numbers or dates. It has no gaps, and `name` is for messages.

    >>> sortable(pd.Series(["13/1/2024", "2/11/2023"]), "the time").dt.year.tolist()
    [2024, 2023]
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        if column.cat.ordered:
            return column
        column = column.astype(column.cat.categories.dtype)
    column = column.infer_objects()
    if not (dtypes.is_object_dtype(column) or dtypes.is_string_dtype(column)):
        return _as_months(column) if dtypes.is_float_dtype(column) else column
    codes, distinct = pd.factorize(column)
    texts = [as_text(value).strip() for value in distinct]
    numbers = np.array([parse_number(text)[:2] for text in texts])
    readings = _complete(numbers) or _complete(dates := parse_dates(texts, declared=True))
    if not readings:
        unread = min(pd.isna(numbers).T.tolist() + pd.isna(dates).T.tolist(), key=sum).index(True)
        raise InputError(
            f"{name} has {texts[unread]!r} in row {np.argmax(codes == unread) + 1}, which cannot "
            "be put in order with the others; give dates, as 2024-01-31, or numbers"
        )
    first, last = (np.unique(readings[end], return_inverse=True)[1] for end in (0, -1))
    if (first != last).any():
        raise InputError(
            f"{name} has {texts[np.argmax(readings[0] != readings[-1])]!r}, which can be read in "
            "two ways that order the rows differently; write dates as 2024-01-31, and numbers "
            "without separators"
        )
    return sortable(pd.Series(readings[0][codes], index=column.index, name=column.name), name)


def _as_months(numbers: pd.Series) -> pd.Series:
    """The numbers, or dates if each is a month and year that reads as a decimal, as 07.2020."""
    values = numbers.to_numpy(float).clip(0, 13)
    month, year = np.divmod(np.round(values * 10_000), 10_000)
    whole = np.isclose(values, month + year / 10_000, rtol=1e-7, atol=0)
    if not (whole & (month >= 1) & (month <= 12) & (year >= 1900) & (year <= 2100)).all():
        return numbers
    months = ((year - 1970) * 12 + month - 1).astype(int).astype("datetime64[M]")
    return pd.Series(months.astype("datetime64[s]"), index=numbers.index, name=numbers.name)


def _complete(readings: Array) -> list[Array]:
    """Of two ways to read some texts, those that read them all."""
    return [values for values in readings.T if not pd.isna(values).any()]


def written_as(values: pd.Index, known: Sequence[str]) -> pd.Index:
    """Dates and seconds as the `known` categories that mean them, for a model that has those.

    >>> list(written_as(pd.DatetimeIndex(["2011-12-01"]), ["Nov-2011", "Dec-2011"]))
    ['Dec-2011']
    """
    if values.dtype.kind == "M":
        pairs = parse_dates(known, declared=False)
        meanings = np.where(pairs[:, 0] == pairs[:, 1], pairs[:, 0], np.datetime64("NaT"))
        texts = dict(zip(pd.DatetimeIndex(meanings), known, strict=True))
    elif values.dtype.kind in "if":
        texts = {clock_time(text): text for text in known if ":" in text}
    else:
        return values
    return values.map(lambda value: texts.get(value, value)) if texts else values
