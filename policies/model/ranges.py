"""The numbers that a model file may hold. Costs may be negative, and so may a custom certainty."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import attrs
import numpy as np

from evaluators.bounds.certificate import Bound
from evaluators.costs.needs import Spread
from evaluators.expectation import ExpectedCost
from policies.model.billing import Bill
from policies.model.fitted import Fitted
from policies.model.profile.columns import ColumnProfile
from policies.model.profile.profile import Profile
from policies.model.results import ResultCounts
from policies.model.summary import CardFigures, RiskGroup, RuleFigures, Summary
from policies.testcost.adaptive.model.opening import Opening
from policies.testcost.trees.tree import Node
from rulelearn import RuleSet
from rulelearn.data import UNSEEN
from rulelearn.data.sampling import ClassShare, Sampling
from rulelearn.rules.patterns import Patterns
from rulelearn.scorecards.cells import Cell

_SLACK = 1e-6  # of a total, for the rounding of its parts


class _Range(NamedTuple):
    noun: str
    least: float
    most: float


_COUNT = _Range("count", 0, 1e200)  # so that sums and products stay finite
_SHARE = _Range("probability", 0, 1)
_PRICE = _Range("price", 0, math.inf)

# Other numbers are checked by their own classes, or by trying the model out.
_RANGES: dict[type, dict[str, _Range]] = {
    Bill: {"confusion": _COUNT, "sample": _COUNT},
    Bound: {"max_rate": _SHARE, "bound": _SHARE}
    | dict.fromkeys(["cases", "errors", "needed", "groups", "independent"], _COUNT),
    CardFigures: dict.fromkeys(["covers", "ranges", "confusion"], _COUNT),
    Cell: dict.fromkeys(["counts", "case_weights"], _COUNT),
    ClassShare: {"cases": _COUNT},
    ColumnProfile: dict.fromkeys(["counts", "gaps"], _COUNT),
    ExpectedCost: {"tests": _PRICE},
    Node: {"counts": _COUNT},
    Opening: {"prices": _Range("price", -1, math.inf)},
    Patterns: dict.fromkeys(["weights", "unit"], _COUNT),
    Profile: dict.fromkeys(["cases", "unit", "parts", "actions"], _COUNT),
    ResultCounts: {"counts": _COUNT},
    RiskGroup: {"cases": _COUNT, "predicted": _SHARE, "observed": _SHARE},
    RuleFigures: dict.fromkeys(["covers", "decides", "errors"], _COUNT),
    RuleSet: {"counts": _COUNT},
    Sampling: dict.fromkeys(["rows", "effective"], _COUNT),
    Summary: {"cases": _COUNT, "accuracy": _SHARE},
}


def check_numbers(fitted: Fitted) -> None:
    """Refuse a number that no fit could have given, by its place in the file."""
    for place, part in _parts(fitted, ""):
        for name, allowed in _RANGES.get(type(part), {}).items():
            _check_range(f"{place}{name}", getattr(part, name), allowed)
        for name, fault in _faults(part, fitted):
            raise ValueError(f"{place}{name} {fault}")


def _parts(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    """Every attrs object within this one, with the start of its fields' places."""
    yield place, value
    for name in _fields(value):
        part = getattr(value, name)
        if _fields(part):
            yield from _parts(part, f"{place}{name}.")
        elif isinstance(part, tuple) and part and _fields(part[0]):
            for number, item in enumerate(part):
                yield from _parts(item, f"{place}{name}[{number}].")


def _fields(value: Any) -> list[str]:
    return [field.name for field in attrs.fields(type(value))] if attrs.has(type(value)) else []


def _check_range(place: str, value: Any, allowed: _Range) -> None:
    if isinstance(value, tuple):
        for number, item in enumerate(value):
            _check_range(f"{place}[{number}]", item, allowed)
    elif value is not None and not allowed.least - _SLACK <= value <= allowed.most + _SLACK:
        raise ValueError(f"{place} is {value:g}, which is no {allowed.noun}")


def _faults(part: Any, fitted: Fitted) -> Iterator[tuple[str, str]]:
    """The fields that contradict another, each with what is wrong."""
    classes = len(fitted.classes)
    match part:
        case Summary():
            yield from _summary_faults(part)
        case RuleSet() if part.counts:
            if [len(row) for row in part.counts] != [classes] * len(part.verdicts):
                yield "counts", "is not a count for each rule and class"
            if fitted.training and _exceeds(np.sum(part.counts), fitted.training.cases):
                yield "counts", f"counts more than the {fitted.training.cases:g} cases"
        case Bound():
            for name in ("errors", "groups"):
                if (getattr(part, name) or 0) > part.cases:
                    yield name, "is more than its cases"
        case ResultCounts():
            attribute = fitted.schema[part.name]
            if [len(row) for row in part.counts] != [classes] * len(part.values):
                yield "counts", "is not a count for each value and class"
            if attribute.values and not set(part.values) <= {UNSEEN, *attribute.codes.values()}:
                yield "values", f"has a code that {part.name!r} lacks"
        case Spread() if _exceeds(sum(part.shares), 1):
            yield "shares", "adds up to more than 1"
        case Sampling():
            for name in ("share", "in_table"):
                if abs(sum(getattr(one, name) for one in part.classes) - 1) > _SLACK:
                    yield "classes", f"has a {name} that does not add up to 1"


def _summary_faults(summary: Summary) -> Iterator[tuple[str, str]]:
    cases = summary.cases
    if not cases > 0:
        yield "cases", "is 0"
    parts = {f"results[{n}].counts": np.sum(r.counts) for n, r in enumerate(summary.results)}
    wholes = {"rules' decides": [rule.decides for rule in summary.rules]}
    for number, rule in enumerate(summary.rules):
        parts |= {f"rules[{number}].covers": rule.covers, f"rules[{number}].decides": rule.decides}
        if rule.errors > rule.decides + _SLACK * cases:
            yield f"rules[{number}].errors", "is more than the cases that the rule decides"
    if card := summary.card:
        parts |= {f"card.covers[{n}]": count for n, count in enumerate(card.covers)}
        for number, group in enumerate(card.calibration):
            parts[f"card.calibration[{number}].cases"] = group.cases / len(card.confusion)
        wholes |= {"card.ranges": [*card.ranges], "card.confusion": [*map(sum, card.confusion)]}
    if summary.bill:
        parts["bill.confusion"] = np.sum(summary.bill.confusion)
    for name, count in parts.items():
        if _exceeds(count, cases):
            yield name, f"counts more than the {cases:g} cases"
    for name, counts in wholes.items():
        if counts and not math.isclose(sum(counts), cases, rel_tol=_SLACK):
            yield "cases", f"is not the sum of {name}"


def _exceeds(part: float, whole: float) -> bool:
    return part > whole * (1 + _SLACK) + _SLACK
