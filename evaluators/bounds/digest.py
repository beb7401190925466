"""The fingerprint that ties a certificate to its model."""

import hashlib
import json
from collections.abc import Sequence
from numbers import Real
from typing import Any

import attrs
import numpy as np

from rulelearn import Condition, RuleSet, Scorecard
from rulelearn.base import as_text
from rulelearn.notation.printer import evidence_name

_ONLY_FOR_CHANCES = ("patterns",)  # fields that are counted after the test, and decide nothing


def rules_digest(model: object, *, buys: bool = False) -> str:
    """A fingerprint of all that decides a case, to tie a certificate to its model.

    If the model `buys`, that takes in what a card chooses its tests by.
    """
    whole = _card_data(model) if isinstance(model, Scorecard) and not buys else _data(model)
    return hashlib.sha256(json.dumps(whole).encode()).hexdigest()


def _data(value: Any) -> Any:
    """Rules, numbers, text, tuples, arrays and attrs classes in full, but for fields at their
    default. Of any other object, its class's name and any rules that it reads as.
    """
    if isinstance(value, RuleSet):
        return _rules_data(value)
    if isinstance(value, Condition):
        return _tests([value])
    if isinstance(value, Real | str | None):
        return float(value) + 0.0 if isinstance(value, Real) else value
    if isinstance(value, tuple | np.ndarray):
        return list(map(_data, value if isinstance(value, tuple) else value.ravel().tolist()))
    if not attrs.has(kind := type(value)):
        return [kind.__name__, *([_data(value.as_rules())] if hasattr(value, "as_rules") else [])]
    given = [f for f in attrs.fields(kind) if f.init and f.name not in _ONLY_FOR_CHANCES]
    fields = [(field, _data(getattr(value, field.name))) for field in given]
    return {field.name: data for field, data in fields if data != _data(field.default)}


def _rules_data(rules: RuleSet) -> list[Any]:
    listed = [
        [_tests(rule.conditions), as_text(rule.action), None if rules.in_order else rule.votes]
        for rule in rules.rules
    ]
    return [listed, as_text(rules.default), evidence_name(rules), list(map(as_text, rules.caution))]


def _card_data(card: Scorecard) -> list[Any]:
    lines = [[_tests(line.conditions), line.points] for line in card.lines]
    if card.cutoffs:
        return [lines, card.cutoffs.starts, list(map(as_text, card.cutoffs.actions))]
    tables = [part and attrs.astuple(part) for part in (card.risks, card.losses)]
    labels = list(map(as_text, card.actions)), card.toward == card.classes[0]
    return [lines, *labels, *tables, card.doubling]


def _tests(conditions: Sequence[Condition]) -> list[Any]:
    return [[c.attribute, c.op, c.members, *["or missing"] * c.or_missing] for c in conditions]
