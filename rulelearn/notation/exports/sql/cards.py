"""A scorecard as one SELECT that predicts as it does. Each subquery adds a step of the sum."""

from rulelearn.data import Attribute, Schema
from rulelearn.io import Reading
from rulelearn.notation.cards.printer import card_gaps_in_words
from rulelearn.notation.exports.formulas import cards
from rulelearn.notation.exports.formulas.chances import Chances
from rulelearn.notation.exports.notes import card_in_words
from rulelearn.notation.exports.sql import query
from rulelearn.notation.exports.sql.language import SqlLanguage
from rulelearn.scorecards import Scorecard


def card_to_sql(
    card: Scorecard,
    schema: Schema,
    *,
    dialect: str = "sqlite",
    table: str = "cases",
    reading: Reading | None = None,
    chances: Chances | None = None,
) -> str:
    """A SELECT of the table's columns, then `prediction`, `total`, any `risk` and any `chances`.

    With more than two classes each has a `total(CLASS)`, and `total` is the highest. The steps
    use working columns such as `_total`, so that no column of the table is taken for one.
    """
    dialect, used = query.dialect_named(dialect), cards.columns_read(card)
    query.check_distinct(used, (*schema.names, *schema.ignored), dialect)
    write, chances = SqlLanguage(schema, dialect, reading), chances or Chances()
    *steps, shown = *cards.totals(card, write), *cards.decision(card, write)
    select = query.stacked(chances.after(steps), shown | chances.columns, schema, table, dialect)
    numbers = [Attribute(text, "numeric") for text in card.amounts if text in schema.ignored]
    stored = query.assumptions(used, Schema([*schema, *numbers]), reading, dialect)
    gaps = f"NULL and empty text are gaps. {card_gaps_in_words(card)}"
    notes = [*card_in_words(card, "columns"), *chances.notes, "", gaps, *stored]
    return query.written(select, notes, dialect)
