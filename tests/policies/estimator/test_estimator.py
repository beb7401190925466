import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from domains import load
from evaluators import cost_scorer
from policies import PolicyClassifier
from rulelearn import InputError, learn_rules
from tests.tables import COSTS, table_p, table_s


@parametrize_with_checks([PolicyClassifier("hill-climb")])
def test_scikit_learn_conventions(estimator, check, no_climbing):
    check(estimator)


@pytest.mark.slow
@parametrize_with_checks([PolicyClassifier(), PolicyClassifier("hill-climb")])
def test_scikit_learn_conventions_with_the_full_policies(estimator, check):
    check(estimator)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")
def test_grid_search_in_a_pipeline_on_nested_parameters():
    domain = load("mushroom")
    steps = SimpleImputer(strategy="most_frequent"), PolicyClassifier("prune-once", domain.costs)
    grid = {"policyclassifier__policy__bias__max_conditions": [1, 3]}
    search = GridSearchCV(make_pipeline(*steps), grid, scoring=cost_scorer(domain.costs), cv=2)
    rows = np.random.default_rng(0).permutation(len(domain.y))[:6000]
    search.fit(domain.X.iloc[rows], domain.y.iloc[rows])
    assert search.best_estimator_[-1].policy.bias.max_conditions == 3
    assert search.cv_results_["mean_test_score"][0] < search.best_score_ <= 0


def test_repeats_break_a_tie_between_columns_as_repeated_rows_do():
    rng = np.random.default_rng(0)
    y, repeats = np.arange(12) % 2, rng.integers(1, 5, 12)
    X = pd.DataFrame(y[:, None] + rng.random((12, 20)) / 2).add_prefix("x")  # any column will do
    rows = np.repeat(np.arange(12), repeats)
    weighted = PolicyClassifier("eg2").fit(X, y, sample_weight=repeats)
    assert weighted.rules_.equals(PolicyClassifier("eg2").fit(X.iloc[rows], y[rows]).rules_)
    assert learn_rules(X, y, sample_weight=repeats) == learn_rules(X.iloc[rows], y[rows])


def test_sample_weights_count():
    X, y = table_p()
    for weights in ([1] * 8 + [5] * 2, [0.01] * 8 + [0.05] * 2):
        model = PolicyClassifier().fit(X, y, sample_weight=weights)
        assert set(model.predict(X)) == {"bad"}
        assert model.predict_proba(X)[0, 0] == pytest.approx(10 / 18)


def test_columns_match_by_name_and_arrays_by_position():
    X, y = table_s()
    model = pickle.loads(pickle.dumps(PolicyClassifier().fit(X.assign(z=1), y)))
    assert model.score(pd.DataFrame({"extra": 0, "z": 1, "x": X["x"]}), y) == 1
    assert model.score(X.assign(z=1).to_numpy(), y) == 1
    with pytest.raises(InputError, match="lacks the column 'x'"):
        model.predict(pd.DataFrame({"z": [1], "y": [1]}))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda X, y: PolicyClassifier("hill-clim").fit(X, y), "did you mean hill-climb"),
        (lambda X, y: PolicyClassifier(len).fit(X, y), "Loop.steer"),
        (lambda X, y: PolicyClassifier().set_params(policy__max_rule=3), "did you mean max_rules"),
        (lambda X, y: PolicyClassifier().fit(X[:0], y[:0]), "no rows"),
        (lambda X, y: PolicyClassifier().fit(X, y.mask(y.index == 4)), "first in row 5"),
        (lambda X, y: PolicyClassifier().fit(X, y[1:]), "20 rows but there are 19 labels"),
        (lambda X, y: PolicyClassifier(ignore=["z"]).fit(X, y), "no column 'z'"),
        (lambda X, y: PolicyClassifier().fit(pd.concat([X, X], axis=1), y), "more than one column"),
        (lambda X, y: PolicyClassifier().fit(np.zeros((1001, 1)), range(1001)), "limit is 1,000"),
        (lambda X, y: PolicyClassifier().fit(np.zeros((1, 20_001)), [1]), "limit is 20,000"),
        (lambda X, y: PolicyClassifier(costs=COSTS).fit(X, y).evaluate(X, y + "k"), "no known"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt(*table_s())
