"""Encoded cases: what learners and models work on."""

from functools import cached_property

import attrs
import numpy as np
import pandas as pd

from rulelearn import released
from rulelearn.base import Array, Codes, Floats, Mask
from rulelearn.data.schema import MISSING, Schema


@released.with_later_fields
@attrs.frozen(eq=False)
class Cases:
    """An encoded table: one array for each attribute. Make one with `encode`.

    Categorical and boolean columns hold each value's position among the attribute's `values`, with
    -1 for a gap and -2 for a value that the schema lacks. Numeric columns hold float64 with NaN for
    a gap, or the table's own integers when there is no gap. Dates are seconds since 1970, and
    durations are seconds. An ordinal column is as a numeric one, of each level's position. The
    arrays may be views of the user's table, so never write to them.

    Parameters
    ----------
    schema
        The attributes. `schema.names` lists them, `schema.index(name)` gives a position, and
        `schema[name]` has a `kind` and, if it is categorical or ordinal, its `values`.
    columns
        An array for each attribute, in the schema's order.
    size
        The number of cases.
    amounts
        By name, any columns that were left out but that per-row costs read.

    Examples
    --------
    >>> import pandas as pd
    >>> from rulelearn import encode
    >>> cases = encode(pd.DataFrame({"odor": ["none", "foul", None], "size": [3.5, None, 8]}))
    >>> cases.schema["odor"].values, cases.column("odor").tolist()
    (('foul', 'none'), [1, 0, -1])
    >>> cases.known.tolist()
    [[True, True], [True, False], [False, True]]
    """

    schema: Schema
    columns: tuple[Array, ...] = attrs.field(repr=False)
    size: int
    amounts: dict[str, Array] = attrs.field(factory=dict, repr=False)

    def __len__(self) -> int:
        return self.size

    def column(self, name: str) -> Array:
        """The encoded values of one attribute.

        Parameters
        ----------
        name
            The attribute's name.
        """
        return self.columns[self.schema.index(name)]

    def amount(self, name: str) -> Floats:
        """The values of a column that a per-row cost reads, even a left-out one. NaN is a gap.

        Parameters
        ----------
        name
            The column's name.
        """
        if name in self.schema.ignored:
            return np.asarray(self.amounts.get(name, np.full(self.size, np.nan)), dtype=float)
        attribute, column = self.schema[name], self.column(name)
        if attribute.ordinal:
            column = np.nan_to_num(column, nan=MISSING).astype(np.intp)
        elif attribute.ordered:
            return column.astype(float)
        values = range(2) if attribute.kind == "boolean" else attribute.values
        numbers = pd.to_numeric(pd.Series(values, dtype=object), errors="coerce")
        return np.append(numbers.to_numpy(dtype=float), [np.nan, np.nan])[column]

    def gaps(self, place: int) -> Mask:
        """For each case, whether it lacks a value of one attribute.

        Parameters
        ----------
        place
            The attribute's position in the schema.
        """
        column = self.columns[place]
        return np.isnan(column) if self.schema.attributes[place].ordered else column == MISSING

    @cached_property
    def known(self) -> Mask:
        """Cases by attributes: true where there is a value."""
        known = np.empty((self.size, len(self.columns)), dtype=bool, order="F")
        for place in range(len(self.columns)):
            known[:, place] = ~self.gaps(place)
        return known

    def take(self, rows: Codes | Mask) -> "Cases":
        """Some of the cases.

        Parameters
        ----------
        rows
            An array of positions, or a boolean mask.
        """
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        amounts = {name: column[rows] for name, column in self.amounts.items()}
        columns = tuple(column[rows] for column in self.columns)
        return Cases(self.schema, columns, len(rows), amounts)

    def select(self, attributes: Codes) -> "Cases":
        """The same cases with some of their attributes, or all in another order.

        Parameters
        ----------
        attributes
            An array of positions in the schema.
        """
        schema = attrs.evolve(
            self.schema, attributes=[self.schema.attributes[n] for n in attributes]
        )
        return attrs.evolve(self, schema=schema, columns=tuple(self.columns[n] for n in attributes))

    def hide(self, hidden: Mask) -> "Cases":
        """The same cases with more gaps.

        Parameters
        ----------
        hidden
            Cases by attributes: true where a value is to become a gap.
        """
        columns = tuple(
            np.where(hidden[:, place], np.nan if attribute.ordered else MISSING, column)
            for place, (attribute, column) in enumerate(zip(self.schema, self.columns, strict=True))
        )
        return attrs.evolve(self, columns=columns)

    def fill(self, other: "Cases") -> "Cases":
        """The same cases with their gaps filled.

        Parameters
        ----------
        other
            The values to fill in, row for row.
        """
        columns = tuple(
            np.where(self.gaps(place), other.columns[place], column)
            for place, column in enumerate(self.columns)
        )
        return attrs.evolve(self, columns=columns)
