"""A model as one SELECT that predicts as it does."""

from typing import Any

import attrs

from rulelearn.notation.charts.printer import chart_lines
from rulelearn.notation.exports import Exportable
from rulelearn.notation.exports.formulas import trees
from rulelearn.notation.exports.formulas.chances import Chances, chances_of
from rulelearn.notation.exports.sql.cards import card_to_sql
from rulelearn.notation.exports.sql.language import SqlLanguage
from rulelearn.notation.exports.sql.query import DIALECTS, dialect_named
from rulelearn.notation.exports.sql.rules import to_sql


def export(
    model: Exportable, *, dialect: str = "sqlite", table: str = "cases", proba: bool = False
) -> str:
    options: dict[str, Any] = {"dialect": dialect, "table": table, "reading": model.reading}
    if proba:
        write = SqlLanguage(model.schema, dialect_named(dialect), model.reading)
        options["chances"] = _chances(model, write)
    if model.card:
        return card_to_sql(model.card, model.schema, **options)
    heading = [*chart_lines(model.chart), ""] if model.chart else []
    return to_sql(model.rules(), model.schema, heading=heading, **options)


def _chances(model: Exportable, write: SqlLanguage) -> Chances:
    chances = chances_of(model, write)
    if chances.basis != "_node":
        return chances
    return attrs.evolve(chances, steps=[{"_node": trees.stop(model.model, write)}, *chances.steps])
