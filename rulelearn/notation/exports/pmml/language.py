"""Formulas as PMML expressions. Every number is a double, and an action is its position."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

import attrs

from rulelearn.base import Label
from rulelearn.notation.exports.formulas.cards import amount_of_category
from rulelearn.notation.exports.formulas.language import Operator
from rulelearn.notation.exports.pmml.elements import apply, by_range, check, constant, ref
from rulelearn.notation.exports.pmml.fields import Fields
from rulelearn.notation.exports.pmml.predicates import as_formula, holding
from rulelearn.rules import Condition

_FUNCTIONS = {"+": "sum", "=": "equal", "<=": "lessOrEqual", "power": "pow"}
_MOST_NESTED = 32  # tests. More are halved, since parsers limit the depth of a document


@attrs.frozen
class PmmlLanguage:
    fields: Fields

    def named(self, name: str) -> Element:
        return ref(self.fields.name(name))

    def whole(self, number: int) -> Element:
        return constant(number)

    def real(self, number: float) -> Element:
        return constant(number)

    def action(self, label: Label, actions: Sequence[Label]) -> Element:
        return constant(actions.index(label))

    def amount(self, column: str, typical: float) -> Element:
        if not (attribute := self.fields.columns[column]).ordered or attribute.ordinal:
            return amount_of_category(attribute, typical, self)
        value = ref(self.fields.value(column))
        finite = apply("and", check("greaterThan", value, -1e308), check("lessThan", value, 1e308))
        return apply("if", finite, value, typical)

    def holds(self, conditions: Sequence[Condition]) -> Element:
        return as_formula(holding(conditions, self.fields), self.fields)

    def call(self, operator: Operator, *arguments: Element) -> Element:
        if len(arguments) == 1 and operator != "abs":
            return arguments[0]
        return apply(_FUNCTIONS.get(operator, operator), *arguments)

    def first(self, branches: Iterable[tuple[Element, Element]], otherwise: Element) -> Element:
        if len(branches := list(branches)) > _MOST_NESTED:
            early, late = branches[: len(branches) // 2], branches[len(branches) // 2 :]
            found = apply("or", *(test for test, _ in early))
            halves = self.first(early[:-1], early[-1][1]), self.first(late, otherwise)
            return apply("if", found, *halves)
        for test, result in reversed(branches):
            otherwise = apply("if", test, result, otherwise)
        return otherwise

    def by_range(self, name: str, starts: Sequence[int], constants: Sequence[Element]) -> Element:
        return by_range(self.fields.name(name), starts, [c.text for c in constants], "double")
