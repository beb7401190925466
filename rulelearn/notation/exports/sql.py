"""A rule set as one SELECT that predicts as it does."""

import re
import textwrap
from collections.abc import Container, Iterable, Iterator, Sequence

from sqlglot import exp

from rulelearn.base import InputError, Label, as_text, listing, printable, quoted, suggest
from rulelearn.data import Schema
from rulelearn.io import Reading
from rulelearn.notation.exports import Exportable, sql_conditions
from rulelearn.notation.exports.sql_conditions import ROW, Sql, column, name, string
from rulelearn.notation.printer import (
    evidence_in_words,
    gaps_in_words,
    print_rules,
    refuse_function,
)
from rulelearn.rules import RuleSet

DIALECTS = ("sqlite", "duckdb", "postgres")
_STORED = {
    "numeric": "numbers, or text that is a plain number such as -1234.5",
    "date": "dates, timestamps or text such as 2024-01-31 09:30:00, in UTC",
}

Branch = tuple[Sql, Sql]


def export(model: Exportable, **options: str) -> str:
    return to_sql(model.rules(), model.schema, reading=model.reading, **options)


def to_sql(
    rules: RuleSet,
    schema: Schema,
    *,
    dialect: str = "sqlite",
    table: str = "cases",
    reading: Reading | None = None,
) -> str:
    """A SELECT of the table's columns, `prediction`, and the number of the `rule` that decided.

    If any rule has a name, `rule_name` follows.
    Comments above it give the rules in words, and the cleaning that `reading` did and that the
    table must already have had. `table` may be qualified, as in "sales.orders".
    """
    refuse_function(rules, "SQL")
    given, dialect = dialect, str(dialect).lower().replace("postgresql", "postgres")
    if dialect not in DIALECTS:
        raise InputError(f"there is no SQL dialect {given!r}; {suggest(given, DIALECTS)}")
    used = list(dict.fromkeys(c.attribute for rule in rules.rules for c in rule.conditions))
    _check_distinct(used, schema, dialect)
    premises = [
        _all([sql_conditions.test(c, schema[c.attribute], dialect) for c in rule.conditions])
        for rule in rules.rules
    ]
    source: Sql = _table(table)
    numbers: list[Sql] = [exp.convert(number) for number in range(1, len(rules.verdicts) + 1)]
    labels = [_label(rules.actions[code], rules.actions) for code in rules.verdicts]
    if rules.evidence == "vote" and rules.rules:
        tallies, wins = _election(rules, premises)
        # The offset stops the database from copying each tally into every test of it.
        counted = exp.select(_star(), *tallies).from_(source).offset(0)
        source = (counted.limit(-1) if dialect == "sqlite" else counted).subquery(ROW)
        premises = [_all([p, *wins[r.action]]) for p, r in zip(premises, rules.rules, strict=True)]
    columns = {"prediction": labels, "rule": numbers}
    if any(rules.names):
        columns["rule_name"] = [string(text) if text else exp.null() for text in rules.names]
    added = [
        exp.alias_(_case(list(zip(premises, results, strict=False)), results[-1]), name(alias))
        for alias, results in columns.items()
    ]
    query = exp.select(*_kept(schema, columns), *added).from_(source)
    gaps = f"NULL and empty text are gaps. {gaps_in_words(rules)}"
    notes = [*_in_words(rules), "", gaps, *_assumptions(used, schema, reading, dialect)]
    comments = "".join(f"-- {printable(note)}".rstrip() + "\n" for note in notes)
    return comments + query.sql(dialect, pretty=True, max_text_width=100) + "\n"


def _check_distinct(used: Sequence[str], schema: Schema, dialect: str) -> None:
    """Refuse a name that the database would take for another column's."""
    fold = (lambda text: text[:63]) if dialect == "postgres" else bytes.lower
    keys = {text: fold(text.encode(errors="replace")) for text in (*schema.names, *schema.ignored)}
    for text in used:
        same = [other for other, key in keys.items() if key == keys[text]]
        if len(same) > 1:
            raise InputError(
                f"{dialect} cannot tell the columns {listing(same)} apart; rename one and fit again"
            )


def _table(text: str) -> exp.Table:
    """Dots part a catalog, a schema and a table, except inside double quotes."""
    part = r'"(?:[^"]|"")+"|[^."][^.]*'
    if not re.fullmatch(rf"({part})(\.({part})){{0,2}}", text):
        raise InputError(f'{text!r} is no table name; write orders, sales.orders or "a.b"')
    parts = [p[1:-1].replace('""', '"') if p[0] == '"' else p for p in re.findall(part, text)]
    names = dict(zip(("this", "db", "catalog"), map(name, reversed(parts)), strict=False))
    return exp.Table(**names, alias=exp.TableAlias(this=exp.to_identifier(ROW)))


def _star() -> Sql:
    return exp.Column(this=exp.Star(), table=exp.to_identifier(ROW))


def _kept(schema: Schema, added: Container[str]) -> list[Sql]:
    """All the table's columns; by name if one must make way for an added column."""
    names = (*schema.ignored, *schema.names)
    renamed = {text: name(f"{text} (input)") for text in names if text.lower() in added}
    if not renamed:
        return [_star()]
    return [column(text).as_(renamed[text]) if text in renamed else column(text) for text in names]


def _all(tests: Sequence[Sql]) -> Sql:
    return exp.and_(*tests, wrap=False) if tests else exp.true()


def _case(branches: Iterable[Branch], otherwise: Sql) -> Sql:
    ifs = [exp.If(this=test.copy(), true=result) for test, result in branches]
    return exp.Case(ifs=ifs, default=otherwise) if ifs else otherwise


def _label(label: Label, actions: Sequence[Label]) -> Sql:
    """In the labels' own type if they share one, and else as text."""
    if all(isinstance(action, bool) for action in actions):
        return exp.Boolean(this=label)
    if not any(isinstance(action, str | bool) for action in actions):
        return exp.Literal.number(as_text(label))
    return string(as_text(label))


def _election(rules: RuleSet, premises: list[Sql]) -> tuple[list[Sql], dict[Label, list[Sql]]]:
    """A column of votes for each action, and the tests under which each action wins."""
    ballots: dict[Label, list[Sql]] = {action: [] for action in rules.caution}
    for rule, fires in zip(rules.rules, premises, strict=True):
        ballots[rule.action].append(_case([(fires, exp.convert(rule.votes))], exp.convert(0)))
    names = {action: f"_votes_{n}" for n, action in enumerate(ballots, 1) if ballots[action]}
    tallies = [_sum(ballots[action]).as_(name(text)) for action, text in names.items()]
    wins = {
        action: [
            column(own) > column(other) if rival < place else column(own) >= column(other)
            for rival, other in enumerate(names.values())
            if rival != place
        ]
        for place, (action, own) in enumerate(names.items())
    }
    return tallies, wins


def _sum(terms: Sequence[Sql]) -> Sql:
    """Halved rather than chained, since databases limit the depth of an expression."""
    if len(terms) == 1:
        return terms[0]
    left, right = _sum(terms[: len(terms) // 2]), _sum(terms[len(terms) // 2 :])
    return exp.Add(this=left, expression=exp.Paren(this=right) if len(terms) > 16 else right)


def _in_words(rules: RuleSet) -> Iterator[str]:
    yield evidence_in_words(rules)
    if rules.evidence == "vote":
        order = ", ".join(map(quoted, rules.caution))
        yield f"The _votes columns count thousandths, for {order} in turn. The earlier wins a tie."
    for rule in print_rules(rules):
        yield f"{rule.number:>3}  {rule.statement}"


def _assumptions(
    used: Sequence[str], schema: Schema, reading: Reading | None, dialect: str
) -> Iterator[str]:
    for kind, stored in _STORED.items():
        precision = ", to the millisecond" if (kind, dialect) == ("date", "sqlite") else ""
        if names := [text for text in used if schema[text].kind == kind]:
            yield from _note(names, f"must hold {stored}{precision}")
    steps: dict[str, list[str]] = {}
    for text, cleaning in (reading or Reading()).restrict(used).cleaning().items():
        for step in cleaning:
            steps.setdefault(step, []).append(text)
    if steps:
        yield "The training file was cleaned as follows. This query assumes that the table was too."
    for step, names in steps.items():
        yield from _note(names, step)


def _note(names: Sequence[str], remark: str) -> list[str]:
    line = f"{', '.join(map(quoted, names))}: {printable(remark)}"
    return textwrap.wrap(f"  {line}", 97, subsequent_indent="    ", break_on_hyphens=False)
