"""A card's requests, against hand arithmetic and every way in which the tests could come out."""

import itertools

import attrs
import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Offer, Price, Problem
from evaluators.buying import consult
from rulelearn import Condition, Line, Scorecard
from rulelearn.scorecards import Cutoffs, Losses, RiskTable
from rulelearn.scorecards.calibration import calibrated, with_cutoffs

ERRORS = {("bad", "ok"): 100, ("ok", "bad"): 100}


def yes(name):
    return Condition(name, "=", "y")


def all_three(prices):
    """Each flag is a coin toss in either class, and only all three together mean `bad`."""
    X = pd.DataFrame([*itertools.product("ny", repeat=3)] * 2000, columns=list("abc"))
    problem = Problem.of(X, ["ok"] * 8000 + ["bad"] * 8000, Costs(ERRORS, tests=prices))
    card = Scorecard(
        [Line([yes(name)], 1) for name in "abc"],
        problem.classes,
        problem.actions,
        toward="bad",
        cutoffs=Cutoffs([3], ["ok", "bad"]),
        risks=RiskTable([3], [0, 1]),
        losses=Losses(problem.matrix),
    )
    return card.counted(problem.cases, problem.labels), problem.take(np.arange(8))


def bought(card, problem, **terms):
    blank = problem.cases.hide(problem.cases.known)
    return consult(card, blank, problem.cases, problem.tariff, **terms)


@pytest.mark.parametrize(("price", "tests"), [(7, [1, 1, 1, 1, 2, 2, 3, 3]), (7.2, [0] * 8)])
def test_a_series_is_bought_though_no_single_test_helps(price, tests):
    """It saves 100 / 8, and takes 1 + 1/2 + 1/4 tests on average: even at a price of 7.14."""
    card, problem = all_three(dict.fromkeys("abc", price))
    assert (bought(card, problem).rounds > 0).sum(axis=1).tolist() == tests


@pytest.mark.parametrize(("price", "spent"), [(4, 12), (4.2, 0)])
def test_a_batch_pays_for_all_its_tests(price, spent):
    card, problem = all_three(dict.fromkeys("abc", price))
    assert set(bought(card, problem, rounds=1).spent) == {spent}


def test_it_does_not_start_what_the_budget_cannot_finish():
    card, problem = all_three(dict.fromkeys("abc", 1))
    assert [bought(card, problem, budget=most).spent.max() for most in (2, 3)] == [0, 3]


def test_a_group_discount_makes_a_series_pay():
    card, problem = all_three([Price(name, 10, 1, "blood") for name in "abc"])
    assert bought(card, problem).spent.tolist() == [10] * 4 + [11, 11, 12, 12]


def test_the_saving_of_the_last_test():
    card, problem = all_three(dict.fromkeys("abc", 1))
    cases = problem.cases.take(np.array([7, 0])).hide(np.array([[False, False, True]]))
    offer = Offer.opening(problem.tariff, cases)
    assert card.savings(cases, offer) == pytest.approx(np.array([[0, 0, 50], [0, 0, 0]]))
    assert np.isnan(attrs.evolve(card, cells=()).savings(cases, offer)).all()


def random_card(seed, classes):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame([*itertools.product(range(3), repeat=4)] * 5, columns=list("abcd"))

    def condition():
        op, cut = rng.choice(["<=", ">"]), int(rng.integers(2))
        return Condition(rng.choice(list(X)).item(), op, cut, or_missing=rng.random() < 0.5)

    width = classes if classes > 2 else 1
    lines = [
        Line([condition() for _ in range(rng.integers(1, 3))], rng.integers(-6, 7, width))
        for _ in range(9)
    ]
    costs = Costs({("*", "*"): 100, ("*", "review"): 31.05}, tests=dict.fromkeys(X, 1e-5))
    problem = Problem.of(X, np.arange(len(X)) % classes, costs)
    blank = Cutoffs([], problem.actions[:1])
    card = Scorecard(
        lines, problem.classes, problem.actions, cutoffs=blank, losses=Losses(problem.matrix)
    )
    totals = card.totals(problem.cases)
    odds = np.exp(0.4 * (totals if classes > 2 else np.hstack([0 * totals, totals])))
    card = calibrated(card, totals, odds / odds.sum(axis=1, keepdims=True))
    card = attrs.evolve(card, cutoffs=None) if classes > 2 else with_cutoffs(card)
    return card.counted(problem.cases, problem.labels), problem.take(np.arange(81)), X[:81]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(6))
def test_cheap_tests_are_bought_exactly_while_a_result_could_change_the_action(seed, classes):
    card, problem, X = random_card(seed, classes)
    hidden = np.random.default_rng(seed).random(X.shape) < 0.5
    cases, final, rows = problem.cases.hide(hidden), card.predict(problem.cases), X.to_numpy()
    alike = ((rows[:, None] == rows) | hidden[:, None]).all(axis=2)
    changes = (alike & (final != card.predict(cases)[:, None])).any(axis=1)
    assert card.could_change(cases, hidden).tolist() == changes.tolist()
    asks = card.request(cases, Offer.opening(problem.tariff, cases)).any(axis=1)
    assert asks.tolist() == changes.tolist()
    for one in (card, attrs.evolve(card, cells=())):
        assert bought(one, problem).predictions.tolist() == final.tolist()


def test_a_rare_outcome_of_many_tests_is_not_missed():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(["n", "y"], (400, 14))).add_prefix("x")
    X.iloc[0] = "y"
    problem = Problem.of(X, ["ok", "bad"] * 200, Costs(ERRORS, tests=dict.fromkeys(X, 1e-6)))
    card = attrs.evolve(
        all_three({})[0].with_lines(Line([yes(name)], 1) for name in X),
        cutoffs=Cutoffs([14], ["ok", "bad"]),
        risks=RiskTable([14], [0, 1]),
    ).counted(problem.cases, problem.labels)
    first = problem.take(np.arange(5))
    assert bought(card, first).predictions.tolist() == card.predict(first.cases).tolist()
