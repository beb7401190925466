"""Renaming labels, reordering rows, columns or costs, and rescaling money change no model."""

import numpy as np
import pandas as pd
import pytest

from domains import load
from evaluators import Costs, Per, Problem
from policies import Goal, Loop, PolicyClassifier
from policies.loop.steering import once
from rulelearn import learn_rules
from tests.properties.models import KINDS, costs, kinds, table

RENAMED = {"bad": "z", "ok": "a", "review": "look"}
slow = pytest.mark.slow


def behaviour(model, X, names=None):
    """What a model tests, decides, buys and expects, with the classes under their first names."""
    back = {new: old for old, new in (names or {}).items()}
    facts = {"decisions": [back.get(label, label) for label in model.predict(X)]}
    if hasattr(model, "rules_"):
        facts["conditions"] = model.rules_["conditions"].tolist()
    if model.fitted_.priced:
        facts["bought"] = list(map(set, model.consult(X.mask(X.notna()), lab=X)["tests"]))
    return facts


def scrambled(X, y, stated, scale, seed=0):
    rng = np.random.default_rng(seed)
    rows, columns = rng.permutation(len(X)), rng.permutation(X.columns)
    errors = {(RENAMED[t], RENAMED[p]): cost * scale for t, p, cost in stated.errors}
    prices = {price.attribute: price.cost * scale for price in reversed(stated.tests)}
    other = Costs(dict(reversed(errors.items())), tests=prices)
    return X.iloc[rows][columns], y.map(RENAMED).iloc[rows], other


def check(kind, X, y, stated, seed=0):
    first = PolicyClassifier(KINDS[kind], stated).fit(X, y)
    X2, y2, other = scrambled(X, y, stated, 0.07, seed)
    second = PolicyClassifier(KINDS[kind], other).fit(X2, y2)
    assert behaviour(second, X, RENAMED) == behaviour(first, X)
    if first.estimate_:
        assert second.estimate_.cost == pytest.approx(0.07 * first.estimate_.cost)


@pytest.mark.parametrize("kind", kinds())
def test_every_kind_of_model(kind):
    check(kind, *table(), costs(kind))


@slow
@pytest.mark.parametrize("priced", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_with_classes_of_one_size_and_a_copied_column(kind, priced):
    X, y = table(seed=1, rows=200)
    rows = y.groupby(y).head(60).index
    check(kind, X.loc[rows].assign(twin=X["age"]), y[rows], costs(kind, priced=priced), seed=1)


@slow
@pytest.mark.parametrize("kind", ["auto", "points", "prune-once"])
def test_the_cleveland_data_shuffled(kind):
    heart = load("heart-cleveland")
    rows = np.random.default_rng(0).permutation(len(heart.y))
    first = PolicyClassifier(kind).fit(heart.X, heart.y)
    assert PolicyClassifier(kind).fit(heart.X.iloc[rows], heart.y.iloc[rows]).model_ == first.model_


@pytest.mark.parametrize(
    "options",
    [
        {"max_rate": {("bad", "ok"): 0.2}},
        pytest.param({"weight_column": "n"}, marks=slow),
        pytest.param({"group_column": "n"}, marks=slow),
        pytest.param({"time_column": "n"}, marks=slow),
        pytest.param({"prevalence": {"bad": 0.2}}, marks=slow),
        pytest.param({"max_share": {"bad": 0.2}}, marks=slow),
        pytest.param({"policy": Goal("auto", min_accuracy=0.6)}, marks=slow),
    ],
    ids=lambda options: next(iter(options)),
)
def test_with_options_that_split_or_weigh_rows(options):
    X, y = table(seed=2, rows=240)
    X["n"] = np.random.default_rng(0).integers(1, 9, len(X))
    X2 = X.iloc[::-1, ::-1]
    first = PolicyClassifier(costs=costs("auto"), **options).fit(X, y)
    second = PolicyClassifier(costs=costs("auto"), **options).fit(X2, y[::-1])
    assert behaviour(second, X) == behaviour(first, X)


@pytest.mark.parametrize("options", [{}, {"max_rate": {("bad", "ok"): 0.3}}], ids=str)
def test_a_critic_of_ones_own_gets_the_rows_in_the_tables_order(options):
    seen = []

    def last_third(trainer, problem, rng):
        seen.append(problem.positions)
        return trainer.validate([np.split(np.arange(len(problem)), [len(problem) * 2 // 3])])

    PolicyClassifier(Loop(steer=once, critic=last_third), **options).fit(*table())
    assert seen
    assert all((np.diff(rows) > 0).all() for rows in seen)


def test_one_search():
    X, y = table()
    X["twin"] = X["smoker"]
    assert learn_rules(X.iloc[::-1, ::-1], y[::-1]) == learn_rules(X, y)


def test_rows_in_order_keep_their_values_labels_weights_and_prices():
    X = pd.DataFrame({"a": [3, 1, 2, 1], "b": [30.0, 10.0, np.nan, 10.0], "c": [7, 5, 6, 5]})
    stated = Costs(tests={"a": 1, "b": 2})
    problem = Problem.of(X, list("xyxy"), stated, sample_weight=[4, 3, 2, 1]).in_order()
    rows = problem.positions
    assert sorted(rows) == [0, 1, 2, 3]
    for name in X:
        np.testing.assert_array_equal(problem.cases.column(name), X[name][rows])
    assert [problem.classes[code] for code in problem.labels] == ["xyxy"[row] for row in rows]
    assert problem.weights.tolist() == (4 - rows).tolist()
    prices = dict(zip(problem.schema.names, problem.tariff.prices, strict=True))
    assert prices == {"a": 1, "b": 2, "c": 0}


def test_the_unit_of_an_amount_in_the_costs_does_not_reorder_rows():
    X, y = table()
    stated = Costs({("bad", "ok"): Per("age", 2), ("ok", "bad"): 1})
    rows = [Problem.of(X.assign(age=X["age"] * n), y, stated).in_order().positions for n in (1, 9)]
    np.testing.assert_array_equal(*rows)


@pytest.mark.parametrize("kind", kinds("auto", "eg2"))
def test_a_threshold_lies_between_fractional_values(kind):
    X = pd.DataFrame({"v": np.repeat(np.arange(1, 10) / 10, 10)})
    y = np.where(X["v"] > 0.3, "bad", "ok")
    model = PolicyClassifier(KINDS[kind]).fit(X, y)
    blurred = pd.DataFrame({"v": [0.3 + 1e-7, 0.4 - 1e-7]})
    assert model.predict(blurred).tolist() == ["ok", "bad"]


def test_one_seed_holds_out_a_fair_sample_of_like_rows():
    """Of about 100 like rows in 200, a fair half has 50, with a standard deviation of 3.5."""
    excess = []
    for like in range(80, 120):
        problem = Problem.of(pd.DataFrame({"x": np.arange(200) < like}), ["ok"] * 200).in_order()
        excess.append(problem.cases.column("x")[:100].sum() - like / 2)
    assert abs(np.mean(excess)) < 2
    assert 2.5 < np.std(excess) < 4.5
