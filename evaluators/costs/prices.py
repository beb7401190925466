"""What tests cost: as users state it, and as exact whole units for one schema."""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

import attrs
import numpy as np
import pandas as pd

from rulelearn.base import InputError, as_text, checks, find_label, plain, suggest
from rulelearn.base.arrays import Codes, Floats, Mask
from rulelearn.data import Schema

UNLIMITED = 2**62
_DIGITS = 13  # kept of the sum of all prices: every cent, but no floating-point noise


def money(value: Any) -> Any:
    """A number of any type as a float. Anything else is left for a check to refuse."""
    value = plain(value)
    return float(value) if checks.is_number(value) or isinstance(value, Decimal) else value


def _unless_blank(value: Any) -> Any:
    """None for an optional field that is empty, as a data frame may spell that."""
    return None if pd.isna(value) is True or (isinstance(value, str) and not value) else value


def _discounted(value: Any) -> Any:
    return money(_unless_blank(value))


def _group(value: Any) -> str | None:
    return None if _unless_blank(value) is None else as_text(value)


@attrs.frozen
class Price:
    """The price of one attribute's value.

    Parameters
    ----------
    attribute
        The column's name.
    cost
        The full price.
    discounted_cost
        The price once another test of the same `group` has been bought.
    group
        A name shared by tests with a common cost, such as drawing blood.
    delayed
        Whether the result arrives too late to choose further tests by. It counts only under
        `Costs(delays=True)`.

    Examples
    --------
    >>> from evaluators import Costs, Price
    >>> blood = [Price("glucose", 17, 15, "blood"), Price("insulin", 22, 20, "blood")]
    >>> [price.least for price in Costs(tests=blood).tests]
    [15.0, 20.0]
    """

    attribute: str = attrs.field(converter=str)
    cost: float = attrs.field(converter=money)
    discounted_cost: float | None = attrs.field(default=None, converter=_discounted)
    group: str | None = attrs.field(default=None, converter=_group)
    delayed: bool = attrs.field(default=False, validator=checks.flag)

    def __attrs_post_init__(self) -> None:
        for value in (self.cost, self.least):
            if not checks.is_number(value):
                raise InputError(f"the price of {self.attribute!r} is not a number: {value!r}")
            if value < 0:
                raise InputError(f"the price of {self.attribute!r} is negative: {value:g}")
        if self.least > self.cost:
            raise InputError(f"the discounted price of {self.attribute!r} is above its full price")
        if self.least < self.cost and not self.group:
            raise InputError(f"{self.attribute!r} has a discounted price but no group to earn it")

    @property
    def least(self) -> float:
        """The discounted price if there is one, or else the full price."""
        return self.cost if self.discounted_cost is None else self.discounted_cost


def price_list(given: Mapping[str, Any] | Iterable[Any] | None) -> tuple[Price, ...]:
    """Prices from {attribute: cost}, or from `Price`s or (attribute, cost) pairs."""
    shape = "tests takes {attribute: price} or a list of Price; to read a file, use Costs.read"
    if isinstance(given, str | pd.DataFrame) or not isinstance(given, Iterable | None):
        raise InputError(shape)
    items = given.items() if hasattr(given, "items") else given or ()  # type: ignore[union-attr]
    prices: dict[str, Price] = {}
    for item in items:
        price = Price(*item) if isinstance(item, tuple | list) and 2 <= len(item) <= 5 else item
        if not isinstance(price, Price):
            raise InputError(shape)
        if prices.setdefault(price.attribute, price) is not price:
            raise InputError(f"the price of {price.attribute!r} is repeated; keep one")
    return tuple(prices[name] for name in sorted(prices))


@attrs.frozen(eq=False)
class Tariff:
    """Prices by attribute position, in whole units of 10**-`places`, so that sums are exact.

    `groups` is -1 for a test in no group. `delayed` is all false without delay accounting.
    """

    for_sale: Mask
    full: Codes
    discounted: Codes
    groups: Codes
    delayed: Mask
    places: int

    @classmethod
    def of(cls, prices: Sequence[Price], schema: Schema, *, delays: bool = False) -> "Tariff":
        columns = (*schema.names, *schema.ignored)
        found: dict[int, Price] = {}
        for price in prices:
            place = find_label(price.attribute, columns)
            if place is None:
                hint = suggest(price.attribute, schema.names)
                raise InputError(f"a price is given for {price.attribute!r}, no attribute; {hint}")
            if found.setdefault(place, price) is not price:
                raise InputError(f"the price of {columns[place]!r} is repeated; keep one")
        listed = [found.get(place, Price(name, 0)) for place, name in enumerate(schema.names)]
        total = sum(price.cost for price in listed)
        places = _DIGITS - math.ceil(math.log10(total or 1))
        names = sorted({price.group for price in listed if price.group})
        return cls(
            for_sale=np.array([place in found for place in range(len(schema))], dtype=bool),
            full=np.array([_price_units(p.cost, places) for p in listed], dtype=np.int64),
            discounted=np.array([_price_units(p.least, places) for p in listed], dtype=np.int64),
            groups=np.array([names.index(p.group) if p.group else -1 for p in listed], dtype=int),
            delayed=np.array([delays and price.delayed for price in listed], dtype=bool),
            places=places,
        )

    @cached_property
    def prices(self) -> Floats:
        """Each attribute's undiscounted price in money; 0 when it is not for sale."""
        return self.money(self.full)

    @cached_property
    def _members(self) -> list[Codes]:
        return [np.flatnonzero(self.groups == n) for n in np.unique(self.groups) if n >= 0]

    def take(self, attributes: Codes) -> "Tariff":
        """The prices of some attributes alone."""
        for_sale, delayed = self.for_sale[attributes], self.delayed[attributes]
        full, discounted = self.full[attributes], self.discounted[attributes]
        return Tariff(for_sale, full, discounted, self.groups[attributes], delayed, self.places)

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

    def quote(self, bought: Mask) -> Codes:
        """Cases by attributes: each test's price in units, after the discounts earned so far."""
        units = np.tile(self.full, (len(bought), 1))
        for members in self._members:
            units[np.ix_(bought[:, members].any(axis=1), members)] = self.discounted[members]
        return units

    def bill(self, order: Mask, bought: Mask) -> Codes:
        """Units per case for ordering several tests at once.

        In a group that is new to the case, the test with the smallest discount pays in full.
        """
        units, discounts = order @ self.discounted, self.full - self.discounted
        for members in self._members:
            opens = order[:, members].any(axis=1) & ~bought[:, members].any(axis=1)
            premiums = np.where(order[:, members], discounts[members], UNLIMITED)
            units += np.where(opens, premiums.min(axis=1), 0)
        return units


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
