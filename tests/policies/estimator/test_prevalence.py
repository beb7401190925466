"""A table sampled by class, against the simulated population that it came from."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from sklearn.base import clone
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.prevalence import Population, draw
from evaluators import Costs, LeastRisk, compare, cost_scorer
from policies import Auto, PolicyClassifier
from rulelearn import InputError, InputWarning

WORLD = Population.of(0.02, 20, rows=4_000)
X, Y = draw(400, 400, np.random.default_rng(1))
RARE, MISS = {"fraud": 0.02}, ("fraud", "ok")


def fitted(policy, **options):
    return PolicyClassifier(policy, WORLD.costs, prevalence=RARE, **options).fit(X, Y)


@pytest.mark.parametrize(
    "policy",
    [
        *("auto", "points", "cs-bayes", "cs-tree", "eg2"),
        *(pytest.param(n, marks=pytest.mark.slow) for n in ("prune-once", "flowchart", "adaptive")),
    ],
)
def test_decisions_risks_and_estimate_hold_in_the_population(policy):
    model = fitted(policy)
    assert (cost := WORLD.cost(model)) < 0.7 * WORLD.constant
    assert WORLD.mean(model.predict_proba(WORLD.X)[:, 0]) == pytest.approx(0.02, abs=0.007)
    if estimate := model.estimate_:
        assert estimate.low < cost < estimate.high
        assert estimate.constant == pytest.approx(0.4, 1e-4)


def test_naive_bayes_changes_only_its_priors():
    plain, rare = PolicyClassifier("cs-bayes").fit(X, Y), fitted("cs-bayes")
    joint = plain.predict_proba(X) * [0.02, 0.98]
    assert rare.predict_proba(X) == pytest.approx(joint / joint.sum(axis=1)[:, None], 1e-4)


def test_a_scorecard_of_three_classes_has_plain_probabilities_under_unequal_costs():
    labels = np.repeat([0, 1, 2], 200)
    table = np.random.default_rng(0).normal(size=(600, 2)) + 2 * np.eye(3)[labels, 1:]
    costs, shares = Costs({(0, "*"): 1, (1, "*"): 20, (2, "*"): 4}), np.array([0.9, 0.02, 0.08])
    model = PolicyClassifier("points", costs, prevalence=dict(enumerate(shares))).fit(table, labels)
    mean = np.average(model.predict_proba(table), axis=0, weights=shares[labels])
    assert mean == pytest.approx(shares, abs=0.02)


def test_min_cases_counts_rows():
    model = fitted(Auto(min_cases=60))
    assert np.bincount(model.apply(X))[1:].min() >= 60 > model.rules_["decides"].min()


def test_a_cap_counts_rows():
    model = fitted("cs-tree", max_rate={MISS: 0.3})
    (bound,) = model.certificate_.bounds
    assert model.certificate_.met
    assert bound.cases == 200
    assert bound.bound == pytest.approx(beta.ppf(0.95, bound.errors + 1, 200 - bound.errors))
    assert np.mean(model.predict(WORLD.X[WORLD.fraud]) == "ok") < 0.3
    with pytest.raises(InputError, match="a prevalence needs rate_of='class'"):
        fitted("cs-tree", max_rate={MISS: 0.01}, rate_of="all")


def test_rows_are_measured_as_they_come_unless_a_prevalence_is_given():
    costs = Costs(WORLD.costs.errors, tests={"a": 0.01})
    model = PolicyClassifier("cs-bayes", costs, prevalence=RARE).fit(X, Y)
    wrong = model.predict(X) != Y
    alarms, misses = wrong[:400].mean(), wrong[400:].mean()
    assert model.evaluate(X, Y).cost == pytest.approx(10 * misses + alarms / 2)
    cost = 0.02 * 20 * misses + 0.98 * alarms
    assert model.evaluate(X, Y, prevalence=RARE).cost == pytest.approx(cost)
    assert cost_scorer(costs, prevalence=RARE)(model, X, Y) == pytest.approx(-cost)
    buying = model.evaluate_buying(X, Y, prevalence=RARE)
    assert buying.everything.cost == pytest.approx(cost + 0.01)


def test_an_edit_keeps_the_prevalence():
    model = fitted("cs-tree")
    risks = [
        model.with_rules("ELSE ok", X, Y, prevalence=shares).predict_proba(X[:1])[0, 0]
        for shares in (None, {}, {"fraud": 0.1})
    ]
    assert risks == pytest.approx([0.02, 0.5, 0.1])
    with pytest.raises(InputError, match="need labelled rows"):
        model.with_rules("ELSE ok", prevalence=RARE)


def test_a_weight_column_is_no_attribute_and_survives_a_file(tmp_path):
    table = X.assign(Money=np.where(Y == "fraud", 300, 100))
    model = PolicyClassifier("eg2", weight_column="money", weights_as="relative", prevalence=RARE)
    model.fit(table, Y).save(tmp_path / "m.json")
    loaded = PolicyClassifier.load(tmp_path / "m.json")
    assert loaded.fitted_.schema.ignored == ("Money",)
    assert loaded.fitted_.sampling == model.fitted_.sampling
    again = clone(loaded).fit(table, Y)
    assert (again.predict_proba(X) == model.predict_proba(X)).all()
    with pytest.raises(InputError, match="leave out sample_weight"):
        again.fit(table, Y, sample_weight=table["Money"])


def test_compare_learns_and_measures_at_the_prevalence():
    numbers, split = X.drop(columns="g"), (np.arange(0, 800, 2), np.arange(1, 800, 2))
    rivals = {"bayes": "cs-bayes", "gauss": LeastRisk(GaussianNB()), "near": KNeighborsClassifier()}
    with pytest.warns(InputWarning, match="near failed .* takes no sample_weight"):
        result = compare(rivals, numbers, Y, WORLD.costs, cv=[split], prevalence=RARE)
    train, test = ((numbers.iloc[rows], pd.Series(Y[rows])) for rows in split)
    bayes = PolicyClassifier("cs-bayes", WORLD.costs, prevalence=RARE).fit(*train)
    risks = GaussianNB(priors=[0.02, 0.98]).fit(*train).predict_proba(test[0])[:, 0]
    flagged = 20 * risks > 1 - risks
    costs = result.summary.set_index("policy")["cost"]
    assert costs["bayes"] == pytest.approx(bayes.evaluate(*test, prevalence=RARE).cost)
    assert costs["gauss"] == pytest.approx(
        0.98 * flagged[:200].mean() + 0.4 * np.mean(~flagged[200:])
    )
    assert (result.baseline_cost, result.baseline_accuracy) == pytest.approx((0.4, 0.98))
