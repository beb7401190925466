"""What `adaptive` buys, against the cheapest of all purchase plans.

A problem is an exact count for each combination of yes/no results and class. The model learns from
those cases and is then consulted on every combination, so its expected cost has no sampling error.
"""

import random
from collections import Counter
from itertools import combinations, product
from math import inf, prod
from statistics import mean

import pandas as pd
import pytest

from evaluators import Costs, Price
from policies import Adaptive, PolicyClassifier

TESTS = "abcd"
RESULTS = list(product([0, 1], repeat=len(TESTS)))
ERRORS = {"ill": {"ill": 0, "well": 150}, "well": {"ill": 100, "well": 0}}


class Clinic:
    """`chance(results, label)` is the joint distribution; `discounts` are one group's prices."""

    def __init__(self, chance, prices, discounts=None, errors=ERRORS, cases=2000):
        self.prices, self.discounts, self.errors = prices, discounts or {}, errors
        self.counts = {(r, y): round(cases * chance(r, y)) for r in RESULTS for y in errors}
        self.cases = sum(self.counts.values())

    def bill(self, tests):
        """For tests bought one after another."""
        grouped = [test for test in tests if test in self.discounts]
        return sum((self.discounts if t in grouped[1:] else self.prices)[t] for t in tests)

    def batch_bill(self, tests):
        """In one order, the test with the smallest discount pays in full."""
        return self.bill(sorted(tests, key=lambda t: self.prices[t] - self.discounts.get(t, 0)))

    def matching(self, seen):
        return [
            (y, count)
            for (results, y), count in self.counts.items()
            if all(results[TESTS.index(test)] == value for test, value in seen)
        ]

    def stop(self, seen, bill):
        """What the cases with these results add to the expected cost, if they are decided now."""
        cases = self.matching(seen)
        totals = (sum(n * (self.errors[y][a] + bill) for y, n in cases) for a in self.errors["ill"])
        return min(totals) / self.cases

    def optimum(self, budget=None, most=4):
        """The least expected cost of any tree of at most `most` tests on a path."""

        def best(seen):
            bought = [test for test, _ in seen]
            options = [
                sum(best([*seen, (test, value)]) for value in (0, 1))
                for test in TESTS
                if test not in bought and len(bought) < most
                if self.bill([*bought, test]) <= (inf if budget is None else budget)
            ]
            return min([self.stop(seen, self.bill(bought)), *options])

        return best([])

    def batch_optimum(self, budget=None):
        """The least expected cost of any one set of tests."""
        return min(
            sum(
                self.stop(list(zip(tests, values, strict=True)), self.batch_bill(tests))
                for values in product([0, 1], repeat=size)
            )
            for size in range(len(TESTS) + 1)
            for tests in combinations(TESTS, size)
            if self.batch_bill(tests) <= (inf if budget is None else budget)
        )

    def fit(self, depth=4):
        results, y = zip(*Counter(self.counts).elements(), strict=True)
        errors = {(t, a): cost for t, row in self.errors.items() for a, cost in row.items()}
        prices = [
            Price(t, cost, self.discounts[t], "group") if t in self.discounts else Price(t, cost)
            for t, cost in self.prices.items()
        ]
        model = PolicyClassifier(Adaptive(depth=depth), Costs(errors, tests=prices))
        return model.fit(pd.DataFrame(results, columns=list(TESTS)), list(y))

    def consult(self, model, budget=None, batch=False):
        """The model's expected cost, and the tests that it buys for each combination of results."""
        lab = pd.DataFrame(RESULTS, columns=list(TESTS))
        advice = model.consult(lab.mask(lab >= 0), lab, budget=budget, rounds=1 if batch else None)
        total, bill = 0, self.batch_bill if batch else self.bill
        for results, case in zip(RESULTS, advice.itertuples(), strict=True):
            assert case.spent == bill(case.tests)
            assert budget is None or case.spent <= budget
            for y, row in self.errors.items():
                total += self.counts[results, y] * (row[case.prediction] + case.spent)
        return total / self.cases, dict(zip(RESULTS, advice["tests"], strict=True))


def random_clinic(seed):
    """Two hidden kinds of patient in each class, so the tests are correlated."""
    rng = random.Random(seed)
    kinds = {
        y: [[rng.choice([0.1, 0.3, 0.7, 0.9]) for _ in TESTS] for _ in range(2)] for y in ERRORS
    }

    def chance(results, y):
        return {"ill": 0.4, "well": 0.6}[y] * mean(
            prod(p if value else 1 - p for p, value in zip(kind, results, strict=True))
            for kind in kinds[y]
        )

    prices = {test: rng.randint(2, 9) for test in TESTS}
    return Clinic(chance, prices, dict.fromkeys(rng.sample(TESTS, 2), 1))


def paired_clinic(discounts=None):
    """`a` and `b` are useless alone and 95% right together. `c` is 70% right; `d` is noise."""

    def chance(results, y):
        a, b, c, _ = results
        ill = y == "ill"
        return (0.95 if a ^ b == ill else 0.05) * (0.7 if c == ill else 0.3) / 8

    return Clinic(chance, {"a": 25, "b": 25, "c": 10, "d": 1}, discounts, cases=1600)


def bought(orders):
    return {"".join(sorted(tests)) for tests in orders.values()}


@pytest.fixture(scope="module")
def discounted():
    clinic = paired_clinic({"a": 2, "b": 2})
    return clinic, clinic.fit(depth=2)


# Deciding blind costs 50. Errors cost 37.5 after `c`, and 6.25 after the pair.
@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize(
    ("budget", "tests", "least"),
    [(None, "ab", 33.25), (27, "ab", 33.25), (26, "c", 47.5), (10, "c", 47.5), (9, "", 50)],
)
def test_it_follows_the_best_plan_within_each_budget(discounted, budget, tests, least, batch):
    clinic, model = discounted
    cost, orders = clinic.consult(model, budget, batch)
    assert (clinic.batch_optimum if batch else clinic.optimum)(budget) == pytest.approx(least)
    assert cost == pytest.approx(least)
    assert bought(orders) == {tests}


def test_without_its_discount_the_pair_is_in_no_best_plan():
    clinic = paired_clinic()
    model = clinic.fit()
    for batch in (False, True):
        cost, orders = clinic.consult(model, batch=batch)
        assert cost == pytest.approx(clinic.optimum())
        assert bought(orders) == {"c"}


def test_a_depth_of_one_finds_the_best_single_test_and_misses_the_pair():
    clinic = paired_clinic({"a": 2, "b": 2})
    cost, _ = clinic.consult(clinic.fit(depth=1))
    assert cost == pytest.approx(clinic.optimum(most=1))
    assert cost > clinic.optimum(most=2)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_on_correlated_tests_it_makes_nearly_all_the_saving_of_the_best_plan(seed):
    # The bound is for these seeds, on which a depth of 1 fails it. Savings further ahead count for
    # less, so over seeds 0 to 23 unbudgeted plans lose 3% of the saving in all, and 35% at worst.
    clinic = random_clinic(seed)
    model, blind = clinic.fit(), clinic.optimum(most=0)
    assert clinic.optimum() < clinic.batch_optimum()
    for budget, batch in product([None, 10], [False, True]):
        least = (clinic.batch_optimum if batch else clinic.optimum)(budget)
        cost, _ = clinic.consult(model, budget, batch)
        assert least - 1e-9 <= cost <= least + 0.1 * (blind - least)
