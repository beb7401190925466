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
from rulelearn.scorecards import Losses, Scorecard
from rulelearn.scorecards.cells import tested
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
    """A SELECT of the table's columns, `total`, any `risk`, and `prediction`.

    With more than two classes each has a `total(CLASS)`, and `total` is the highest.
    """
    dialect, used = (
        query.dialect_named(dialect),
        [*dict.fromkeys([*tested(card.lines), *card.amounts])],
    )
    query.check_distinct(used, (*schema.names, *schema.ignored), dialect)
    query.check_distinct(_total_names(card), _total_names(card), dialect)
    steps = list(_steps(card, schema, dialect))
    added = {text.lower() for step in steps for text in step}
    source, kept = query.from_table(table), query.kept(schema, added)
    for step in steps:
        columns = [*kept, *(exp.alias_(value, name(text)) for text, value in step.items())]
        select = exp.select(*columns).from_(source)
        source, kept = query.step(select, dialect), [query.star()]
    numbers = [Attribute(text, "numeric") for text in card.amounts if text in schema.ignored]
    stored = query.assumptions(used, Schema([*schema, *numbers]), reading, dialect)
    gaps = f"NULL and empty text are gaps. {printer.card_gaps_in_words(card)}"
    return query.written(select, [*_in_words(card), "", gaps, *stored], dialect)


def _total_names(card: Scorecard) -> list[str]:
    return [f"total({as_text(label)})" for label in card.classes] if card.by_class else ["total"]


def _steps(card: Scorecard, schema: Schema, dialect: str) -> Iterator[Step]:
    labels = {action: query.label_of(action, card.actions) for action in card.actions}
    names, total = _total_names(card), column("total")
    totals = {text: _total(card, place, schema, dialect) for place, text in enumerate(names)}
    losses = None if card.cutoffs or card.highest_wins else card.losses
    amounts = {
        f"_amount_{n}": _amount(text, typical, schema, dialect)
        for n, (text, typical) in enumerate(
            zip(card.amounts, losses.typical if losses else (), strict=True), 1
        )
    }
    yield totals | amounts
    last: Step = {}
    if card.by_class:
        yield {"total": _extreme("GREATEST", list(map(column, names)), dialect)}
    elif risks := card.risks:
        risk = _by_range(risks.starts, [double(float(one), dialect) for one in risks.risks])
        last["risk"] = exp.cast(risk, "DOUBLE")
    if cutoffs := card.cutoffs:
        prediction = _by_range(cutoffs.starts, [labels[one].copy() for one in cutoffs.actions])
    elif losses is None:
        prediction = _first([column(text).eq(total) for text in names], list(labels.values()))
    else:
        odds = last or {f"_odds_{n}": _odds(card, t, dialect) for n, t in enumerate(names, 1)}
        yield odds
        chances, last = list(map(column, odds)), {}
        if not card.by_class:
            rest: Sql = exp.paren(1 - column("risk"))
            chances = [chances[0] if label == card.toward else rest for label in card.classes]
        costs = _expected(losses, chances, list(map(column, amounts)), dialect)
        yield costs
        sizes = exp.paren(sum_of([call("ABS", column(text)) for text in costs]))
        slack = exp.Mul(this=double(TIE, dialect), expression=sizes)
        least = _extreme("LEAST", list(map(column, costs)), dialect)
        yield {"_least": sum_of([least, slack])}
        prediction = _first([column(c) <= column("_least") for c in costs], list(labels.values()))
    yield last | {"prediction": prediction}


def _total(card: Scorecard, place: int, schema: Schema, dialect: str) -> Sql:
    terms = []
    for line in card.lines:
        if points := line.points[place]:
            branch = query.holding(line.conditions, schema, dialect), exp.convert(points)
            terms.append(case([branch], exp.convert(0)) if line.conditions else branch[1])
    return sum_of(terms or [exp.convert(0)])


def _by_range(starts: Sequence[int], results: Sequence[Sql]) -> Sql:
    return _first([column("total") >= start for start in starts[::-1]], results[::-1])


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
    behind = exp.cast(column(total) - column("total"), "DOUBLE")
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
