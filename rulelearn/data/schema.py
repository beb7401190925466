"""What a table's attributes are: their names, kinds and known values."""

import math
from collections.abc import Container, Iterator
from datetime import datetime
from functools import cached_property
from typing import Any, Literal

import attrs

from rulelearn import released
from rulelearn.base import InputError, checks, suggest
from rulelearn.base.values import from_seconds, to_seconds
from rulelearn.data.thresholds import BinaryCut, Percent, Seconds, spelled
from rulelearn.io.cells.ordinal import ORDINAL
from rulelearn.io.cells.units import SECONDS
from rulelearn.io.reading import KINDS, Reading

Kind = Literal["categorical", "boolean", "numeric", "date", "ordinal"]
BOOLEANS = ("false", "true")

MISSING = -1  # the code of a gap
UNSEEN = -2  # the code of a value that is known, but that training never met


_LAST_MOMENT = to_seconds(datetime.max) - 1e-4  # as a float, the very last is in the year 10000
_DETAIL: dict[str, Any] = {"eq": False, "repr": False, "metadata": released.OPTIONAL}


@released.with_later_fields
@attrs.frozen
class Attribute:
    """One column. The `values` of all but numbers and dates are text; a code is a position.

    An ordinal one has its levels there, lowest first. The other fields are for numbers, and only
    say how they are printed and typed: their `unit`, whether they were all 0 or 1, and of
    percentages the `largest` size that can be meant without a % sign.
    """

    name: str
    kind: Kind = attrs.field(validator=checks.one_of(*KINDS, ORDINAL))
    values: tuple[str, ...] = attrs.field(default=(), converter=checks.as_tuple)
    unit: str = attrs.field(default="", **_DETAIL)
    binary: bool = attrs.field(default=False, **_DETAIL)
    largest: float | None = attrs.field(default=None, **_DETAIL)

    def __attrs_post_init__(self) -> None:
        if self.ordinal and not 0 < len(self.values) == len(set(self.values) - {""}):
            raise InputError(f"the ordinal attribute {self.name!r} needs distinct levels")

    @property
    def ordered(self) -> bool:
        """Whether it is cut at thresholds. Its column then holds numbers, with NaN for a gap."""
        return self.kind in ("numeric", "date", ORDINAL)

    @property
    def ordinal(self) -> bool:
        return self.kind == ORDINAL

    def value_at(self, point: float) -> float | datetime | str:
        """A point of an ordered column, as the value of a condition. Below every level is ""."""
        if self.kind == "date":
            return from_seconds(min(point, _LAST_MOMENT))
        if self.ordinal:
            return self.values[math.floor(min(point, len(self.values) - 1))] if point >= 0 else ""
        if self.binary and point == 0:
            return BinaryCut(0)
        if self.unit == "%" and abs(point) > 1:
            return Percent(point)
        return Seconds(point) if self.unit == SECONDS else float(point)

    def spell(self, point: float) -> str:
        """A point of an ordered column, as a rules file writes it."""
        return spelled(self.value_at(point))

    @cached_property
    def codes(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)}


@released.with_later_fields
@attrs.frozen
class Schema:
    """The attributes a model may use, and the names of the columns that were left out.

    `amounts` are those of the latter that per-row costs read. Cases carry them, but no condition
    can test them. `reading` is how the columns were typed, and so how later ones are.
    """

    attributes: tuple[Attribute, ...] = attrs.field(converter=checks.as_tuple)
    ignored: tuple[str, ...] = attrs.field(default=(), converter=checks.as_tuple)
    amounts: tuple[str, ...] = attrs.field(
        default=(), converter=checks.as_tuple, eq=False, repr=False
    )
    reading: Reading | None = attrs.field(default=None, eq=False, repr=False)

    def carrying(self, columns: Container[str]) -> "Schema":
        """With those of the left-out columns as its `amounts` that are among `columns`."""
        amounts = tuple(name for name in self.ignored if name in columns)
        return self if amounts == self.amounts else attrs.evolve(self, amounts=amounts)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(attribute.name for attribute in self.attributes)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def index(self, name: str) -> int:
        if name not in self._places:
            why = "it was left out" if name in self.ignored else suggest(name, self.names)
            raise InputError(f"there is no attribute {name!r}; {why}")
        return self._places[name]

    def __getitem__(self, name: str) -> Attribute:
        return self.attributes[self.index(name)]

    def with_unit(self, attribute: Attribute) -> Attribute:
        """An attribute of an earlier release's model has its unit only in the reading."""
        return attrs.evolve(attribute, unit=attribute.unit or unit_of(attribute.name, self.reading))

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.attributes)

    def __len__(self) -> int:
        return len(self.attributes)


def unit_of(name: str, reading: Reading | None) -> str:
    """The unit that stood beside a column's numbers, if any."""
    return next((c.unit for c in (reading or Reading()).columns if c.name == name), "")


def names_rows(distinct: int, known: int) -> bool:
    """Whether nearly every row has its own value, so that no rule about one could generalise."""
    return known >= 20 and distinct >= 0.9 * known
