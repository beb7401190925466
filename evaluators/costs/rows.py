"""Prices matched to a table's attributes, with their conditions read and checked."""

from collections.abc import Sequence

import attrs

from evaluators.costs.prices import Price, clash
from rulelearn.base import InputError, suggest
from rulelearn.data import Cases, Schema
from rulelearn.io.cells.labels import find_name
from rulelearn.notation.premises import premise, tested
from rulelearn.notation.tokens import statements
from rulelearn.rules import Condition
from rulelearn.rules.rule import all_hold


@attrs.frozen
class PriceRow:
    """A price, and its `when` as conditions on one schema."""

    price: Price
    conditions: tuple[Condition, ...] = ()

    @classmethod
    def of(cls, price: Price, schema: Schema, target: object = None) -> "PriceRow":
        """`target` is the name of the class column, if that is known."""
        if not price.when:
            return cls(price)
        try:
            conditions = _parsed(price.when_text, schema, target)
        except InputError as error:
            raise cls(price).error(str(error).removeprefix("when, line 1: ")) from None
        own = find_name(price.attribute, schema.names)
        if any(schema.index(test.attribute) == own for test in conditions):
            raise cls(price).error("a test is paid for before its own value is known")
        return cls(price, conditions)

    def error(self, message: str) -> InputError:
        price = self.price
        where = f"{price.origin}: " if price.origin else ""
        when = f"when {price.when_text[:200]!r}" if price.when else "with no condition"
        return InputError(f"{where}the price of {price.attribute!r} {when}: {message}")


def _parsed(text: str, schema: Schema, target: object) -> tuple[Condition, ...]:
    lines = [tokens for _, tokens in statements(" ".join(text.splitlines()), "when")]
    tokens = lines[0] if lines else []
    if tokens and tokens[0].word == "if" and find_name("if", schema.names) is None:
        tokens = tokens[1:]
    if target is not None and find_name(target, schema.names) is None:
        for name in (name for name in tested(tokens) if find_name(name, [str(target)]) == 0):
            raise InputError(f"{name!r} is the class, which is not known when a test is bought")
    if not (conditions := premise(tokens, schema)):
        raise InputError("it always holds; leave `when` empty")
    return tuple(conditions)


def price_rows(
    prices: Sequence[Price], schema: Schema, target: object = None
) -> dict[int, list[PriceRow]]:
    """The rows of each attribute that is for sale, by position. Left-out columns have none."""
    columns = (*schema.names, *schema.ignored)
    found: dict[int, list[Price]] = {}
    for price in prices:
        place = find_name(price.attribute, columns)
        if place is None:
            hint = suggest(price.attribute, schema.names)
            raise InputError(f"a price is given for {price.attribute!r}, no attribute; {hint}")
        own = found.setdefault(place, [])
        if own and (fault := clash(own[-1], attrs.evolve(price, attribute=columns[place]))):
            raise InputError(fault)
        own.append(price)
    return {
        place: [PriceRow.of(price, schema, target) for price in own]
        for place, own in found.items()
        if place < len(schema)
    }


def resolved(prices: Sequence[Price], schema: Schema) -> list[Price]:
    """The prices with each `when` as `Condition`s. A left-out column keeps just its last price."""
    rows = {id(r.price): r.conditions for own in price_rows(prices, schema).values() for r in own}
    unused = {find_name(p.attribute, schema.ignored): p for p in prices if id(p) not in rows}
    kept = [*(price for price in prices if id(price) in rows), *unused.values()]
    return [attrs.evolve(price, when=rows.get(id(price)), origin="") for price in kept]


def refuse_unmatched(prices: Sequence[Price], cases: Cases) -> None:
    """Refuse conditions that hold for none of the training cases."""
    for own in price_rows(prices, cases.schema).values():
        for row in (row for row in own if row.conditions):
            if not all_hold(row.conditions, cases).any():
                raise row.error(
                    f"none of the {len(cases):,} training rows matches; correct it or delete it"
                )
