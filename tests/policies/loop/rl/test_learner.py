"""What Provost's learner takes from the score and the prices."""

import numpy as np
import pandas as pd
import pytest

from domains import load
from evaluators import Costs, Problem, RiskPenalty, Tradeoff
from policies import Loop, PolicyClassifier, TrainingRows
from policies.loop.steering import once
from rulelearn import AtEqualCosts, Bias

FIVE = Costs({("bad", "ok"): 5, ("ok", "bad"): 1})
MUSHROOM = load("mushroom")


def table(**cells):
    """For each value of x, its numbers of ok and bad cases."""
    rows = [(x, y) for x, (ok, bad) in cells.items() for y in ["ok"] * ok + ["bad"] * bad]
    return pd.DataFrame({"x": [x for x, _ in rows]}), [y for _, y in rows]


def fit(X, y, costs=None, **settings):
    return PolicyClassifier(Loop(steer=once, **settings), costs).fit(X, y)


@pytest.mark.parametrize(
    ("score", "limit", "shown"),
    [
        (Tradeoff(), AtEqualCosts(0.5), "ok 0.833, bad 0.167"),
        (Tradeoff(accuracy=1, cost=0), AtEqualCosts(0.5), "ok 0.5, bad 0.5"),
        (RiskPenalty(8), AtEqualCosts(0.5), "ok 0.9, bad 0.1"),
        (Tradeoff(), 0.5, "ok 0.5, bad 0.5"),
    ],
)
def test_the_certainty_limits_are_the_scores_break_even_points(score, limit, shown):
    model = fit(*table(a=(200, 0), b=(0, 100)), FIVE, score=score, bias=Bias(min_certainty=limit))
    assert model.history_["class_certainty"][0] == shown


def test_a_rule_that_is_mostly_wrong_pays_for_a_costly_class():
    X, y = table(a=(970, 30), b=(60, 75), c=(30, 0))
    assert fit(X, y, FIVE).predict(pd.DataFrame({"x": ["a", "b"]})).tolist() == ["ok", "bad"]


def test_a_sure_exception_comes_before_a_loose_warning_even_at_100_to_1():
    """The spots are a fair warning, but all 800 cases with a ring are ok, 80 spotted ones too."""
    cells = {("y", "n", "bad"): 400, ("y", "y", "ok"): 80, ("n", "y", "ok"): 720}
    cells |= {("n", "n", "ok"): 200}
    rows = pd.DataFrame([cell for cell, n in cells.items() for _ in range(n)])
    costs = Costs({("bad", "ok"): 100, ("ok", "bad"): 1})
    X, y = rows[[0, 1]].set_axis(["spots", "ring"], axis=1), rows[2]
    assert (fit(X, y, costs).predict(X) == y).all()


@pytest.mark.parametrize(("pessimism", "rules"), [(0.09, 1), (0.1, 0)])
def test_pessimism_is_a_charge_in_standard_errors(pessimism, rules):
    """The rule cuts 66 errors to 65. 2 (sqrt(67) - sqrt(66)) is 0.1226, or 1.25 times 0.098."""
    bias = Bias(min_positive=0, max_negative=1, min_certainty=0.5, pessimism=pessimism)
    model = fit(*table(a=(200, 60), b=(5, 6)), bias=bias, critic=TrainingRows(), default="ok")
    assert len(model.model_.rules) == rules


@pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")
def test_the_penalty_alone_trades_accuracy_for_safety():
    accuracy, risk = {0: [], 100: []}, {0: [], 100: []}
    for seed in range(3):
        X = MUSHROOM.X.sample(100, random_state=seed)
        for penalty in risk:
            model = fit(X, MUSHROOM.y[X.index], MUSHROOM.costs, score=RiskPenalty(penalty))
            said = model.predict(MUSHROOM.X)
            accuracy[penalty].append(np.mean(said == MUSHROOM.y))
            risk[penalty].append(np.mean((said == "edible") & (MUSHROOM.y == "poisonous")))
    assert np.mean(risk[100]) < np.mean(risk[0]) / 2
    assert 0.7 < np.mean(accuracy[100]) < np.mean(accuracy[0])


def test_spare_warnings_change_no_right_decision_on_the_training_rows():
    X = MUSHROOM.X.sample(100, random_state=0)
    y = MUSHROOM.y[X.index]
    plain = {"constant": False, "gaps": "fail"}
    bare, wary = (fit(X, y, MUSHROOM.costs, bias=Bias(spares=n), **plain) for n in (0, 7))
    assert wary.model_.rules[7:] == bare.model_.rules
    assert {rule.action for rule in wary.model_.rules[:7]} == {"poisonous"}
    assert (wary.predict(X) == y)[bare.predict(X) == y].all()


@pytest.mark.parametrize(
    ("scan", "swab", "used"), [(5, 10, {"scan"}), (200, 10, {"swab"}), (5000, 400, set())]
)
def test_the_test_bought_is_the_cheapest_with_its_errors(scan, swab, used):
    """The scan is never wrong. The swab is wrong on a tenth, which costs 60; guessing costs 300."""
    sick = np.arange(200) % 2 == 0
    X = pd.DataFrame({"scan": sick, "swab": sick ^ (np.arange(200) < 20)})
    costs = Costs({(True, False): 600, (False, True): 600}, tests={"scan": scan, "swab": swab})
    rules = fit(X, sick, costs, bias=Bias(max_negative=0.2)).model_.rules
    assert {condition.attribute for rule in rules for condition in rule.conditions} == used


def test_heuristics_can_see_the_class_the_conditions_and_the_prices():
    prices, seen = {"a": 1, "b": 10, "c": 100}, []
    X = pd.DataFrame(np.random.default_rng(0).integers(4, size=(80, 3)), columns=list(prices))
    problem = Problem.of(X, X["a"] + X["b"] > X["c"] + 1, Costs(tests=prices))

    def ranking(tp, fp, positives, negatives, label, conditions, prices):
        seen.extend((label, *pair) for pair in zip(conditions, prices, strict=True))
        return tp - fp

    def only_true(tp, fp, label):
        return tp / (tp + fp) * label

    rules = problem.search(Bias(ranking=ranking, certainty=only_true, max_conditions=3))
    assert {rule.action for rule in rules.rules} == {True}
    assert {(label, len(tests)) for label, tests, _ in seen} >= {(False, 2), (True, 1)}
    for _, tests, price in seen:
        assert price == sum(prices[name] for name in {test.attribute for test in tests})
