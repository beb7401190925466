"""The attributes that prices depend on, and how their values are likely to turn out."""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np

from evaluators.costs.cells import Cells
from rulelearn.base import Floats, InputError, checks
from rulelearn.data import MISSING, UNSEEN, Attribute, Cases

_QUANTILES = 20
_TRACE = 1e-9  # the share given to values that training never met


@attrs.frozen
class Spread:
    """One attribute's training values in brief: some encoded `values`, each with the share of the
    cases that it stands for. The rest had a gap.
    """

    attribute: str
    values: tuple[float, ...] = attrs.field(converter=checks.as_tuple)
    shares: tuple[float, ...] = attrs.field(converter=checks.as_tuple)

    def __attrs_post_init__(self) -> None:
        if len(self.values) != len(self.shares) or not all(0 <= x <= 1 for x in self.shares):
            raise InputError(f"each value of {self.attribute!r} needs a share from 0 to 1")

    @classmethod
    def of(cls, cells: Cells, cases: Cases, weights: Floats | None) -> "Spread":
        """Numbers are pooled within quantiles, but never across a price's threshold."""
        name, mass = cells.attribute.name, np.ones(len(cases)) if weights is None else weights
        known = ~cases.gaps(cases.schema.index(name))
        values, places = np.unique(cases.column(name)[known], return_inverse=True)
        shares = np.bincount(places, mass[known], len(values)) / mass.sum()
        if cells.attribute.ordered and len(values):
            quantiles = np.floor((np.cumsum(shares) - shares) * _QUANTILES + _TRACE)
            steps = np.diff([quantiles, cells.codes(values)], prepend=-1).any(axis=0)
            values = np.nan_to_num(values[steps])
            shares = np.add.reduceat(shares, np.flatnonzero(steps))
        return cls(name, values.astype(float).tolist(), shares.round(6).tolist())


@attrs.frozen(eq=False)
class Need:
    """An attribute that a price depends on.

    `span` is its cells' columns in a mask of what is possible. `place` is its position in the
    tariff, or -1 if it has been left out. Without a `spread`, its cells are equally likely.
    """

    cells: Cells
    span: slice
    place: int
    for_sale: bool
    spread: Spread | None = None

    @cached_property
    def chances(self) -> Floats:
        """The chance of each cell."""
        if self.spread is None:
            shares = 1.0 * (np.arange(len(self.cells)) < len(self.cells) + UNSEEN)
        else:
            values = np.array(self.spread.values, float if self.cells.attribute.ordered else int)
            shares = 1.0 * np.bincount(
                self.cells.codes(values), self.spread.shares, len(self.cells)
            )
            shares[MISSING] = max(round(1 - shares.sum(), 4), 0)
        return shares / shares.sum()

    def given(self, bins: Floats, table: Floats) -> Floats:
        """Cases by cells, from a model's chance of each of its bins and their `by_bin` table."""
        chances = bins @ table * (1 - self.chances[MISSING])
        chances[:, MISSING] = self.chances[MISSING]
        return chances

    def by_bin(self, attribute: Attribute, cuts: Sequence[float]) -> Floats:
        """A model's bins of this attribute by its cells: how each bin's cases are shared out."""
        if not attribute.ordered:
            codes = [self.cells.attribute.codes.get(value, UNSEEN) for value in attribute.values]
            return np.eye(len(self.cells))[self.cells.codes(np.array(codes, dtype=int))]
        edges = np.union1d(cuts, self.cells.cuts)
        seen, shares = (self.spread.values, self.spread.shares) if self.spread else ((), ())
        values = np.concatenate([seen, edges, np.nextafter(edges, np.inf), [np.inf]])
        table = np.zeros((len(cuts) + 1, len(self.cells)))
        shares_or_traces = np.pad(shares, (0, len(values) - len(seen))) + _TRACE
        np.add.at(
            table, (np.searchsorted(cuts, values), self.cells.codes(values)), shares_or_traces
        )
        return table / table.sum(axis=1, keepdims=True)
