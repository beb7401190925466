"""Rates and numbers of places as people type them: 0.4, 0,4 or 40%, and 1,000."""

import math
import re
from collections.abc import Iterator
from typing import Any

from domains import Domain
from rulelearn.base import InputError, find_label
from rulelearn.io.cells.numbers import typed_number
from rulelearn_cli.flags import FitFlags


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


def share_if_given(text: str | None, flag: str) -> float | None:
    return None if text is None else share(text, flag)


def shares(texts: list[str] | None, flag: str, form: str) -> tuple[tuple[str, float], ...] | None:
    """Each LABEL=SHARE of a repeated flag, whose `form` is shown if one is not."""
    return tuple((label, share(text, flag)) for label, text in _pairs(texts, flag, form)) or None


def places(texts: list[str], rows: int) -> dict[str, int]:
    """The ACTION=N of `--capacity`. A percentage is of the `rows`.

    >>> places(["call=1,000", "visit = 1.500", "write=29%"], 100)
    {'call': 1000, 'visit': 1500, 'write': 29}
    """
    found = {}
    for action, text in _pairs(texts, "--capacity", "ACTION=N, as call=1000"):
        value, unit = typed_number(text, "," if re.search(r"\.\d{3}$", text) else ".")
        if unit == "%":
            value = round(share(text, "--capacity") * rows, 6) // 1
        elif unit or not (value >= 0 and value.is_integer()):
            raise InputError(f"--capacity takes a whole number of places, or as 10%; got {text!r}")
        if action in found:
            raise InputError(f"the limit on {action!r} is repeated; keep one")
        found[action] = int(value)
    return found


def _pairs(texts: list[str] | None, flag: str, form: str) -> Iterator[tuple[str, str]]:
    for text in texts or ():
        label, _, value = text.rpartition("=")
        if not label.strip():
            raise InputError(f"{flag} takes {form}; got {text!r}")
        yield label.strip(), value.strip()


def cap_parameters(table: Domain, flags: FitFlags) -> dict[str, Any]:
    """The estimator's parameters for --max-rate, --confidence and --rate-of."""
    if not flags.max_rate:
        if flags.confidence or flags.rate_of:
            raise InputError("--confidence and --rate-of need a cap: give --max-rate")
        return {}
    classes = table.y.unique().tolist()
    parameters: dict[str, Any] = {"max_rate": tuple(_cap(text, classes) for text in flags.max_rate)}
    if flags.confidence is not None:
        parameters["confidence"] = share(flags.confidence, "--confidence")
    if flags.rate_of is not None:
        parameters["rate_of"] = flags.rate_of.strip().lower()
    return parameters


def _cap(text: str, classes: list[Any]) -> tuple[tuple[str, str], float]:
    """One TRUE:PREDICTED=RATE. Labels may hold `:` and `=` too, so the classes are looked up."""
    labels, _, rate = text.rpartition("=")
    pairs = [(labels[:at], labels[at + 1 :]) for at, sign in enumerate(labels) if sign == ":"]
    if not pairs:
        raise InputError(f"--max-rate takes TRUE:PREDICTED=RATE, as fraud:pay=1%; got {text!r}")
    pair = max(pairs, key=lambda pair: [find_label(label, classes) is not None for label in pair])
    return pair, share(rate, "--max-rate")
