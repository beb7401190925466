"""The cost to expect: against hand arithmetic, and against worlds whose true costs are known."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2, gamma

from evaluators import Costs, Problem
from evaluators.expectation import expected_cost
from policies import Capped, Goal, PolicyClassifier
from tests.tables import COSTS

ROWS = Problem.of(pd.DataFrame({"x": range(100)}), ["ok"] * 80 + ["bad"] * 20, COSTS)


def erring(*rows, problem=ROWS, spent=None):
    """The outcome, and each row's cost, of being wrong on just these rows."""
    wrong = np.isin(np.arange(len(problem)), rows)
    actions = np.where(wrong, 1 - problem.labels, problem.labels)
    paid = problem.matrix[problem.labels, actions] + (0 if spent is None else spent)
    return problem.outcome(actions, spent), paid


def test_a_lone_candidate_by_hand():
    # Five false alarms at 1 and two misses at 10.
    found = expected_cost(*erring(0, 1, 2, 3, 4, 98, 99), [], ROWS)
    assert (found.cost, found.constant, found.tests) == pytest.approx((0.25, 0.8, 0))
    variance = 1.3 * (205 / 100 - 0.25**2) / 100
    assert found.low == pytest.approx(gamma.ppf(0.025, 0.25**2 / variance, scale=variance / 0.25))
    error = (80 * 1**3 + 20 * 10**3) / (80 * 1**2 + 20 * 10**2) / 100
    mean, variance = 0.25 + error, variance + error**2
    assert found.high == pytest.approx(gamma.ppf(0.975, mean**2 / variance, scale=variance / mean))


def test_without_errors_the_interval_is_the_exact_poisson_one():
    rows = Problem.of(pd.DataFrame({"x": range(100)}), ["ok", "bad"] * 50)
    found = expected_cost(*erring(problem=rows), [], rows)
    assert (found.low, found.cost, found.high) == pytest.approx((0, 0, chi2.ppf(0.975, 2) / 200))


def test_tests_are_counted_and_doubt_only_widens():
    measured = erring(0, 99, spent=np.tile([0.0, 3.0], 50))
    sure, unsure = (expected_cost(*measured, [], ROWS, doubt) for doubt in (0, 0.5))
    assert (sure.cost, sure.tests) == pytest.approx((1.61, 1.5))
    assert unsure.low < sure.low < sure.cost == unsure.cost < sure.high < unsure.high


def test_a_gain_on_every_case_shifts_all_the_figures():
    costs = Costs({("bad", "ok"): 5, ("ok", "bad"): -4, ("ok", "ok"): -5, ("bad", "bad"): -5})
    rows = Problem.of(pd.DataFrame({"x": range(100)}), ["ok"] * 80 + ["bad"] * 20, costs)
    plain, shifted = (expected_cost(*erring(0, 99, problem=p), [], p) for p in (ROWS, rows))
    for name in ("cost", "low", "high", "constant"):
        assert getattr(shifted, name) == pytest.approx(getattr(plain, name) - 5)


def test_a_choice_that_owes_nothing_to_luck_adds_nothing():
    (outcome, paid), (_, worse) = erring(0, 1, 2), erring(*range(60))
    for rival in paid, worse:
        found = expected_cost(outcome, paid, [(paid, paid), (rival, rival)], ROWS)
        assert found.cost == pytest.approx(0.03)


def test_the_luck_of_the_best_of_equal_candidates_is_partly_taken_back():
    rng, lucky, allowed = np.random.default_rng(0), [], []
    for _ in range(20):  # each candidate truly costs 0.3 x 0.8 = 0.24
        tried = [erring(*np.flatnonzero(rng.random(80) < 0.3)) for _ in range(20)]
        outcome, paid = min(tried, key=lambda one: one[0].cost)
        lucky.append(outcome.cost)
        allowed.append(expected_cost(outcome, paid, [(p, p) for _, p in tried], ROWS).cost)
    assert np.mean(lucky) < 0.18
    assert 0.4 < (np.mean(allowed) - np.mean(lucky)) / (0.24 - np.mean(lucky)) < 1


KINDS = pd.DataFrame(product(range(10), range(10), "pqr"), columns=list("abc"))
WORLDS = {  # each kind of case's chance of being bad
    "pockets": np.where((KINDS["a"] > 5) & (KINDS["c"] != "p") | (KINDS["b"] < 1), 0.8, 0.05),
    "smooth": 1 / (1 + np.exp(5 - 0.5 * (KINDS["a"] + KINDS["b"]).to_numpy())),
    "noise": np.full(len(KINDS), 0.35),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "policy"),
    [
        *((world, "auto") for world in WORLDS),
        ("pockets", "prune-once"),
        ("smooth", Capped({("bad", "ok"): 0.2}, policy="cs-tree")),
        ("smooth", Goal("cs-bayes", min_accuracy=0.7)),
    ],
)
@pytest.mark.filterwarnings("ignore:Error cap. not met")
def test_the_estimate_is_near_the_true_cost(world, policy):
    chances, costs, found = WORLDS[world], Costs({("bad", "ok"): 3, ("ok", "bad"): 1}), []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        rows = rng.integers(len(KINDS), size=1000)
        y = np.where(rng.random(len(rows)) < chances[rows], "bad", "ok")
        model = PolicyClassifier(policy, costs).fit(KINDS.iloc[rows], y)
        true = np.where(model.predict(KINDS) == "ok", 3 * chances, 1 - chances).mean()
        estimate = model.estimate_
        assert estimate.low <= estimate.cost <= estimate.high < 2 * estimate.low
        assert estimate.constant == pytest.approx(min(3 * (y == "bad").mean(), (y == "ok").mean()))
        found.append((estimate.cost / true, estimate.low <= true <= estimate.high))
    ratios, covered = zip(*found, strict=True)
    assert 0.92 <= np.mean(ratios) <= 1.1
    assert sum(covered) >= 7
