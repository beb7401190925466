"""Scores inside scikit-learn's own tools, against hand arithmetic."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV, cross_val_score

from evaluators import Costs, Per, cost_scorer
from policies import PolicyClassifier
from rulelearn import InputError

# x = 0 is safe, x = 2 is not, and x = 1 is a toss-up. Both halves are alike.
X = pd.DataFrame({"x": [0, 0, 0, 1, 1, 2, 2, 2] * 10, "amount": [1, 1, 1, 9, 2, 1, 1, 1] * 10})
BAD = np.array([0, 0, 0, 0, 1, 1, 1, 1] * 10)
WEIGHTS = np.array([1, 1, 1, 9, 1, 1, 1, 1] * 10)  # 16 in each eight, of which 10 on toss-ups
HALVES = [(np.arange(40), np.arange(40, 80)), (np.arange(40, 80), np.arange(40))]
COSTS = Costs({(1, 0): 4, (0, 1): 1})


def slow(*cases):
    return [pytest.param(*case, marks=pytest.mark.slow) for case in cases]


@pytest.fixture
def routing():
    with sklearn.config_context(enable_metadata_routing=True):
        yield


@pytest.mark.parametrize(("ok", "bad"), [(0, 1), *slow((False, True), (2.0, 7.0), ("ok", "bad"))])
def test_classes_of_any_type_are_scored_beside_a_review(ok, bad):
    y = np.where(BAD, bad, ok)
    costs = Costs({(bad, ok): 10, (ok, bad): 10, ("*", "review"): 1})
    model = PolicyClassifier("cs-tree", costs, ignore=["amount"]).fit(X, y)
    assert list(model.predict(X[2:6])) == [ok, "review", "review", bad]
    assert (model.score(X, y), model.score(X, y, WEIGHTS)) == (6 / 8, 6 / 16)
    for scoring, score in ((None, 6 / 8), (cost_scorer(costs), -2 / 8)):
        options = {"cv": HALVES, "scoring": scoring, "error_score": "raise"}
        assert list(cross_val_score(model, X, y, **options)) == [score] * 2
        search = GridSearchCV(model, {"policy__min_cases": [1]}, **options).fit(X, y)
        assert search.best_score_ == search.score(X, y) == score


@pytest.mark.usefixtures("routing")
def test_routed_weights_reach_the_scorer_unless_it_declines_them():
    """The model calls the toss-ups bad, so it errs on the fourth row of each eight."""
    model = PolicyClassifier("cs-tree", COSTS, ignore=["amount"]).set_fit_request(
        sample_weight=False
    )

    def score(scorer, **params):
        return cross_val_score(model, X, BAD, cv=HALVES, scoring=scorer, params=params).tolist()

    assert score(cost_scorer(COSTS)) == [-1 / 8] * 2
    assert score(cost_scorer(COSTS), sample_weight=WEIGHTS) == [-9 / 16] * 2
    renamed = cost_scorer(COSTS).set_score_request(sample_weight="stake")
    assert score(renamed, stake=WEIGHTS) == [-9 / 16] * 2
    model.set_fit_request(sample_weight=True)  # and then it calls them ok
    declining = cost_scorer(COSTS).set_score_request(sample_weight=False)
    assert score(declining, sample_weight=WEIGHTS) == [-4 / 8] * 2
    with pytest.raises(InputError, match="takes no 'weight'"):
        declining.set_score_request(weight=True)


@pytest.mark.parametrize("routed", [False, True])
def test_a_search_with_several_scorers_weighs_the_rows(routed):
    with sklearn.config_context(enable_metadata_routing=routed):
        model = PolicyClassifier("cs-tree", COSTS, ignore=["amount"])
        if routed:
            model.set_fit_request(sample_weight=True)
        search = GridSearchCV(model, {}, scoring={"c": cost_scorer(COSTS)}, refit="c", cv=HALVES)
        assert search.fit(X, BAD, sample_weight=WEIGHTS).best_score_ == -4 / 16


@pytest.mark.parametrize("labels", [(0, 1), *slow([("ok", "bad")])])
@pytest.mark.parametrize(
    ("miss", "alarm", "params", "cost", "called"),
    [
        (4, 1, {}, 1 / 8, 1),
        (4, 1, {"sample_weight": WEIGHTS}, 4 / 16, 0),
        (4, Per("amount"), {"amounts": X}, 4 / 8, 0),
    ],
    ids=["plain", "weights", "amounts"],
)
def test_a_threshold_is_tuned_by_cost(labels, miss, alarm, params, cost, called):
    ok, bad = labels
    scorer = cost_scorer(Costs({(bad, ok): miss, (ok, bad): alarm}))
    with sklearn.config_context(enable_metadata_routing=bool(params)):
        model = LogisticRegression()
        if params:
            model.set_fit_request(sample_weight=False)
        tuned = TunedThresholdClassifierCV(model, scoring=scorer, cv=HALVES, thresholds=6)
        tuned.fit(X[["x"]], np.where(BAD, bad, ok), **params)
    assert tuned.best_score_ == pytest.approx(-cost)
    assert tuned.predict(X[["x"]])[3] == labels[called]


def test_tuning_says_how_to_give_the_amounts():
    scorer = cost_scorer(Costs({(1, 0): 4, (0, 1): Per("amount")}))
    with pytest.raises(InputError, match="amounts=X"):
        TunedThresholdClassifierCV(PolicyClassifier("cs-bayes"), scoring=scorer, cv=2).fit(X, BAD)


def test_costs_keyed_by_codes_survive_a_wrapper_that_recodes():
    model = PolicyClassifier("cs-tree", COSTS, ignore=["amount"])
    voting = VotingClassifier([("only", model)]).fit(X, np.where(BAD, 2, 1))
    assert list(voting.predict(X[2:6])) == [1, 2, 2, 2]
