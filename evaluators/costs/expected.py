"""What tests will cost on training rows, for learners that search before any consultation."""

from functools import cached_property

import attrs
import numpy as np

from evaluators.costs.preparing import buyable
from evaluators.costs.tariff import Tariff
from rulelearn.base import Codes, Floats, Mask
from rulelearn.data import Cases


@attrs.frozen(eq=False)
class ExpectedPrices:
    """The prices that depend on the case, row by row.

    `rates` has, by the position of each such test, every row's full price and its discounted one,
    in units. Values that have to be bought to lower a price count as part of it, where that pays.
    """

    tariff: Tariff
    weights: Floats | None
    rates: dict[int, Codes]

    @classmethod
    def of(
        cls, tariff: Tariff, cases: Cases, weights: Floats | None, hidden: float = 1.0
    ) -> "ExpectedPrices":
        """`hidden` is the share of priced values that will have to be bought."""
        rates = {}
        if tariff.conditional:
            whole = tariff.possible(cases, np.broadcast_to(True, (len(cases), len(tariff.full))))
            mass = np.ones(len(cases)) if weights is None else weights
            for test in tariff.schedules:
                known, unknown = _rates(tariff, test, whole, mass)
                rates[test] = known + np.rint(hidden * (unknown - known)).astype(np.int64)
        return cls(tariff, weights, rates)

    @cached_property
    def mean(self) -> Tariff:
        """A tariff with no conditions, and with each price at its average."""
        if not self.rates:
            return self.tariff
        units = np.array([self.tariff.full, self.tariff.discounted])
        for test, rates in self.rates.items():
            if rates.size:
                units[:, test] = np.rint(np.average(rates, axis=1, weights=self.weights))
        return attrs.evolve(
            self.tariff, full=units[0], discounted=units[1], schedules={}, needed={}
        )

    @cached_property
    def least(self) -> Floats:
        """Each test's lowest price on any row, in money."""
        units = self.tariff.discounted.copy()
        for test, rates in self.rates.items():
            units[test] = rates[1].min(initial=units[test])
        return self.tariff.money(units)


def _rates(tariff: Tariff, test: int, whole: Mask, mass: Floats) -> tuple[Codes, Codes]:
    """One test's two prices for each row: with all values known, and with the priced ones hidden.

    Rows that then look alike either all buy what the price needs, or none does.
    """
    schedule, can_buy = tariff.schedules[test], buyable(tariff)
    needs = [tariff.needed[name] for name in schedule.needs]
    known = [whole[:, need.span] for need in needs]
    blind = [
        np.broadcast_to(need.cells.open, cells.shape) if need.for_sale else cells
        for need, cells in zip(needs, known, strict=True)
    ]
    seen = [(known if name in can_buy else blind)[n] for n, name in enumerate(schedule.needs)]
    outlay = sum(tariff.full[can_buy[name].place] for name in schedule.needs if name in can_buy)
    direct, prepared = schedule.dearest(blind), schedule.dearest(seen) + outlay
    kinds = np.unique(np.packbits(np.hstack(blind), axis=1), axis=0, return_inverse=True)[1].ravel()
    pays = np.bincount(kinds, mass * (direct[0] - prepared[0])) > 0
    return schedule.dearest(known), np.where(pays[kinds], prepared, direct)
