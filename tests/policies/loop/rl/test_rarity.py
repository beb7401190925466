import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Problem
from policies import PolicyClassifier
from policies.loop.rl.rarity import rare_classes


def costs(classes, miss):
    return Costs({(a, b): miss if a == "rare" else 1 for a in classes for b in classes if a != b})


def test_a_class_in_the_last_thousandth_of_a_column_is_set_apart():
    X = pd.DataFrame(np.random.default_rng(0).random((20_000, 2)), columns=["x", "other"])
    y = np.where(X["x"] > 0.999, "rare", "ok")
    model = PolicyClassifier("prune-once", costs(["ok", "rare"], 100)).fit(X, y)
    cases = pd.DataFrame({"x": [0.5, 0.99, 0.9995], "other": 0.5})
    assert model.predict(cases).tolist() == ["ok", "ok", "rare"]


def test_a_rare_class_is_not_buried_under_the_rules_of_two_common_ones():
    def simulated(seed):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.choice(list("abcdefghij"), (30_000, 4)), columns=list("pqrs"))
        common = np.where((X["s"] < "d") ^ (rng.random(len(X)) < 0.05), "some", "most")
        return X, np.where((X[["p", "q", "r"]] == "a").all(axis=1), "rare", common)

    model = PolicyClassifier("prune-once", costs(["most", "some", "rare"], 100)).fit(*simulated(0))
    X, y = simulated(1)
    said = model.predict(X) == "rare"
    assert said[y == "rare"].all()
    assert said.mean() < 0.02


@pytest.mark.parametrize(
    ("cases", "miss", "rare"),
    [(20, 100, True), (20, 1, False), (5, 1000, False), (200, 100, False)],
)
def test_only_a_costly_class_with_few_but_enough_rows_is_rare(cases, miss, rare):
    y = ["rare"] * cases + ["a", "b"] * 5_000
    problem = Problem.of(np.zeros((len(y), 1)), y, costs(["a", "b", "rare"], miss))
    assert [problem.classes[place] for place in rare_classes(problem)] == ["rare"] * rare
