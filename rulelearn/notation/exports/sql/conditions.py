"""A condition as a SQL expression that is true exactly where `Condition.test` is."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime

import attrs
from sqlglot import exp

from rulelearn.base import as_text
from rulelearn.data.schema import BOOLEANS
from rulelearn.io.cells.labels import GAP_WORDS
from rulelearn.notation.exports.spellings import spellings
from rulelearn.notation.exports.sql.columns import StoredColumn, iso
from rulelearn.notation.exports.sql.terms import Sql, among, call, case, double, string
from rulelearn.rules.conditions import Condition, unordered

_COMPARE = {"=": exp.EQ, "!=": exp.NEQ, ">": exp.GT, ">=": exp.GTE, "<": exp.LT, "<=": exp.LTE}
_DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+][0-9]+)?")


def test(condition: Condition, stored: StoredColumn) -> Sql:
    condition, attribute = unordered(condition, stored.attribute)
    stored = attrs.evolve(stored, attribute=attribute)
    write = _ordered_test if stored.attribute.ordered else _category_test
    known = write(condition, stored)
    if not condition.or_missing:
        return known
    gap = write(Condition(condition.attribute, "is missing"), stored)
    return exp.Paren(this=exp.Or(this=known, expression=gap))


def _ordered_test(condition: Condition, stored: StoredColumn) -> Sql:
    if condition.op == "is missing":
        return exp.Is(this=stored.ordered(), expression=exp.null())
    if isinstance(condition.value, datetime):
        moment = string(as_text(condition.value))
        bound = iso(moment) if stored.dialect == "sqlite" else exp.cast(moment, "TIMESTAMP")
    else:
        bound = double(condition.threshold(stored.attribute), stored.dialect)
    return _COMPARE[condition.op](this=stored.ordered(), expression=bound)


def _category_test(condition: Condition, stored: StoredColumn) -> Sql:
    """A cell of a numeric type is matched by its value, and any other by its text."""
    attribute, numbers = stored.attribute, _numbers(stored)
    gaps = ["", *(text for text in stored.markers if text not in attribute.codes)]
    if attribute.kind == "boolean":
        gaps += sorted(GAP_WORDS) if stored.reading else ["nan"]
    elif not numbers and all(map(_DECIMAL.fullmatch, attribute.values)):
        gaps += ["nan", "NaN"]
    if condition.op == "is missing":
        by_text = _spelled(call("COALESCE", stored.text, string("")), gaps, stored)
        by_value: Sql = exp.Is(this=stored.own_number(), expression=exp.null())
    else:
        # A value that training never met equals nothing, even where a rule names it.
        known = [value for value in condition.members if value in attribute.codes]
        texts = [text for value in known for text in spellings(value, attribute)]
        values = [double(numbers[value], stored.dialect) for value in known if value in numbers]
        if condition.op in ("!=", "not in"):
            by_text = exp.Not(this=exp.paren(_spelled(stored.text, texts + gaps, stored)))
            number = stored.own_number()
            equal = among(number, values) if values else number.is_(exp.null())
            by_value = exp.Not(this=exp.paren(equal))
        else:
            by_text = _spelled(stored.text, texts, stored)
            by_value = among(stored.own_number(), values)
    return case([(stored.holds_number(), by_value)], by_text) if numbers else by_text


def _numbers(stored: StoredColumn) -> dict[str, float]:
    """The categories that a numeric column can hold. Of 1 and 01, only the first is the number.

    There are none if a double cannot tell them apart, as with long codes.
    """
    values = stored.attribute.values
    found = {value: float(value) for value in values if _DECIMAL.fullmatch(value)}
    if any(abs(number) >= 2**53 and "e" not in value for value, number in found.items()):
        return {}
    # SQLite stores true as 1, and its numbers' text is among a boolean's spellings already.
    if (stored.attribute.kind == "boolean") != (stored.dialect == "sqlite"):
        found |= {value: float(value == "true") for value in BOOLEANS if value in values}
    counts = Counter(found.values())
    return {v: number for v, number in found.items() if counts[number] == 1 or as_text(number) == v}


def _spelled(text: Sql, texts: Iterable[str], stored: StoredColumn) -> Sql:
    """Whether the text is one of these. The column's collation has no say.

    Padding is set aside, and so is case if the reading merged it, unless either tells two
    categories apart. LOWER may know only ASCII, so other letters are listed in each usual case.
    """
    values, reading = stored.attribute.values, stored.reading

    def exact(value: Sql) -> Sql:
        collation = exp.to_identifier("BINARY" if stored.dialect == "sqlite" else "C", quoted=True)
        return exp.Collate(this=value, expression=collation)

    if len({value.strip(" ") for value in values} - {""}) == len(values):
        text, texts = call("TRIM", text), [one.strip(" ") for one in texts]
    merged = stored.attribute.kind == "boolean" or (reading and not reading.keep_case)
    if not merged or len({value.casefold() for value in values}) < len(values):
        return among(exact(text), [*map(string, dict.fromkeys(texts))])
    lowered: dict[str, Sql] = {}
    for one in texts:
        if one.isascii():
            lowered[one.lower()] = string(one.lower())
        else:
            forms = (one, one.lower(), one.upper(), one.title())
            lowered |= {form: call("LOWER", exact(string(form))) for form in forms}
    return among(call("LOWER", exact(text)), list(lowered.values()))
