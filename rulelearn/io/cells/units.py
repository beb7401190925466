"""Units beside numbers: which are the same, and durations in any of theirs."""

import math
import re
from decimal import Decimal

SECONDS = "seconds"  # the unit of every duration

_LENGTHS = {  # in seconds. A month and a year have no fixed length
    "ms": Decimal("0.001"),
    SECONDS: Decimal(1),
    "minutes": Decimal(60),
    "hours": Decimal(3600),
    "days": Decimal(86_400),
    "weeks": Decimal(604_800),
}
_SPELLINGS = {
    SECONDS: "s sec secs second",
    "minutes": "min mins minute",
    "hours": "h hr hrs hour",
    "days": "day",
    "weeks": "week",
    "months": "month",
    "years": "yr yrs year",
    "lb": "lbs",
    "m2": "m²",
    "$": "us$ usd",
    "€": "eur",
    "£": "gbp",
    "₹": "inr",
    "zł": "pln",
    "kč": "czk",
    "kr": "kr.",
    "cad": "c$ ca$",
    "aud": "a$ au$",
    "nzd": "nz$",
    "brl": "r$",
}
_NAMES = {other: name for name, others in _SPELLINGS.items() for other in others.split()}
_CLOCK = re.compile(
    r"(?:(?P<days>-?\d{1,9}) days?,? )?(?P<sign>[-+]?)"
    r"(?P<hours>\d{1,9}):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:\.\d{1,9})?)"
)
_TIME_OF_DAY = re.compile(
    r"(?P<hours>-?\d{1,9}):(?P<minutes>\d\d)(?::(?P<seconds>[\d.]+))?(?: ?(?P<half>[AaPp][Mm]))?"
)
_ISO = re.compile(
    r"(?P<sign>-?)P(?=T?\d)(?:(?P<days>\d{1,9})D)?(?:T(?:(?P<hours>\d{1,9})H)?"
    r"(?:(?P<minutes>\d{1,9})M)?(?:(?P<seconds>\d{1,15}(?:\.\d{1,9})?)S)?)?"
)


def _name(unit: str) -> str:
    folded = unit.casefold().replace(" ", "").replace("\u03bc", "u")
    return _NAMES.get(folded, folded)


def converted(value: float, unit: str, to: str) -> float | None:
    """A number in another unit, or None unless the two are the same or both measure time.

    >>> converted(1.1, "h", "min"), converted(5, "USD", "$"), converted(5, "lb", "kg")
    (66.0, 5, None)
    """
    unit, to = _name(unit), _name(to)
    if unit == to:
        return value
    if unit in _LENGTHS and to in _LENGTHS:
        return float(Decimal(repr(float(value))) * _LENGTHS[unit] / _LENGTHS[to])
    return None


def clock_time(text: str) -> float:
    """As `duration`, but also hours and minutes alone, and a time of day since midnight.

    >>> [clock_time(text) for text in ("1:30", "12:01:05 AM", "1:30pm")]
    [5400.0, 65.0, 48600.0]
    """
    if not (found := _TIME_OF_DAY.fullmatch(text)):
        return duration(text)
    hours, half = found["hours"], (found["half"] or "").lower()
    hours = int(hours) % 12 + 12 * (half == "pm") if half else hours
    return duration(f"{hours}:{found['minutes']}:{found['seconds'] or '00'}")


def duration_text(microseconds: int) -> str:
    """
    >>> duration_text(93_600_500_000), duration_text(-60_000_000)
    ('26:00:00.5', '-0:01:00')
    """
    seconds, rest = divmod(abs(microseconds), 10**6)
    clock = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return "-" * (microseconds < 0) + clock + f".{rest:06}".rstrip("0").removesuffix(".")


def duration(text: str) -> float:
    """The seconds in a duration as a clock, pandas, a database or ISO 8601 writes it; else NaN.

    >>> [duration(text) for text in ("1:30:00", "-1 days +23:59:00", "PT1H30M", "1:30")]
    [5400.0, -60.0, 5400.0, nan]
    """
    if not (found := _CLOCK.fullmatch(text) or _ISO.fullmatch(text)):
        return math.nan
    days, *clock = (
        Decimal(found[unit] or 0) * _LENGTHS[unit] for unit in ("days", "hours", "minutes", SECONDS)
    )
    sign = -1 if found["sign"] == "-" else 1
    return float(days * (sign if found.re is _ISO else 1) + sign * sum(clock))
