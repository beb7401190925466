"""Formulas as SQL."""

from collections.abc import Iterable, Sequence

import attrs
from sqlglot import exp

from rulelearn.base import Label
from rulelearn.data import Attribute, Schema
from rulelearn.data.columns import column_reading
from rulelearn.io import Reading
from rulelearn.notation.exports.formulas.cards import amount_of_category
from rulelearn.notation.exports.formulas.language import Operator
from rulelearn.notation.exports.sql import query
from rulelearn.notation.exports.sql.columns import StoredColumn
from rulelearn.notation.exports.sql.conditions import test
from rulelearn.notation.exports.sql.terms import Branch, Sql, call, case, column, double
from rulelearn.rules import Condition

_MOST_RANGES = 64  # in one CASE. More are halved, so that a row is not tried against each
_BINARY = {"-": exp.Sub, "*": exp.Mul, "=": exp.EQ, "<=": exp.LTE}


@attrs.frozen
class SqlLanguage:
    schema: Schema
    dialect: str
    reading: Reading | None = None

    def _stored(self, attribute: Attribute) -> StoredColumn:
        if not (self.reading and self.reading.current):
            return StoredColumn(attribute, self.dialect)
        return StoredColumn(attribute, self.dialect, column_reading(attribute, self.reading))

    def named(self, name: str) -> Sql:
        return column(name)

    def whole(self, number: int) -> Sql:
        return exp.convert(number)

    def real(self, number: float) -> Sql:
        return double(number, self.dialect)

    def action(self, label: Label, actions: Sequence[Label]) -> Sql:
        return query.label_of(label, actions)

    def amount(self, column: str, typical: float) -> Sql:
        left_out = column in self.schema.ignored
        attribute = Attribute(column, "numeric") if left_out else self.schema[column]
        if not attribute.ordered or attribute.ordinal:
            return self.call("double", amount_of_category(attribute, typical, self))
        value = self._stored(attribute).ordered()
        finite = call("ABS", value.copy()) < exp.Literal.number("1e308")
        return self.call("double", self.first([(finite, value)], self.real(typical)))

    def holds(self, conditions: Sequence[Condition]) -> Sql:
        return query.all_of([test(c, self._stored(self.schema[c.attribute])) for c in conditions])

    def call(self, operator: Operator, *arguments: Sql) -> Sql:
        match operator:
            case "+":
                return query.sum_of(arguments)
            case "max" | "min":
                return self._extreme(operator, arguments)
            case "abs" | "power":
                return call(operator.upper(), *arguments)
            case "double":
                return exp.cast(arguments[0], "DOUBLE")
        left, right = (
            exp.paren(one) if isinstance(one, exp.Add | exp.Sub) else one.copy()
            for one in arguments
        )
        if operator == "/":
            return exp.Div(this=left, expression=right, typed=True)
        return _BINARY[operator](this=left, expression=right)

    def first(self, branches: Iterable[Branch], otherwise: Sql) -> Sql:
        return case(branches, otherwise)

    def by_range(self, name: str, starts: Sequence[int], constants: Sequence[Sql]) -> Sql:
        if len(constants) > _MOST_RANGES:
            half = len(starts) // 2
            lower = self.by_range(name, starts[:half], constants[: half + 1])
            upper = self.by_range(name, starts[half + 1 :], constants[half + 1 :])
            starts, constants = [starts[half]], [lower, upper]
        tests = [column(name) >= start for start in starts]
        return self.first(zip(tests[::-1], constants[:0:-1], strict=True), constants[0])

    def _extreme(self, operator: str, values: Sequence[Sql]) -> Sql:
        """In parts, since SQLite limits the arguments of a call."""
        if len(values) > 100:
            values = [self._extreme(operator, values[n::10]) for n in range(10)]
        standard = {"max": "GREATEST", "min": "LEAST"}[operator]
        function = operator.upper() if self.dialect == "sqlite" else standard
        return call(function, *values) if values[1:] else values[0]
