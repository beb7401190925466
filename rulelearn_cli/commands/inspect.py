"""rulelearn inspect"""

from collections.abc import Iterator
from shlex import quote
from typing import Any

import attrs

from rulelearn import read_table
from rulelearn.base import as_text, listing
from rulelearn.data.inspection import ColumnSummary, Inspection, inspect_table
from rulelearn.io.roles import Roles
from rulelearn_cli.arguments.tables import reading_options
from rulelearn_cli.flags import InspectFlags
from rulelearn_cli.output import TextTable, answer

_MOST_CLASSES = 20


def run(flags: InspectFlags) -> None:
    frame = read_table(flags.data, ignore=flags.ignore or (), **reading_options(flags))
    roles = Roles.of(frame)
    found = inspect_table(frame, target=flags.target or roles.target)
    unused = [*roles.unused, *filter(None, [roles.weights])]
    found = attrs.evolve(
        found,
        notes=(*found.notes, *_role_notes(roles)),
        leaks=tuple(leak for leak in found.leaks if leak.column not in unused),
        columns=tuple(
            attrs.evolve(one, left_out=True) if one.name in unused else one for one in found.columns
        ),
    )
    cautions = list(_cautions(found))
    lines = [*_columns(found), *_classes(found), *[""] * bool(cautions), *cautions]
    answer(flags, _data(found), lines)


def _role_notes(roles: Roles) -> Iterator[str]:
    if roles.weights:
        yield f"{roles.weights!r} holds the rows' weights"
    if roles.unused:
        yield f"fitting leaves out {listing(roles.unused)}, as the file says"


def _data(found: Inspection) -> dict[str, Any]:
    classes = [{"label": c, "rows": n, "share": n / _labelled(found)} for c, n in found.classes]
    return attrs.asdict(found) | {"classes": classes, "identifiers": found.identifiers}


def _labelled(found: Inspection) -> int:
    return sum(count for _, count in found.classes)


def _values(column: ColumnSummary) -> str:
    if column.kind in ("numeric", "date", "ordinal"):
        return " to ".join(column.values)
    shown = [text if len(text) <= 20 else text[:17] + "..." for text in column.values]
    return ", ".join([*shown, "..."] if column.distinct > len(shown) else shown)


def _columns(found: Inspection) -> Iterator[str]:
    yield f"{found.rows:,} rows, {len(found.columns):,} columns"
    yield from found.notes
    yield ""
    rows = [(c.name, c.kind, f"{c.gaps:,}", f"{c.distinct:,}", _values(c)) for c in found.columns]
    yield from TextTable(["column", "type", "gaps", "distinct", "values"], rows, "<<>><").lines()
    converted = [c for c in found.columns if c.kind in ("numeric", "date") and c.cleaning]
    if converted:
        yield ""
        yield from (f"{column.name}: {'; '.join(column.cleaning)}" for column in converted)


def _classes(found: Inspection) -> Iterator[str]:
    yield ""
    if found.target is None:
        yield "Pass --target COL to see the class balance and likely leaks."
        return
    rows = [(as_text(label), f"{n:,}", f"{n / _labelled(found):.1%}") for label, n in found.classes]
    yield from TextTable([found.target, "rows", "share"], rows[:_MOST_CLASSES], "<>>").lines()
    if len(rows) > _MOST_CLASSES:
        yield f"and {len(rows) - _MOST_CLASSES:,} more classes: is this the right column?"
    if unlabelled := found.rows - _labelled(found):
        yield f"Rows with no class: {unlabelled:,}"


def _cautions(found: Inspection) -> Iterator[str]:
    for one in found.columns:
        if one.identifier and one.name != found.target:
            use = f"would use it as a number; pass --ignore {quote(one.name)}"
            yield f"Identifier: {one.name}. Fitting {'leaves it out' if one.left_out else use}."
    for leak in found.leaks:
        yield (
            f"Likely leak: {leak.column} alone gives the class of {leak.accuracy:.1%} of the rows. "
            f"If it is not known before the decision, pass --ignore {quote(leak.column)}."
        )
    if found.target and not found.leaks:
        yield "No single column gives the class away."
    if found.repeated_rows:
        yield f"Rows that repeat an earlier one: {found.repeated_rows:,}"
