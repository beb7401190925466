"""Ordered columns that are more than plain numbers: levels, durations, units, and 0 and 1."""

from typing import Any

import numpy as np
import pandas as pd

from rulelearn.base import Array, Codes, Floats, InputError, as_text, listing, warn
from rulelearn.base.errors import UnseenValueWarning
from rulelearn.data.schema import Attribute
from rulelearn.io.cells.ordinal import in_order, positions, stated_levels
from rulelearn.io.cells.units import SECONDS, converted

_GLANCE = 100  # rows that rule out most columns as binary


def ordinal_attribute(name: str, series: pd.Series, given: Any) -> Attribute | None:
    """The attribute, if the column's dtype or its `given` type puts its categories in order."""
    own = series.cat.categories if has_order(series) else ()
    levels = tuple(filter(None, dict.fromkeys(map(as_text, own))))
    stated = stated_levels(name, given)
    if stated is None and (given is not None or not levels):
        return None
    if stated or not levels:
        levels = tuple(in_order(series, stated or (), name).categories)
    return Attribute(name, "ordinal", levels)


def has_order(series: pd.Series) -> bool:
    return isinstance(series.dtype, pd.CategoricalDtype) and bool(series.cat.ordered)


def level_positions(attribute: Attribute, codes: Codes, texts: list[str]) -> Floats:
    """The encoded column, from each row's code among `texts`. What is no level is a gap."""
    places, others = positions(np.array(texts, dtype=object), attribute.values)
    if others:
        warn(
            f"column {attribute.name!r} has {listing(others, 4)}, which the model's order lacks, "
            f"so they count as gaps; its levels are {listing(attribute.values)}"
        )
    return np.append(np.where(places < 0, np.nan, places), np.nan)[codes]


def is_duration(series: pd.Series) -> bool:
    return bool(series.dtype.kind == "m")


def numeric_attribute(name: str, series: pd.Series, column: Array, unit: str) -> Attribute:
    """The attribute of a series of numbers, encoded as `column` and read in `unit`."""
    unit = SECONDS if is_duration(series) or converted(1, unit, SECONDS) == 1 else unit
    if unit == "%":
        largest = np.abs(column[np.isfinite(column)]).max(initial=1)
        return Attribute(name, "numeric", unit=unit, largest=float(largest))
    binary = not (unit or _others(column[:_GLANCE]).any() or _others(column).any())
    binary = binary and bool((column == 0).any() and (column == 1).any())
    return Attribute(name, "numeric", unit=unit, binary=binary)


def _others(column: Array) -> Array:
    """True for a value that is not 0, 1 or a gap."""
    return (column != 0) & (column != 1) & (column == column)


def on_scale(attribute: Attribute, series: pd.Series, column: Array, *, current: bool) -> Array:
    """A later table's numbers in the attribute's own unit.

    A model that is not `current` has no record of its units, and takes durations as seconds.
    """
    name, unit = attribute.name, attribute.unit
    if current and unit != SECONDS and is_duration(series) and series.notna().any():
        if unit and (length := converted(1, unit, SECONDS)):
            return column / length
        fault = f"column {name!r} holds durations, but was in {unit or 'plain numbers'} in training"
        if unit:
            raise InputError(f"{fault}; give it as numbers in that unit")
        warn(f"{fault}. They were read as seconds; for another unit, give them as numbers")
    return column


def warn_unless_binary(attribute: Attribute, column: Array) -> None:
    if attribute.binary and (others := _others(column)).any():
        shown = ", ".join(map(as_text, np.unique(column[others])[:4]))
        message = (
            f"column {attribute.name!r} held only 0 and 1 in training, but has {shown}. "
            "A number above 0 counts as 1, and any other as 0"
        )
        warn(UnseenValueWarning(message, attribute.name))
