"""The tests of one consultation: those paid for, those on order, and those on sale."""

from collections.abc import Collection, Iterable
from functools import cached_property

import attrs
import numpy as np

from evaluators import Offer
from evaluators.buying import next_order
from evaluators.costs import UNLIMITED, Tariff
from policies.model.fitted import Fitted
from policies.model.path_prices import bill_in_turn
from rulelearn import Cases
from rulelearn.base import Floats, Mask


@attrs.frozen(eq=False)
class Account:
    """A `Consultation`'s state, with its values encoded as `case`. Masks have one row."""

    fitted: Fitted
    tariff: Tariff
    case: Cases
    budget: float | None
    batch: bool
    unavailable: frozenset[str]
    rounds: tuple[tuple[str, ...], ...]
    pending: tuple[str, ...]
    closed: bool
    known_at: dict[str, Mask]

    @property
    def paid(self) -> tuple[str, ...]:
        return tuple(name for names in self.rounds for name in names)

    def mask(self, names: Collection[str]) -> Mask:
        return np.array([[name in names for name in self.fitted.schema.names]], dtype=bool)

    def names(self, mask: Mask) -> tuple[str, ...]:
        return tuple(self.fitted.schema.names[place] for place in np.flatnonzero(mask))

    @cached_property
    def possible(self) -> Mask:
        """What is known now of the values that prices depend on."""
        return self.tariff.possible(self.case, self.mask(self.paid))

    def bill(self, rounds: Iterable[tuple[str, ...]]) -> int:
        orders = [names for names in rounds if names]
        known = [self.known_at.get(names[0], self.possible) for names in orders]
        return int(bill_in_turn(self.tariff, map(self.mask, orders), self.mask(()), known)[0])

    @cached_property
    def offer(self) -> Offer:
        """A test that nobody asked for may have passed the budget; then nothing is left."""
        tariff, bought = self.tariff, self.mask(self.paid)
        wanting = ~self.case.known & tariff.for_sale & ~bought & ~self.mask(self.unavailable)
        purse = max(tariff.purse(self.budget) - self.bill(self.rounds), 0)
        return Offer(tariff, wanting, bought, np.array([purse]), self.batch, self.possible)

    @cached_property
    def outstanding(self) -> tuple[str, ...]:
        return self.names(self.mask(self.pending) & self.offer.wanting)

    @cached_property
    def awaited(self) -> tuple[str, ...]:
        """The rest of the current order, less what other tests have since left no money for."""
        tests = self.outstanding
        most = max(self.tariff.purse(self.budget), self.bill(self.rounds))
        while tests and self.bill(self._extended(tests)) > most:
            dearest = max(tests, key=lambda test: self.bill(self._extended((test,))))
            tests = tuple(test for test in tests if test != dearest)
        return tests

    @cached_property
    def order(self) -> tuple[tuple[str, ...], bool]:
        """The tests to run now, and whether they are the last."""
        if self.awaited or self.closed:
            return self.awaited, self.closed
        order, last = next_order(self.fitted.model, self.case, self.offer)
        return self.names(order), bool(last[0])

    def joined(self, tests: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
        """The rounds with more of the current order. An order is billed as one."""
        return self._extended(tests) if self.awaited else (*self.rounds, tests)

    def _extended(self, tests: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
        return (*self.rounds[:-1], (*self.rounds[-1], *tests))

    def money(self) -> tuple[float, float, float | None]:
        """The price of the order, what has been spent, and what is left of any budget."""
        total, purse = self.bill(self.joined(self.order[0])), self.tariff.purse(self.budget)
        spent = min(self.bill(self.rounds), total)  # the rest of an order may earn its discount
        units = np.array([total - spent, spent, max(purse - spent, 0)])
        price, paid, left = self.tariff.money(units).tolist()
        return price, paid, None if purse == UNLIMITED else left

    def prices(self) -> Floats:
        """Each test's price now. Those on order keep the prices at which they were ordered."""
        if not self.awaited:
            return self.offer.prices[0]
        then = attrs.evolve(self.offer, possible=self.known_at.get(self.rounds[-1][0]))
        return np.where(self.mask(self.awaited), then.prices, self.offer.prices)[0]

    def unlimited(self, extra: Mask, *, batch: bool) -> Offer:
        """The offer with no budget, and with `extra` gaps on sale too."""
        return attrs.evolve(
            self.offer,
            tariff=attrs.evolve(self.tariff, for_sale=np.ones_like(self.tariff.for_sale)),
            wanting=self.offer.wanting | (extra & ~self.case.known),
            purse=np.array([UNLIMITED]),
            batch=batch,
        )
