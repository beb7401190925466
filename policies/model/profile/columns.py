"""How the values of one column are spread over bins that the training rows fix."""

import attrs
import numpy as np

from rulelearn import Cases
from rulelearn.base import Array, Floats, checks
from rulelearn.data import MISSING, UNSEEN, Attribute, Schema
from rulelearn.data.bins import UNKNOWN, Cuts, bin_column, distinct, quantile_cuts

_CUTS = 9  # deciles


@attrs.frozen
class ColumnProfile:
    """The cases in each bin of a column, and its `gaps`, which are None if they were not counted.

    A categorical column has a bin for each of its values, and a last one for all others. An
    ordered one has the bins of its `cuts`. If it has a `span`, its least and greatest value, then
    the first and the last bin are for what lies outside that.
    """

    name: str
    cuts: tuple[float, ...] = attrs.field(converter=checks.as_tuple)
    span: tuple[float, ...] = attrs.field(converter=checks.as_tuple)
    counts: tuple[float, ...] = attrs.field(converter=checks.as_tuple)
    gaps: float | None

    @classmethod
    def of(cls, name: str, cases: Cases, weights: Floats | None) -> "ColumnProfile":
        attribute, column = attribute_of(cases.schema, name), column_of(cases, name)
        cuts: Cuts = ()
        span: list[float] = []
        if attribute.ordered:
            values, mass = distinct(column, weights)
            cuts = quantile_cuts(attribute, values, mass, _CUTS)
            span = [*values[:1].tolist(), *values[-1:].tolist()]
        gaps, *counts = stored(cls(name, cuts, span, (), None).tally(cases, weights))
        return cls(name, cuts, span, counts, gaps)

    def bins(self, attribute: Attribute) -> int:
        return (
            len(self.cuts) + len(self.span) + 1 if attribute.ordered else len(attribute.values) + 1
        )

    def tally(self, cases: Cases, weights: Floats | None) -> Floats:
        """The weight of these cases' gaps, and then of each bin."""
        attribute, column = attribute_of(cases.schema, self.name), column_of(cases, self.name)
        size = self.bins(attribute)
        if attribute.ordered:
            bins = bin_column(attribute, column, (*self.cuts, *self.span[1:])) - UNKNOWN
            bins += column >= self.span[0] if self.span else 0
        else:
            bins = np.where(column == UNSEEN, size, column.astype(np.intp) - MISSING)
        return np.bincount(bins, weights, size + 1).astype(float)

    def fits(self, schema: Schema) -> bool:
        """Whether it could have been counted on a column of this schema."""
        if self.name not in (*schema.names, *schema.ignored) or len(self.span) not in (0, 2):
            return False
        attribute = attribute_of(schema, self.name)
        edges = np.array([*self.span[:1], *self.cuts, *self.span[1:]])
        rising = np.isfinite(edges).all() and (edges[1:] >= edges[:-1]).all()
        shaped = len(self.counts) == self.bins(attribute) and (attribute.ordered or not len(edges))
        return bool(rising and shaped)


def attribute_of(schema: Schema, name: str) -> Attribute:
    """A column that was left out is profiled only as the amount of a per-row cost."""
    return Attribute(name, "numeric") if name in schema.ignored else schema[name]


def column_of(cases: Cases, name: str) -> Array:
    return cases.amount(name) if name in cases.schema.ignored else cases.column(name)


def stored(counts: Array) -> list[float]:
    """Sums of weights, without the digits that would only lengthen a file."""
    return counts.astype(float).round(6).tolist()
