"""What ARFF and C4.5 files share: attributes that are declared before the data."""

from collections.abc import Sequence

import attrs

from rulelearn.base import InputError, suggest
from rulelearn.io.cells.labels import fold
from rulelearn.io.layout.raw import Cells, RawTable, check_width


@attrs.frozen
class Declaration:
    """What a file says about one attribute."""

    name: str
    kind: str | None  # None: a column that is not to be read
    values: tuple[str, ...] = ()  # all that it may take, if they are listed
    date_pattern: str = ""  # for strptime


def declared_table(
    name: str, attributes: Sequence[Declaration], records: Sequence[tuple[int, list[str]]]
) -> RawTable:
    """The table of numbered rows, once they are found to agree with the declarations."""
    check_width(name, len(attributes))
    for line, row in records:
        if len(row) != len(attributes):
            raise InputError(
                f"{name}, line {line}: {len(row)} values, where {len(attributes)} are declared; "
                f"add or remove a value, with ? for a gap"
            )
    cells = Cells.of_rows([at for at, _ in records], [r for _, r in records], len(attributes))
    for attribute, column in zip(attributes, cells.columns, strict=True):
        allowed = {"", "?", *map(fold, attribute.values)}
        for value in dict.fromkeys(column) if attribute.values else ():
            if fold(value) not in allowed:
                raise InputError(
                    f"{name}, line {cells.lines[list(column).index(value)]}: {value!r} is not a "
                    f"declared value of {attribute.name!r}; {suggest(value, attribute.values)}"
                )
    kept = [at for at, attribute in enumerate(attributes) if attribute.kind]
    read = [attributes[at] for at in kept]
    return RawTable(
        name,
        [attribute.name for attribute in read],
        [Cells(cells.lines, [cells.columns[at] for at in kept])],
        kinds={at: _kind(attribute) for at, attribute in enumerate(read)},
        decimal_point=set(range(len(read))),
        keep_case={
            at for at, a in enumerate(read) if len({*map(fold, a.values)}) < len({*a.values})
        },
    )


def _kind(attribute: Declaration) -> str:
    is_boolean = sorted(map(fold, attribute.values)) == ["false", "true"]
    return "boolean" if is_boolean else str(attribute.kind)
