"""Rates as people type them: 0.4, 0,4 or 40%."""

from rulelearn import InputError
from rulelearn.io.cells.numbers import parse_number


def share(text: str, flag: str) -> float:
    """A fraction from 0 to 1.

    >>> share("40%", "--hide"), share("0,5 %", "--hide"), share(".25", "--hide")
    (0.4, 0.005, 0.25)
    """
    number = parse_number(text.strip())
    for value in (number.point, number.comma):
        if 0 <= value <= 1 and number.unit in ("", "%"):
            return value
    raise InputError(
        f"{flag} takes a fraction from 0 to 1 or a percentage, such as 0.05 or 5%; got {text!r}"
    )
