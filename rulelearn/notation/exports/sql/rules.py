"""A rule set as one SELECT that predicts as it does."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from rulelearn.base import Label, quoted
from rulelearn.data import Schema
from rulelearn.io import Reading
from rulelearn.notation.exports.sql.conditions import Sql, column, name, string
from rulelearn.notation.exports.sql.query import (
    all_of,
    assumptions,
    case,
    check_distinct,
    dialect_named,
    from_table,
    holding,
    kept,
    label_of,
    star,
    step,
    sum_of,
    written,
)
from rulelearn.notation.printer import (
    evidence_in_words,
    gaps_in_words,
    print_rules,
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
) -> str:
    """A SELECT of the table's columns, `prediction`, and the number of the `rule` that decided.

    If any rule has a name, `rule_name` follows.
    Comments above it give any `heading`, the rules in words, and the cleaning that `reading` did
    and that the table must already have had. `table` may be qualified, as in "sales.orders".
    """
    refuse_function(rules, "SQL")
    dialect = dialect_named(dialect)
    used = list(dict.fromkeys(c.attribute for rule in rules.rules for c in rule.conditions))
    check_distinct(used, (*schema.names, *schema.ignored), dialect)
    premises = [holding(rule.conditions, schema, dialect) for rule in rules.rules]
    source: Sql = from_table(table)
    numbers: list[Sql] = [exp.convert(number) for number in range(1, len(rules.verdicts) + 1)]
    labels = [label_of(rules.actions[code], rules.actions) for code in rules.verdicts]
    if rules.evidence == "vote" and rules.rules:
        tallies, wins = _election(rules, premises)
        source = step(exp.select(star(), *tallies).from_(source), dialect)
        premises = [
            all_of([p, *wins[r.action]]) for p, r in zip(premises, rules.rules, strict=True)
        ]
    columns = {"prediction": labels, "rule": numbers}
    if any(rules.names):
        columns["rule_name"] = [string(text) if text else exp.null() for text in rules.names]
    added = [
        exp.alias_(case(list(zip(premises, results, strict=False)), results[-1]), name(alias))
        for alias, results in columns.items()
    ]
    query = exp.select(*kept(schema, columns), *added).from_(source)
    gaps = f"NULL and empty text are gaps. {gaps_in_words(rules)}"
    notes = [*heading, *_in_words(rules), "", gaps, *assumptions(used, schema, reading, dialect)]
    return written(query, notes, dialect)


def _election(rules: RuleSet, premises: list[Sql]) -> tuple[list[Sql], dict[Label, list[Sql]]]:
    """A column of votes for each action, and the tests under which each action wins."""
    ballots: dict[Label, list[Sql]] = {action: [] for action in rules.caution}
    for rule, fires in zip(rules.rules, premises, strict=True):
        ballots[rule.action].append(case([(fires, exp.convert(rule.votes))], exp.convert(0)))
    names = {action: f"_votes_{n}" for n, action in enumerate(ballots, 1) if ballots[action]}
    tallies = [sum_of(ballots[action]).as_(name(text)) for action, text in names.items()]
    wins = {
        action: [
            column(own) > column(other) if rival < place else column(own) >= column(other)
            for rival, other in enumerate(names.values())
            if rival != place
        ]
        for place, (action, own) in enumerate(names.items())
    }
    return tallies, wins


def _in_words(rules: RuleSet) -> Iterator[str]:
    yield evidence_in_words(rules)
    if rules.evidence == "vote":
        order = ", ".join(map(quoted, rules.caution))
        yield f"The _votes columns count thousandths, for {order} in turn. The earlier wins a tie."
    for rule in print_rules(rules):
        yield f"{rule.number:>3}  {rule.statement}"
