"""A first look at a table: types, gaps, class balance, identifiers and likely leaks."""

import re
from typing import Any

import attrs
import pandas as pd

from rulelearn.base import Array, Label, as_text, plain
from rulelearn.data.columns import training_columns
from rulelearn.data.encoding import encode_roughly
from rulelearn.data.frames import as_frame
from rulelearn.data.leaks import Leak, find_leaks
from rulelearn.data.scales import has_order, is_duration
from rulelearn.data.schema import names_rows
from rulelearn.io.cells.labels import locate_name
from rulelearn.io.cells.ordinal import ORDINAL
from rulelearn.io.columns.frames import factorized
from rulelearn.io.reading import kind_of, notes_of

_ORDERED = ("numeric", "date", ORDINAL)


@attrs.frozen
class ColumnSummary:
    """`values` holds the three commonest, or for numbers and dates the least and the greatest.

    An `identifier` names its rows. Learning leaves it out (`left_out`) only if it is text.
    """

    name: str
    kind: str
    gaps: int
    distinct: int
    values: tuple[str, ...]
    identifier: bool
    left_out: bool
    cleaning: tuple[str, ...]


@attrs.frozen
class Inspection:
    """What `inspect_table` found.

    Parameters
    ----------
    rows
        The number of rows.
    columns
        For each column: its `name`, `kind`, counts of `gaps` and `distinct` values, a few `values`,
        and whether it is an `identifier`.
    repeated_rows
        How many rows equal an earlier one.
    target
        The column that holds the class, if one was given.
    classes
        Each class with its count, the largest first.
    leaks
        Each `column` that alone gives the class away, with its `accuracy`.
    notes
        What `read_table` found out about the file, and what it passed over.

    Examples
    --------
    >>> import pandas as pd
    >>> found = inspect_table(pd.DataFrame({"class": ["ok", "bad", "ok"]}), target="class")
    >>> found.classes, found.repeated_rows
    ((('ok', 2), ('bad', 1)), 1)
    """

    rows: int
    columns: tuple[ColumnSummary, ...]
    repeated_rows: int
    target: str | None = None
    classes: tuple[tuple[Label, int], ...] = ()
    leaks: tuple[Leak, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def identifiers(self) -> tuple[str, ...]:
        """The columns that have their own value on nearly every row."""
        return tuple(column.name for column in self.columns if column.identifier)


def inspect_table(frame: Any, *, target: str | None = None) -> Inspection:
    """Summarise a table's columns, class balance, identifiers and likely leaks.

    Parameters
    ----------
    frame
        The table, in any form that `encode` takes. Text is typed as in a file.
    target
        The column that holds the class. Class balance and leaks need it.

    Examples
    --------
    >>> table = pd.DataFrame({"refund": [0, 9] * 10, "class": ["kept", "returned"] * 10})
    >>> inspect_table(table, target="class").leaks
    (Leak(column='refund', accuracy=1.0),)
    """
    given = as_frame(frame)
    columns, reading = training_columns(given, {})
    frame, cleaning = pd.DataFrame(columns, index=given.index, copy=False), reading.cleaning()
    found = Inspection(
        rows=len(frame),
        columns=tuple(_summary(frame[name], cleaning.get(name, ())) for name in frame.columns),
        repeated_rows=int(frame.duplicated().sum()),
        notes=notes_of(given),
    )
    if target is None:
        return found
    name = frame.columns[locate_name(target, frame.columns, f"there is no column {target!r}")]
    classes = tuple((plain(label), count) for label, count in _counts(frame[name]))
    return attrs.evolve(found, target=name, classes=classes, leaks=_leaks(frame, name))


def _counts(column: pd.Series, most: int | None = None) -> list[tuple[Label, int]]:
    counts = column.value_counts().iloc[:most]
    pairs = [(value, int(count)) for value, count in counts.items() if count]
    return sorted(pairs, key=lambda pair: (-pair[1], as_text(pair[0])))


def _kind(column: pd.Series) -> str:
    if has_order(column):
        return ORDINAL
    return "numeric" if is_duration(column) else kind_of(column.dtype)


def _summary(column: pd.Series, cleaning: tuple[str, ...]) -> ColumnSummary:
    kind, known = _kind(column), column.dropna()
    if kind in _ORDERED and len(known):
        values = [known.min(), known.max()]
    else:
        values = [value for value, _ in _counts(known, 1000)[:3]]
    textual = pd.api.types.infer_dtype(column) in ("string", "categorical", "mixed-integer")
    left_out = textual and kind != ORDINAL and names_rows(known.nunique(), len(known))
    return ColumnSummary(
        name=column.name,
        kind=kind,
        gaps=len(column) - len(known),
        distinct=known.nunique(),
        values=tuple(map(as_text, values)),
        identifier=left_out or numbers_rows(column),
        left_out=left_out,
        cleaning=cleaning,
    )


def numbers_rows(column: pd.Series) -> bool:
    """Whether distinct whole numbers count the rows, or are named as a key."""
    if not pd.api.types.is_integer_dtype(column) or not 20 <= len(column) == column.nunique():
        return False
    named = re.search(r"(?i:(^|[\W_])(id|key|no|nr|number)\.?$)|[a-z]I[dD]$", column.name)
    return bool(named) or int(column.max()) - int(column.min()) < 1.1 * len(column)


def _leaks(frame: pd.DataFrame, target: str) -> tuple[Leak, ...]:
    frame = frame[frame[target].notna()]
    columns = ((name, *_points(column)) for name, column in frame.items() if name != target)
    return find_leaks(columns, pd.factorize(frame[target])[0])


def _points(column: pd.Series) -> tuple[Array, bool]:
    """The column as numbers or as codes, and whether it is ordered."""
    if _kind(column) not in _ORDERED:
        return factorized(column)[0], False
    return encode_roughly(column.to_frame()).columns[0], True
