from itertools import product

import attrs
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from sklearn.metrics import brier_score_loss

from benchmarks.planted import planted
from domains import load
from evaluators import Costs, Per, Problem, Tradeoff, splits
from evaluators.weighting import Stakes
from policies import Auto, ListBias, PolicyClassifier
from policies.auto.search import beam
from policies.auto.search.billing import NO_TOLLS
from policies.auto.search.boxes import as_arrays, from_arrays
from policies.auto.table import table_of
from policies.loop.learning import Context
from rulelearn import Condition, InputError, Rule, RuleSet, Vocabulary
from tests import oracles
from tests.tables import table_s


def bits(rows, columns, seed=0):
    values = np.random.default_rng(seed).random((rows, columns)) < 0.5
    return pd.DataFrame(values, columns=list("abcdefghijkl"[:columns]))


def binned(problem, **bias):
    """The problem as the search sees it."""
    hidden = float(problem.tariff.for_sale.any())
    context = Context(whole=problem, score=Tradeoff(), stakes=Stakes(problem), hidden=hidden)
    return table_of(ListBias(**bias), context)


def test_planted_rules_are_recovered_through_noise():
    X, y, rules = planted(12_000, attributes=12, seed=1)
    found = PolicyClassifier().fit(X, y).model_.rules
    parts = {frozenset((c.attribute, c.value) for c in rule.conditions) for rule in found}
    assert parts == set(map(frozenset, rules))


@pytest.mark.parametrize(
    "concept",
    [
        lambda X: X["a"] ^ X["k"],
        lambda X: X["b"] ^ X["e"] ^ X["g"],
        lambda X: X["a"].where(X["b"], X["c"]),
    ],
)
@pytest.mark.parametrize("seed", [0, 5, 9])
def test_logical_concepts_are_learned_exactly(concept, seed):
    X, unseen = bits(500, 12, seed), bits(500, 12, seed=1)
    assert PolicyClassifier().fit(X, concept(X)).score(unseen, concept(unseen)) == 1


def test_a_concept_without_noise_gets_a_short_list_without_errors_at_steep_costs():
    data = load("mushroom")
    X, y = data.X[::2], data.y[::2]
    model = PolicyClassifier(costs=data.costs).fit(X, y)
    assert model.score(X, y) == 1
    assert model.size_ <= 24


def test_a_truth_table_is_learned_exactly():
    X = pd.DataFrame(product([0, 1], repeat=3))
    assert PolicyClassifier().fit(X, X.all(axis=1)).score(X, X.all(axis=1)) == 1


def test_a_sharp_threshold_is_found_between_bins():
    X = pd.DataFrame({"x": np.arange(1000), "on": [True, False] * 500})
    model = PolicyClassifier().fit(X, (X["x"] > 372) & X["on"])
    assert model.score(X, (X["x"] > 372) & X["on"]) == 1


def test_on_a_smooth_noisy_concept_the_list_nears_the_least_possible_cost():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(5400, 4))
    truth = 1 / (1 + np.exp(-1.5 * X[:, :3].sum(axis=1)))
    y = rng.random(len(X)) < truth
    costs = Costs({(True, False): 4, (False, True): 1, ("*", "review"): 0.5})
    model = PolicyClassifier(costs=costs).fit(X[:400], y[:400])
    least = np.minimum(np.minimum(4 * truth, 1 - truth), 0.5).mean()
    outcome = model.evaluate(X[400:], y[400:])
    assert outcome.cost - least < 0.4 * (outcome.baseline_cost - least)
    assert model.history_.query("chosen")["method"].tolist() == ["imitation"]
    assert "review" in model.predict(X).tolist()
    brier, best = brier_score_loss(y[400:], model.predict_proba(X[400:])[:, 1]), truth * (1 - truth)
    assert brier - best.mean() < 0.5 * (y.var() - best.mean())


@pytest.mark.parametrize(("rules", "conditions"), [(0, 3), (2, 1), (3, 2)])
def test_limits_hold(rules, conditions):
    X, y, _ = planted(6_000, attributes=6)
    found = PolicyClassifier(Auto(max_rules=rules, max_conditions=conditions)).fit(X, y).model_
    assert len(found.rules) <= rules
    assert all(len(rule.conditions) <= conditions for rule in found.rules)


def test_every_one_of_many_classes_is_predicted():
    X = pd.DataFrame(list(product(range(7), "pqrst")) * 12, columns=["number", "letter"])
    y = X["letter"] + X["number"].astype(str)
    assert (PolicyClassifier().fit(X, y).predict(X) == y).all()


def test_a_column_of_a_thousand_values_is_learned():
    shops = np.tile(np.arange(1000), 8)
    X = pd.DataFrame({"shop": [f"shop {number}" for number in shops]})
    y = (np.random.default_rng(0).random(1000) < 0.4)[shops]
    assert PolicyClassifier().fit(X, y).score(X, y) == 1


def test_per_row_costs_move_the_threshold_to_where_the_money_is():
    X = pd.DataFrame({"amount": np.repeat(np.arange(10, 210, 20), 600)})
    y = np.tile(["fraud"] + ["legit"] * 9, 600)
    costs = Costs({("fraud", "legit"): Per("amount"), ("legit", "fraud"): 11})
    flagged = PolicyClassifier(costs=costs).fit(X, y).predict(X) == "fraud"
    assert (flagged == (X["amount"] * 0.1 > 11 * 0.9)).all()


def test_given_prices_the_cheap_test_is_preferred():
    X = bits(400, 2)
    y = X["a"]
    X["b"] = y ^ (np.arange(400) % 20 == 0)

    def used(price, **options):
        costs = Costs({("*", "*"): 100}, tests={"a": price, "b": 1})
        model = PolicyClassifier(Auto(**options), costs).fit(X, y).model_
        return {condition.attribute for rule in model.rules for condition in rule.conditions}

    assert used(2) == used(20, hidden=0.1) == {"a"}
    assert used(20) == {"b"}


def test_the_bills_that_the_search_expects_are_those_that_a_consultation_charges():
    X = bits(200, 4)
    costs = Costs({("*", "*"): 1000}, tests={"a": 8, "b": 1, "c": 4, "d": 2})
    y = (X["a"] & X["b"]) | (X["c"] & X["d"])
    model = PolicyClassifier(costs=costs).fit(X, y)
    table = binned(Problem.of(X, y, costs))
    boxes = [table.settings.space.box(rule.conditions) for rule in model.model_.rules]
    bills = table.sample.billing.bills(table.sample.columns, boxes)
    assert len(set(bills)) > 1
    assert bills.tolist() == model.consult(X.mask(X.notna()), lab=X)["spent"].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("or_missing", [False, True])
@given(oracles.tables())
def test_the_best_single_condition_equals_brute_force(or_missing, table):
    X, y = table[0], table[1] == table[1][0]
    problem = Problem.of(X, y, Costs({(True, False): 3, (False, True): 1}))
    vocabulary = Vocabulary(negation=True, missing=True)
    table = binned(problem, max_conditions=1, vocabulary=vocabulary, or_missing=or_missing)
    space, rows = table.settings.space, np.arange(len(X), dtype=np.uint32)
    gains = np.where(y, 3.0, -1.0)
    arrays = beam.search(
        (table.sample.bins, table.sample.columns, rows, gains + 1j),
        space.feature_set.layout,
        as_arrays([()], 1),
        np.array([0]),
        (0.0, 0.0, 1, space.needs[0]),
        NO_TOLLS,
    )
    found = gains @ oracles.covered(space.conditions(from_arrays(*arrays)[-1]), X)
    hues = sorted(X["hue"].dropna().unique())
    sets = [np.compress(inside, hues).tolist() for inside in product([0, 1], repeat=len(hues))]
    every = [Condition("hue", "in", members) for members in sets[1:]]
    every.append(Condition("wet", "in", ["false", "true"]))
    every += problem.coverage().table(vocabulary)[0].conditions
    every += [attrs.evolve(c, or_missing=or_missing) for c in every if c.op != "is missing"]
    best = max(gains @ oracles.covered([condition], X) for condition in every)
    assert max(found, 0) == max(best, gains.sum(), 0)


def test_hierarchy_nodes_name_sets_of_values():
    X = pd.DataFrame({"hue": ["red", "pink", "rust", "blue", "teal", "navy", "grey"] * 5})
    warm = ["red", "pink", "rust"]
    policy = Auto(vocabulary=Vocabulary(hierarchies={"hue": {"warm": warm}}))
    model = PolicyClassifier(policy).fit(X, X["hue"].isin(warm))
    assert model.rules_["conditions"][0] == "hue in warm {pink, red, rust}"


def test_locked_rules_lead_and_wrong_guesses_go():
    X = bits(200, 3)
    locked = Rule([Condition("c", "=", True)], False, locked=True)
    guess = Rule([Condition("b", "=", True)], True)
    model = PolicyClassifier(Auto(start=RuleSet([guess, locked], True, [True, False])))
    assert (model.fit(X, X["a"]).predict(X) == X["a"] & ~X["c"]).all()
    assert model.model_.rules[0] == locked
    assert len(model.model_.rules) == 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_first_guess_helps_where_the_search_is_blind(seed):
    X = pd.DataFrame(np.random.default_rng(0).random((1200, 60)) < 0.5).add_prefix("x")
    y = X.iloc[:, :5].sum(axis=1) % 2 == 1
    odd = [values for values in product([False, True], repeat=5) if sum(values) % 2]
    start = [Rule([Condition(f"x{n}", "=", v) for n, v in enumerate(row)], True) for row in odd]
    model = PolicyClassifier(Auto(start=start), random_state=seed).fit(X[:800], y[:800])
    assert model.score(X[800:], y[800:]) == 1


def test_thinning_keeps_a_rare_class_whole_and_the_totals_fair():
    y = np.arange(400_000) % 1000 == 0
    thinned = splits.thinned(
        Problem.of(np.zeros((len(y), 1)), y), 300_000, np.random.default_rng(0)
    )
    assert len(thinned) < 302_000
    assert thinned.totals.tolist() == [pytest.approx(399_600, rel=0.01), 400]


def test_a_share_to_buy_needs_prices():
    with pytest.raises(InputError, match="no test has a price"):
        PolicyClassifier(Auto(hidden=0.5)).fit(*table_s())
