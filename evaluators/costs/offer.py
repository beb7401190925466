"""What a model is told when it may buy values."""

from functools import cached_property

import attrs
import numpy as np

from evaluators.costs.prices import Tariff
from rulelearn import Cases
from rulelearn.base import Codes, Floats, Mask


@attrs.frozen(eq=False)
class Offer:
    """The tests on sale to each case in this round. Masks are cases by attributes.

    `wanting` marks the gaps that have a price and have not been tried; `bought`, what each case
    has paid for; `purse`, what it has left in the tariff's units. In a `batch` there is no later
    round. A request must lie within `available`, and `fits` must hold for it.
    """

    tariff: Tariff
    wanting: Mask
    bought: Mask
    purse: Codes
    batch: bool = False

    @classmethod
    def opening(
        cls, tariff: Tariff, cases: Cases, *, budget: float | None = None, batch: bool = False
    ) -> "Offer":
        """The first offer to cases that have bought nothing."""
        wanting = ~cases.known & tariff.for_sale
        purse = np.full(len(cases), tariff.purse(budget))
        return cls(tariff, wanting, np.zeros_like(wanting), purse, batch)

    @cached_property
    def units(self) -> Codes:
        return self.tariff.quote(self.bought)

    @cached_property
    def prices(self) -> Floats:
        """What each test would cost each case now, in money."""
        return self.tariff.money(self.units)

    @cached_property
    def available(self) -> Mask:
        """The tests that a case wants and can afford singly."""
        return self.wanting & (self.units <= self.purse[:, None])

    def fits(self, order: Mask) -> Mask:
        """Whether each case can afford its whole order."""
        return self.tariff.bill(order, self.bought) <= self.purse

    def rows(self, rows: Codes | Mask) -> "Offer":
        own = self.wanting[rows], self.bought[rows], self.purse[rows]
        return Offer(self.tariff, *own, self.batch)

    def take(self, rank: Floats) -> Mask:
        """A valid request from a ranking: lowest first, then cheapest, and never an infinite rank.

        It holds one test per case, or in a batch each in turn that still fits.
        """
        rank = np.where(self.available, rank, np.inf)
        order = np.zeros(rank.shape, dtype=bool)
        rows = np.flatnonzero(np.isfinite(rank).any(axis=1))
        while len(rows):
            leading = rank[rows] == rank[rows].min(axis=1, keepdims=True)
            picks = np.where(leading, self.units[rows], np.iinfo(np.int64).max).argmin(axis=1)
            order[rows, picks] = True
            if not self.batch:
                break
            order[rows, picks] = self.rows(rows).fits(order[rows])
            rank[rows, picks] = np.inf
            rows = rows[np.isfinite(rank[rows]).any(axis=1)]
        return order
