import itertools
import json

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Price
from policies import Adaptive, PolicyClassifier
from rulelearn import InputError


def bits(rows, columns, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).integers(0, 2, (rows, columns))).add_prefix("x")


def blank(X):
    return X.mask(np.ones(X.shape, dtype=bool))


def weak_pair():
    """Prior 10%, and two independent tests of 80% sensitivity and specificity, as exact counts."""
    rows = [
        (a, b, ill, (100 if ill else 900) * (4 if a == ill else 1) * (4 if b == ill else 1) // 25)
        for a, b, ill in itertools.product([0, 1], repeat=3)
    ]
    table = pd.DataFrame(rows, columns=["a", "b", "ill", "count"])
    return table[["a", "b"]], table.ill, table["count"]


def test_it_buys_the_pair_that_greedy_buying_misses():
    X, y, counts = weak_pair()
    costs, lab = Costs({("*", "*"): 1000}, tests={"a": 5, "b": 5}), X.iloc[[0, 7]]
    greedy, planner, myopic = (
        PolicyClassifier(policy, costs).fit(X, y, counts)
        for policy in ("cs-bayes", "adaptive", Adaptive(depth=1))
    )
    for model in (greedy, myopic):
        assert model.consult(blank(lab), lab).spent.tolist() == [0, 0]
    result = planner.consult(blank(lab), lab)
    assert (result.spent.tolist(), result.prediction.tolist()) == ([5, 10], [0, 1])
    assert planner.consult(blank(lab), lab, rounds=1).spent.tolist() == [10, 10]
    assert planner.consult(blank(lab), lab, budget=9.99).spent.tolist() == [0, 0]


@pytest.mark.slow
@pytest.mark.parametrize(("order", "columns"), [(3, 8), (2, 60)])
def test_it_buys_just_the_bits_of_a_parity(order, columns):
    X = bits(640, columns)
    y, needed = X.iloc[:, -order:].sum(axis=1) % 2, set(X.columns[-order:])
    costs = Costs({("*", "*"): 100}, tests=dict.fromkeys(X, 3))
    model, lab = PolicyClassifier("adaptive", costs).fit(X[:600], y[:600]), X[600:]
    for rounds in (None, 1):
        result = model.consult(blank(lab), lab, rounds=rounds)
        assert result.prediction.equals(y[600:])
        assert all(set(tests) == needed for tests in result.tests)


def test_a_copy_of_a_known_test_is_neither_counted_nor_bought():
    rng = np.random.default_rng(0)
    y = np.arange(600) % 2
    X = pd.DataFrame(dict.fromkeys("abc", y ^ (rng.random(600) < 0.25)))
    costs, lab = Costs({("*", "*"): 100}, tests=dict.fromkeys("abc", 2)), X[X.a == 1][:1]
    naive, model = (PolicyClassifier(name, costs).fit(X, y) for name in ("cs-bayes", "adaptive"))
    assert naive.predict_proba(lab)[0, 1] > 0.93
    assert model.predict_proba(lab)[0, 1] == pytest.approx(y[X.a == 1].mean(), abs=0.05)
    assert naive.consult(blank(lab), lab, rounds=1).spent.item() == 6
    assert model.consult(blank(lab), lab, rounds=1).spent.item() == 2


def test_a_group_discount_makes_a_pair_worth_buying():
    X = bits(200, 2)
    for discounted, bill in ((1, 31), (30, 0)):
        costs = Costs({("*", "*"): 100}, tests=[Price(name, 30, discounted, "g") for name in X])
        model = PolicyClassifier("adaptive", costs).fit(X, X.x0 ^ X.x1)
        for rounds in (None, 1):
            assert set(model.consult(blank(X), X, rounds=rounds).spent) == {bill}


@pytest.mark.slow
def test_a_large_table_keeps_its_rare_class_and_its_priors():
    rng = np.random.default_rng(0)
    y = np.arange(60_000) < 120
    X = pd.DataFrame({"x": np.where(y | (rng.random(len(y)) < 0.02), "high", "low")})
    proba = PolicyClassifier("adaptive").fit(X, y).predict_proba([[None], ["high"]])[:, 1]
    assert proba == pytest.approx([0.002, y[X.x == "high"].mean()], rel=0.15)


def test_the_rarest_of_very_many_values_share_a_bin():
    values = np.concatenate([np.repeat([-1, -2], 200), np.arange(300)]).astype(str)
    y = values == "-1"
    model = PolicyClassifier("adaptive").fit(pd.DataFrame({"code": values}, dtype="category"), y)
    assert model.model_.binning.sizes == (256,)
    assert model.predict([["-1"], ["-2"], ["99"]]).tolist() == [True, False, False]


@pytest.fixture(scope="module")
def small():
    X = bits(30, 2)
    return PolicyClassifier("adaptive", Costs(tests={"x0": 0.1})).fit(X, X.x0)


def test_show_and_history_name_the_models_and_the_attribute_that_matters(small, cli):
    assert small.history_.weight.sum() == pytest.approx(1)
    small.save("m.json")
    shown = cli("show", "m.json").stdout
    assert "deep trees" in shown
    assert shown.index("%  x0") < shown.index("%  x1")


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["depth"], 10**9),
        (["weights", 0], 5),
        (["tests", 0], 7),
        (["members", 0, "labels", 0], 9),
        (["members", 0, "table", 0, 0], -1),
        (["binning", "groups", 0, 0], -3),
    ],
)
def test_a_damaged_file_is_refused(small, tmp_path, path, value):
    file = tmp_path / "m.json"
    small.save(file)
    document = json.loads(file.read_text())
    part = document["model"]
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    file.write_text(json.dumps(document))
    with pytest.raises(InputError, match="damaged"):
        PolicyClassifier.load(file)
