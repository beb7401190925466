"""The parts of a query that rule sets and scorecards share."""

import math
import re
from collections.abc import Container, Iterable, Iterator, Sequence

from sqlglot import exp

from rulelearn.base import InputError, Label, as_text, listing, printable, suggest
from rulelearn.data import Schema
from rulelearn.io import Reading
from rulelearn.notation.exports import notes
from rulelearn.notation.exports.formulas.language import Step
from rulelearn.notation.exports.sql.terms import ROW, Sql, column, name, string

DIALECTS = ("sqlite", "duckdb", "postgres")
_STORED = {
    "numeric": "numbers, or text that is a plain number such as -1234.5",
    "date": "dates, timestamps or text such as 2024-01-31 09:30:00, in UTC unless they have a zone",
}
_MOST_NESTED = 8  # subqueries. More are named by WITH, since SQLite's parser may run out of stack
_MOST_COLUMNS = {"sqlite": 2000, "postgres": 1664}


def dialect_named(given: str) -> str:
    dialect = str(given).lower().replace("postgresql", "postgres")
    if dialect not in DIALECTS:
        raise InputError(f"there is no SQL dialect {given!r}; {suggest(given, DIALECTS)}")
    return dialect


def stacked(steps: Sequence[Step], shown: Step, schema: Schema, table: str, dialect: str) -> Sql:
    """A SELECT of the table's columns and those `shown`, over a subquery for each step."""
    names, working = (*schema.names, *schema.ignored), [text for step in steps for text in step]
    check_distinct(working, (*names, *working), dialect)
    chances = [text for text in shown if text.startswith("p(")]
    check_distinct(chances, chances, dialect)
    if len(working) + len(shown) > _MOST_COLUMNS.get(dialect, math.inf):
        raise InputError(
            f"this model needs {len(working):,} working columns, more than {dialect} allows; "
            "use the dialect duckdb, or fit a smaller model"
        )
    source: Sql = from_table(table)
    earlier = []
    for number, step in enumerate(steps, 1):
        # The offset stops the database from copying each column into every use of it.
        query = exp.select(star(), *_aliased(step)).from_(source).offset(0)
        query = query.limit(-1) if dialect == "sqlite" else query
        if len(steps) > _MOST_NESTED:
            earlier.append((name(f"_step_{number}"), query))
        source = from_table(f"_step_{number}") if earlier else query.subquery(ROW)
    added = {text.lower() for text in shown}
    select = exp.select(*kept(schema, added), *_aliased(shown)).from_(source)
    for alias, query in earlier:
        select.with_(exp.TableAlias(this=alias), as_=query, copy=False)
    return select


def _aliased(step: Step) -> list[Sql]:
    return [exp.alias_(value, name(text)) for text, value in step.items()]


def written(query: Sql, remarks: Iterable[str], dialect: str) -> str:
    comments = "".join(f"-- {printable(note)}".rstrip() + "\n" for note in remarks)
    return comments + query.sql(dialect, pretty=True, max_text_width=100) + "\n"


def check_distinct(used: Sequence[str], names: Sequence[str], dialect: str) -> None:
    """Refuse a name that the database would take for another column's."""
    fold = (lambda text: text[:63]) if dialect == "postgres" else bytes.lower
    keys = {text: fold(text.encode(errors="replace")) for text in names}
    for text in used:
        same = [other for other in names if keys[other] == keys[text]]
        if len(same) > 1:
            raise InputError(
                f"{dialect} cannot tell the columns {listing(same)} apart; rename one and fit again"
            )


def from_table(text: str) -> exp.Table:
    """Dots part a catalog, a schema and a table, except inside double quotes."""
    part = r'"(?:[^"]|"")+"|[^."][^.]*'
    if not re.fullmatch(rf"({part})(\.({part})){{0,2}}", text):
        raise InputError(f'{text!r} is no table name; write orders, sales.orders or "a.b"')
    parts = [p[1:-1].replace('""', '"') if p[0] == '"' else p for p in re.findall(part, text)]
    names = dict(zip(("this", "db", "catalog"), map(name, reversed(parts)), strict=False))
    return exp.Table(**names, alias=exp.TableAlias(this=exp.to_identifier(ROW)))


def star() -> Sql:
    return exp.Column(this=exp.Star(), table=exp.to_identifier(ROW))


def kept(schema: Schema, added: Container[str]) -> list[Sql]:
    """All the table's columns; by name if one must make way for an added column."""
    names = (*schema.ignored, *schema.names)
    renamed = {text: name(f"{text} (input)") for text in names if text.lower() in added}
    if not renamed:
        return [star()]
    return [column(text).as_(renamed[text]) if text in renamed else column(text) for text in names]


def all_of(tests: Sequence[Sql]) -> Sql:
    return exp.and_(*tests, wrap=False) if tests else exp.true()


def label_of(label: Label, actions: Sequence[Label]) -> Sql:
    """In the labels' own type if they share one, and else as text."""
    if all(isinstance(action, bool) for action in actions):
        return exp.Boolean(this=label)
    if not any(isinstance(action, str | bool) for action in actions):
        return exp.Literal.number(as_text(label))
    return string(as_text(label))


def sum_of(terms: Sequence[Sql]) -> Sql:
    """Halved rather than chained, since databases limit the depth of an expression."""
    if len(terms) == 1:
        return terms[0]
    left, right = sum_of(terms[: len(terms) // 2]), sum_of(terms[len(terms) // 2 :])
    return exp.Add(this=left, expression=exp.Paren(this=right) if len(terms) > 16 else right)


def assumptions(
    used: Sequence[str], schema: Schema, reading: Reading | None, dialect: str
) -> Iterator[str]:
    for kind, stored in _STORED.items():
        precision = ", to the millisecond" if (kind, dialect) == ("date", "sqlite") else ""
        if names := notes.of_kind(kind, (schema[text] for text in used)):
            yield from notes.about(names, f"must hold {stored}{precision}")
    durations = "seconds, intervals or text such as 26:30:00"
    yield from notes.scales((schema[text] for text in used), durations)
    yield from notes.cleaning(used, reading, "query")
