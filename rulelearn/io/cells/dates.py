"""Dates and times as people and spreadsheets write them, read with the day or the month first."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import numpy as np

from rulelearn.io.cells.numbers import to_ascii

_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_MONTHS = {name[:cut]: at for at, name in enumerate(_NAMES, 1) for cut in (3, 9)} | {"sept": 9}
_TIME = (
    r"(?:(?:t|,? +| at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)? ?(?P<zone>[-+]\d\d(?::?\d\d)?)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SHAPES = [
    re.compile(_WEEKDAY + shape + _TIME, re.ASCII)
    for shape in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"(?P<year>\d{4})年(?P<month>\d\d?)月(?P<day>\d\d?)日",
        rf"(?P<either>\d\d?)(?P<mark>[-/])(?P<other>\d\d?)(?P=mark){_YEAR}",
        r"(?P<either>\d\d?)\. ?(?P<other>\d\d?)\. ?(?P<year>\d{4})",
        r"(?P<either>\d\d)\.(?P<other>\d\d)\.(?P<year>\d\d)",  # 1.2.10 is a version
        rf"{_DAY}\.?[- /]?(?P<month>[a-z]{{3,9}})\.?,?[- /]?{_YEAR}",
        rf"(?P<month>[a-z]{{3,9}})\.?[- ]{_DAY},?[- ]{_YEAR}",
    )
]
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)", re.ASCII)
_PLAIN_ISO = re.compile(r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?", re.ASCII)
_SERIAL_ZERO = datetime(1899, 12, 30)

Pair = tuple[datetime | None, datetime | None]


def parse_date(text: str, *, declared: bool = False) -> Pair:
    """The moment with the day first, and with the month first; None where that is no date.

    A time with a zone becomes UTC. Years 69 to 99 are 1969 to 1999, and 00 to 68 are from 2000.
    Only a column `declared` to hold dates may have 20240131, 2024-01, 2024 or serial numbers.

    >>> [str(moment) for moment in parse_date("1/2/24 3:00 PM")]
    ['2024-02-01 15:00:00', '2024-01-02 15:00:00']
    """
    if _ISO.match(text):
        with suppress(ValueError, OverflowError):
            return (moment := iso_moment(text)), moment
    text = to_ascii(text).lower() if len(text) < 60 else ""
    for shape in _SHAPES:
        if found := shape.fullmatch(text):
            parts = found.groupdict()
            if "either" in parts:
                one, two = parts["either"], parts["other"]
                return _moment(parts, one, two), _moment(parts, two, one)
            same = _moment(parts, parts["day"], parts["month"])
            return same, same
    bare = _bare_date(text) if declared else None
    return bare, bare


def parse_dates(texts: Sequence[str], *, declared: bool) -> np.ndarray:
    """As `parse_date` for many: a row of two moments for each text, with NaT for None."""
    if all(map(_PLAIN_ISO.fullmatch, texts)):
        with suppress(ValueError):
            return np.array(texts, dtype="datetime64[us]").repeat(2).reshape(-1, 2)
    pairs = [parse_date(text, declared=declared) for text in texts]
    return np.array(pairs, dtype="datetime64[us]").reshape(-1, 2)


def is_date(text: str) -> bool:
    return any(parse_date(text))


def iso_moment(text: str) -> datetime:
    """An ISO 8601 date or time; in UTC if it has a zone."""
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _moment(parts: dict[str, str], day: str, month: str) -> datetime | None:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000
    hour = int(parts["hour"] or 0)
    if parts["half"] and hour <= 12:
        hour = hour % 12 + 12 * (parts["half"] == "pm")
    second = float((parts["second"] or "0").replace(",", "."))
    zone = (parts["zone"] or "+00").replace(":", "")
    offset = timedelta(hours=int(zone[:3]), minutes=int(zone[0] + (zone[3:] or "0")))
    try:
        number = _MONTHS.get(month) or int(month)
        moment = datetime(year, number, int(day), hour, int(parts["minute"] or 0), int(second))
        return moment + timedelta(seconds=second % 1) - offset
    except (ValueError, OverflowError):
        return None


def _bare_date(text: str) -> datetime | None:
    if re.fullmatch(r"[0-9]{5}(\.[0-9]+)?", text):
        return _SERIAL_ZERO + timedelta(seconds=round(float(text) * 86400))
    found = re.fullmatch(r"([12]\d{3})(?:(\d\d)(\d\d)|[-/](\d\d))?", text, re.ASCII)
    with suppress(ValueError):
        if found:
            return datetime(int(found[1]), int(found[2] or found[4] or 1), int(found[3] or 1))
    return None
