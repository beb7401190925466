"""What a table's attributes are: their names, kinds and known values."""

from collections.abc import Container, Iterator
from functools import cached_property
from typing import Literal

import attrs

from rulelearn import released
from rulelearn.base import InputError, checks, suggest
from rulelearn.io.reading import KINDS

Kind = Literal["categorical", "boolean", "numeric", "date"]
BOOLEANS = ("false", "true")

MISSING = -1  # the code of a gap
UNSEEN = -2  # the code of a value that is known, but that training never met


@attrs.frozen
class Attribute:
    """One column. The values of a categorical or boolean one are text; a code is a position."""

    name: str
    kind: Kind = attrs.field(validator=checks.one_of(*KINDS))
    values: tuple[str, ...] = attrs.field(default=(), converter=checks.as_tuple)

    @property
    def ordered(self) -> bool:
        return self.kind in ("numeric", "date")

    @cached_property
    def codes(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)}


@released.with_later_fields
@attrs.frozen
class Schema:
    """The attributes a model may use, and the names of the columns that were left out.

    `amounts` are those of the latter that per-row costs read. Cases carry them, but no condition
    can test them.
    """

    attributes: tuple[Attribute, ...] = attrs.field(converter=checks.as_tuple)
    ignored: tuple[str, ...] = attrs.field(default=(), converter=checks.as_tuple)
    amounts: tuple[str, ...] = attrs.field(
        default=(), converter=checks.as_tuple, eq=False, repr=False
    )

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

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.attributes)

    def __len__(self) -> int:
        return len(self.attributes)


def names_rows(distinct: int, known: int) -> bool:
    """Whether nearly every row has its own value, so that no rule about one could generalise."""
    return known >= 20 and distinct >= 0.9 * known
