"""Dates in a declared pattern, as Java's `SimpleDateFormat` defines it in English."""

import re
from datetime import UTC, datetime, timedelta

import attrs

from rulelearn.io.cells.dates import MONTHS

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2}
_ZONES |= {"eest": 3, "msk": 3, "jst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13}
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_ZONE = rf"(?:gmt)?[-+]\d\d?(?::?\d\d)?|{'|'.join(_ZONES)}"
_WORDS = {"G": "ad", "a": "[ap]m", "E": f"(?:{'|'.join(_DAYS)})[a-z]*"}
_WORDS |= dict.fromkeys("zZX", _ZONE)
_NUMBERS = "yYMLwWDdFuHkKhmsS"


@attrs.frozen
class DatePattern:
    """A pattern, and the letters of its fields, such as `yyyy`.

    >>> print(DatePattern.of("d MMM yyyy 'at' h:mm:ss.SSS a").read("5 Dec 2011 at 3:04:05.6 PM"))
    2011-12-05 15:04:05.006000
    """

    shape: re.Pattern[str]
    fields: tuple[str, ...]

    @classmethod
    def of(cls, pattern: str) -> "DatePattern":
        """A letter that stands for no field, or an open quote, is a ValueError."""
        parts = [part[0] for part in re.finditer(r"(?s)''|'(?:[^']|'')+'|([A-Za-z])\1*|.", pattern)]
        shape, fields = "", []
        for part, after in zip(parts, [*parts[1:], " "], strict=True):
            if part == "'" or (_is_field(part) and part[0] not in (*_NUMBERS, *_WORDS)):
                raise ValueError(part)
            if not _is_field(part):
                text = part[1:-1] if len(part) > 2 else part
                shape += re.escape(text.replace("''", "'"))
                continue
            # The count of letters is a width only where another number follows at once.
            digits = rf"\d{{{len(part)}}}" if _is_number(after) else r"\d{1,9}+"
            text = _WORDS.get(part[0], "|".join(MONTHS))
            shape += rf"[ \t]*+({digits if _is_number(part) else text})"
            fields.append(part)
        return cls(re.compile(shape, re.ASCII | re.IGNORECASE), tuple(fields))

    def read(self, text: str, *, as_strptime: bool = False) -> datetime:
        """The moment, in UTC if it has a zone. Any other text is a ValueError.

        `as_strptime` reads two-digit years, absent years and milliseconds as Python does.
        """
        if not (found := self.shape.fullmatch(text)):
            raise ValueError(text)
        said = dict(zip(self.fields, map(str.lower, found.groups()), strict=True))
        given = {letters[0]: value for letters, value in said.items()}
        year = given.get("y") or given.get("Y") or ("1900" if as_strptime else "1970")
        if as_strptime and "S" in given:
            given["S"] = str(float(f"0.{given['S']}") * 1000)
        if len(year) != 2 or not said.keys() & {"y", "yy", "Y", "YY"}:
            return _moment(int(year), given)
        if as_strptime:
            return _moment(int(year) + (1900 if int(year) >= 69 else 2000), given)
        now = datetime.now(UTC).replace(tzinfo=None)
        full = now.year - 80 + (int(year) - now.year + 80) % 100  # from 80 years ago
        moment = _moment(full, given)
        is_early = moment.timetuple()[:6] < (now.year - 80, *now.timetuple()[1:6])
        return _moment(full + 100, given) if is_early else moment


def _is_field(part: str) -> bool:
    return part.isascii() and part.isalpha()


def _is_number(part: str) -> bool:
    return part[0] in _NUMBERS and not (part[0] in "ML" and len(part) > 2)


def _moment(year: int, given: dict[str, str]) -> datetime:
    hour = int(given.get("H", 0))
    for letter, least, hours in (("k", 1, 24), ("K", 0, 12), ("h", 1, 12)):
        if letter in given:
            if not least <= int(given[letter]) < least + hours:
                raise ValueError(given[letter])
            hour = int(given[letter]) % hours
    if not given.keys() & {"H", "k"}:
        hour += 12 * (given.get("a") == "pm")
    moment = _day(year, given).replace(
        hour=hour,
        minute=int(given.get("m", 0)),
        second=int(given.get("s", 0)),
        microsecond=round(float(given.get("S", 0)) * 1000),
    )
    zone = given.get("z") or given.get("Z") or given.get("X") or "z"
    if found := re.search(r"([-+])(\d\d?):?(\d\d)?$", zone):
        hours, minutes = (int(found[1] + (part or "0")) for part in found.groups()[1:])
        return moment - timedelta(hours=hours, minutes=minutes)
    return moment - timedelta(hours=_ZONES[zone])


def _day(year: int, given: dict[str, str]) -> datetime:
    """Weeks start on Sunday, and the first is the one with the first day of its year or month."""
    month = given.get("M") or given.get("L") or "1"
    first = datetime(year, MONTHS.get(month) or int(month), 1)
    if "d" in given or not given.keys() & {"D", "w", "W", "F"}:
        return first.replace(day=int(given.get("d", 1)))
    if "D" in given:
        return datetime.strptime(f"{year:04} {given['D']}", "%Y %j")
    weekday = _DAYS.index(given["E"][:3]) + 1 if "E" in given else int(given.get("u", 7))
    if "F" in given:
        return first + timedelta((weekday - first.isoweekday()) % 7, weeks=int(given["F"]) - 1)
    first = first.replace(month=1) if "w" in given else first
    weeks = int(given.get("w") or given["W"]) - 1
    return first + timedelta(weekday % 7 - first.isoweekday() % 7, weeks=weeks)
