"""Every model that buys plans with prices that depend on the case."""

import itertools
import json

import attrs
import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Learned, Offer, Price
from evaluators.costs import Tariff
from policies import PolicyClassifier, bayes_from_tables
from policies.testcost.bayes.knapsack import knapsack
from rulelearn import Condition, Rule, RuleSet, encode

# The scan tells the class, and `heart` tells nothing. A quarter of the cases have heart disease.
X = pd.DataFrame(
    itertools.product(["yes", "no", "no", "no"], ["dark", "clear"], range(15)),
    columns=["heart", "scan", "copy"],
).drop(columns="copy")
y = X["scan"].map({"dark": "ill", "clear": "well"})
SCAN = [Price("scan", 300, when="heart = yes"), Price("scan", 90)]
FIT = (X["heart"] == "no").to_numpy()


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
@pytest.mark.parametrize("policy", ["cs-bayes", "adaptive"])
def test_a_test_is_bought_only_for_the_cases_where_it_is_cheap(policy, rounds):
    spent = consulted(policy, costs(240), rounds=rounds)["spent"]  # the scan saves 120
    assert spent.tolist() == (90 * FIT).tolist()


@pytest.mark.parametrize("policy", ["cs-bayes", "adaptive", "points", OneRule()])
def test_a_cheap_value_is_bought_first_only_if_it_should_lower_a_price_by_more(policy):
    # Knowing `heart` saves 210 in three cases of four, which is 157.50.
    found = consulted(policy, costs(4000, Price("heart", 145)))
    assert set(found["tests"]) == {("heart", "scan")}
    assert found["spent"].tolist() == np.where(FIT, 235, 445).tolist()
    assert set(consulted(policy, costs(4000, Price("heart", 170)))["tests"]) == {("scan",)}


@pytest.mark.parametrize("policy", ["cs-bayes", "adaptive", OneRule()])
def test_a_value_that_comes_too_late_is_not_bought_for_its_effect_on_a_price(policy):
    assert set(consulted(policy, costs(4000, Price("heart", 5)), rounds=1)["spent"]) == {300}
    late = costs(4000, Price("heart", 5, delayed=True), delays=True)
    assert set(consulted(policy, late)["spent"]) == {300}


@pytest.mark.parametrize("policy", ["cs-bayes", "adaptive", OneRule()])
def test_a_lower_price_brings_a_test_within_the_budget(policy):
    spent = consulted(policy, costs(4000, Price("heart", 5)), budget=100)["spent"]
    assert spent.tolist() == np.where(FIT, 95, 5).tolist()


@pytest.mark.parametrize("policy", ["cs-bayes", "adaptive"])
def test_a_plan_sees_which_result_makes_a_test_worth_its_price(policy):
    # The scan saves 120, so it nets 30 in three cases of four, and else is left.
    spent = consulted(policy, costs(240, Price("heart", 5)))["spent"]
    assert spent.tolist() == np.where(FIT, 95, 5).tolist()
    assert set(consulted(policy, costs(240, Price("heart", 25)))["spent"]) == {0}


@pytest.mark.parametrize("policy", ["cs-bayes", "adaptive", OneRule()])
def test_two_numbers_that_lower_a_price_only_together_are_both_bought(policy):
    rng = np.random.default_rng(0)
    table = X.assign(age=rng.uniform(20, 80, len(X)), weight=rng.uniform(50, 110, len(X)))
    scan = [Price("scan", 90, when="age < 70 AND weight < 100"), Price("scan", 300)]
    found = consulted(policy, costs(4000, Price("age", 1), Price("weight", 2), scan=scan), table)
    expected = np.where(table["age"] >= 70, 301, np.where(table["weight"] < 100, 93, 303))
    assert found["spent"].tolist() == expected.tolist()


def test_bayes_expects_the_result_that_is_likely_for_this_case():
    sign = {"ill": {"yes": 0.99, "no": 0.01}, "well": {"yes": 0.01, "no": 0.99}}
    tables = dict.fromkeys(["pain", "heart", "scan"], sign)
    model = bayes_from_tables({"ill": 0.5, "well": 0.5}, tables, costs(1e6, Price("heart", 1e-3)))
    offer = Offer.opening(
        model.fitted_.tariff(),
        cases := encode(
            pd.DataFrame({"pain": ["yes"], "heart": None, "scan": None}), model.fitted_.schema
        ),
    )
    assert model.model_._results(cases, offer)["heart"][0, :2].max() == pytest.approx(0.9802)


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
