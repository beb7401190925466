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
MONTHS = {name[:cut]: at for at, name in enumerate(_NAMES, 1) for cut in (9, 3)} | {"sept": 9}
_TIME = (
    r"(?:(?:t|:|,? +| at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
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
        rf"(?P<month>[a-z]{{3,9}})\.?[- /]{_DAY},?[- /]{_YEAR}",
        r"(?P<year>\d{4})[- /]?(?P<month>[a-z]{3,9})[- /]?(?P<day>\d\d?)",
    )
]
# As C and Java print a moment, with the year last.
_YEAR_LAST = re.compile(r"(\w{3} \w{3}) +(\d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})")
_LONG_YEAR = r"(?P<year>[12]\d{3})"
_PERIODS = [
    re.compile(shape, re.ASCII)
    for shape in (
        rf"(?P<month>[a-z]{{3,9}})\.?,?[- /]?{_LONG_YEAR}",
        rf"{_LONG_YEAR}[- /]?(?P<month>[a-z]{{3,9}})",
        rf"{_LONG_YEAR}(?:m|年)(?P<month>\d\d?)月?",
        rf"{_LONG_YEAR}[- /]?q(?P<quarter>[1-4])",
        rf"q(?P<quarter>[1-4])[- /]?{_LONG_YEAR}",
        rf"{_LONG_YEAR}-?w(?P<week>\d\d)(?:-?(?P<weekday>[1-7]))?",
    )
]
# Months that may be something else: a season, a file number, or a range that Excel mangled.
_DOUBTFUL = [
    re.compile(shape, re.ASCII)
    for shape in (
        r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d)",
        r"(?P<month>\d\d?)[-/.](?P<year>(?:19|20)\d\d)",
        r"(?P<month>[a-z]{3,9})(?:-| ?')(?P<year>\d\d)",
    )
]
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)|[12]\d{7}T\d{4}", re.ASCII)
_PLAIN_ISO = re.compile(r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?", re.ASCII)
_SERIAL_ZERO = datetime(1899, 12, 30)

Pair = tuple[datetime | None, datetime | None]


def parse_date(text: str, *, declared: bool = False) -> Pair:
    """The moment with the day first, and with the month first; None where that is no date.

    A time with a zone becomes UTC. Years 69 to 99 are 1969 to 1999, and 00 to 68 are from 2000.
    A month, quarter or week is its first day. Only a column `declared` to hold dates may have
    20240131, 2024 or serial numbers.

    >>> [str(moment) for moment in parse_date("1/2/24 3:00 PM")]
    ['2024-02-01 15:00:00', '2024-01-02 15:00:00']
    >>> [str(parse_date(text)[0])[:10] for text in ("Dec-2011", "2011Q4", "2011-W01")]
    ['2011-12-01', '2011-10-01', '2011-01-03']
    """
    if any(days := _days(text)):
        return days
    text = _folded(text)
    start = _period(text, _PERIODS + _DOUBTFUL) or (_bare_date(text) if declared else None)
    return start, start


def _folded(text: str) -> str:
    return to_ascii(text).lower() if len(text) < 60 else ""


def _days(text: str) -> Pair:
    if _ISO.match(text):
        with suppress(ValueError, OverflowError):
            return (moment := iso_moment(text)), moment
    text = _folded(text)
    if found := _YEAR_LAST.fullmatch(text):
        text = found.expand(r"\1 \2 \4 \3")
    for shape in _SHAPES:
        if found := shape.fullmatch(text):
            parts = found.groupdict()
            if "either" in parts:
                one, two = parts["either"], parts["other"]
                return _moment(parts, one, two), _moment(parts, two, one)
            same = _moment(parts, parts["day"], parts["month"])
            return same, same
    return None, None


def _period(text: str, shapes: Sequence[re.Pattern[str]]) -> datetime | None:
    for found in filter(None, (shape.fullmatch(text) for shape in shapes)):
        parts, year = found.groupdict(), _year(found["year"])
        with suppress(ValueError):
            if "week" in parts:
                return datetime.fromisocalendar(
                    year, int(parts["week"]), int(parts["weekday"] or 1)
                )
            if "quarter" in parts:
                return datetime(year, 3 * int(parts["quarter"]) - 2, 1)
            return datetime(year, MONTHS.get(parts["month"]) or int(parts["month"]), 1)
    return None


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) > 2 else 1900 if int(digits) >= 69 else 2000)


def parse_dates(texts: Sequence[str], *, declared: bool) -> np.ndarray:
    """As `parse_date` for many: a row of two moments for each text, with NaT for None."""
    if all(map(_PLAIN_ISO.fullmatch, texts)):
        with suppress(ValueError):
            return np.array(texts, dtype="datetime64[us]").repeat(2).reshape(-1, 2)
    pairs = [parse_date(text, declared=declared) for text in texts]
    return np.array(pairs, dtype="datetime64[us]").reshape(-1, 2)


def is_date(text: str) -> bool:
    """Whether a text names a day. A month or a quarter may well be the name of a column."""
    return any(_days(text))


def is_period(text: str) -> bool:
    """Whether a text can only be a month, a quarter or a week."""
    return _period(_folded(text), _PERIODS) is not None


def are_months(texts: Sequence[str]) -> bool:
    """Whether all read as months, like 2011-12 or Dec-11, and are not seasons, like 2010-11."""
    if all(
        text[:4].isdecimal() and text[5:] == f"{(int(text[:4]) + 1) % 100:02}" for text in texts
    ):
        return False
    return all(_period(_folded(text), _PERIODS + _DOUBTFUL) for text in texts)


def may_be_day(text: str) -> bool:
    """Whether a month such as Dec-11 could also be the 11th of December."""
    return bool(re.fullmatch(r"[A-Za-z]{3,9}-(?:0[1-9]|[12][0-9]|3[01])", text))


def iso_moment(text: str) -> datetime:
    """An ISO 8601 date or time; in UTC if it has a zone."""
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _moment(parts: dict[str, str], day: str, month: str) -> datetime | None:
    year, hour = _year(parts["year"]), int(parts["hour"] or 0)
    if parts["half"] and hour <= 12:
        hour = hour % 12 + 12 * (parts["half"] == "pm")
    second = float((parts["second"] or "0").replace(",", "."))
    zone = (parts["zone"] or "+00").replace(":", "")
    offset = timedelta(hours=int(zone[:3]), minutes=int(zone[0] + (zone[3:] or "0")))
    try:
        number = MONTHS.get(month) or int(month)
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
