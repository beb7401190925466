"""Weka's ARFF, dense and sparse. SciPy's reader takes neither sparse rows nor string attributes."""

import re
from collections.abc import Collection

import attrs
import numpy as np

from rulelearn.base import InputError
from rulelearn.io.cells.patterns import DatePattern
from rulelearn.io.decoding import read_text
from rulelearn.io.formats.declared import WEIGHTS, Declaration, declared_cells, declared_table
from rulelearn.io.layout.raw import RawTable, check_width
from rulelearn.io.options import Options
from rulelearn.io.roles import Roles
from rulelearn.io.sources import Source, check_size

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
_FIELD = re.compile(rf"""\s*+((?:[0-9]++\s++)?(?:{_QUOTED})|(?!['"])[^,]*+)\s*+(,|$)""")
_TOKEN = re.compile(rf"{_QUOTED}|[^\s,]+")
# Many files leave 5% unquoted, so a comment must start a word or have something to say.
_UNCOMMENTED = re.compile(rf"(?:{_QUOTED}|(?<=[^\s,}}'\"])%|[^%])*+")
_TIGHT_COMMENT = re.compile(rf"((?:{_QUOTED}|[^%])++)%\s*[A-Za-z].*")
_WEIGHT = re.compile(r"(?<=[,\s}])\{\s*([0-9.]+(?:[eE][-+]?[0-9]+)?)\s*\}$")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ZEROS = {"numeric": "0", "date": "1970-01-01"}


def is_arff(source: Source) -> bool:
    start = re.match(rb"(?i)(\xef\xbb\xbf)?(\s|%[^\r\n]*+)*+@relation\s", source.head)
    return source.suffix == ".arff" or bool(start)


def read_arff(source: Source, options: Options, known: Collection[str]) -> RawTable:
    name, text = source.name, read_text(source, options)
    parser = _Parser(options.first_revision)
    lines = [(at, line) for at, raw in enumerate(text.split("\n"), 1) if (line := _strip(raw))]
    for done, (number, line) in enumerate(lines, 1):
        if line.lower().partition("%")[0] == "@data" and parser.attributes:
            check_width(name, len(parser.attributes))
            check_size(name, 8 * len(parser.attributes) * (len(lines) - done))
            return parser.table(name, lines[done:], options)
        if not line.lower().startswith("@relation"):
            parser.declare(f"{name}, line {number}", line)
    raise InputError(f"{name} has no @data line; an ARFF file needs one before its rows")


def _strip(line: str) -> str:
    found = _UNCOMMENTED.match(line) if "%" in line else None
    return (found[0] if found else line).strip()


def _fields(place: str, text: str) -> list[str]:
    if "'" not in text and '"' not in text:
        return [field.strip() for field in text.split(",")]
    fields, at = [], 0
    while found := _FIELD.match(text, at):
        fields.append(found[1].strip())
        if not found[2]:
            return fields
        at = found.end()
    if re.fullmatch(rf"""(?:[\s,]*+(?:{_QUOTED}|[^\s,'"]++))*+\s*""", text):
        return _TOKEN.findall(text)  # between tabs or spaces
    raise InputError(f"{place}: the quotes in {text[at : at + 40]!r} do not pair up; close them")


def _without_weight(text: str) -> tuple[str, str | None]:
    if not (text.endswith("}") and (found := _WEIGHT.search(text))):
        return text, None
    return text[: found.start()].rstrip().removesuffix(",").rstrip(), found[1]


@attrs.define
class _Parser:
    """The attributes so far, and the rows that they describe."""

    first_revision: bool
    attributes: list[Declaration] = attrs.Factory(list)
    patterns: dict[int, DatePattern] = attrs.Factory(dict)
    zeros: list[str] = attrs.Factory(list)  # what a sparse row leaves out
    questions: list[tuple[int, int]] = attrs.Factory(list)  # each quoted ?, by line and column

    def declare(self, place: str, line: str) -> None:
        if not (found := _ATTRIBUTE.fullmatch(line)):
            raise InputError(f"{place}: expected `@attribute NAME TYPE`, but found {line[:60]!r}")
        attribute = self._attribute(place, self._unquote(found[1]), _without_weight(found[2])[0])
        self.attributes.append(attribute)
        self.zeros.append(next(iter(attribute.values), _ZEROS.get(str(attribute.kind), "")))
        if self.first_revision and attribute.kind == "date":
            self.zeros[-1] = ""

    def _attribute(self, place: str, name: str, declared: str) -> Declaration:
        if declared.startswith("{") and declared.endswith("}"):
            fields = _fields(place, declared[1:-1])
            values = _TOKEN.findall(fields[0]) + fields if len(fields) == 1 else fields
            return Declaration(name, "categorical", tuple(map(self._unquote, values)))
        word, rest = [*declared.split(None, 1), "", ""][:2]
        word = word.lower().partition("%")[0]
        if word in ("numeric", "real", "integer"):
            return Declaration(name, "numeric")
        if word == "string":
            return Declaration(name, "categorical", keep_case=True)
        if word == "date":
            if rest and "%" not in declared[:5]:
                self.patterns[len(self.attributes)] = _pattern(place, self._unquote(rest))
            return Declaration(name, "date")
        cause = "holds a table in each row" if word == "relational" else "has an unknown type"
        raise InputError(
            f"{place}: attribute {name!r} {cause}, {declared[:40]!r}; "
            f"use numeric, string, date or a list of values in braces"
        )

    def table(self, name: str, lines: list[tuple[int, str]], options: Options) -> RawTable:
        split = [(at, *_without_weight(line)) for at, line in lines]
        rows = [(at, self._row(name, at, line)) for at, line, _ in split]
        attributes, roles = self.attributes, Roles()
        cells = declared_cells(name, attributes, rows)
        if any(weight for *_, weight in split):
            taken, column = {attribute.name for attribute in attributes}, WEIGHTS
            while column in taken:
                column += "_"
            attributes, roles = [*attributes, Declaration(column, "numeric")], Roles(weights=column)
            cells = cells.with_column([weight or "1" for *_, weight in split])
        table = declared_table(name, attributes, cells)
        earlier = options.earlier(table.header)
        known = (at for at, column in earlier.items() if "?" in column.spellings)
        for at in {*known, *(at for _, at in self.questions)}:
            is_value = np.isin(cells.lines, [line for line, n in self.questions if n == at])
            cells.columns[at][(cells.columns[at] == "?") & ~is_value] = ""
            table.values[at] += ("?",)
        table.roles = roles
        return table

    def _row(self, name: str, number: int, line: str) -> list[str]:
        place = f"{name}, line {number}"
        if line.startswith("{") and line.endswith("}"):
            row, given = list(self.zeros), self._sparse(place, line[1:-1])
        else:
            row = self._dense(place, line)
            if "'" not in line and '"' not in line and not self.patterns:
                return row
            given = dict(enumerate(row))
        for at, field in given.items():
            row[at] = self._unquote(field)
            if row[at] == "?" != field:
                self.questions.append((number, at))
            elif at in self.patterns and row[at] not in ("", "?"):
                row[at] = self._date(place, row[at], self.patterns[at])
        return row

    def _dense(self, place: str, line: str) -> list[str]:
        width = len(self.attributes)
        tight = _TIGHT_COMMENT.fullmatch(line) if "%" in line and not self.first_revision else None
        row = _TOKEN.findall(tight[1]) if tight else []
        if len(row) == width and not any("%" in value for value in self.attributes[-1].values):
            return row
        row = _fields(place, line)
        if len(row) < width and len(tokens := _TOKEN.findall(line)) == width:
            return tokens
        return row

    def _sparse(self, place: str, text: str) -> dict[int, str]:
        given = {}
        for field in filter(None, _fields(place, text)):
            found = re.fullmatch(r"([0-9]{1,9})\s+(.+)", field)
            if not found or int(found[1]) >= len(self.zeros):
                raise InputError(
                    f"{place}: {field[:40]!r} should be an index below {len(self.zeros)} "
                    "and a value"
                )
            given[int(found[1])] = found[2]
        return given

    def _unquote(self, text: str) -> str:
        if not re.fullmatch(_QUOTED, text := text.strip()):
            return text
        text = _ESCAPE.sub(self._unescape, text[1:-1])
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _unescape(self, found: re.Match[str]) -> str:
        code = found[1]
        if self.first_revision and code not in "nrt":
            return code
        if code[0] in "01234567":
            return chr(int(code, 8))
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)

    def _date(self, place: str, text: str, pattern: DatePattern) -> str:
        try:
            return pattern.read(text, as_strptime=self.first_revision).isoformat()
        except (ValueError, OverflowError):
            raise InputError(
                f"{place}: {text[:40]!r} is not a date in the declared form; "
                "correct one or the other"
            ) from None


def _pattern(place: str, text: str) -> DatePattern:
    try:
        return DatePattern.of(text)
    except ValueError as error:
        raise InputError(
            f"{place}: {error.args[0]!r} means nothing in the date pattern {text[:60]!r}; "
            "put words between single quotes"
        ) from None
