"""What tests cost: as users state it."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

import attrs
import pandas as pd

from rulelearn import released
from rulelearn.base import InputError, as_text, checks, plain
from rulelearn.io.cells.labels import name_key
from rulelearn.rules.conditions import Condition, conjunction

_ALWAYS = ("", "true", "always", "else", "otherwise", "default")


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


def _when(value: Any) -> str | tuple[Condition, ...] | None:
    if isinstance(value, str):
        return None if value.strip().casefold() in _ALWAYS else value.strip()
    if _unless_blank(value) is None:
        return None
    tests = tuple(value) if isinstance(value, tuple | list) else (value,)
    if not all(isinstance(test, Condition) for test in tests):
        raise InputError(f"when takes text such as 'age > 60', or Conditions, not {value!r}")
    return tests or None


def _spelled(when: str | tuple[Condition, ...] | None) -> str:
    return when if isinstance(when, str) else conjunction(when or ())


@released.with_later_fields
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
    when
        The cases that pay this price: conditions as in a rules file, or `Condition`s. Of several
        prices for one attribute, the first that holds counts. While a value that they need is
        unknown, the dearest price still possible is charged.
    origin
        Where it was written, to start a message with. `Costs.read` gives the file and line.

    Examples
    --------
    >>> from evaluators import Costs, Price
    >>> blood = [Price("glucose", 17, 15, "blood"), Price("insulin", 22, 20, "blood")]
    >>> [price.least for price in Costs(tests=blood).tests]
    [15.0, 20.0]
    >>> stress = [Price("stress", 300, when="heart_disease = yes"), Price("stress", 90)]
    >>> [price.when for price in Costs(tests=stress).tests]
    ['heart_disease = yes', None]
    """

    attribute: str = attrs.field(converter=str)
    cost: float = attrs.field(converter=money)
    discounted_cost: float | None = attrs.field(default=None, converter=_discounted)
    group: str | None = attrs.field(default=None, converter=_group)
    delayed: bool = attrs.field(default=False, validator=checks.flag)
    when: str | tuple[Condition, ...] | None = attrs.field(
        default=None, converter=_when, eq=_spelled
    )
    origin: str = attrs.field(default="", eq=False, repr=False, kw_only=True)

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

    @property
    def when_text(self) -> str:
        """Its conditions as a rules file has them; empty if it has none."""
        return _spelled(self.when)


def price_list(given: Mapping[str, Any] | Iterable[Any] | None) -> tuple[Price, ...]:
    """Prices from {attribute: cost}, or from `Price`s or (attribute, cost) pairs.

    They are sorted by attribute, and those of one attribute keep their order.
    """
    shape = "tests takes {attribute: price} or a list of Price; to read a file, use Costs.read"
    if isinstance(given, str | pd.DataFrame) or not isinstance(given, Iterable | None):
        raise InputError(shape)
    items = given.items() if hasattr(given, "items") else given or ()  # type: ignore[union-attr]
    prices, latest = [], dict[str, Price]()
    for item in items:
        price = Price(*item) if isinstance(item, tuple | list) and 2 <= len(item) <= 6 else item
        if not isinstance(price, Price):
            raise InputError(shape)
        if fault := clash(latest.get(price.attribute), price):
            raise InputError(fault)
        prices.append(price)
        latest[price.attribute] = price
    spell = name_key if any(price.when for price in prices) else str
    return tuple(sorted(prices, key=lambda price: spell(price.attribute)))


def clash(before: Price | None, price: Price) -> str | None:
    """Why a price cannot follow another of the same attribute, if it cannot."""
    if before is None:
        return None
    if not before.when and not price.when:
        return f"the price of {price.attribute!r} is repeated; keep one"
    if not before.when:
        return (
            f"an earlier price of {price.attribute!r} has no condition, so it takes every case; "
            "put that one last"
        )
    if (before.group, before.delayed) != (price.group, price.delayed):
        return f"the prices of {price.attribute!r} differ in group or delayed; give each the same"
    return None
