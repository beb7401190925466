"""Numbers as people and spreadsheets write them, read under either decimal mark."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from rulelearn.base import InputError
from rulelearn.io.cells.arrays import as_lines

# Before 3.1, pandas' default parser of floats could be off in the last digit.
_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
EXACT_FLOATS = {"float_precision": "round_trip"} if _OLD_PANDAS else {}

_CURRENCY = (
    r"(?:US|CA|AU|NZ|HK|[ACRS])?\$|[£¥€¢₹₽₩₪₺₫₱₦₴฿]|zł|Kč|kr\.?"
    r"|USD|EUR|GBP|CAD|AUD|NZD|CHF|JPY|CNY|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR"
)
# A single letter is a unit only after a space, since 5m may be millions and 4G a name.
_MEASURE = (
    r"(?i:kg|mg|[µμu]g|lbs?|oz|km|cm|mm|[µμ]m|ft|mi|ml|dl|ms|secs?|mins?|hrs?|hours?|minutes?"
    r"|seconds?|days?|weeks?|months?|years?|yrs?|mmhg|bpm|kwh?|mph|km/h|kcal|[kmg]b|pcs|m²|m2"
    r"|(?:mg|g|mmol|[µμu]mol|ng|u)/[dm]?l|° ?[cf]?)|(?<= )[gmlLshtVW]"
)
UNIT = re.compile(rf"%|{_CURRENCY}|{_MEASURE}")
_SHAPE = re.compile(
    rf"(?P<before>[-+( ]*)(?P<prefix>{_CURRENCY})?(?P<inside>[-+( ]*)"
    rf"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?:[eE](?P<power>[-+]?[0-9]{{1,3}}))?"
    rf"(?P<after>[-) ]*)(?P<suffix>{UNIT.pattern})?(?P<end>[-) ]*)"
)
# A spreadsheet's accounting format writes zero as a dash beside the currency.
_NIL = re.compile(rf"(?P<prefix>{_CURRENCY}) *-|- *(?P<suffix>{_CURRENCY})")
_SIGNS = {("", ""): "", ("+", ""): "", ("-", ""): "-", ("", "-"): "-", ("(", ")"): "-"}
_GROUPED = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}([{other}' ])[0-9]{{3}}(?:\1[0-9]{{3}})*{lakhs})"
        rf"(?:[{mark}][0-9]*)?"
    )
    for mark, other, lakhs in ((".", ",", r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"), (",", ".", ""))
}
_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u2212\u2013\u2010\u2011\xa0\u202f\u2009\u3000\u2019\uffe5", "----    '¥"
)
_LONGEST = 80
_TO_SHAPE = str.maketrans("23456789", "11111111")
_NOT_DIGITS = re.compile("[^0-9]+")


class Number(NamedTuple):
    """One cell's value if the point is the decimal mark, and if the comma is; NaN if neither."""

    point: float
    comma: float
    unit: str = ""
    formatted: bool = False


_NO_NUMBER = Number(math.nan, math.nan)


def to_ascii(text: str) -> str:
    """Full-width digits, typographic minus signs and no-break spaces as their plain forms."""
    return text if text.isascii() else text.translate(_TO_ASCII)


def parse_number(text: str) -> Number:
    """
    >>> parse_number("($1,234.50)")
    Number(point=-1234.5, comma=nan, unit='$', formatted=True)
    >>> parse_number("1.234")[:2], parse_number("12,5 %")[:2]
    ((1.234, 1234.0), (nan, 0.125))
    """
    found = _SHAPE.fullmatch(to_ascii(text)) if len(text) <= _LONGEST else None
    if not found and (nil := _NIL.fullmatch(to_ascii(text))):
        return Number(0.0, 0.0, nil["prefix"] or nil["suffix"], True)
    if not found or (found["prefix"] and found["suffix"]):
        return _NO_NUMBER
    opening = (found["before"] + found["inside"]).replace(" ", "")
    closing = (found["after"] + found["end"]).replace(" ", "")
    if (sign := _SIGNS.get((opening, closing))) is None:
        return _NO_NUMBER
    digits, unit = found["digits"], found["prefix"] or found["suffix"] or ""
    power = int(found["power"] or 0) - 2 * (unit == "%")
    point, comma = (_value(sign, digits, mark, power, bool(found["power"])) for mark in ".,")
    return Number(point, comma, unit, bool(closing) or len(re.findall("[.,]", digits)) > 1)


def _value(sign: str, digits: str, mark: str, power: int, scientific: bool) -> float:
    if not _GROUPED[mark].fullmatch(digits):
        return math.nan
    bare = re.sub(rf"[^0-9{mark}]", "", digits)
    if scientific and bare != digits:
        return math.nan
    value = float(f"{sign}{bare.replace(',', '.')}e{power}")
    return value if math.isfinite(value) else math.nan


def parse_numbers(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, bool]:
    """As `parse_number` for many: the pairs of values, the units, and whether any is formatted.

    Each shape, such as $1,111.11, is parsed once and tells its texts' sign and power of ten.
    """
    plain = [to_ascii(text).translate(_TO_SHAPE) for text in texts]
    codes, shapes = pd.factorize(np.array(plain, dtype=object))
    numbers = [parse_number(shape) for shape in shapes]
    divisors = np.array(
        [_divisor(shapes[n], v) for n, both in enumerate(numbers) for v in both[:2]]
    )
    digits = [float(_NOT_DIGITS.sub("", to_ascii(text))[:20] or 0) for text in texts]
    pairs = np.array(digits).reshape(-1, 1) / divisors.reshape(-1, 2)[codes]
    units = np.array([number.unit for number in numbers], dtype=object)[codes]
    unusual = [
        bool(re.search(r"[\d.][eE]|m1", s) or _NIL.fullmatch(s)) or len(s) > 15 for s in shapes
    ]
    for at in np.flatnonzero(np.array(unusual, dtype=bool)[codes]).tolist():
        *pairs[at], units[at], _ = parse_number(texts[at])
    grouped = re.compile(r"1[01]*[, '][01]{3}\b(?!,)")
    formatted = any(
        number.formatted or (abs(number.point) >= 1000 and grouped.search(shape))
        for shape, number in zip(shapes, numbers, strict=True)
    )
    return pairs, units, bool(formatted)


def _divisor(shape: str, value: float) -> float:
    """What a text's digits are divided by. The quotient of two exact floats is rounded once."""
    if not (digits := float(_NOT_DIGITS.sub("", shape)[:20] or 0)) or not abs(value) > 0:
        return value + 1
    return math.copysign(10 ** min(round(math.log10(digits) - math.log10(abs(value))), 99), value)


def typed_number(
    text: str, decimal: str | None = None, within: tuple[float, float] = (-math.inf, math.inf)
) -> tuple[float, str]:
    """The value and the unit of a number that a person typed. The value is NaN if it is none.

    Either decimal mark will do. Where both give a value `within` the bounds, `decimal` decides.
    Without it, the point is the mark of a bare 1.234, and of dollars, pounds and percentages.
    Any other such text is refused.

    >>> typed_number("0,5"), typed_number("$1,234"), typed_number("1,234", ",")
    ((0.5, ''), (1234.0, '$'), (1.234, ''))
    """
    number = parse_number(text)
    values = dict(zip(".,", number[:2], strict=True))
    with suppress(ValueError):  # Python's own syntax, which has no limit on length
        values["," if "," in text else "."] = float(text.replace(",", "."))
        decimal = decimal or (None if "," in text else ".")
    values = {m: v for m, v in values.items() if math.isfinite(v) and within[0] <= v <= within[1]}
    decimal = decimal or ("." if number.unit in ("$", "£", "%") else None)
    if decimal is None and len(both := sorted(set(values.values()))) > 1:
        raise InputError(f"{text!r} could be {both[0]:g} or {both[1]:g}; write one of those")
    return values.get(decimal or ".", next(iter(values.values()), math.nan)), number.unit


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(_CURRENCY, unit))


def is_number(text: str) -> bool:
    number = parse_number(text)
    return not (math.isnan(number.point) and math.isnan(number.comma))


def plain_numbers(texts: Sequence[str] | np.ndarray, mark: str = ".") -> np.ndarray | None:
    """The values, if all are bare finite numbers with this decimal mark. It is the fast way."""
    if isinstance(texts, np.ndarray) and texts.dtype.kind == "S" and len(texts):
        return _plain_bytes(texts)
    joined = "\n".join(texts)
    if not joined.isascii() or joined.encode().translate(None, f"0123456789eE+-\n{mark}".encode()):
        return None
    try:
        bare = texts if mark == "." else [text.replace(",", ".") for text in texts]
        values = np.fromiter(map(float, bare), dtype=float, count=len(texts))
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def _plain_bytes(cells: np.ndarray) -> np.ndarray | None:
    """As `plain_numbers` with a decimal point, for cells that are held as bytes."""
    others = cells.tobytes().translate(None, b"\x000123456789")
    if not others and cells.itemsize <= 16:  # whole numbers, which a float holds exactly
        whole = np.zeros(len(cells), np.int64)
        for place in cells[:, None].view(np.uint8).T.copy():
            whole *= (place > 0) * np.uint8(9) + np.uint8(1)  # 10 at a digit, 1 past the end
            whole += place & 15
        return whole.astype(float)
    if others.translate(None, b"eE+-."):
        return None
    try:
        frame = pd.read_csv(io.BytesIO(as_lines(cells)), header=None, dtype=float, **EXACT_FLOATS)
    except ValueError:
        return None
    return frame[0].to_numpy() if np.isfinite(frame[0]).all() else None


def shows_mark(texts: Iterable[str], mark: str) -> bool:
    """Whether one of these plain numbers has a `mark` that cannot be a thousands mark."""
    grouped = re.compile(rf"[-+]?[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}")
    return any(mark in text and not grouped.fullmatch(text) for text in texts)


def are_codes(texts: Sequence[str]) -> bool:
    """Whether digits name things, as postcodes do: some have leading zeros, or are too long."""
    joined = "\n" + "\n".join(texts) + "\n"
    if re.search(r"\n[-+]?[0-9]*[.,][0-9]", joined):
        return False
    return bool(re.search(r"\n0[0-9]+\n", joined)) or any(
        int(text) >= 2**63 for text in re.findall(r"\n([0-9]{19,80})(?=\n)", joined)
    )
