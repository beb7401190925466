"""What ARFF and C4.5 files share: attributes that are declared before the data."""

from collections.abc import Sequence

import attrs

from rulelearn.base import InputError, suggest
from rulelearn.io.cells.labels import fold
from rulelearn.io.layout.raw import Cells, RawTable, check_width

WEIGHTS = "case weight"  # C5.0's name for the column, which ARFF's weights take too


@attrs.frozen
class Declaration:
    """What a file says about one attribute."""

    name: str
    kind: str | None  # None: a column that is not to be read
    values: tuple[str, ...] = ()  # all that it may take, if they are listed
    ordered: bool = False
    keep_case: bool = False


def declared_cells(
    name: str,
    attributes: Sequence[Declaration],
    records: Sequence[tuple[int, list[str]]],
    always: Sequence[str] = (),
) -> Cells:
    """Numbered rows, once they agree with the declarations. Any column may hold `always`."""
    check_width(name, len(attributes))
    for line, row in records:
        if len(row) != len(attributes):
            raise InputError(
                f"{name}, line {line}: {len(row)} values, where {len(attributes)} are declared; "
                f"add or remove a value, with ? for a gap"
            )
    cells = Cells.of_rows([at for at, _ in records], [r for _, r in records], len(attributes))
    for attribute, column in zip(attributes, cells.columns, strict=True):
        allowed = {"", "?", *map(fold, [*always, *attribute.values])}
        for value in dict.fromkeys(column) if attribute.values else ():
            if fold(value) not in allowed:
                raise InputError(
                    f"{name}, line {cells.lines[list(column).index(value)]}: {value!r} is not a "
                    f"declared value of {attribute.name!r}; {suggest(value, attribute.values)}"
                )
    return cells


def declared_table(name: str, attributes: Sequence[Declaration], cells: Cells) -> RawTable:
    """The table of the attributes that are to be read."""
    read = {at: attribute for at, attribute in enumerate(attributes) if attribute.kind}
    part = Cells(cells.lines, [cells.columns[at] for at in read])
    table = RawTable(
        name, [a.name for a in read.values()], [part], decimal_point={*range(len(read))}
    )
    for at, attribute in enumerate(read.values()):
        folded = sorted(map(fold, attribute.values))
        table.kinds[at] = "boolean" if folded == ["false", "true"] else str(attribute.kind)
        table.values[at] = tuple(value for value in attribute.values if value != "?")
        if attribute.keep_case or len(set(folded)) < len(set(attribute.values)):
            table.keep_case.add(at)
        if attribute.ordered:
            table.levels[at] = tuple(dict.fromkeys(table.values[at]))
    return table
