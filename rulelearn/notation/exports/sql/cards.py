"""A scorecard as one SELECT that predicts as it does. Each subquery adds a step of the sum."""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy as np
from sqlglot import exp

from rulelearn.base import as_text, quoted
from rulelearn.data import Attribute, Cases, Schema
from rulelearn.io import Reading
from rulelearn.notation.cards import printer
from rulelearn.notation.exports.sql import query
from rulelearn.notation.exports.sql.conditions import Sql, call, column, double, name, ordered, test
from rulelearn.notation.exports.sql.query import case, sum_of
from rulelearn.rules import Condition
from rulelearn.rules.partition import tested
from rulelearn.scorecards import Losses, Scorecard
from rulelearn.scorecards.losses import TIE

_LEAST_POWER = -900  # PostgreSQL refuses a result that is too small to hold

Step = dict[str, Sql]  # the columns that a subquery adds


def card_to_sql(
    card: Scorecard,
    schema: Schema,
    *,
    dialect: str = "sqlite",
    table: str = "cases",
    reading: Reading | None = None,
) -> str:
    """A SELECT of the table's columns, then `prediction`, `total` and any `risk`.

    With more than two classes each has a `total(CLASS)`, and `total` is the highest. The steps
    use working columns such as `_total`, so that no column of the table is taken for one.
    """
    dialect, used = (
        query.dialect_named(dialect),
        [*dict.fromkeys([*tested(card.lines), *card.amounts])],
    )
    query.check_distinct(used, (*schema.names, *schema.ignored), dialect)
    steps = list(_steps(card, schema, dialect))
    working = [text for step in steps[:-1] for text in step]
    query.check_distinct(working, (*schema.names, *schema.ignored, *working), dialect)
    added = {text.lower() for text in steps[-1]}
    source = query.from_table(table)
    for step in steps:
        kept = query.kept(schema, added) if step is steps[-1] else [query.star()]
        columns = [*kept, *(exp.alias_(value, name(text)) for text, value in step.items())]
        select = exp.select(*columns).from_(source)
        source = query.step(select, dialect)
    numbers = [Attribute(text, "numeric") for text in card.amounts if text in schema.ignored]
    stored = query.assumptions(used, Schema([*schema, *numbers]), reading, dialect)
    gaps = f"NULL and empty text are gaps. {printer.card_gaps_in_words(card)}"
    return query.written(select, [*_in_words(card), "", gaps, *stored], dialect)


def _steps(card: Scorecard, schema: Schema, dialect: str) -> Iterator[Step]:
    labels = [query.label_of(action, card.actions) for action in card.actions]
    names = [f"_total_{n + 1}" for n in range(card.width)] if card.by_class else ["_total"]
    yield {text: _total(card, place, schema, dialect) for place, text in enumerate(names)}
    shown: Step = {"total": column("_total")}
    if card.by_class:
        yield {"_total": _extreme("GREATEST", list(map(column, names)), dialect)}
        shown |= {
            f"total({as_text(c)})": column(t) for c, t in zip(card.classes, names, strict=True)
        }
    elif risks := card.risks:
        risk = _by_range(risks.starts, [double(float(one), dialect) for one in risks.risks])
        shown["risk"] = exp.cast(risk, "DOUBLE")
    if cutoffs := card.cutoffs:
        results = [query.label_of(action, card.actions) for action in cutoffs.actions]
        prediction = _by_range(cutoffs.starts, results)
    elif card.losses is None or card.highest_wins:
        prediction = _first([column(text).eq(column("_total")) for text in names], labels)
    else:
        if card.by_class:
            odds = {f"_odds_{n}": _odds(card, text, dialect) for n, text in enumerate(names, 1)}
            chances: list[Sql] = list(map(column, odds))
        else:
            odds, shown["risk"] = {"_risk": shown["risk"]}, column("_risk")
            rest = exp.paren(1 - column("_risk"))
            chances = [column("_risk") if c == card.toward else rest for c in card.classes]
        own = enumerate(zip(card.losses.columns, card.losses.typical, strict=True), 1)
        amounts = {f"_amount_{n}": _amount(*pair, schema, dialect) for n, pair in own}
        yield odds | amounts
        costs = _expected(card.losses, chances, list(map(column, amounts)), dialect)
        yield costs
        yield {"_least": _least(list(map(column, costs)), dialect)}
        prediction = _first([column(text) <= column("_least") for text in costs], labels)
    yield {"prediction": prediction, **shown}


def _least(costs: list[Sql], dialect: str) -> Sql:
    """The most that ties with the least cost, as in `losses.least`."""
    sizes = exp.paren(sum_of([call("ABS", cost.copy()) for cost in costs]))
    slack = exp.Mul(this=double(TIE, dialect), expression=sizes)
    return sum_of([_extreme("LEAST", costs, dialect), slack])


def _total(card: Scorecard, place: int, schema: Schema, dialect: str) -> Sql:
    terms = []
    for line in card.lines:
        if points := line.points[place]:
            branch = query.holding(line.conditions, schema, dialect), exp.convert(points)
            terms.append(case([branch], exp.convert(0)) if line.conditions else branch[1])
    return sum_of(terms or [exp.convert(0)])


def _by_range(starts: Sequence[int], results: Sequence[Sql]) -> Sql:
    return _first([column("_total") >= start for start in starts[::-1]], results[::-1])


def _first(tests: Sequence[Sql], results: Sequence[Sql]) -> Sql:
    """The result of the first test that holds, or else the last of them."""
    return case(zip(tests, results[:-1], strict=False), results[-1])


def _extreme(function: str, values: list[Sql], dialect: str) -> Sql:
    """In parts, since SQLite limits the arguments of a call."""
    if len(values) > 100:
        values = [_extreme(function, values[n::10], dialect) for n in range(10)]
    spelled = {"GREATEST": "MAX", "LEAST": "MIN"}[function] if dialect == "sqlite" else function
    return call(spelled, *values) if values[1:] else values[0]


def _odds(card: Scorecard, total: str, dialect: str) -> Sql:
    """A class's odds against the likeliest. The least cost is the same as with chances."""
    behind = exp.cast(column(total) - column("_total"), "DOUBLE")
    doubling = double(float(card.doubling or 1), dialect)
    power = exp.Div(this=behind, expression=doubling, typed=True)
    return call(
        "POWER", exp.convert(2), _extreme("GREATEST", [power, exp.convert(_LEAST_POWER)], dialect)
    )


def _expected(losses: Losses, chances: list[Sql], amounts: list[Sql], dialect: str) -> Step:
    def weighed(table: Any, action: int) -> list[Sql]:
        return [
            exp.Mul(this=chance.copy(), expression=double(row[action], dialect))
            for chance, row in zip(chances, table, strict=True)
            if row[action]
        ]

    costs = {}
    for action in range(len(losses.fixed[0])):
        terms = weighed(losses.fixed, action)
        for rates, amount in zip(losses.rates, amounts, strict=True):
            terms += [
                exp.Mul(this=term, expression=amount.copy()) for term in weighed(rates, action)
            ]
        costs[f"_cost_{action + 1}"] = sum_of(terms or [exp.convert(0)])
    return costs


def _amount(text: str, typical: float, schema: Schema, dialect: str) -> Sql:
    """A case's own amount, as `Losses.amounts` gives it."""
    attribute = Attribute(text, "numeric") if text in schema.ignored else schema[text]
    if attribute.ordered:
        value = ordered(attribute, dialect)
        branches = [(call("ABS", value.copy()) < exp.Literal.number("1e308"), value)]
    else:
        codes = np.arange(len(attribute.values))
        numbers = Cases(Schema([attribute]), (codes,), len(codes)).amount(text).tolist()
        branches = [
            (test(Condition(text, "=", value), attribute, dialect), double(number, dialect))
            for value, number in zip(attribute.values, numbers, strict=True)
            if np.isfinite(number)
        ]
    return exp.cast(case(branches, double(typical, dialect)), "DOUBLE")


def _in_words(card: Scorecard) -> Iterator[str]:
    yield printer.direction_in_words(card)
    if card.by_class:
        yield f"The points are for {', '.join(map(quoted, card.classes))} in turn."
    for line in printer.print_lines(card):
        yield f"  {attrs.evolve(line, locked=False)}"
    yield from printer.decision_in_words(card)
    if card.risks:
        yield f"The risk is the chance of {quoted(card.toward)}."
    if not (card.cutoffs or card.highest_wins):
        yield "The _cost columns compare the actions in turn. Those up to _least count as a tie."
