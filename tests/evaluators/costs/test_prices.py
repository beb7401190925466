from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st

from evaluators import Costs, Offer, Price
from evaluators.costs import Tariff
from rulelearn import InputError
from rulelearn.data import Attribute, Schema

SCHEMA = Schema([Attribute(name, "numeric") for name in "abcd"])
BLOOD = [Price("a", 10, 4, "blood"), Price("b", 8, 5, "blood"), Price("c", 3)]


def mask(names):
    return np.array([[name in names for name in "abcd"]])


def offer(prices, budget=None, *, bought="", batch=False):
    tariff = Tariff.of(prices, SCHEMA)
    wanting = tariff.for_sale & ~mask(bought)
    return Offer(tariff, wanting, mask(bought), np.array([tariff.purse(budget)]), batch)


def test_money_adds_exactly():
    prices = [Price("a", 33.10), Price("b", 33.20), Price("c", 33.70)]
    assert offer(prices, 100).fits(mask("abc"))
    assert not offer(prices, 99.99).fits(mask("abc"))
    assert offer([Price("a", 0.1), Price("b", 0.2)], 0.3).fits(mask("ab"))


@pytest.mark.parametrize("costs", [[2 / 3], [2 / 3, 1 / 6, 5 / 3], [1e9, 0.01]])
def test_a_budget_covers_prices_that_add_up_to_it(costs):
    shop = offer(list(map(Price, "abc", costs)), sum(costs))
    assert shop.fits(shop.wanting)
    assert shop.tariff.money(shop.tariff.bill(shop.wanting, shop.bought)) <= sum(costs)


def test_prices_may_come_from_the_rows_of_a_data_frame():
    assert Price("a", 2, np.nan, np.nan) == Price("a", 2)
    assert Price("a", 2, 1, np.int64(0)) == Price("a", 2, 1, "0")


def test_a_discount_is_earned_by_buying_within_the_group():
    assert offer(BLOOD).prices.tolist() == [[10, 8, 3, 0]]
    assert offer(BLOOD, bought="c").prices[0, :2].tolist() == [10, 8]
    assert offer(BLOOD, bought="a").prices[0, 1] == 5
    assert offer(BLOOD, 5, bought="a").available.tolist() == mask("bc").tolist()


@given(
    st.lists(
        st.tuples(st.integers(0, 999), st.integers(0, 999), st.sampled_from("gh")),
        min_size=4,
        max_size=4,
    ),
    st.sets(st.sampled_from("abcd")),
    st.sets(st.sampled_from("abcd")),
)
def test_an_order_costs_what_its_cheapest_sequence_would(cents, order, bought):
    table = dict(zip("abcd", cents, strict=True))
    prices = [Price(n, (low + more) / 100, low / 100, g) for n, (low, more, g) in table.items()]
    order -= bought

    def in_turn(names):
        opened, total = {table[name][2] for name in bought}, 0
        for low, more, group in map(table.get, names):
            total += low if group in opened else low + more
            opened.add(group)
        return total

    tariff = Tariff.of(prices, SCHEMA)
    bill = tariff.money(tariff.bill(mask(order), mask(bought)))[0]
    assert bill == min(map(in_turn, permutations(order))) / 100


def test_take_follows_the_ranking_within_the_budget():
    def taken(rank, *arguments, **options):
        order = offer(BLOOD, *arguments, **options).take(np.array([rank], dtype=float))
        return "".join(np.array(list("abcd"))[order[0]])

    assert taken([0, 1, 2, -1]) == "a"
    assert taken([0, 0, 2, 0]) == "b"
    assert taken([0, 1, 2, 0], 9) == "b"
    assert taken([np.inf] * 4) == ""
    assert taken([0, 1, np.inf, 0], batch=True) == "ab"
    assert taken([0, 1, 2, 0], 12, batch=True) == "ab"
    assert taken([2, 1, 0, 0], 14, batch=True) == "bc"


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        ({"a": -1}, "'a' is negative"),
        ({"a": "dear"}, "'a' is not a number"),
        ({"a": float("nan")}, "'a' is not a number"),
        ({"a": True}, "'a' is not a number"),
        ([("a", 1), ("a", 2)], "'a' is repeated"),
        ({"a": 1, "A": 2}, "'a' is repeated"),
        ([("a", 1, 2, "g")], "above its full price"),
        ([("a", 2, 1)], "no group"),
        ({"e": 1}, "'e', no attribute"),
        ({"a": 0.4, "b": 1e15}, "too large to add exactly to a price of 0.4"),
        ("prices.csv", "Costs.read"),
        (Path("prices.csv"), "Costs.read"),
        (["ab", "cd"], "tests takes"),
    ],
)
def test_bad_prices_are_named(tests, message):
    with pytest.raises(InputError, match=message):
        Tariff.of(Costs(tests=tests).tests, SCHEMA)


@pytest.mark.parametrize(
    ("budget", "message"), [(-1, "negative"), ("9", "not a number"), (np.nan, "not a number")]
)
def test_bad_budgets_are_named(budget, message):
    with pytest.raises(InputError, match=f"budget is {message}"):
        offer(BLOOD, budget)
