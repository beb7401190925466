"""Numbers that are compared as any other, but that a condition prints in their own way."""

from decimal import Decimal

from rulelearn.base import as_text, quoted
from rulelearn.io.cells.units import SECONDS


class Seconds(float):
    """A duration. It is printed with its unit."""

    __slots__ = ()


class Percent(float):
    """A share beyond 100%. It is printed with its sign, since 1.5 could be taken for 1.5%."""

    __slots__ = ()


class BinaryCut(float):
    """The cut of a column that holds only 0 and 1. Above it is `= 1`, and the rest is `= 0`."""

    __slots__ = ()


# By the name that a model file gives each.
MARKED: dict[str, type[float]] = {"seconds": Seconds, "percent": Percent, "binary": BinaryCut}


def spelled(value: object) -> str:
    """One value of a condition, as a rules file writes it.

    >>> print(spelled(Seconds(90)), spelled(90.0), spelled("very high"), sep=", ")
    90 seconds, 90, "very high"
    """
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, Percent):
        return f"{Decimal(as_text(value)).scaleb(2):f}%"
    return f"{as_text(value)} {SECONDS}" if isinstance(value, Seconds) else as_text(value)
