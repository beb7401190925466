"""Weka's ARFF, dense and sparse. SciPy's reader takes neither sparse rows nor string attributes."""

import re
from collections.abc import Collection
from datetime import UTC, datetime

from rulelearn.base import InputError
from rulelearn.io.decoding import read_text
from rulelearn.io.formats.declared import Declaration, declared_table
from rulelearn.io.layout.raw import RawTable, check_width
from rulelearn.io.options import Options
from rulelearn.io.sources import Source, check_size

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
_FIELD = re.compile(rf"""\s*+((?:[0-9]++\s++)?(?:{_QUOTED})|(?!['"])[^,]*+)\s*+(,|$)""")
_UNCOMMENTED = re.compile(rf"(?:{_QUOTED}|(?<=[^\s,}}])%|[^%])*+")
_JAVA_DATE = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m"}
_JAVA_DATE |= {"dd": "%d", "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M"}
_JAVA_DATE |= {"ss": "%S", "SSS": "%f", "a": "%p", "Z": "%z", "XXX": "%z", "EEE": "%a"}


def is_arff(source: Source) -> bool:
    start = re.match(rb"(?i)(\xef\xbb\xbf)?(\s|%[^\r\n]*+)*+@relation\s", source.head)
    return source.suffix == ".arff" or bool(start)


def read_arff(source: Source, options: Options, known: Collection[str]) -> RawTable:
    name, text = source.name, read_text(source, options)
    attributes: list[Declaration] = []
    lines = [(at, line) for at, raw in enumerate(text.split("\n"), 1) if (line := _strip(raw))]
    for done, (number, line) in enumerate(lines, 1):
        if line.lower() == "@data" and attributes:
            check_width(name, len(attributes))
            check_size(name, 8 * len(attributes) * (len(lines) - done))
            zeros = [a.values[0] if a.values else "0" * (a.kind == "numeric") for a in attributes]
            patterns = {at: a.date_pattern for at, a in enumerate(attributes) if a.date_pattern}
            rows = [(at, _row(f"{name}, line {at}", r, zeros, patterns)) for at, r in lines[done:]]
            return declared_table(name, attributes, rows)
        if not line.lower().startswith("@relation"):
            attributes.append(_attribute(f"{name}, line {number}", line))
    raise InputError(f"{name} has no @data line; an ARFF file needs one before its rows")


def _strip(line: str) -> str:
    found = _UNCOMMENTED.match(line) if "%" in line else None
    return (found[0] if found else line).strip()


def _unquote(text: str) -> str:
    text = text.strip()
    if not re.fullmatch(_QUOTED, text):
        return text
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), text[1:-1])


def _fields(place: str, text: str) -> list[str]:
    if "'" not in text and '"' not in text:
        return [field.strip() for field in text.split(",")]
    fields, at = [], 0
    while found := _FIELD.match(text, at):
        fields.append(found[1].strip())
        if not found[2]:
            return fields
        at = found.end()
    raise InputError(f"{place}: the quotes in {text[at : at + 40]!r} do not pair up; close them")


def _attribute(place: str, line: str) -> Declaration:
    if not (found := _ATTRIBUTE.fullmatch(line)):
        raise InputError(f"{place}: expected `@attribute NAME TYPE`, but found {line[:60]!r}")
    name, declared = _unquote(found[1]), found[2]
    if declared.startswith("{") and declared.endswith("}"):
        values = tuple(map(_unquote, _fields(place, declared[1:-1])))
        return Declaration(name, "categorical", values)
    word, rest = [*declared.split(None, 1), "", ""][:2]
    if word.lower() in ("numeric", "real", "integer", "string"):
        return Declaration(name, "categorical" if word.lower() == "string" else "numeric")
    if word.lower() == "date":
        parts = re.finditer(r"(?s)'([^']*)'|([A-Za-z])\2*|.", _unquote(rest))
        pattern = "".join(_JAVA_DATE.get(part[0], part[1] or part[0]) for part in parts)
        return Declaration(name, "date", date_pattern=pattern)
    raise InputError(
        f"{place}: attribute {name!r} has the type {declared[:40]!r}; "
        f"use numeric, string, date or a list of values in braces"
    )


def _row(place: str, line: str, zeros: list[str], patterns: dict[int, str]) -> list[str]:
    if line.endswith("}") and re.search(r",\s*\{\s*[0-9.]+\s*\}$", line):
        raise InputError(f"{place}: row weights are not read; put them in an attribute")
    if line.startswith("{") and line.endswith("}"):
        row = list(zeros)
        for field in filter(None, _fields(place, line[1:-1])):
            found = re.fullmatch(r"([0-9]{1,9})\s+(.+)", field)
            if not found or int(found[1]) >= len(row):
                raise InputError(
                    f"{place}: {field[:40]!r} should be an index below {len(row)} and a value"
                )
            row[int(found[1])] = _unquote(found[2])
    else:
        row = _fields(place, line)
        if len(row) == 1 < len(zeros):
            row = re.findall(rf"{_QUOTED}|\S+", line)
        if "'" in line or '"' in line:
            row = [_unquote(field) for field in row]
    for at, pattern in patterns.items():
        if at < len(row) and row[at] not in ("", "?"):
            row[at] = _date(place, row[at], pattern)
    return row


def _date(place: str, text: str, pattern: str) -> str:
    try:
        moment = datetime.strptime(text, pattern)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat()
    except (ValueError, OverflowError, re.error):
        raise InputError(
            f"{place}: {text[:40]!r} is not a date in the declared form; correct one or the other"
        ) from None
