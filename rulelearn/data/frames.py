"""The columns of a user's table, by their names and roles."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from rulelearn.base import InputError
from rulelearn.data.columns import training_columns
from rulelearn.io.cells.labels import find_name, locate_name, match_names
from rulelearn.io.columns.frames import holds_text
from rulelearn.io.formats.frames import as_column, as_frame

__all__ = ["as_column", "as_frame", "name_of", "role_column", "spelled_as"]

_ROLE_TYPES = {"weight": "numeric", "group": "categorical"}


def name_of(column: Any) -> str | None:
    """The name of a Series, if it is text."""
    return name or None if isinstance(name := getattr(column, "name", None), str) else None


def spelled_as(frame: pd.DataFrame, names: Collection[str]) -> pd.DataFrame:
    """The table with its columns spelled as these names are, as a later file's would be."""
    if all(name in frame.columns for name in names):
        return frame
    found = match_names(names, list(frame.columns))
    return frame.rename(columns={theirs: ours for ours, theirs in found.items()})


def role_column(
    frame: pd.DataFrame, y: Any, name: str, role: str, source: str = "the table"
) -> pd.Series:
    """The column that a user means for a role, whatever its case. The target is refused.

    Weights and groups that are held as text are read as in a file.
    """
    names, target = list(frame.columns), name_of(y)
    if (
        target is not None
        and find_name(name, [target]) == 0
        and (name == target or name not in names)
    ):
        raise InputError(f"{target!r} is the target, so it cannot also be the {role} column")
    name = names[locate_name(name, names, f"{source} has no {role} column {name!r}")]
    if role not in _ROLE_TYPES or not holds_text(frame[name]):
        return frame[name]
    return training_columns(frame[[name]], {name: _ROLE_TYPES[role]})[0][name]
