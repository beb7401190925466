"""A rule set as one SELECT that predicts as it does."""

from collections.abc import Sequence

from sqlglot import exp

from rulelearn.base import Label
from rulelearn.data import Schema
from rulelearn.io import Reading
from rulelearn.notation.exports.formulas.chances import Chances
from rulelearn.notation.exports.formulas.language import Step
from rulelearn.notation.exports.notes import rules_in_words
from rulelearn.notation.exports.sql.language import SqlLanguage
from rulelearn.notation.exports.sql.query import (
    all_of,
    assumptions,
    check_distinct,
    dialect_named,
    label_of,
    stacked,
    sum_of,
    written,
)
from rulelearn.notation.exports.sql.terms import Sql, case, column, string
from rulelearn.notation.printer import (
    gaps_in_words,
    refuse_function,
)
from rulelearn.rules import RuleSet


def to_sql(
    rules: RuleSet,
    schema: Schema,
    *,
    dialect: str = "sqlite",
    table: str = "cases",
    reading: Reading | None = None,
    heading: Sequence[str] = (),
    chances: Chances | None = None,
) -> str:
    """A SELECT of the table's columns, `prediction`, and the number of the `rule` that decided.

    If any rule has a name, `rule_name` follows. Any `chances` come last.
    Comments above it give any `heading`, the rules in words, and the cleaning that `reading` did
    and that the table must already have had. `table` may be qualified, as in "sales.orders".
    """
    refuse_function(rules, "SQL")
    dialect = dialect_named(dialect)
    used = list(dict.fromkeys(c.attribute for rule in rules.rules for c in rule.conditions))
    check_distinct(used, (*schema.names, *schema.ignored), dialect)
    write = SqlLanguage(schema, dialect, reading)
    premises = [write.holds(rule.conditions) for rule in rules.rules]
    steps, chances = [], chances or Chances()
    numbers: list[Sql] = [exp.convert(number) for number in range(1, len(rules.verdicts) + 1)]
    labels = [label_of(rules.actions[code], rules.actions) for code in rules.verdicts]
    if rules.evidence == "vote" and rules.rules:
        tallies, wins = _election(rules, premises)
        steps.append(tallies)
        premises = [
            all_of([p, *wins[r.action]]) for p, r in zip(premises, rules.rules, strict=True)
        ]
    columns = {"prediction": labels, "rule": numbers}
    if any(rules.names):
        columns["rule_name"] = [string(text) if text else exp.null() for text in rules.names]
    if chances.basis == "_rule":
        steps.append({"_rule": case(zip(premises, numbers, strict=False), numbers[-1])})
        premises = [column("_rule").eq(number) for number in range(1, len(numbers))]
    shown = {
        alias: case(zip(premises, results, strict=False), results[-1])
        for alias, results in columns.items()
    }
    query = stacked(chances.after(steps), shown | chances.columns, schema, table, dialect)
    gaps = f"NULL and empty text are gaps. {gaps_in_words(rules)}"
    notes = [*heading, *rules_in_words(rules, "columns"), *chances.notes, "", gaps]
    return written(query, [*notes, *assumptions(used, schema, reading, dialect)], dialect)


def _election(rules: RuleSet, premises: list[Sql]) -> tuple[Step, dict[Label, list[Sql]]]:
    """A column of votes for each action, and the tests under which each action wins."""
    ballots: dict[Label, list[Sql]] = {action: [] for action in rules.caution}
    for rule, fires in zip(rules.rules, premises, strict=True):
        ballots[rule.action].append(case([(fires, exp.convert(rule.votes))], exp.convert(0)))
    names = {action: f"_votes_{n}" for n, action in enumerate(ballots, 1) if ballots[action]}
    tallies = {text: sum_of(ballots[action]) for action, text in names.items()}
    wins = {
        action: [
            column(own) > column(other) if rival < place else column(own) >= column(other)
            for rival, other in enumerate(names.values())
            if rival != place
        ]
        for place, (action, own) in enumerate(names.items())
    }
    return tallies, wins
