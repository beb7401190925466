"""How each column of a file was read, kept so that later files are read alike."""

import json
from collections.abc import Iterable

import attrs
import pandas as pd

KINDS = ("categorical", "numeric", "boolean", "date")
_KEY = "rulelearn.reading"


@attrs.frozen
class ColumnReading:
    """How one column was read."""

    name: str
    kind: str = attrs.field(validator=attrs.validators.in_(KINDS))


@attrs.frozen
class Reading:
    """How the columns of a table were read. A model stores it, to read later files alike."""

    columns: tuple[ColumnReading, ...] = ()

    def restrict(self, names: Iterable[object]) -> "Reading":
        """The reading of the named columns alone."""
        kept = set(names)
        return Reading(tuple(column for column in self.columns if column.name in kept))

    def cleaning(self) -> dict[str, tuple[str, ...]]:
        """For each column whose cells were changed on the way in, the changes in words."""
        return {}


def attach(frame: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    frame.attrs[_KEY] = json.dumps(attrs.asdict(reading))
    return frame


def reading_of(frame: object) -> Reading | None:
    """How `read_table` read the columns that `frame` still has; None for any other table."""
    if not isinstance(frame, pd.DataFrame) or _KEY not in frame.attrs:
        return None
    columns = json.loads(frame.attrs[_KEY])["columns"]
    return Reading(tuple(ColumnReading(**column) for column in columns)).restrict(frame.columns)
