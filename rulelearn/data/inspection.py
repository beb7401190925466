"""A first look at a table: types, gaps, class balance, identifiers and likely leaks."""

import re

import attrs
import numpy as np
import pandas as pd

from rulelearn.base import InputError, Label, as_text, plain, suggest
from rulelearn.data.schema import names_rows
from rulelearn.io import Reading, reading_of
from rulelearn.io.cells.labels import match_names
from rulelearn.io.reading import kind_of, notes_of

_LEAK = 0.02  # the most errors that a leak leaves, as a share of those of the largest class
_FEWEST = 5  # rows outside the largest class, below which any column could fit by chance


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
class Leak:
    """A column that alone gives the class of `accuracy` of the rows, each held out in turn."""

    column: str
    accuracy: float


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


def inspect_table(frame: pd.DataFrame, *, target: str | None = None) -> Inspection:
    """Summarise a table's columns, class balance, identifiers and likely leaks.

    Parameters
    ----------
    frame
        The table.
    target
        The column that holds the class. Class balance and leaks need it.

    Examples
    --------
    >>> table = pd.DataFrame({"refund": [0, 9] * 10, "class": ["kept", "returned"] * 10})
    >>> inspect_table(table, target="class").leaks
    (Leak(column='refund', accuracy=1.0),)
    """
    frame = frame.rename(columns=str)
    if not frame.columns.is_unique:
        raise InputError("two columns have the same name; rename one of them")
    cleaning = (reading_of(frame) or Reading()).cleaning()
    found = Inspection(
        rows=len(frame),
        columns=tuple(_summary(frame[name], cleaning.get(name, ())) for name in frame.columns),
        repeated_rows=int(frame.duplicated().sum()),
        notes=notes_of(frame),
    )
    if target is None:
        return found
    name = match_names([target], list(frame.columns)).get(target)
    if name is None:
        raise InputError(f"there is no column {target!r}; {suggest(target, frame.columns)}")
    classes = tuple((plain(label), count) for label, count in _counts(frame[name]))
    return attrs.evolve(found, target=name, classes=classes, leaks=_leaks(frame, name))


def _counts(column: pd.Series, most: int | None = None) -> list[tuple[Label, int]]:
    counts = column.value_counts().iloc[:most]
    pairs = [(value, int(count)) for value, count in counts.items() if count]
    return sorted(pairs, key=lambda pair: (-pair[1], as_text(pair[0])))


def _summary(column: pd.Series, cleaning: tuple[str, ...]) -> ColumnSummary:
    kind, known = kind_of(column.dtype), column.dropna()
    if kind in ("numeric", "date") and len(known):
        values = [known.min(), known.max()]
    else:
        values = [value for value, _ in _counts(known, 1000)[:3]]
    textual = pd.api.types.infer_dtype(column) in ("string", "categorical", "mixed-integer")
    left_out = textual and names_rows(known.nunique(), len(known))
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
    labels = pd.factorize(frame[target])[0]
    guessing = len(labels) - np.bincount(labels).max(initial=0)
    if guessing < _FEWEST:
        return ()
    allowed = max(_LEAK * guessing, 2 if guessing >= 20 else 0)  # the two rows beside a threshold
    errors = {name: _errors(frame[name], labels) for name in frame.columns if name != target}
    return tuple(
        Leak(name, 1 - errors[name] / len(labels))
        for name in sorted(errors, key=errors.__getitem__)
        if errors[name] <= allowed
    )


def _errors(column: pd.Series, labels: np.ndarray) -> int:
    """Leave-one-out errors of giving each row the commonest class of its value. Ties are errors.

    A gap is a value. A number or date that occurs once goes by its nearest neighbour, and texts
    that occur once are pooled, so that an identifier predicts nothing.
    """
    ordered = kind_of(column.dtype) in ("numeric", "date")
    codes, values = pd.factorize(column, sort=ordered)
    lone = np.append(np.bincount(codes[codes >= 0]) == 1, False)[codes]
    if not ordered or len(values) < 2:
        return _group_errors(np.where(lone, -2, codes), labels)
    points = values.astype("int64") if values.dtype.kind == "M" else values
    steps = np.diff(np.asarray(points, float))
    before = np.append(np.inf, steps) <= np.append(steps, np.inf)
    neighbours = np.where(before, -1, 1)[codes[lone]] + codes[lone]
    counts = pd.DataFrame({"code": codes, "label": labels}).value_counts()
    commonest = counts.reset_index().drop_duplicates("code").set_index("code")["label"]
    wrong = commonest.reindex(neighbours).to_numpy() != labels[lone]
    return int(wrong.sum()) + _group_errors(codes[~lone], labels[~lone])


def _group_errors(codes: np.ndarray, labels: np.ndarray) -> int:
    """A row is right only if its class leads its group by two or more."""
    counts = pd.DataFrame({"code": codes, "label": labels}).value_counts().droplevel("label")
    rank = counts.groupby(level=0).cumcount().to_numpy()
    first = counts[rank == 0]
    second = counts[rank == 1].reindex(first.index, fill_value=0)
    return len(codes) - int(first[first - second >= 2].sum())
