"""A model as one SELECT that predicts as it does."""

from rulelearn.notation.charts.printer import chart_lines
from rulelearn.notation.exports import Exportable
from rulelearn.notation.exports.sql.cards import card_to_sql
from rulelearn.notation.exports.sql.query import DIALECTS
from rulelearn.notation.exports.sql.rules import to_sql


def export(model: Exportable, **options: str) -> str:
    if model.card:
        return card_to_sql(model.card, model.schema, reading=model.reading, **options)
    heading = [*chart_lines(model.chart), ""] if model.chart else []
    return to_sql(model.rules(), model.schema, reading=model.reading, heading=heading, **options)
