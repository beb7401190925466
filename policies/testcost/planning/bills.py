"""What a test costs at a place in a tree, given the path to it."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from evaluators.costs import UNLIMITED, Tariff
from policies.testcost.planning.kernels import OTHER, WEIGHT
from policies.testcost.planning.rows import SummedRows
from rulelearn.base import Codes, Floats, Mask

Box = Mapping[int, int]  # for each feature asked on a path, the mask of the bins that it allows


@attrs.frozen(cache_hash=True)
class Bought:
    """The attributes paid for on a path. Under a budget, `units` is the most that they can cost.

    After a delayed order the path is `closed`: it can buy no more.
    """

    tests: frozenset[int] = frozenset()
    units: int = 0
    closed: bool = False


@attrs.frozen(eq=False)
class Bills:
    """Prices for the search. Money counts `rate` times, and no path may spend over `purse`.

    A price that depends on the case is counted as the rows would pay it. The purse must cover the
    dearest price that the path allows, since new cases need not be like those rows.
    """

    rows: SummedRows
    rate: float = 1.0
    purse: int = UNLIMITED
    _known: dict[Any, Any] = attrs.field(factory=dict)

    @property
    def tariff(self) -> Tariff:
        return self.rows.problem.tariff

    def outlays(self, bought: Bought, rows: Codes, weight: float) -> Floats:
        """What each attribute would cost the rows, of that weight; infinite if it cannot be had."""
        if bought not in self._known:
            have = self._mask(bought.tests)
            due = self.tariff.for_sale & ~have[0]
            units = self.tariff.quote(*self._states(have)) * due
            barred = due & bought.closed | (units.min(axis=0) > self.purse - bought.units)
            self._known[bought] = self.rate * self.tariff.money(units), np.where(barred, np.inf, 0)
        prices, barred = self._known[bought]
        return self._weights(rows, weight) @ prices + barred

    def order(self, bought: Bought, tests: Collection[int], rows: Codes, weight: float) -> float:
        """What ordering some attributes together would cost the rows."""
        if not (due := self.due(bought, tests)):
            return 0.0
        if (key := (bought.tests, due)) not in self._known:
            have, possible = self._states(self._mask(bought.tests))
            units = self.tariff.bill(np.broadcast_to(self._mask(due), have.shape), have, possible)
            self._known[key] = self.rate * self.tariff.money(units)
        return float(self._weights(rows, weight) @ self._known[key])

    def after(self, bought: Bought, tests: Collection[int], box: Box) -> Bought | None:
        """The path once some attributes are ordered together; None if they cannot be."""
        if not (due := self.due(bought, tests)):
            return bought
        units = bought.units
        if self.purse < UNLIMITED:
            masks = self._mask(due), self._mask(bought.tests)
            units += int(self.tariff.bill(*masks, self._given(box))[0])
        if bought.closed or units > self.purse:
            return None
        return Bought(bought.tests | due, units, any(self.tariff.delayed[test] for test in due))

    def due(self, bought: Bought, tests: Collection[int]) -> frozenset[int]:
        """Those of some attributes that have still to be paid for."""
        return frozenset(test for test in tests if self.tariff.for_sale[test]) - bought.tests

    def waits(self, bought: Bought, test: int) -> bool:
        """Whether ordering a test commits to all that may follow it."""
        return bool(self.tariff.delayed[test]) and test not in bought.tests

    def tiers(self, feature: int) -> Codes | None:
        """For a feature that a price depends on, the cell of the price's conditions in each bin."""
        own = self.rows.features.features[feature]
        if (need := self.tariff.needed.get(own.attribute.name)) is None:
            return None
        return need.cells.codes(self.rows.problem.cases.columns[own.place][self._examples(feature)])

    def _examples(self, feature: int) -> Codes:
        """A real row from each of a feature's bins, or any row for a bin that has none."""
        own = self.rows.features.features[feature]
        bins, examples = own.binned(self.rows.problem.cases.columns[own.place]), np.zeros(64, int)
        examples[bins] = np.arange(len(bins))
        return examples[: own.size]

    def _mask(self, tests: Collection[int]) -> Mask:
        mask = np.zeros((1, len(self.tariff.full)), dtype=bool)
        mask[0, list(tests)] = True
        return mask

    def _given(self, box: Box) -> Mask:
        features = self.rows.features.features
        asked = [n for n in box if features[n].attribute.name in self.tariff.needed]
        narrowed = [n for n in asked if box[n] != self.rows.every(n) and not box[n] >> OTHER & 1]
        return self.tariff.given([c for n in narrowed for c in features[n].conditions(box[n])])

    @cached_property
    def _kinds(self) -> tuple[Mask, Codes]:
        """The ways in which the values that prices depend on occur, and that of each row."""
        real, bins = self.tariff.possible(self.rows.problem.cases), self.rows.bins
        possible = real[np.arange(len(bins)) % len(real)]
        for need in self.tariff.needed.values():
            for feature in np.flatnonzero(self.rows.places == need.place)[:1].tolist():
                possible[:, need.span] = real[self._examples(feature)[bins[:, feature]], need.span]
        kinds, places = np.unique(possible, axis=0, return_inverse=True)
        return kinds, places.ravel()

    def _states(self, have: Mask) -> tuple[Mask, Mask | None]:
        """For each kind of row: what it has bought, and what its prices may be."""
        if not self.tariff.conditional:
            return have, None
        have = np.repeat(have, len(kinds := self._kinds[0]), axis=0)
        return have, self.tariff.hiding(kinds, self.tariff.for_sale & ~have)

    def _weights(self, rows: Codes, weight: float) -> Floats:
        if not self.tariff.conditional:
            return np.array([weight])
        kinds, places = self._kinds
        return np.bincount(places[rows], self.rows.sums[rows, WEIGHT], len(kinds)).astype(float)
