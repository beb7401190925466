"""The terms on which a consultation is certified."""

from typing import Any

import attrs

from evaluators.costs import Price
from rulelearn.base import checks, printable, quoted
from rulelearn.base.percents import percent


def _float(value: Any) -> Any:
    return float(value) if checks.is_number(value) else value


@attrs.frozen
class CapTerms:
    """The terms on which a consultation was certified. Tests are bought in turn, not in a batch.

    Parameters
    ----------
    hidden
        The share of the priced values that a case lacks at first, each at random.
    budget
        The most to spend on tests for one case, or None for no limit.
    prices
        The test prices. A classifier fills them in from its `costs`, and `delays` too.
    delays
        Whether ordering a delayed test commits to all the tests that may follow it.

    Examples
    --------
    >>> from evaluators import Price
    >>> print(CapTerms(0.5, 40, [Price("scan", 30)]))
    Hidden at first: 50% of the priced values, at random.
    Budget: 40 per case.
    Tests are ordered in turn, not as a batch.
    Prices: scan 30.
    """

    hidden: float = attrs.field(converter=_float, validator=checks.number(0, 1))
    budget: float | None = attrs.field(converter=_float, validator=checks.number(0, optional=True))
    prices: tuple[Price, ...] = attrs.field(default=(), converter=checks.as_tuple)
    delays: bool = False

    def as_dict(self) -> dict[str, Any]:
        """The terms as plain data, ready for `json.dumps`."""
        stated = attrs.filters.exclude("origin", "when")
        prices = [
            attrs.asdict(p, filter=stated) | {"when": p.when_text or None} for p in self.prices
        ]
        return attrs.asdict(self, recurse=False) | {"prices": prices, "batch": False}

    def __str__(self) -> str:
        share = f"{percent(self.hidden)} of the priced values, at random"
        waits = "; a delayed one commits to all that may follow it" * self.delays
        prices = "; ".join(_price(price, self.delays) for price in self.prices)
        lines = [
            f"Hidden at first: {'every priced value' if self.hidden == 1 else share}.",
            f"Budget: {'none' if self.budget is None else f'{self.budget:,.10g} per case'}.",
            f"Tests are ordered in turn, not as a batch{waits}.",
            *[f"Prices: {prices}."] * bool(prices),
        ]
        return "\n".join(lines)


def _price(price: Price, delays: bool) -> str:
    text = f"{quoted(price.attribute)} {price.cost:,.10g}"
    if price.group and price.least < price.cost:
        text += f", or {price.least:,.10g} after another of {quoted(price.group)}"
    text += f" when {printable(price.when_text)}" if price.when else ""
    return text + ", delayed" * (delays and price.delayed)
