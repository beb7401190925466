"""A condition as a SQL expression that is true exactly where `Condition.test` is.

Nothing here knows a column's SQL type, so each test works on text and on typed columns alike.
"""

import re
from datetime import datetime
from decimal import Decimal
from typing import Any

from sqlglot import exp
from sqlglot.generator import Generator

from rulelearn.base import InputError, as_text
from rulelearn.data import Attribute
from rulelearn.data.schema import BOOLEANS
from rulelearn.notation.exports.spellings import NUMBER, spellings
from rulelearn.rules import Condition

ROW = "t"  # the table's alias. SQLite reads an unknown name as text, unless it is qualified

Sql = Any  # a node of sqlglot, whose base class differs between its releases

_COMPARE = {"=": exp.EQ, "!=": exp.NEQ, ">": exp.GT, ">=": exp.GTE, "<": exp.LT, "<=": exp.LTE}


def _checked(text: str) -> str:
    if re.search("[\0\ud800-\udfff]", text):
        raise InputError(f"{text!r} has a character that SQL cannot hold; rename it and fit again")
    return text


def name(text: str) -> exp.Identifier:
    """A line break is masked, since older releases of sqlglot would indent what follows it."""
    masked = _checked(text).replace("\n", Generator.SENTINEL_LINE_BREAK)
    return exp.Identifier(this=masked, quoted=True)


def column(text: str) -> exp.Column:
    return exp.Column(this=name(text), table=exp.to_identifier(ROW))


def string(text: str) -> exp.Literal:
    return exp.Literal.string(_checked(text))


def call(function: str, *arguments: Sql) -> Sql:
    """A call that is written as it stands, in every dialect."""
    return exp.Anonymous(this=function, expressions=list(arguments))


def test(condition: Condition, attribute: Attribute, dialect: str) -> Sql:
    known = _test(condition, attribute, dialect)
    if not condition.or_missing:
        return known
    gap = _test(Condition(condition.attribute, "is missing"), attribute, dialect)
    return exp.Paren(this=exp.Or(this=known, expression=gap))


def _test(condition: Condition, attribute: Attribute, dialect: str) -> Sql:
    if not attribute.ordered:
        return _text_test(condition, attribute, dialect)
    value = ordered(attribute, dialect)
    if condition.op == "is missing":
        return exp.Is(this=value, expression=exp.null())
    if isinstance(condition.value, datetime):
        moment = string(as_text(condition.value))
        bound = _iso(moment) if dialect == "sqlite" else exp.cast(moment, "TIMESTAMP")
    else:
        bound = double(condition.threshold(attribute), dialect)
    return _COMPARE[condition.op](this=value, expression=bound)


def ordered(attribute: Attribute, dialect: str) -> Sql:
    """The column as a double or a timestamp, with NULL for empty text and for NaN.

    DuckDB and PostgreSQL hold NaN to be greater than every number.
    """
    cell, numeric = column(attribute.name), attribute.kind == "numeric"
    kind = exp.DataType.build("DOUBLE" if numeric else "TIMESTAMP")
    if dialect == "sqlite":
        return exp.cast(call("NULLIF", cell, string("")), kind) if numeric else _iso(cell)
    if dialect == "duckdb":
        value: Sql = exp.TryCast(this=cell, to=kind)
    else:
        value = exp.cast(call("NULLIF", exp.cast(cell, "TEXT"), string("")), kind)
    return call("NULLIF", value, string("NaN")) if numeric else value


def _iso(moment: Sql) -> Sql:
    return call("STRFTIME", string("%Y-%m-%d %H:%M:%f"), moment)


def double(value: float, dialect: str) -> Sql:
    """A constant that the database reads as exactly this double.

    A long decimal is rounded twice by DuckDB, unless it has an exponent, and by SQLite in any
    case. Division is exact to the last bit, so SQLite gets a ratio.
    """
    text = as_text(value)
    _, digits, exponent = Decimal(text).as_tuple()
    places, short = -int(exponent), len(digits) <= 15
    if dialect == "postgres" or (short and 0 <= places <= 4):
        return _digits(text)
    if dialect == "duckdb":
        return _digits(text if "e" in text else f"{text}e0")
    if short and 0 <= places <= 15:
        return _digits(f"({Decimal(text).scaleb(places):f}.0 / {10**places})")
    top, bottom = value.as_integer_ratio()
    shift = max(top.bit_length() - 53, 0)
    sign, bits = ("*", shift) if shift else ("/", bottom.bit_length() - 1)
    steps = "".join(f" {sign} {2 ** min(left, 62)}" for left in range(bits, 0, -62))
    return _digits(f"(CAST({top >> shift} AS REAL){steps})")


def _digits(text: str) -> exp.Literal:
    return exp.Literal(this=text, is_string=False)


def _text_test(condition: Condition, attribute: Attribute, dialect: str) -> Sql:
    text: Sql = exp.cast(column(attribute.name), "TEXT")
    if attribute.kind == "boolean":
        text = call("LOWER", call("TRIM", text))
    gaps = [""]
    if attribute.kind == "boolean" or all(map(NUMBER.fullmatch, attribute.values)):
        gaps += ["nan", "NaN"]
    if condition.op == "is missing":
        return _among(call("COALESCE", text, string("")), gaps)
    # A value that training never met equals nothing, even where a rule names it.
    known = [value for value in condition.members if value in attribute.codes]
    texts = [text for value in known for text in _spellings(value, attribute, dialect)]
    if condition.op in ("!=", "not in"):
        return exp.Not(this=exp.paren(_among(text, texts + gaps)))
    return _among(text, texts) if texts else exp.false()


def _among(value: Sql, texts: list[str]) -> Sql:
    return value.eq(string(texts[0])) if len(texts) == 1 else value.isin(*map(string, texts))


def _spellings(value: str, attribute: Attribute, dialect: str) -> list[str]:
    numbered = value in BOOLEANS and dialect == "sqlite"
    return spellings(value, attribute, [f"{value == 'true':d}"] * numbered)
