import math

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from evaluators import Costs, Per, Problem, RiskPenalty, Tradeoff, tradeoff
from evaluators.comparison.plots import frontier_plot
from evaluators.outcome import cheapest
from evaluators.weighting import weighted
from policies import Capped, Goal, Loop, PolicyClassifier
from rulelearn import InputError, InputWarning
from tests.tables import COSTS, ERRORS, table_p, table_s

# Passing group a (20% bad) pays from weight 2, and group b (40% bad) from weight 17:
#   pass      accuracy  cost
#   neither   0.3       0.7
#   a         0.6       1.3
#   both      0.7       3.0
X = pd.DataFrame({"x": ["a"] * 150 + ["b"] * 150})
y = pd.Series(["ok"] * 120 + ["bad"] * 30 + ["ok"] * 90 + ["bad"] * 60)
HALVES = [(np.arange(half, 300, 2), np.arange(1 - half, 300, 2)) for half in (0, 1)]


@pytest.fixture(scope="module")
def frontier():
    return tradeoff("cs-bayes", X, y, COSTS, weights=[math.inf, 5, 0], cv=HALVES)


def test_the_frontier_is_the_one_worked_by_hand(frontier):
    points = frontier.summary
    assert points["weight"].tolist() == [0, 5, math.inf]
    assert points["accuracy"].tolist() == pytest.approx([0.3, 0.6, 0.7])
    assert points["cost"].tolist() == pytest.approx([0.7, 1.3, 3])
    assert points["frontier"].all()


def test_the_default_weights_find_every_point():
    points = tradeoff("cs-tree", X, y, COSTS, cv=HALVES).summary
    assert sorted(set(points["cost"].round(6))) == [0.7, 1.3, 3]


def test_a_loop_is_swept_through_its_own_score():
    swept = tradeoff("prune-once", X, y, COSTS, weights=[0, 100], cv=HALVES)
    assert swept.summary["cost"].tolist() == pytest.approx([0.7, 3])
    assert swept.model(2).policy.score == Tradeoff(accuracy=100, cost=1)


def test_a_point_beaten_on_held_out_rows_is_off_the_frontier():
    X, y = table_p()
    X, y = pd.concat([X, X]), [*y, *["bad"] * 9, "ok"]
    split = [(range(10), range(10, 20))]
    points = tradeoff("cs-tree", X, y, COSTS, weights=[0, 9], cv=split).summary
    assert points["accuracy"].tolist() == pytest.approx([0.9, 0.1])
    assert points["frontier"].tolist() == [True, False]


def test_choosing_a_point(frontier):
    assert frontier.choose(min_accuracy=0.5) == frontier.choose(min_accuracy=0.6) == 2
    assert frontier.choose(max_cost=2.9) == 2
    assert frontier.choose(min_accuracy=0.1, max_cost=5) == 1
    with pytest.raises(InputError, match="no point reaches accuracy 80.00% or more.*point 3"):
        frontier.choose(min_accuracy=0.8)
    for arguments in ({}, {"point": 4}, {"point": 1, "max_cost": 1}, {"min_accuracy": 90}):
        with pytest.raises(InputError):
            frontier.model(**arguments)


def test_the_chosen_model_keeps_the_true_costs(frontier, tmp_path):
    frontier.model(min_accuracy=0.5).save(tmp_path / "model.json")
    model = PolicyClassifier.load(tmp_path / "model.json")
    assert model.predict(pd.DataFrame({"x": ["a", "b"]})).tolist() == ["ok", "bad"]
    assert model.costs == COSTS
    assert model.fitted_.training.cost == pytest.approx(1.3)


def test_the_plot_shows_the_frontier_and_the_constant(frontier, tmp_path):
    figure = frontier.plot()
    figure.savefig(tmp_path / "plot.svg")
    line, constant = figure.axes[0].lines
    assert line.get_xydata().ravel() == pytest.approx([0.7, 0.3, 1.3, 0.6, 3, 0.7])
    assert constant.get_xydata().ravel() == pytest.approx([0.7, 0.3])


def test_points_that_nearly_meet_share_a_label(frontier):
    points = frontier.summary.assign(cost=[0.7, 0.71, 3], accuracy=[0.3, 0.301, 0.7])
    labels = frontier_plot(points, ("bad", 0.7, 0.3)).axes[0].texts
    assert [label.get_text() for label in labels] == ["1, 2", "3"]


@pytest.mark.parametrize("weight", [0.5, 3, 40, math.inf])
def test_raised_costs_are_the_same_objective_as_the_score(weight):
    class Peek:
        def learn(self, problem, rng):
            return cheapest(problem.outcome(problem.labels).constants)

    costs = Costs({("bad", "ok"): Per("n"), ("ok", "bad"): 2, ("*", "refer"): 1})
    problem = Problem.of(pd.DataFrame({"n": range(10, 20)}), table_p()[1], costs)
    score = Tradeoff(accuracy=min(weight, 1e9))
    scores = [score(problem.outcome(np.full(10, code))) for code in range(3)]
    assert weighted(Peek(), weight).learn(problem, None) == np.argmax(scores)


def test_what_cannot_be_traded_is_said():
    with pytest.warns(InputWarning, match="nothing to trade"):
        tradeoff("cs-bayes", *table_s(), weights=[0], repeats=1)
    with pytest.raises(InputError, match="give a policy"):
        tradeoff(DummyClassifier(), X, y, COSTS)
    with pytest.raises(InputError, match="own score"):
        tradeoff(Loop(score=RiskPenalty()), X, y, COSTS)
    with pytest.raises(InputError, match="its own weight"):
        tradeoff(Goal(max_cost=1), X, y, COSTS)
    with pytest.raises(InputError, match="its own weight"):
        Goal(Goal(max_cost=1), min_accuracy=0.5)
    with pytest.raises(InputError, match="void the cap"):
        Goal(Capped({("bad", "ok"): 0.1}), min_accuracy=0.5)
    with pytest.raises(InputError, match="void the cap"):
        tradeoff(PolicyClassifier(max_rate={("bad", "ok"): 0.1}), X, y, COSTS)
    with pytest.raises(InputError, match="weights must be"):
        tradeoff("cs-bayes", X, y, COSTS, weights=[-1])


def aiming(costs=COSTS, policy="cs-bayes", **levels):
    model = PolicyClassifier(Goal(policy, **levels), costs).fit(X, y)
    return model, model.predict(pd.DataFrame({"x": ["a", "b"]})).tolist()


@pytest.mark.filterwarnings("error::rulelearn.InputWarning")
@pytest.mark.parametrize(
    ("levels", "decisions"),
    [
        ({"min_accuracy": 0.2}, ["bad", "bad"]),
        ({"min_accuracy": 0.55}, ["ok", "bad"]),
        ({"min_accuracy": 0.7}, ["ok", "ok"]),
        ({"max_cost": 1}, ["bad", "bad"]),
        ({"max_cost": 1.5}, ["ok", "bad"]),
        ({"max_cost": 9}, ["ok", "ok"]),
        ({"min_accuracy": 0.55, "max_cost": 1.5}, ["ok", "bad"]),
    ],
)
def test_a_goal_is_reached_as_cheaply_as_can_be(levels, decisions):
    model, decided = aiming(**levels)
    assert decided == decisions
    assert model.stop_reason_.startswith("goal met")
    assert model.history_.query("chosen")["met"].tolist() == [True]


@pytest.mark.parametrize(
    ("levels", "nearest"),
    [({"min_accuracy": 0.9}, ["ok", "ok"]), ({"max_cost": 0}, ["bad", "bad"])],
)
def test_a_goal_out_of_reach_is_said_to_be(levels, nearest):
    with pytest.warns(InputWarning, match="goal not met"):
        model, decided = aiming(**levels)
    assert decided == nearest
    assert "goal not met" in model.stop_reason_
    assert not model.history_["met"].any()


def test_a_goal_counts_test_prices_and_may_fall_back_on_a_constant():
    model, decided = aiming(Costs(ERRORS, tests={"x": 5}), "exacting-bayes", max_cost=2)
    assert decided == ["bad", "bad"]
    assert model.history_.query("not constant")["cost"].min() > 5


def test_a_goal_is_not_met_by_memorising_noise():
    rng = np.random.default_rng(0)
    noise, labels = (
        pd.DataFrame(rng.integers(0, 4, (80, 8)).astype(str)),
        rng.choice(y.unique(), 80),
    )
    with pytest.warns(InputWarning, match="goal not met"):
        PolicyClassifier(Goal("cs-tree", min_accuracy=0.85), COSTS).fit(noise, labels)


@pytest.mark.parametrize("levels", [{}, {"min_accuracy": 90}, {"max_cost": "low"}])
def test_a_goal_needs_valid_levels(levels):
    with pytest.raises(InputError, match="min_accuracy|max_cost"):
        Goal(**levels)
