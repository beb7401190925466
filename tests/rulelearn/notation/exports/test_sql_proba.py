"""Exported probabilities, executed on real databases."""

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs
from policies import PolicyClassifier
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition, InputError, InputWarning, Rule, RuleSet
from rulelearn.notation.exports.sql import DIALECTS
from tests import cards, exported, trees
from tests.databases import DOUBLE, Database
from tests.exported import assert_agrees, holding
from tests.rule_sets import ACTIONS, EVERY_CASE, NOON, WORDS

pytestmark = pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")
MODELS = exported.models()


@pytest.fixture(scope="module")
def databases():
    """Opened on first use, since PostgreSQL's absence skips only its own tests."""
    opened = {}
    yield lambda dialect: opened.get(dialect) or opened.setdefault(dialect, Database(dialect))
    for one in opened.values():
        one.connection.close()


@pytest.fixture(params=DIALECTS)
def database(request, databases):
    return databases(request.param)


def run(database, model, X, types=None):
    types = types or [DOUBLE if a.ordered else "TEXT" for a in model.fitted_.schema]
    database.store("cases", X, types + [DOUBLE] * (X.shape[1] - len(types)))
    result = database.connection.execute(model.to_sql(dialect=database.dialect, proba=True))
    return pd.DataFrame(result.fetchall(), columns=[column[0] for column in result.description])


@pytest.mark.parametrize("name", exported.quick_or_slow(MODELS))
def test_they_equal_predict_proba_on_gaps_too(database, name):
    model, X = MODELS[name]()
    assert_agrees(model, X, run(database, model, X))


@pytest.mark.slow
def test_a_priced_list_on_every_kind_of_column(database):
    tests = [
        [("order", "not in", WORDS[:2]), ("cost ($)", "!=", 0.1, None, True)],
        [("when", "<", NOON), ("a=b", "=", True)],
        [("order", "=", WORDS[0]), ("cost ($)", ">=", 5)],
    ]
    rules = [Rule([Condition(*test) for test in own], ACTIONS[1]) for own in tests]
    model, X = holding(RuleSet(rules, "ok", ACTIONS), priced=["order"]), EVERY_CASE[::5]
    found = run(database, model, X, ["TEXT", DOUBLE, "BOOLEAN", "TIMESTAMP"])
    assert_agrees(model, X, found)
    assert found["p(ok)"].nunique() > found["rule"].nunique()


def test_a_gap_has_its_rules_figures_by_hand(database):
    """The rule decides 3 bad and 1 ok, and the default 4 ok. One more case is 3/8 bad."""
    X, y = pd.DataFrame({"x": range(8)}), ["ok"] * 5 + ["bad"] * 3
    rules = RuleSet([Rule([Condition("x", ">", 3, or_missing=True)], "bad")], "ok", ["ok", "bad"])
    model = PolicyClassifier(trees.Given(rules)).fit(X, y)
    X = pd.DataFrame({"x": [3, 4, None]})
    found = run(database, model, X)
    assert list(found) == ["n", "x", "_rule", "prediction", "rule", "p(bad)", "p(ok)"]
    assert found["p(bad)"].tolist() == pytest.approx([0.375 / 5, 3.375 / 5, 3.375 / 5])
    assert_agrees(model, X, found)


@pytest.mark.parametrize("depth", [5, pytest.param(25, marks=pytest.mark.slow)])
def test_a_deep_tree_whose_gaps_go_on(database, depth):
    nodes = [Node(-1, [], 0, (40, 40))]
    for n in range(depth):
        low = Node(2 * n, [Condition("age", "<=", 30 + n)], n % 2, (1 + n % 3, 1))
        nodes += [low, Node(2 * n, [Condition("age", ">", 30 + n, None, True)], 1, (30 - n, 9))]
    model = trees.fit(Tree(nodes, ["well", "ill"]), Costs({("ill", "well"): 1, ("well", "ill"): 1}))
    X = trees.every_case(age=[35, None])[::24]
    assert_agrees(model, X, run(database, model, X))


def test_a_priced_list_too_wide_to_tabulate_says_so():
    X = pd.DataFrame(np.random.default_rng(0).random((40, 9)), columns=[*"abcdefghi"])
    rules = RuleSet([Rule([Condition(name, ">", 0.9)], "bad") for name in X], "ok", ["ok", "bad"])
    model = holding(rules, X, priced="a")
    with pytest.warns(InputWarning, match="may differ"):
        assert "-- Where a case lacks a tested value, p may differ" in model.to_sql(proba=True)
    assert_agrees(model, X, run(Database("sqlite"), model, X))


@pytest.mark.parametrize("export", [PolicyClassifier.to_sql, PolicyClassifier.to_pmml])
def test_a_model_without_probabilities_is_refused(export):
    class Wrapper:
        def __getattr__(self, name):
            return getattr(RuleSet([], "ok", ["ok", "bad"], counts=[[1, 1]]), name)

    wrapped = PolicyClassifier(trees.Given(Wrapper())).fit(cards.X, cards.y)
    for model, message in (
        (cards.credit(risks=None), "no risks to export"),
        (cards.credit().with_rules("ELSE review"), "no probabilities to export"),
        (wrapped, "a Wrapper is exported as its rules"),
    ):
        assert export(model)
        with pytest.raises(InputError, match=message):
            export(model, proba=True)
