"""The markers of a gap that a user declares: for every column, or as COL=TEXT for one."""

import re
from collections.abc import Iterable, Sequence

from rulelearn.io.cells.labels import find_name, tidy

Marker = str | tuple[str, str]  # a pair is a column and its marker


def column_marker(marker: Marker, names: Sequence[str]) -> tuple[int, str] | None:
    """The position of the column that a marker names, and its text. Either may hold `=` too.

    >>> column_marker("Age = -9", ["id", "age"]), column_marker("<=0", ["id", "age"])
    ((1, '-9'), None)
    """
    if isinstance(marker, str):
        pairs = [(marker[:at], marker[at + 1 :]) for at, sign in enumerate(marker) if sign == "="]
    else:
        pairs = [marker]
    for name, text in reversed(pairs):
        if name and (place := find_name(name, names)) is not None:
            return place, tidy(text)
    return None


def named_column(marker: Marker) -> str | None:
    """The column that a marker seems to be for, whether or not there is one."""
    if not isinstance(marker, str):
        return marker[0]
    found = re.fullmatch(r"(\w[^=<>!]*)=.+", marker)
    return found[1].strip() if found else None


def markers_by_column(markers: Iterable[Marker], names: Sequence[str]) -> list[tuple[str, ...]]:
    """Each column's markers. A text that names no column holds for all."""
    found: list[tuple[str, ...]] = [()] * len(names)
    for marker in markers:
        if own := column_marker(marker, names):
            found[own[0]] += (own[1],)
        elif isinstance(marker, str):
            found = [(*texts, tidy(marker)) for texts in found]
    return found
