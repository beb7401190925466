"""The cost of a priced model with its tests, wherever it is told."""

import json
from pathlib import Path

import attrs
import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Learned, Per, Price, Problem, compare
from policies import PolicyClassifier
from policies.model import billing
from rulelearn import Condition, InputError, InputWarning, Rule, RuleSet
from tests.rulelearn_cli.report.test_report import Report

# The rule buys x for 2 from all 20 cases, and misses 2 that are bad, at 30 each.
X = pd.DataFrame({"x": ["a"] * 12 + ["b"] * 8, "z": range(20)})
y = pd.Series(["ok"] * 10 + ["bad"] * 10, name="y")
ERRORS = {("bad", "ok"): 30, ("ok", "bad"): 20}
RULES = RuleSet([Rule([Condition("x", "=", "b")], "bad")], "ok", ["ok", "bad"])
TOTAL = "total cost 5 per case, of which 2 is for tests and 3 for errors"


@attrs.frozen
class Fixed:
    hidden: float = 1.0
    budget: float | None = None

    def learn(self, problem, rng):
        return Learned(RuleSet(RULES.rules, "ok", problem.actions))


def fit(policy=None, errors=ERRORS, tests=(("x", 2),), **options):
    return PolicyClassifier(policy or Fixed(), Costs(errors, tests=tests), **options).fit(X, y)


@pytest.fixture
def run(cli):
    X.assign(y=y).to_csv("t.csv", index=False)

    def run(model, command, *rest):
        model.save("m.json")
        said = cli(command, "m.json", *rest, "--report", "r.html").stdout
        data = json.loads(cli(command, "m.json", *rest, "--json").stdout)
        return said, data, Report(Path("r.html").read_text(encoding="utf-8"))

    return run


@pytest.mark.parametrize("command", [["show"], ["evaluate", "t.csv"]])
def test_the_total_leads_with_its_parts(run, command):
    said, data, page = run(fit(), *command)
    assert said.index(TOTAL) < said.index("no test charged for: accuracy 90.00%, cost 3 per case")
    assert data.get("training", data)["cost"] == 3
    assert [data["with_tests"][part] for part in ("cost", "test_cost", "error_cost")] == [5, 2, 3]
    for words in ("100 in all: 40 for tests and 60 for errors", "2 of that is for tests"):
        assert words in page.text
    assert "not a validated clinical device" in page.text
    assert ["Tests bought", "", "", "40"] in page.rows
    assert ["x", "2"] in page.rows


def test_the_report_lists_the_prices_in_force(run):
    tests = [Price("x", 9, 4, "g", True, when="z > 5"), Price("x", 2, 1, "g", True)]
    page = run(fit(tests=tests), "show")[2]
    assert ["x", "z > 5", "9", "4", "g", "yes"] in page.rows
    assert ["x", "otherwise", "2", "1", "g", "yes"] in page.rows
    Path("p.csv").write_text("attribute,cost\nx,7\n")
    said, _, page = run(fit(tests=()), "evaluate", "t.csv", "--test-costs", "p.csv")
    assert "total cost 10 per case, of which 7 is for tests" in said
    assert ["x", "7"] in page.rows
    assert "7 of that is for tests" in page.text


def test_without_prices_nothing_is_said_of_tests(run):
    said, data, page = run(fit(tests=()), "show")
    assert "test" not in said
    assert data["with_tests"] is None
    assert "clinical" not in page.text
    assert '"bill"' not in Path("m.json").read_text()


def test_a_file_without_a_bill_says_what_it_leaves_out(run):
    model = fit()
    model._adopt(
        attrs.evolve(model.fitted_, training=attrs.evolve(model.fitted_.training, bill=None))
    )
    said, _, page = run(model, "show")
    for text in (said, page.text):
        assert "no test charged for" in text
        assert "For the cost with the tests, run evaluate." in text


@pytest.mark.parametrize("terms", [{"hidden": 0.5}, {"budget": 1}])
def test_it_is_at_the_policys_terms_even_after_an_edit(terms):
    model = fit(Fixed(**terms), ERRORS | {("bad", "ok"): Per("z")})
    found = model.evaluate_buying(X, y, hide=model.policy.hidden, budget=model.policy.budget).model
    for bill in (model.fitted_.bill, model.with_rules(model.to_text(), X, y).fitted_.bill):
        outcome = bill.outcome(model.fitted_.matrix())
        assert outcome.test_cost == pytest.approx(found.test_cost)
        assert (outcome.cost, outcome.baseline_cost) == (found.cost, found.baseline_cost)
    assert found.test_cost < 2
    assert model.with_default("bad").fitted_.bill is None


def test_under_a_cap_it_is_at_the_certified_terms():
    rows = np.tile(np.arange(20), 5)
    model = PolicyClassifier("cs-tree", Costs(ERRORS, tests={"x": 2}), ignore=["z"], hidden=0.5)
    model.set_params(max_rate={("bad", "ok"): 0.6}, budget=3).fit(X.iloc[rows], y.iloc[rows])
    assert (model.fitted_.bill.hidden, model.fitted_.bill.budget) == (0.5, 3)


def test_a_sample_stands_for_all_the_rows(monkeypatch):
    monkeypatch.setattr(billing, "_MOST_ROWS", 400)
    rows = np.repeat([0, 10, 19], [2000, 10, 30])
    problem = Problem.of(X.iloc[rows], y.iloc[rows], Costs(ERRORS, tests={"x": 2}))
    bill = billing.bill_of(RULES, problem)
    assert 300 < bill.sample < 500
    assert (bill.cases, bill.test_cost, bill.error_cost) == pytest.approx((2040, 2, 300 / 2040))


def test_a_comparison_spends_no_time_on_it(monkeypatch):
    monkeypatch.setattr("policies.model.fitted.bill_of", None)
    assert (
        compare([Fixed()], X, y, Costs(ERRORS, tests={"x": 2}), hide=1).summary["failed"].sum() == 0
    )


def test_a_model_that_cannot_buy_is_still_fitted():
    class Mute:
        def learn(self, problem, rng):
            return Learned(self)

        def predict(self, cases):
            return np.zeros(len(cases), dtype=int)

    with pytest.warns(InputWarning, match="cannot be consulted"):
        assert fit(Mute()).fitted_.bill is None


@pytest.mark.parametrize("damage", [{"test_cost": -2}, {"hidden": 2}, {"confusion": [[1]]}])
def test_a_damaged_bill_is_refused(damage, tmp_path):
    fit().save(path := tmp_path / "m.json")
    document = json.loads(path.read_text())
    document["training"]["bill"] |= damage
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="is damaged"):
        PolicyClassifier.load(path)


def test_an_edit_that_saves_on_errors_by_a_dear_test_is_no_saving(run):
    Path("edit.txt").write_text("ELSE ok\n")
    constant = fit(tests=(("x", 500),)).with_rules(Path("edit.txt"), X, y)
    Path("edit.txt").write_text(fit().to_text())
    said, data, page = run(constant, "evaluate", "t.csv", "--rules", "edit.txt")
    saved = data["difference"]["cost"]
    assert saved < 0
    assert data["with_tests"]["difference"]["cost"] == pytest.approx(saved + 500)
    for text in (said, page.text):
        assert "more in all, tests included" in text
