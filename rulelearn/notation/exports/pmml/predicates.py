"""Conditions as PMML predicates that are true exactly where `Condition.test` is.

On a gap a comparison is unknown. Nothing here is negated, so that always ends up as false.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from xml.etree.ElementTree import Element

from rulelearn.base import Label
from rulelearn.data import Attribute
from rulelearn.notation.exports.pmml.elements import apply, check, element, fits_xml, ref
from rulelearn.notation.exports.pmml.fields import Fields
from rulelearn.notation.exports.spellings import is_number, spellings
from rulelearn.rules import Condition
from rulelearn.rules.conditions import unordered

_OPERATORS = {
    "=": "equal",
    "!=": "notEqual",
    ">": "greaterThan",
    ">=": "greaterOrEqual",
    "<": "lessThan",
    "<=": "lessOrEqual",
}
_LISTABLE = re.compile(r"[A-Za-z0-9_.+-]+")  # needs neither quotes nor escapes in an Array


def holding(conditions: Sequence[Condition], fields: Fields) -> Element:
    return joined("and", [_predicate(condition, fields) for condition in conditions])


def joined(operator: str, predicates: Sequence[Element]) -> Element:
    if len(predicates) > 1:
        return element("CompoundPredicate", *predicates, booleanOperator=operator)
    return predicates[0] if predicates else element("True" if operator == "and" else "False")


def compare(name: str, op: str, value: Label) -> Element:
    return element("SimplePredicate", field=name, operator=_OPERATORS[op], value=value)


def _predicate(condition: Condition, fields: Fields) -> Element:
    condition, attribute = unordered(condition, fields.columns[condition.attribute])
    name = fields.value(attribute.name)
    gap = element("SimplePredicate", field=name, operator="isMissing")
    if condition.op == "is missing":
        return gap
    if attribute.ordered:
        known = compare(name, condition.op, condition.threshold(attribute))
    else:
        known = _among(condition, attribute, fields)
    return joined("or", [known, gap]) if condition.or_missing else known


def _among(condition: Condition, attribute: Attribute, fields: Fields) -> Element:
    name, negated = fields.value(attribute.name), condition.op in ("!=", "not in")
    # A value that training never met equals nothing, even where a rule names it.
    texts = [value for value in condition.members if value in attribute.codes]
    if attribute.kind != "boolean":
        texts = [t for value in texts for t in spellings(value, attribute, _in_java(value))]
    if negated and not texts:
        return element("SimplePredicate", field=name, operator="isNotMissing")
    texts, op = list(dict.fromkeys(texts)), "!=" if negated else "="
    if len(texts) > 1 and all(map(_LISTABLE.fullmatch, texts)):
        array = element("Array", text=" ".join(texts), n=len(texts), type="string")
        operator = "isNotIn" if negated else "isIn"
        return element("SimpleSetPredicate", array, field=name, booleanOperator=operator)
    tests = [
        compare(name, op, text) if fits_xml(text) else compare(fields.equals(name, text), op, 1)
        for text in texts
    ]
    return joined("and" if negated else "or", tests)


def _in_java(value: str) -> list[str]:
    """How an engine spells a very large or small number that it is given for a category."""
    if not is_number(value) or not float(value) or 1e-3 <= abs(float(value)) < 1e7:
        return []
    digits, power = f"{Decimal(value).normalize():E}".split("E")
    return [f"{digits if '.' in digits else f'{digits}.0'}E{int(power)}"]


def as_formula(predicate: Element, fields: Fields) -> Element:
    """The same test as an expression, which is never unknown."""
    name, value = predicate.get("field", ""), predicate.get("value", "")
    operator = predicate.get("operator") or predicate.get("booleanOperator", "")
    if predicate.tag in ("True", "False"):
        return apply("equal", 1, int(predicate.tag == "True"))
    if predicate.tag == "CompoundPredicate":
        return apply(operator, *(as_formula(part, fields) for part in predicate))
    if operator in ("isMissing", "isNotMissing"):
        return apply(operator, ref(name))
    if predicate.tag == "SimpleSetPredicate":
        among = apply(operator, ref(name), *(predicate[0].text or "").split())
        return apply("and", apply("isNotMissing", ref(name)), among)
    if not fields.is_text(name):
        return check(operator, ref(name), float(value))
    same = element("NormDiscrete", field=name, value=value, mapMissingTo=-1)
    return apply("equal", same, int(operator == "equal"))
