"""Names, constants and calls as SQL."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from sqlglot import exp
from sqlglot.generator import Generator

from rulelearn.base import InputError, as_text

ROW = "t"  # the table's alias. SQLite reads an unknown name as text, unless it is qualified

Sql = Any  # a node of sqlglot, whose base class differs between its releases
Branch = tuple[Sql, Sql]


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


def case(branches: Iterable[Branch], otherwise: Sql = None) -> Sql:
    ifs = [exp.If(this=test.copy(), true=result) for test, result in branches]
    return exp.Case(ifs=ifs, default=otherwise) if ifs else otherwise


def among(value: Sql, constants: Sequence[Sql]) -> Sql:
    if len(constants) == 1:
        return exp.EQ(this=value, expression=constants[0])
    return exp.In(this=value, expressions=list(constants)) if constants else exp.false()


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
