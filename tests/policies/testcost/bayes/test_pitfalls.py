"""The faults that users meet in similar tools, for the policies built on Bayes models."""

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Per
from policies import Adaptive, Bayes, PolicyClassifier
from rulelearn import InputError, InputWarning
from tests.tables import COSTS, ERRORS, table_p, table_s

both = pytest.mark.parametrize("policy", ["cs-bayes", "adaptive"])


@both
def test_costs_change_the_decision_and_not_the_probabilities(policy):
    X, y = table_p()
    assert set(PolicyClassifier(policy).fit(X, y).predict(X)) == {"ok"}
    model = PolicyClassifier(policy, COSTS).fit(X, y)
    assert model.evaluate(X, y).total == 8
    assert model.predict_proba(X)[0] == pytest.approx([0.2, 0.8])


@both
def test_benefits_extra_actions_and_label_types(policy):
    X, y = table_p()
    cells = {("ok", "ok"): 0, ("bad", "bad"): 0, **ERRORS}
    benefits = Costs({pair: cost - 5 for pair, cost in cells.items()})
    assert PolicyClassifier(policy, benefits).fit(X, y).evaluate(X, y).total == -42
    refer, even = Costs({("*", "*"): 100, ("*", "refer"): 5}), ["ok", "bad"] * 5
    assert PolicyClassifier(policy, refer).fit(X, even).evaluate(X, even).total == 50
    model = PolicyClassifier(policy, Costs({(2, 7): 10, (7, 2): 1})).fit(*table_p(7, 2))
    assert model.predict(X[:1]).tolist() == [2]


@both
def test_the_cost_axis_decides_which_test_is_bought(policy):
    X = pd.DataFrame({"A": [1] * 14 + [0] * 6, "B": [1] * 6 + [0] * 14}).astype(str)
    costs = Costs(ERRORS, tests={"A": 0.01, "B": 0.01})
    model = PolicyClassifier(policy, costs).fit(X, ["bad"] * 10 + ["ok"] * 10, [5] * 20)
    assert model.consult([[None, None]], X[:1], budget=0.01).tests[0] == ("A",)


@both
def test_bins_leave_no_holes_and_a_saved_model_agrees(policy, tmp_path):
    X = pd.DataFrame({"x": np.arange(1, 11)})
    model = PolicyClassifier(policy).fit(X, np.where(X.x > 5, "bad", "ok"))
    probe = pd.DataFrame({"x": [-np.inf, -1e9, 5, np.nextafter(5, 6), 1e9, np.inf, np.nan]})
    assert model.predict(probe[:6]).tolist() == ["ok"] * 3 + ["bad"] * 3
    model.save(tmp_path / "m.json")
    loaded = PolicyClassifier.load(tmp_path / "m.json")
    assert loaded.model_ == model.model_
    assert np.array_equal(loaded.predict_proba(probe), model.predict_proba(probe))


@both
def test_an_unseen_value_gives_the_prior_and_is_not_bought_again(policy):
    model = PolicyClassifier(policy, Costs(tests={"x": 0.01})).fit(*table_s())
    with pytest.warns(InputWarning, match="never saw"):
        proba, result = model.predict_proba([["c"]]), model.consult([["c"]], [["a"]])
    assert proba[0] == pytest.approx([0.5, 0.5], abs=1e-4)
    assert result.tests[0] == ()


@pytest.mark.parametrize("dtype", ["boolean", "category", "string", "Int64"])
def test_every_dtype_with_a_gap_gives_the_same_decisions(dtype):
    X, y = table_s()
    X = (X == "a").astype("boolean").mask(X.index.to_numpy()[:, None] == 0).astype(dtype)
    assert PolicyClassifier("cs-bayes").fit(X, y).predict(X[1:]).tolist() == y[1:].tolist()


@both
def test_tiny_and_empty_columns(policy):
    X = pd.DataFrame({"x": ["a", "b"], "none": [None, None], "nan": np.nan})
    assert PolicyClassifier(policy).fit(X[:1], ["ok"]).predict(X[:1]).tolist() == ["ok"]
    assert PolicyClassifier(policy).fit(X, ["ok", "ok"]).predict(X).tolist() == ["ok", "ok"]
    assert PolicyClassifier(policy).fit(X, ["ok", "bad"]).predict(X).tolist() == ["ok", "bad"]


@both
def test_whole_weights_are_repeated_rows_in_any_order(policy):
    rng = np.random.default_rng(0)
    X, y, weights = rng.normal(size=(20, 2)), rng.integers(0, 2, 20), rng.integers(0, 4, 20)
    rows = rng.permutation(np.repeat(np.arange(20), weights))
    weighted = PolicyClassifier(policy).fit(X, y, weights)
    assert weighted.model_ == PolicyClassifier(policy).fit(X[rows], y[rows]).model_


@both
def test_per_row_costs_are_refused(policy):
    costs = Costs({("bad", "ok"): Per("x"), ("ok", "bad"): 1})
    with pytest.raises(InputError, match="cannot honour costs per 'x'"):
        PolicyClassifier(policy, costs).fit(pd.DataFrame({"x": [1, 2]}), ["ok", "bad"])


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [(Bayes, "smoothing", -1), (Bayes, "buy", "some"), (Adaptive, "depth", 0)],
)
def test_bad_settings_are_refused(kind, name, value):
    with pytest.raises(InputError, match=f"{name} must be"):
        kind(**{name: value})
