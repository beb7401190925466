"""A scorecard's way from its lines to its action."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rulelearn.base import as_text
from rulelearn.data import Attribute, Cases, Schema
from rulelearn.notation.exports.formulas.language import Formula, Language, Step
from rulelearn.rules import Condition
from rulelearn.rules.partition import tested
from rulelearn.scorecards import Losses, Scorecard
from rulelearn.scorecards.losses import TIE

_LEAST_POWER = -900  # PostgreSQL refuses a result that is too small to hold


def columns_read(card: Scorecard) -> list[str]:
    return list(dict.fromkeys([*tested(card.lines), *card.amounts]))


def totals(card: Scorecard, write: Language) -> Iterator[Step]:
    """`_total`. With a total for each class, it is the highest."""
    names = _total_names(card)
    yield {name: _total(card, place, write) for place, name in enumerate(names)}
    if card.by_class:
        yield {"_total": write.call("max", *map(write.named, names))}


def decision(card: Scorecard, write: Language) -> Iterator[Step]:
    """The steps after `totals`. The last has `prediction`, and what is shown beside it."""
    named, names = write.named, _total_names(card)
    labels = [write.action(action, card.actions) for action in card.actions]
    shown: Step = {"total": named("_total")}
    if card.by_class:
        pairs = zip(card.classes, names, strict=True)
        shown |= {f"total({as_text(label)})": named(name) for label, name in pairs}
    elif card.risks:
        shown["risk"] = risk(card, write)
    if cutoffs := card.cutoffs:
        results = [write.action(action, card.actions) for action in cutoffs.actions]
        prediction = write.by_range("_total", cutoffs.starts, results)
    elif card.losses is None or card.highest_wins:
        tests = [write.call("=", named(name), named("_total")) for name in names]
        prediction = write.first(zip(tests, labels[:-1], strict=False), labels[-1])
    else:
        if card.by_class:
            step = odds(card, write)
            chances = list(map(named, step))  # the least cost is the same with odds
        else:
            step, shown["risk"] = {"_risk": shown["risk"]}, named("_risk")
            chances = either_way(card, named("_risk"), write)
        own = enumerate(zip(card.losses.columns, card.losses.typical, strict=True), 1)
        amounts = {f"_amount_{n}": write.amount(*pair) for n, pair in own}
        yield step | amounts
        costs = _expected(card.losses, chances, list(amounts), write)
        yield costs
        yield {"_least": _least(list(costs), write)}
        tests = [write.call("<=", named(name), named("_least")) for name in costs]
        prediction = write.first(zip(tests, labels[:-1], strict=False), labels[-1])
    yield {"prediction": prediction, **shown}


def risk(card: Scorecard, write: Language) -> Formula:
    assert card.risks
    risks = [write.real(float(one)) for one in card.risks.risks]
    return write.call("double", write.by_range("_total", card.risks.starts, risks))


def either_way(card: Scorecard, risk: Formula, write: Language) -> list[Formula]:
    """The chance of each of two classes."""
    rest = write.call("-", write.whole(1), risk)
    return [risk if label == card.toward else rest for label in card.classes]


def odds(card: Scorecard, write: Language) -> Step:
    """Each class's odds against the likeliest."""

    def against(total: str) -> Formula:
        behind = write.call("-", write.named(total), write.named("_total"))
        doubling = write.real(float(card.doubling or 1))
        power = write.call("/", write.call("double", behind), doubling)
        held = write.call("max", power, write.whole(_LEAST_POWER))
        return write.call("power", write.whole(2), held)

    return {f"_odds_{n}": against(name) for n, name in enumerate(_total_names(card), 1)}


def amount_of_category(attribute: Attribute, typical: float, write: Language) -> Formula:
    """The number that a category spells, or else the typical amount."""
    codes = np.arange(len(attribute.values))
    numbers = Cases(Schema([attribute]), (codes,), len(codes)).amount(attribute.name).tolist()
    branches = [
        (write.holds([Condition(attribute.name, "=", value)]), write.real(number))
        for value, number in zip(attribute.values, numbers, strict=True)
        if np.isfinite(number)
    ]
    return write.first(branches, write.real(typical))


def _total_names(card: Scorecard) -> list[str]:
    return [f"_total_{n + 1}" for n in range(card.width)] if card.by_class else ["_total"]


def _total(card: Scorecard, place: int, write: Language) -> Formula:
    terms = []
    for line in card.lines:
        if line.points[place]:
            points = write.whole(line.points[place])
            if line.conditions:
                points = write.first([(write.holds(line.conditions), points)], write.whole(0))
            terms.append(points)
    return write.call("+", *terms or [write.whole(0)])


def _expected(
    losses: Losses, chances: Sequence[Formula], amounts: Sequence[str], write: Language
) -> Step:
    def weighed(table: Any, action: int) -> list[Formula]:
        pairs = zip(chances, table, strict=True)
        return [write.call("*", p, write.real(row[action])) for p, row in pairs if row[action]]

    costs = {}
    for action in range(len(losses.fixed[0])):
        terms = weighed(losses.fixed, action)
        for rates, amount in zip(losses.rates, amounts, strict=True):
            terms += [write.call("*", term, write.named(amount)) for term in weighed(rates, action)]
        costs[f"_cost_{action + 1}"] = write.call("+", *terms or [write.whole(0)])
    return costs


def _least(costs: Sequence[str], write: Language) -> Formula:
    """The most that ties with the least cost, as in `losses.least`."""
    sizes = write.call("+", *(write.call("abs", write.named(cost)) for cost in costs))
    slack = write.call("*", write.real(TIE), sizes)
    return write.call("+", write.call("min", *map(write.named, costs)), slack)
