"""A column's values as `predict` reads them, whatever its SQL type, collation and the time zone.

Nothing here knows the column's type. Where that matters, the query asks the database.
"""

import math
import re
from collections.abc import Callable

import attrs
from sqlglot import exp

from rulelearn.data import Attribute
from rulelearn.data.schema import BOOLEANS
from rulelearn.io.cells.numbers import parse_number
from rulelearn.io.cells.units import SECONDS
from rulelearn.io.reading import ColumnReading
from rulelearn.notation.exports.sql.terms import Sql, among, call, case, column, double, string

_ZONE = ":.*([-+Zz]|UTC|GMT)"  # after the time of day
_SPAN = ":|day|mon|year|^P|^@"  # in the text of an interval
_GAP = "^[^a-z0-9]*(n|n[./]?a|na[nt]|null)?[^a-z0-9]*$"  # the reader's GAP_WORDS, in short
_NUMBER_TYPES = {
    "duckdb": "^(DECIMAL|DOUBLE|FLOAT|U?INTEGER|[A-Z]+INT$)",
    "postgres": "^(numeric|double precision|real|integer|smallint|bigint)$",
}


@attrs.frozen
class StoredColumn:
    """An attribute's column in one dialect, with the `reading` that `predict` gives it.

    An earlier release's model has none: it takes text as it stands, and a 4-byte float at its
    binary value.
    """

    attribute: Attribute
    dialect: str
    reading: ColumnReading | None = None

    @property
    def cell(self) -> Sql:
        return column(self.attribute.name)

    @property
    def text(self) -> Sql:
        return exp.cast(self.cell, "TEXT")

    @property
    def markers(self) -> list[str]:
        """The texts that the reading takes for gaps, besides empty text."""
        return list(self.reading.markers) if self.reading else []

    def ordered(self) -> Sql:
        """The column as a double or a time in UTC, with NULL for a gap."""
        if self.attribute.unit == SECONDS:
            return self._seconds()
        return self.number() if self.attribute.kind == "numeric" else self._moment()

    def holds_number(self) -> Sql:
        """Whether the cell is of a numeric type."""
        if self.dialect == "sqlite":
            return among(call("TYPEOF", self.cell), [string("integer"), string("real")])
        kind = call("TYPEOF" if self.dialect == "duckdb" else "PG_TYPEOF", self.cell)
        return _matches(exp.cast(kind, "TEXT"), _NUMBER_TYPES[self.dialect])

    def number(self) -> Sql:
        """A 4-byte float goes by way of its text, so that 0.3 stays 0.3.

        DuckDB and PostgreSQL hold NaN to be greater than every number, and SQLite reads words as 0.
        """
        if self.dialect == "sqlite":
            digits = exp.Glob(this=self.cell, expression=string("*[0-9]*"))
            ends = [(self.cell.like(string(f"{s}inf%")), exp.var(f"{s}9e999")) for s in ("", "-")]
            value = case([(digits, exp.cast(self.cell, "DOUBLE")), *ends])
        elif self.dialect == "duckdb":
            narrow = call("TYPEOF", self.cell).eq(string("FLOAT"))
            shown = [(narrow, _tried(self.text, "DOUBLE"))] if self.reading else []
            value = call("NULLIF", case(shown, _tried(self.cell, "DOUBLE")), string("NaN"))
        else:
            truths = [(self.text.eq(string(t)), string(str(n))) for n, t in enumerate(BOOLEANS)]
            text = case(truths if self.attribute.binary else [], self.text)
            value = exp.cast(self._unless_gap(text), "DOUBLE")
        return self._without_codes(value)

    def own_number(self) -> Sql:
        """As `number`, but shorter, for a cell that `holds_number`."""
        if self.dialect == "sqlite":
            return self._without_codes(self.cell)
        return self._without_codes(call("NULLIF", exp.cast(self.text, "DOUBLE"), string("NaN")))

    def _without_codes(self, value: Sql) -> Sql:
        """NULL for the numbers that mark a gap, such as -9."""
        comma = bool(self.reading and self.reading.decimal == ",")
        codes = {parse_number(text)[:2][comma] for text in self.markers}
        for code in sorted(filter(math.isfinite, codes)):
            value = call("NULLIF", value, double(code, self.dialect))
        return value

    def _seconds(self) -> Sql:
        """A duration, from an interval, the text of one, or a number of seconds."""
        if self.dialect == "sqlite":
            is_span = exp.Glob(this=self.cell, expression=string("*:*"))
            return case([(is_span, _clock_seconds(self.cell))], self.number())
        if self.dialect == "duckdb":
            span = call("EPOCH", _tried(self.text, "INTERVAL"))
        else:
            span = call("DATE_PART", string("epoch"), exp.cast(self.text, "INTERVAL"))
        return case([(_matches(self.text, _SPAN), span)], self.number())

    def _moment(self) -> Sql:
        """A time without a zone is in UTC, and never in the session's zone."""
        if self.dialect == "sqlite":
            return iso(self._with_whole_offset())
        text = self.text
        read: Callable[[Sql, str], Sql] = _tried
        if self.dialect == "postgres":  # as JSON, since a timestamp's text follows DateStyle
            written = exp.cast(call("TO_JSON", self.cell), "TEXT")
            text, read = call("BTRIM", written, string('"')), exp.cast
        zoned = exp.AtTimeZone(this=read(text.copy(), "TIMESTAMPTZ"), zone=string("UTC"))
        value = case([(_matches(text.copy(), _ZONE), zoned)], read(text, "TIMESTAMP"))
        return value if self.dialect == "duckdb" else self._unless_gap(value)

    def _with_whole_offset(self) -> Sql:
        """SQLite reads the offset +02:00, but neither +02 nor +0200."""
        text = call("TRIM", self.cell)
        start = call("SUBSTR", text.copy(), exp.convert(1), call("LENGTH", text.copy()) - 2)
        ends = {
            "*:*[-+]??": call("PRINTF", string("%s:00"), text.copy()),
            "*:*[-+]????": call(
                "PRINTF", string("%s:%s"), start, call("SUBSTR", text.copy(), exp.convert(-2))
            ),
        }
        tests = [exp.Glob(this=text.copy(), expression=string(end)) for end in ends]
        return case(zip(tests, ends.values(), strict=True), text)

    def _unless_gap(self, value: Sql) -> Sql:
        """NULL for text that marks a gap, which PostgreSQL would refuse to cast."""
        text = call("LOWER", call("TRIM", self.text))
        marked = _matches(text, _GAP)
        if own := sorted({t for t in map(str.lower, self.markers) if not re.match(_GAP, t)}):
            marked = exp.paren(marked.or_(among(text.copy(), [*map(string, own)])))
        return case([(exp.Not(this=marked), value)])


def iso(moment: Sql) -> Sql:
    """SQLite's times are text, which compares rightly in this one form."""
    return call("STRFTIME", string("%Y-%m-%d %H:%M:%f"), moment)


def _clock_seconds(text: Sql) -> Sql:
    """SQLite has no intervals, so `1 day 02:30:00` is taken apart. A cast reads what leads."""

    def real(value: Sql) -> Sql:
        return exp.cast(value, "DOUBLE")

    rest = call("SUBSTR", text.copy(), call("INSTR", text.copy(), string("day")))
    clock = call("LTRIM", rest, string("days, "))
    minutes, seconds = (
        real(call("SUBSTR", clock.copy(), call("INSTR", clock.copy(), string(":")) + skipped))
        for skipped in (1, 4)
    )
    sign = case([(clock.like(string("-%")), exp.convert(-1))], exp.convert(1))
    days = case([(text.like(string("%day%")), real(text))], exp.convert(0))
    return days * 86_400 + sign * (call("ABS", real(clock)) * 3600 + minutes * 60 + seconds)


def _tried(value: Sql, kind: str) -> Sql:
    return exp.TryCast(this=value, to=exp.DataType.build(kind))


def _matches(text: Sql, pattern: str) -> Sql:
    return exp.RegexpLike(this=text, expression=string(pattern))
