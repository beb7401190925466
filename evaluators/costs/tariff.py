"""The prices for one schema, as exact whole units, and what each case pays."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property

import attrs
import numpy as np

from evaluators.costs.cells import Cells
from evaluators.costs.needs import Need, Spread
from evaluators.costs.prices import Price, money
from evaluators.costs.rows import PriceRow, price_rows
from evaluators.costs.schedule import Schedule
from rulelearn import released
from rulelearn.base import Codes, Floats, InputError, Mask, checks
from rulelearn.data import MISSING, UNSEEN, Cases, Schema
from rulelearn.rules import Condition

UNLIMITED = 2**62
_DIGITS = 13  # kept of the sum of all prices: every cent, but no floating-point noise


@released.with_later_fields
@attrs.frozen(eq=False)
class Tariff:
    """Prices by attribute position, in whole units of 10**-`places`, so that sums are exact.

    `groups` is -1 for a test in no group. `delayed` is all false without delay accounting.

    A price that depends on the case has its dearest in `full` and `discounted`, and its rows in
    `schedules`. Such prices follow what is known, which methods take as `cases`: either the cases
    themselves, with gaps for all that is hidden, or the mask that `possible` makes of them.
    """

    for_sale: Mask
    full: Codes
    discounted: Codes
    groups: Codes
    delayed: Mask
    places: int
    schedules: dict[int, Schedule] = attrs.field(factory=dict)
    needed: dict[str, Need] = attrs.field(factory=dict)

    @classmethod
    def of(
        cls, prices: Sequence[Price], schema: Schema, *, delays: bool = False, target: object = None
    ) -> "Tariff":
        """`target` names the class column, for the refusal of a condition on it."""
        found = price_rows(prices, schema, target)
        rows = [found.get(n) or [PriceRow(Price(name, 0))] for n, name in enumerate(schema.names)]
        total = sum(max(row.price.cost for row in own) for own in rows)
        places = _DIGITS - math.ceil(math.log10(total or 1))
        units = [np.array([_both_units(row.price, places) for row in own]) for own in rows]
        dearest = np.array([own.max(axis=0) for own in units], dtype=np.int64).reshape(-1, 2)
        listed = [own[0].price for own in rows]
        names = sorted({price.group for price in listed if price.group})
        needed = _needed(found, schema)
        cells = {name: need.cells for name, need in needed.items()}
        conditional = [n for n, own in enumerate(rows) if own[0].conditions]
        return cls(
            for_sale=np.array([place in found for place in range(len(schema))], dtype=bool),
            full=dearest[:, 0].copy(),
            discounted=dearest[:, 1].copy(),
            groups=np.array([names.index(p.group) if p.group else -1 for p in listed], dtype=int),
            delayed=np.array([delays and price.delayed for price in listed], dtype=bool),
            places=places,
            schedules={n: Schedule.of(rows[n], cells, units[n]) for n in conditional},
            needed=needed,
        )

    @cached_property
    def prices(self) -> Floats:
        """Each attribute's dearest undiscounted price in money; 0 when it is not for sale."""
        return self.money(self.full)

    @cached_property
    def _members(self) -> list[Codes]:
        return [np.flatnonzero(self.groups == n) for n in np.unique(self.groups) if n >= 0]

    @cached_property
    def _open(self) -> Mask:
        return self.given(())

    @property
    def conditional(self) -> bool:
        """Whether any price depends on the case."""
        return bool(self.schedules)

    def needs(self, test: int) -> tuple[str, ...]:
        """The attributes that the price at a position depends on."""
        return self.schedules[test].needs if test in self.schedules else ()

    @property
    def spreads(self) -> tuple[Spread, ...]:
        return tuple(need.spread for need in self.needed.values() if need.spread)

    def expecting(self, spreads: Iterable[Spread]) -> "Tariff":
        """With the training shares of the values that prices depend on, for models to plan by."""
        if not self.needed:
            return self
        given = {spread.attribute: spread for spread in spreads}
        needed = {n: attrs.evolve(need, spread=given.get(n)) for n, need in self.needed.items()}
        return attrs.evolve(self, needed=needed)

    def take(self, attributes: Codes) -> "Tariff":
        """The prices of some attributes alone. They still follow the values of the others."""
        for_sale, delayed = self.for_sale[attributes], self.delayed[attributes]
        full, discounted = self.full[attributes], self.discounted[attributes]
        tariff = Tariff(for_sale, full, discounted, self.groups[attributes], delayed, self.places)
        if not self.needed:
            return tariff
        kept = np.arange(len(self.full))[attributes].tolist()
        schedules = {n: self.schedules[old] for n, old in enumerate(kept) if old in self.schedules}
        needed = {
            name: attrs.evolve(need, place=kept.index(need.place) if need.place in kept else -1)
            for name, need in self.needed.items()
        }
        return attrs.evolve(tariff, schedules=schedules, needed=needed)

    def money(self, units: Codes) -> Floats:
        amounts = units.astype(np.float64)
        return amounts / 10.0**self.places if self.places >= 0 else amounts * 10.0**-self.places

    def purse(self, budget: float | None) -> int:
        """A budget per case in units; None is no limit."""
        budget = money(budget)
        if budget is None or budget == math.inf:
            return UNLIMITED
        if not checks.is_number(budget):
            raise InputError(f"the budget is not a number: {budget!r}")
        if budget < 0:
            raise InputError(f"the budget is negative: {budget:g}; give 0 or more")
        return min(_units(budget, self.places), UNLIMITED)

    def possible(self, cases: Cases, bought: Mask | None = None) -> Mask:
        """Cases by the cells of every `needed` attribute: those that a case may be in.

        A gap is missing for good only if it is not for sale, or was `bought` and stayed a gap.
        """
        possible = np.tile(self._open, (len(cases), 1))
        for need in self.needed.values():
            codes = need.cells.of_cases(cases)
            settled = (codes != len(need.cells) + MISSING) | (not need.for_sale)
            if bought is not None and need.place >= 0:
                settled |= bought[:, need.place]
            possible[settled, need.span] = codes[settled, None] == np.arange(len(need.cells))
        return possible

    def hiding(self, possible: Mask, hidden: Mask) -> Mask:
        """What is `possible` if the values that are `hidden`, cases by attributes, are unknown."""
        possible = possible.copy()
        for need in (need for need in self.needed.values() if need.place >= 0):
            possible[hidden[:, need.place], need.span] = need.cells.open
        return possible

    def given(self, conditions: Sequence[Condition]) -> Mask:
        """As `possible`, for one case of which only some conditions are known to hold."""
        cells = [need.cells.unknown(conditions) for need in self.needed.values()]
        return np.concatenate([np.zeros(0, dtype=bool), *cells])[None]

    def span(
        self, test: int, conditions: Sequence[Condition] = (), *, discounted: bool = False
    ) -> tuple[float, float]:
        """The least and the dearest price of a test, in money, where some conditions hold."""
        units = (self.discounted if discounted else self.full)[[test]]
        if schedule := self.schedules.get(test):
            met = schedule.reached(self._parts(schedule, self.given(conditions)))[0]
            units = (schedule.discounted if discounted else schedule.full)[met | ~met.any()]
        return float(self.money(units).min()), float(self.money(units).max())

    def could_lower(self, order: Mask, possible: Mask) -> Mask:
        """Cases by attributes: the gaps whose value may lower the price of a test in an order."""
        gaps = np.zeros_like(order)
        for test, schedule in self.schedules.items():
            parts = self._parts(schedule, possible)
            cheaper = schedule.reached(parts) & (
                schedule.full < schedule.dearest(parts)[0, :, None]
            )
            for name, cells, allowed in zip(schedule.needs, parts, schedule.boxes, strict=True):
                if (place := self.needed[name].place) >= 0:
                    decides = cheaper @ ~allowed[:, :UNSEEN].all(axis=1)
                    gaps[:, place] |= order[:, test] & cells[:, MISSING] & decides
        return gaps

    def _parts(self, schedule: Schedule, possible: Mask) -> list[Mask]:
        return [possible[:, self.needed[name].span] for name in schedule.needs]

    def rates(self, bought: Mask, cases: Cases | Mask | None = None) -> tuple[Codes, Codes]:
        """Cases by attributes: each test's full price in units, and its discounted price."""
        full, discounted = (np.tile(own, (len(bought), 1)) for own in (self.full, self.discounted))
        if self.schedules and cases is not None:
            possible = self.possible(cases, bought) if isinstance(cases, Cases) else cases
            for test, schedule in self.schedules.items():
                dearest = schedule.dearest(self._parts(schedule, possible))
                full[:, test], discounted[:, test] = dearest
        return full, discounted

    def quote(self, bought: Mask, cases: Cases | Mask | None = None) -> Codes:
        """Cases by attributes: each test's price in units, after the discounts earned so far."""
        if self.schedules and cases is not None:
            units, discounted = self.rates(bought, cases)
            for members in self._members:
                earned = bought[:, members].any(axis=1, keepdims=True)
                units[:, members] = np.where(earned, discounted[:, members], units[:, members])
            return units
        units = np.tile(self.full, (len(bought), 1))
        for members in self._members:
            units[np.ix_(bought[:, members].any(axis=1), members)] = self.discounted[members]
        return units

    def bill(self, order: Mask, bought: Mask, cases: Cases | Mask | None = None) -> Codes:
        """Units per case for ordering several tests at once, by what is known before the order.

        In a group that is new to the case, the test with the smallest discount pays in full.
        """
        if self.schedules and cases is not None:
            return self.bill_at(order, bought, *self.rates(bought, cases))
        return self.bill_at(order, bought, self.full, self.discounted)

    def bill_at(self, order: Mask, bought: Mask, full: Codes, discounted: Codes) -> Codes:
        """As `bill`, at other prices: one for each attribute, or cases by attributes."""
        units = order @ discounted if discounted.ndim == 1 else (order * discounted).sum(axis=1)
        discounts = full - discounted
        for members in self._members:
            opens = order[:, members].any(axis=1) & ~bought[:, members].any(axis=1)
            premiums = np.where(order[:, members], discounts[..., members], UNLIMITED)
            units += np.where(opens, premiums.min(axis=1), 0)
        return units


def _needed(rows: dict[int, list[PriceRow]], schema: Schema) -> dict[str, Need]:
    tests = [test for own in rows.values() for row in own for test in row.conditions]
    needed, start = {}, 0
    for place in sorted({schema.index(test.attribute) for test in tests}):
        attribute = schema.attributes[place]
        cells = Cells.of(attribute, [test for test in tests if test.attribute == attribute.name])
        needed[attribute.name] = Need(cells, slice(start, start + len(cells)), place, place in rows)
        start += len(cells)
    return needed


def _both_units(price: Price, places: int) -> tuple[int, int]:
    return _price_units(price.cost, places), _price_units(price.least, places)


def _units(amount: float, places: int) -> int:
    """Prices and budgets round down alike, so that a budget of 2/3 covers a price of 2/3."""
    return math.floor(Decimal(f"{amount:.15g}").scaleb(places))


def _price_units(price: float, places: int) -> int:
    units = _units(price, places)
    if places < 2 and price - units * 10.0**-places > max(0.005, 1e-6 * price):
        raise InputError(
            f"the dearest price is too large to add exactly to a price of {price:g}; "
            "to keep a test from being bought, leave its price out"
        )
    return units
