"""Every model that buys plans with prices that depend on the case."""

import itertools
import json

import attrs
import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Learned, Offer, Price, Problem, compare
from evaluators.buying import buy_back
from evaluators.costs import Tariff
from policies import PolicyClassifier, bayes_from_tables
from policies.testcost.bayes.knapsack import knapsack
from policies.testcost.trees.growing import Grower
from rulelearn import Condition, Rule, RuleSet, encode

# The scan tells the class, and `heart` tells nothing. A quarter of the cases have heart disease.
X = pd.DataFrame(
    itertools.product(["yes", "no", "no", "no"], ["dark", "clear"], range(15)),
    columns=["heart", "scan", "copy"],
).drop(columns="copy")
y = X["scan"].map({"dark": "ill", "clear": "well"})
SCAN = [Price("scan", 300, when="heart = yes"), Price("scan", 90)]
FIT = (X["heart"] == "no").to_numpy()
ADAPTIVE, POINTS = (pytest.param(name, marks=pytest.mark.slow) for name in ("adaptive", "points"))


def costs(error, *others, scan=SCAN, **options):
    errors = {("ill", "well"): error, ("well", "ill"): error}
    return Costs(errors, tests=[*scan, *others], **options)


@attrs.frozen
class OneRule:
    def learn(self, problem, rng):
        rules = [Rule([Condition("scan", "=", "dark")], "ill")]
        return Learned(problem.counted(RuleSet(rules, "well", problem.actions)))


def consulted(policy, costs, table=X, **terms):
    model = PolicyClassifier(policy, costs, random_state=0).fit(table, y)
    return model.consult(table.assign(**{p.attribute: None for p in costs.tests}), table, **terms)


@pytest.mark.parametrize("rounds", [None, 1])
@pytest.mark.parametrize("policy", ["cs-bayes", ADAPTIVE])
def test_a_test_is_bought_only_for_the_cases_where_it_is_cheap(policy, rounds):
    spent = consulted(policy, costs(240), rounds=rounds)["spent"]  # the scan saves 120
    assert spent.tolist() == (90 * FIT).tolist()


@pytest.mark.parametrize("policy", ["cs-bayes", ADAPTIVE, POINTS, OneRule()])
def test_a_cheap_value_is_bought_first_only_if_it_should_lower_a_price_by_more(policy):
    # Knowing `heart` saves 210 in three cases of four, which is 157.50.
    found = consulted(policy, costs(4000, Price("heart", 145)))
    assert set(found["tests"]) == {("heart", "scan")}
    assert found["spent"].tolist() == np.where(FIT, 235, 445).tolist()
    assert set(consulted(policy, costs(4000, Price("heart", 170)))["tests"]) == {("scan",)}


@pytest.mark.parametrize("policy", ["cs-bayes", ADAPTIVE, OneRule()])
def test_a_value_that_comes_too_late_is_not_bought_for_its_effect_on_a_price(policy):
    assert set(consulted(policy, costs(4000, Price("heart", 5)), rounds=1)["spent"]) == {300}
    late = costs(4000, Price("heart", 5, delayed=True), delays=True)
    assert set(consulted(policy, late)["spent"]) == {300}


@pytest.mark.parametrize("policy", ["cs-bayes", ADAPTIVE, OneRule()])
def test_a_lower_price_brings_a_test_within_the_budget(policy):
    spent = consulted(policy, costs(4000, Price("heart", 5)), budget=100)["spent"]
    assert spent.tolist() == np.where(FIT, 95, 5).tolist()


@pytest.mark.parametrize("policy", ["cs-bayes", "adaptive"])
def test_a_plan_sees_which_result_makes_a_test_worth_its_price(policy):
    # The scan saves 120, so it nets 30 in three cases of four, and else is left.
    spent = consulted(policy, costs(240, Price("heart", 5)))["spent"]
    assert spent.tolist() == np.where(FIT, 95, 5).tolist()
    assert set(consulted(policy, costs(240, Price("heart", 25)))["spent"]) == {0}


@pytest.mark.parametrize("policy", ["cs-bayes", ADAPTIVE, OneRule()])
def test_two_numbers_that_lower_a_price_only_together_are_both_bought(policy):
    rng = np.random.default_rng(0)
    table = X.assign(age=rng.uniform(20, 80, len(X)), weight=rng.uniform(50, 110, len(X)))
    scan = [Price("scan", 90, when="age < 70 AND weight < 100"), Price("scan", 300)]
    found = consulted(policy, costs(4000, Price("age", 1), Price("weight", 2), scan=scan), table)
    expected = np.where(table["age"] >= 70, 301, np.where(table["weight"] < 100, 93, 303))
    assert found["spent"].tolist() == expected.tolist()


def test_bayes_expects_the_result_that_is_likely_for_this_case():
    def sign(right):
        return {"ill": {"yes": right, "no": 1 - right}, "well": {"yes": 1 - right, "no": right}}

    # After pain, heart disease has a chance of 0.8 x 0.7 + 0.2 x 0.3 = 0.62, and else of 0.38. So
    # knowing it takes 79.80 or 130.20 off the scan. It never changes the decision by itself.
    tables = {"pain": sign(0.8), "heart": sign(0.7), "scan": sign(0.99)}
    model = bayes_from_tables({"ill": 0.5, "well": 0.5}, tables, costs(4000, Price("heart", 100)))
    orders = [model.consultation({"pain": pain}).advice.order for pain in ("yes", "no")]
    assert orders == [("scan",), ("heart",)]


def test_the_batch_is_the_best_of_all_that_each_case_can_afford():
    table = pd.DataFrame({"kind": ["a", "b", "c"] * 20, **dict.fromkeys("pqrs", np.nan)})
    cases, rng = encode(table), np.random.default_rng(0)
    rows = [(name, when) for name in "pqrs" for when in ("kind = a", "kind = b", None)]
    amounts = np.sort(rng.integers(1, 30, (len(rows), 2)))
    prices = [Price(n, a[1], a[0], "G", when=w) for (n, w), a in zip(rows, amounts, strict=True)]
    values = rng.integers(1, 1000, (60, 5)) * (np.arange(5) > 0)
    order = knapsack(values, Offer.opening(Tariff.of(prices, cases.schema), cases, budget=35))
    for row in range(60):
        low, full = amounts[row % 3 :: 3].T
        sets = [list(s) for n in (1, 2, 3, 4) for s in itertools.combinations(range(4), n)]
        fitting = [s for s in sets if low[s].sum() + (full - low)[s].min() <= 35]
        assert values[row] @ order[row] == max(values[row, 1:][s].sum() for s in fitting)


def test_a_saved_model_plans_and_bills_the_same(tmp_path):
    model = PolicyClassifier(OneRule(), costs(4000, Price("heart", 145))).fit(X, y)
    model.save(path := tmp_path / "model.json")
    stored = json.loads(path.read_text())["costs"]["tests"]
    assert stored[1]["when"] == [{"attribute": "heart", "op": "=", "value": "yes"}]
    loaded, blank = PolicyClassifier.load(path), X.assign(heart=None, scan=None)
    assert loaded.fitted_.costs == model.costs
    assert loaded.consult(blank, X).equals(model.consult(blank, X))
    assert model.evaluate_buying(X, y).everything.test_total == 445 * len(X)
    free = PolicyClassifier(OneRule(), costs(4000)).fit(X, y).evaluate_buying(X, y)
    assert free.everything.test_total == np.where(FIT, 90, 300).sum()


def test_a_consultation_keeps_the_price_at_which_a_test_was_ordered():
    start = PolicyClassifier("cs-bayes", costs(4000)).fit(X, y).consultation()
    assert (start.advice.price, start.advice.unpriced) == (300, ("heart",))
    assert start.with_results({"scan": "dark"}).with_known({"heart": "no"}).advice.spent == 300
    cheap = start.with_known({"heart": "no"})
    assert (cheap.advice.price, cheap.advice.unpriced) == (90, ())
    assert cheap.with_results({"scan": "dark"}).with_known({"heart": "yes"}).advice.spent == 90
    both = PolicyClassifier("exacting-bayes", costs(4000, Price("heart", 5))).fit(X, y)
    half = both.consultation().with_results({"heart": "no"})
    assert (half.advice.price, half.advice.alternatives[0].price) == (300, 300)
    assert half.with_results({"scan": "dark"}).advice.spent == 305


def test_a_tree_pays_the_price_that_the_free_values_set():
    # The scan costs 142.50 on average, and saves half an error.
    assert set(consulted("cs-tree", costs(286))["tests"]) == {("scan",)}
    assert set(consulted("cs-tree", costs(284))["tests"]) == {()}


@pytest.mark.parametrize("policy", ["cs-tree", "eg2", "cs-id3", "idx"])
def test_a_tree_chooses_between_two_tests_by_the_price_on_each_path(policy):
    # Heart disease raises the share of the ill from 10% to 70%. `twin` tells what the scan does.
    ill = np.where(FIT, X.index % 10 < 1, X.index % 10 < 7)
    table, labels = X.assign(scan=ill, twin=ill), np.where(ill, "ill", "well")
    model = PolicyClassifier(policy, costs(1000, Price("heart", 1), Price("twin", 200)))
    spent = model.fit(table, labels).consult(table.map(lambda _: None), table)["spent"]
    assert spent.tolist() == np.where(FIT, 91, 201).tolist()


@pytest.mark.parametrize("delays", [False, True])
def test_icet_judges_a_tree_by_the_bill_of_the_driver(delays):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.choice(["u", "v"], (200, 4)), columns=list("abcd"))
    labels = (table == "u").to_numpy() @ [4, 3, 2, 2] > 5
    prices = [Price("a", 3, 2, "G"), Price("b", 9, 5, "G", True, "a = u AND d = v")]
    prices += [Price("b", 20, 19, "G", True), Price("c", 1, when="b = u"), Price("c", 7)]
    problem = Problem.of(table, labels, Costs(tests=prices, delays=delays))
    grower = Grower.of(problem, 1, None)
    flat, hidden = grower.grow("idx", np.ones((2, 4))), np.tile(problem.tariff.for_sale, (200, 1))
    spent = buy_back(grower.tree(flat), problem.cases, hidden, problem.tariff).spent
    assert grower.outcome(flat).test_total == pytest.approx(spent.sum())


@pytest.mark.parametrize("policy", ["auto", POINTS, "prune-once"])
def test_a_learner_searches_with_what_a_test_costs_on_its_rows(policy):
    # At its dearest the scan would cost more than the 200 that it saves.
    assert consulted(policy, costs(400))["spent"][FIT].eq(90).all()


def test_auto_keeps_a_test_for_the_rows_where_it_is_cheap():
    # On average the scan costs 142.50, more than the 120 that it saves.
    assert consulted("auto", costs(240))["spent"].tolist() == (90 * FIT).tolist()


@pytest.mark.filterwarnings("ignore:.*none is reused")
def test_a_fold_that_lacks_a_category_still_bills_it(tmp_path):
    table = X.assign(ward=["rare", *["a", "b"] * 59, "a"])
    rows = [Price("scan", 1000, when="ward = rare"), Price("scan", 10)]
    terms = {"hide": 1, "folds": 2, "repeats": 1, "checkpoint": tmp_path / "runs"}

    def mean_bill(scan):
        summary = compare(["exacting-bayes"], table, y, costs(50, scan=scan), **terms).summary
        return summary["test_cost"].iloc[0]

    assert mean_bill(rows) == pytest.approx((1000 + 119 * 10) / 120)
    rows[0] = Price("scan", 1000, when="ward != rare")  # the checkpoint must not answer for this
    assert mean_bill(rows) == pytest.approx((10 + 119 * 1000) / 120)
