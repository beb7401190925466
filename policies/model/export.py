"""A fitted rule set or tree as text to edit, or as SQL."""

from policies.model.fitted import Fitted
from rulelearn.notation.parser import format_rules

_HELP = (
    "Change, reorder, add or delete lines, then score them with `rulelearn evaluate --rules`.",
    "Conditions: x = a, x != a, x <= 5, x in {a, b}, x is missing; join them with AND.",
    "End a rule with LOCKED, and `rulelearn fit --start` will keep it.",
)


def as_text(fitted: Fitted) -> str:
    """Each rule's comment has its number, and its figures when it was last measured."""
    rules, summary = fitted.rules(), fitted.training
    notes = [f"rule {number}" for number in range(1, len(rules.verdicts) + 1)]
    for place, row in enumerate(summary.rules if summary else ()):
        notes[place] += f": cases {row.decides:.10g}"
        if rules.verdicts[place] < len(fitted.classes):
            notes[place] += f", errors {row.errors:.10g}"
    heading = [f"Rules for {fitted.target or 'the class'}.", *_HELP]
    return format_rules(rules, heading=heading, notes=notes)


def as_sql(fitted: Fitted, *, dialect: str = "sqlite", table: str = "cases") -> str:
    from rulelearn.notation.exports.sql import to_sql

    rules = fitted.rules()
    return to_sql(rules, fitted.schema, dialect=dialect, table=table, reading=fitted.reading)
