"""Conditions from the words that a person typed, checked against a schema."""

import difflib
import math
from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate

import attrs

from rulelearn.base import InputError, as_text, find_label, quoted, suggest, warn
from rulelearn.data import TRUTH, Attribute, Schema
from rulelearn.io.cells.dates import iso_moment
from rulelearn.io.cells.labels import find_name
from rulelearn.notation.quantities import quantity
from rulelearn.notation.tokens import Token, Tokens, phrase, split
from rulelearn.rules import Condition
from rulelearn.rules.conditions import ORDERED, Value

# Longer spellings come first, so that "is not" is not taken for "is".
_SPELLINGS = {
    **dict.fromkeys(["is not in", "not in"], "not in"),
    **dict.fromkeys(["is in", "in"], "in"),
    **dict.fromkeys(["is not", "!=", "<>", "\u2260"], "!="),
    **dict.fromkeys(["=", "==", "is"], "="),
    **dict.fromkeys(["<=", "=<", "\u2264"], "<="),
    **dict.fromkeys([">=", "=>", "\u2265"], ">="),
    "<": "<",
    ">": ">",
}
_BRACKETS = {"{": "}", "(": ")", "[": "]"}
_ABSENT = ("missing", "null")
_NO_OR = (
    "a rule has no OR, except as in `(age > 60 or missing)`; "
    "write a rule for each case, or use `in {a, b}`"
)


def premise(tokens: Tokens, schema: Schema) -> list[Condition]:
    """The conditions between IF and THEN."""
    words = [token.word for token in tokens]
    if words == ["true"]:
        return []
    return [_with_gap(part, schema) for part in split(tokens, "and")]


def printed_premise(tokens: Tokens, schema: Schema) -> list[Condition]:
    """As `premise`, in a model. On a column of 0 and 1, `= 1` is the cut that is printed so."""
    return [_as_cut(test, schema[test.attribute]) for test in premise(tokens, schema)]


def _as_cut(test: Condition, attribute: Attribute) -> Condition:
    if not attribute.binary:
        return test
    if test.op == "=" and test.value not in (0, 1):
        name = quoted(attribute.name)
        warn(
            f"{attribute.name!r} held only 0 and 1 in training, so `{name} = 1` is any number "
            f"above 0 and `{name} = 0` is the rest; one of them also takes {as_text(test.value)}"
        )
    elif test.op == "=" or (test.op in (">", "<=") and test.value == 0):
        above = test.op == ">" or test.value == 1
        return attrs.evolve(test, op=">" if above else "<=", value=attribute.value_at(0))
    return test


def tested(tokens: Tokens) -> list[str]:
    """The names that a premise tests, as they were typed."""
    parts = (split(_unbracketed(part), "or")[0] for part in split(tokens, "and"))
    return [_parts(_unbracketed(part))[0] for part in parts if len(part) > 1]


def _with_gap(tokens: Tokens, schema: Schema) -> Condition:
    """A condition, which may end in `or missing` and may stand in brackets."""
    test, *others = split(_unbracketed(tokens), "or")
    if not others:
        return _condition(test, schema)
    ending = _unbracketed(others[0])
    words = [token.word for token in ending]
    if others[1:] or not words or words[-1] not in _ABSENT or words[-2:-1] not in ([], ["is"]):
        raise InputError(_NO_OR)
    condition = _condition(_unbracketed(test), schema)
    if ending[:-2] and _condition(ending, schema) != Condition(condition.attribute, "is missing"):
        raise InputError(_NO_OR)
    return attrs.evolve(condition, or_missing=True)


def _unbracketed(tokens: Tokens) -> Tokens:
    """Without a pair of round brackets that holds all the rest."""
    depths = list(accumulate((token.word == "(") - (token.word == ")") for token in tokens))
    return tokens[1:-1] if depths[1:] and min(depths[:-1]) > 0 == depths[-1] else tokens


def _condition(tokens: Tokens, schema: Schema) -> Condition:
    name, op, rest = _parts(tokens)
    place = find_name(name, schema.names)
    attribute = schema.with_unit(schema[name] if place is None else schema.attributes[place])
    spelled_out = tokens[-len(rest) - 1].word in ("is", "not")
    if spelled_out and len(rest) == 1 and rest[0].word in _ABSENT:
        if op == "!=":
            raise InputError("`is not missing` is no test; put an `is missing` rule first instead")
        return Condition(attribute.name, "is missing")
    operators = ["=", "!=", *sorted(ORDERED) * attribute.ordered]
    operators += ["in", "not in"] * (attribute.ordinal or not attribute.ordered)
    if op not in operators:
        raise InputError(
            f"{attribute.name!r} is {attribute.kind}, so `{op}` cannot test it; "
            f"use {', '.join(operators)} or is missing"
        )
    if op in ("in", "not in"):
        return _membership(attribute, op, rest)
    read = {"numeric": _number, "date": _date}.get(attribute.kind, _category)
    return Condition(attribute.name, op, read(attribute, phrase(rest, f"the value after `{op}`")))


def _parts(tokens: Tokens) -> tuple[str, str, Tokens]:
    """The name, the operator and the rest. A sign outranks a word, as in `is member = yes`."""
    words = [token.word for token in tokens]
    signs = [at for at, word in enumerate(words) if word in _SPELLINGS and not word.isalpha()]
    for at in signs[:1] or range(1, len(words)):
        for spelling, op in _SPELLINGS.items():
            end = at + len(spelling.split())
            if words[at:end] == spelling.split():
                return phrase(tokens[:at], f"the attribute before `{op}`"), op, tokens[end:]
    raise InputError(
        f"{phrase(tokens, 'a condition')[:80]!r} is no condition; "
        "write one like `odor = foul`, `age <= 40`, `city in {Lyon, Nice}` or `age is missing`"
    )


def _membership(attribute: Attribute, op: str, tokens: Tokens) -> Condition:
    start = next((at for at, token in enumerate(tokens) if token.word in _BRACKETS), None)
    if start is None or tokens[-1].word != _BRACKETS[tokens[start].word]:
        raise InputError(f"list the values in braces: {quoted(attribute.name)} {op} {{a, b}}")
    texts = listed(tokens[start + 1 : -1], "a value in the braces")
    if start == 0:
        return Condition(attribute.name, op, [_category(attribute, text) for text in texts])
    members = [_group_member(attribute, text, texts) for text in texts]
    return Condition(attribute.name, op, members, phrase(tokens[:start], "the group's name"))


def listed(tokens: Tokens, what: str) -> list[str]:
    """Values between commas. A comma at the end is let pass."""
    parts: list[list[Token]] = split(tokens, ",")
    return [phrase(part, what) for part in (parts[:-1] if parts[1:] and not parts[-1] else parts)]


def _category(attribute: Attribute, text: str) -> str:
    if (known := _known(attribute, text)) is None:
        cause = f"never had the value {text[:80]!r} in training, so no case can match it"
        cause = f"has no level {text[:80]!r}" if attribute.ordinal else cause
        raise InputError(f"{attribute.name!r} {cause}; {suggest(text, attribute.values)}")
    return known


def _known(attribute: Attribute, text: str) -> str | None:
    if text in attribute.codes:
        return text
    if attribute.kind == "boolean":
        return TRUTH.get(text.casefold())
    place = find_label(text, attribute.values)
    return None if place is None else attribute.values[place]


def _group_member(attribute: Attribute, text: str, members: Sequence[str]) -> str:
    """A hierarchy may list values that training never met, so only a near miss is remarked on."""
    if (known := _known(attribute, text)) is None:
        others = [value for value in attribute.values if value not in members]
        for near in difflib.get_close_matches(text, others, n=1, cutoff=0.75):
            warn(f"{attribute.name!r} never had the value {text!r}; did you mean {near}?")
    return text if known is None else known


def _number(attribute: Attribute, text: str) -> Value:
    if math.isnan(value := quantity(attribute, text)):
        raise InputError(f"{attribute.name!r} is numeric, but {text[:80]!r} is not a number")
    return attribute.value_at(value) if attribute.unit else value


def _date(attribute: Attribute, text: str) -> datetime:
    try:
        return iso_moment(text)
    except (ValueError, OverflowError):
        raise InputError(
            f"{attribute.name!r} is a date, but {text[:80]!r} is not; write it like 2024-01-31"
        ) from None
