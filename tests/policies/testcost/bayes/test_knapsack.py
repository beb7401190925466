import itertools

import numpy as np
from hypothesis import given, strategies as st

from evaluators import Offer, Price
from evaluators.costs import Tariff
from policies.testcost.bayes.knapsack import knapsack
from rulelearn.data import Attribute, Schema


def tariff_of(prices):
    return Tariff.of(prices, Schema([Attribute(price.attribute, "numeric") for price in prices]))


def test_cents_add_up_exactly():
    tariff = tariff_of(list(map(Price, "abcd", [33.10, 33.20, 33.70, 50])))
    wanting = np.ones((2, 4), dtype=bool)
    offer = Offer(tariff, wanting, ~wanting, np.array([tariff.purse(100), tariff.purse(99.99)]))
    order = knapsack(np.array([[2, 2, 2, 3]] * 2), offer)
    assert order.tolist() == [[True, True, True, False], [True, False, False, True]]


@given(st.integers(0, 10_000))
def test_it_equals_the_best_of_all_subsets_with_group_discounts(seed):
    rng, size = np.random.default_rng(seed), 7
    prices = []
    for name in "abcdefg":
        cost, group = int(rng.integers(0, 5000)), [None, "A", "B"][rng.integers(3)]
        least = int(rng.integers(0, cost + 1)) / 100 if group else None
        prices.append(Price(name, cost / 100, least, group))
    tariff = tariff_of(prices)
    bought = rng.random((8, size)) < 0.15
    purses = np.array([tariff.purse(budget) for budget in rng.integers(0, 120, 8)])
    offer, values = Offer(tariff, ~bought, bought, purses, True), rng.integers(0, 6, (8, size))
    order = knapsack(values, offer)
    subsets = np.array(list(itertools.product([False, True], repeat=size)))
    for case in range(8):
        barred = ~offer.available[case] | (values[case] == 0)
        open_sets = subsets[~(subsets & barred).any(axis=1)]
        bills = tariff.bill(open_sets, np.tile(bought[case], (len(open_sets), 1)))
        scored = zip(open_sets @ values[case], -bills, strict=True)
        best = max(pair for pair in scored if -pair[1] <= purses[case])
        assert (order[case] @ values[case], -tariff.bill(order, bought)[case]) == best
