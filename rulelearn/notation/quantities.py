"""A number that a person typed for an attribute, in that attribute's own unit."""

import math
import re

from rulelearn.base import InputError, warn
from rulelearn.data import Attribute
from rulelearn.io.cells.numbers import UNIT, is_currency, typed_number
from rulelearn.io.cells.units import SECONDS, clock_time, converted

_BRACKETED = re.compile(r"[(\[]\s*([^()\[\]]+?)\s*[)\]]\s*$")


def quantity(attribute: Attribute, text: str, decimal: str | None = None) -> float:
    """The value, or NaN if the text is no number. A time is converted, and other units refused.

    >>> quantity(Attribute("wait", "numeric", unit="min"), "1.5 hours")
    90.0
    """
    name, own = attribute.name, attribute.unit or _unit_in(attribute.name)
    try:
        value, unit = typed_number(text, decimal)
    except InputError as error:
        raise InputError(f"{name!r}: {error}") from None
    if math.isnan(value):
        value, unit = clock_time(text), SECONDS
        if math.isnan(value) or converted(value, unit, own) is None:
            return math.nan
    if not unit:
        if attribute.unit == "%" and abs(value) > (attribute.largest or math.inf):
            raise InputError(f"{name!r} is a percentage; write {text}% or a fraction")
        return value
    if unit == "%" and not attribute.unit:
        return value
    if not own:
        if not is_currency(unit) and not _names(name, unit):
            warn(
                f"{name!r} had no unit in training, so {text[:80]!r} was read as {value:g}; if "
                f"the column is not in {unit}, convert it, and otherwise leave the unit out"
            )
        return value
    if (result := converted(value, unit, own)) is None:
        raise InputError(f"{name!r} is in {own}, not {unit}; convert {text[:80]!r}")
    return result


def _unit_in(name: str) -> str:
    """The unit that a name states in brackets, as `weight (kg)` does."""
    found = _BRACKETED.search(name)
    return found[1] if found and UNIT.fullmatch(f" {found[1]}", 1) else ""


def _names(name: str, unit: str) -> bool:
    """Whether the unit is a word of the name, as in `weight_kg`."""
    return any(converted(2, unit, word) == 2 for word in re.split(r"[\s_]+", name))
