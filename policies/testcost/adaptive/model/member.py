"""The parts of a `Mixture`: how values fall into bins, and one mixture of naive Bayes states."""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np
from scipy import sparse
from scipy.special import softmax

from policies.testcost.bayes import evidence
from policies.testcost.bayes.evidence import Matrix
from rulelearn import Cases, InputError
from rulelearn.base import Codes, Floats, checks
from rulelearn.data.bins import UNKNOWN, Cuts, binned


@attrs.frozen
class Binning:
    """For each attribute: its `cuts`, and the bin of each interval or value. Rare values share."""

    cuts: tuple[Cuts, ...] = attrs.field(converter=evidence.as_matrix)
    groups: tuple[tuple[int, ...], ...] = attrs.field(converter=checks.as_tuple)

    def __attrs_post_init__(self) -> None:
        evidence.check_cuts(self.cuts)
        if not all(bins and 0 <= min(bins) <= max(bins) < len(bins) for bins in self.groups):
            raise InputError("every value must have a bin")

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(max(bins) + 1 for bins in self.groups)

    def bins(self, cases: Cases) -> Codes:
        evidence.check_fit(cases, self.cuts, list(map(len, self.groups)))
        bins = binned(cases, self.cuts)
        for place, groups in enumerate(self.groups):
            if self.sizes[place] < len(groups):
                bins[:, place] = np.array([*groups, UNKNOWN])[bins[:, place]]
        return bins


@attrs.frozen
class Member:
    """Hidden states, each of one class, within which the attributes at `places` are independent.

    `table` has a row for each state: the chances of each attribute's `sizes` bins in turn. Both
    it and `priors` are rounded, and are scaled to add up to 1 when used. Summing over the states
    leaves out unknown attributes exactly, whatever their correlation with the known ones.
    """

    name: str
    places: tuple[int, ...] = attrs.field(converter=checks.as_tuple, repr=False)
    sizes: tuple[int, ...] = attrs.field(converter=checks.as_tuple, repr=False)
    labels: tuple[int, ...] = attrs.field(converter=checks.as_tuple, repr=False)
    priors: tuple[float, ...] = attrs.field(converter=checks.as_tuple, repr=False)
    table: Matrix = attrs.field(converter=evidence.as_matrix, repr=False)

    def __attrs_post_init__(self) -> None:
        table, priors, states = np.array(self.table), np.array(self.priors), len(self.labels)
        if table.shape != (states, sum(self.sizes)) or priors.shape != (states,) or not states:
            raise InputError(f"the tables of {self.name!r} do not match its states")
        chances = np.concatenate([table.ravel(), priors])
        if min(self.labels) < 0 or not ((chances >= 1e-100) & (chances <= 1)).all():
            raise InputError(f"the tables of {self.name!r} must hold chances above 0")

    @cached_property
    def _chances(self) -> Floats:
        return shares(np.array(self.table), np.array(self.sizes, dtype=int))

    @cached_property
    def _logs(self) -> Floats:
        return np.ascontiguousarray(np.log(self._chances).T)

    def columns(self, places: Sequence[int]) -> Floats:
        """States by bins, for some of its attributes."""
        parts = np.split(self._chances, np.cumsum(self.sizes)[:-1], axis=1)
        by_place = dict(zip(self.places, parts, strict=True))
        return np.hstack([by_place[place] for place in places])

    def beliefs(self, bins: Codes) -> Floats:
        """Cases by states: the chance of each, given the known bins of all the attributes."""
        hot = one_hot(bins[:, list(self.places)], np.array(self.sizes, dtype=int))
        return softmax(hot @ self._logs + np.log(self.priors), axis=1)

    def proba(self, bins: Codes, classes: int) -> Floats:
        proba, of_class = np.empty((len(bins), classes)), np.eye(classes)[list(self.labels)]
        for block in evidence.blocks(len(bins), len(self.labels) + len(self.places)):
            proba[block] = self.beliefs(bins[block]) @ of_class
        return proba


def one_hot(bins: Codes, sizes: Codes) -> sparse.csr_array:
    """Cases by the bins of each attribute in turn: 1 for each known value."""
    known = bins != UNKNOWN
    columns = (bins + np.cumsum(sizes) - sizes)[known]
    rows = np.append(0, np.cumsum(known.sum(axis=1)))
    return sparse.csr_array((np.ones(len(columns)), columns, rows), (len(bins), sizes.sum()))


def totals(table: Floats, sizes: Codes) -> Floats:
    """The sum of each attribute's bins, along the last axis."""
    return np.add.reduceat(table, np.cumsum(sizes) - sizes, axis=-1)


def shares(table: Floats, sizes: Codes) -> Floats:
    """The table with each attribute's bins scaled to add up to 1."""
    return table / np.repeat(totals(table, sizes), sizes, axis=-1)
