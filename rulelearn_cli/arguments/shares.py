"""Rates as people type them: 0.4, 0,4 or 40%."""

import math

from rulelearn import InputError
from rulelearn.io.cells.numbers import typed_number


def share(text: str, flag: str) -> float:
    """A fraction from 0 to 1.

    >>> share("40%", "--hide"), share("0,5 %", "--hide"), share(".25", "--hide")
    (0.4, 0.005, 0.25)
    """
    value, unit = typed_number(text.strip(), ".", within=(0, 1))
    if not math.isnan(value) and unit in ("", "%"):
        return value
    raise InputError(
        f"{flag} takes a fraction from 0 to 1 or a percentage, such as 0.05 or 5%; got {text!r}"
    )
