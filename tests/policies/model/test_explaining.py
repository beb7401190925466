"""Reasons, sizes, names and the estimate, from Python and from the commands."""

import json
from pathlib import Path

import attrs
import pandas as pd
import pytest

from evaluators import Costs, ExpectedCost, Learned
from evaluators.bounds import rules_digest
from policies import Auto, PolicyClassifier, read_rules
from rulelearn import InputError, Rule, RuleSet

X = pd.DataFrame({"debt": [1, 9] * 20, "job": ["yes", "yes", "yes", "none"] * 10})
y = pd.Series(["ok", "bad"] * 20, name="y")
TEXT = """
"=<b>debt\\u001b": IF (debt > 5 or missing) AND debt <= 99 or missing THEN bad
IF job in {none} THEN bad
all clear: ELSE ok
"""
NAME = "=<b>debt\x1b"
NEW = pd.DataFrame(
    {"debt": [9, None, 1, 1, 1], "job": [None, "yes", "none", None, "yes"]}, index=list("vwxyz")
)
ESTIMATE = ExpectedCost(0.25, 0.125, 0.375, constant=0.5, tests=0.0625)


@attrs.frozen
class Written:
    text: str = TEXT
    estimate: ExpectedCost | None = ESTIMATE

    def learn(self, problem, rng):
        return Learned(read_rules(self.text, X, y), estimate=self.estimate)


def fitted(*settings):
    return PolicyClassifier(Written(*settings)).fit(X, y)


def test_a_reason_names_the_rule_and_the_gaps_that_had_a_say():
    found, first = fitted().explain(NEW), "(debt > 5 or missing) AND (debt <= 99 or missing)"
    assert found.index.tolist() == list("vwxyz")
    assert found["prediction"].tolist() == ["bad", "bad", "bad", "ok", "ok"]
    assert found["rule"].tolist() == [1, 1, 2, 3, 3]
    assert found["rule_name"].fillna("").tolist() == [NAME, NAME, "", "all clear", "all clear"]
    assert found["reason"].tolist() == [
        f"{NAME}: {first}",
        f"{NAME}: {first}; debt is missing, which counts as a match",
        "job in {none}",
        "all clear: no rule fits; job is missing, so a rule for another action could not fit",
        "all clear: no rule fits",
    ]
    assert fitted().explain(NEW[:0]).shape == (0, 4)


def test_a_constant_a_vote_a_tree_and_bayes_explain_themselves():
    model = fitted()
    assert set(model.with_rules("ELSE ok").explain(NEW)["reason"]) == {"no rule fits"}
    vote = model.with_rules("EVIDENCE vote\nIF debt > 5 THEN bad\nIF job = yes THEN ok\nELSE ok")
    assert vote.explain(NEW)["reason"]["v"] == (
        "debt > 5, and its action has the most support; "
        "job is missing, so a rule for another action could not fit"
    )
    tree = PolicyClassifier("eg2").fit(X, y)
    above, gap, below = tree.explain(NEW)["reason"][:3]
    assert (above[:6], below[:7]) == ("debt >", "debt <=")
    assert gap == "debt is missing, so the tree stops here"
    bayes = PolicyClassifier("lazy-bayes").fit(X, y)
    chance = 100 * bayes.predict_proba(NEW)[0, 0]
    assert bayes.explain(NEW)["reason"]["v"].startswith(f"the chances are bad {chance:.3g}%, ok ")
    assert (model.size_, tree.size_, bayes.size_) == (3, 1, None)


def test_a_model_with_nothing_to_tell_is_refused():
    class Mute:
        def learn(self, problem, rng):
            return Learned(self)

        def predict(self, cases):
            return cases.gaps(0).astype(int)

    with pytest.raises(InputError, match="a Mute cannot explain"):
        PolicyClassifier(Mute()).fit(X, y).explain(NEW)


def test_names_change_no_digest_and_flags_do():
    rules = fitted().model_
    unnamed = [attrs.evolve(rule, name=None) for rule in rules.rules]
    assert rules_digest(RuleSet(unnamed, "ok", rules.actions)) == rules_digest(rules)
    assert rules_digest(fitted(TEXT.replace(" or missing", "")).model_) != rules_digest(rules)
    with pytest.raises(InputError, match="two rules have the name 'all clear'"):
        rules.with_rules([Rule([], "bad", name="all clear")])


@pytest.mark.parametrize("ending", ["", " LOCKED"])
def test_a_starting_rule_keeps_its_name(ending):
    table = X.assign(debt=X["debt"].map({1: "low", 9: "high"}))
    start = read_rules(f"high debt: IF debt = high THEN bad{ending}", table, y)
    policy = Auto(start=start) if ending else Unnaming(start.rules)
    model = PolicyClassifier(policy, Costs({("bad", "ok"): 9, ("ok", "bad"): 1})).fit(table, y)
    assert model.rules_["name"][0] == "high debt"


@attrs.frozen
class Unnaming:
    start: tuple

    def learn(self, problem, rng):
        rules = [Rule(rule.conditions, rule.action) for rule in self.start]
        return Learned(RuleSet(rules, "ok", problem.actions))


def test_the_estimate_and_names_are_saved_and_an_edit_drops_the_estimate(tmp_path):
    fitted().save(tmp_path / "m.json")
    model = PolicyClassifier.load(tmp_path / "m.json")
    assert (model.estimate_, model.model_) == (ESTIMATE, fitted().model_)
    for edited in (model.with_rules(model.to_text(), X, y), model.with_default("bad")):
        assert edited.estimate_ is None
        assert edited.rules_["name"].tolist() == [NAME, None, "all clear"]
    assert "name" not in model.with_rules("ELSE ok").rules_


def test_every_view_leads_with_the_estimate_and_keeps_names_as_text(cli):
    model = fitted()
    model.save("m.json")
    lead = (
        "Expected cost on new cases: 0.25 per case (95% interval 0.125 to 0.375), of which 0.0625 "
        "is for tests and 0.1875 for errors. The best constant action costs 0.5 per case."
    )
    shown = cli("show", "m.json", "--report", "r.html").stdout
    assert " ".join(shown.split("\n")).startswith(lead)
    assert '"=<b>debt\\u001b": IF (debt > 5 or missing) AND' in shown
    for page in (Path("r.html").read_text(), model._repr_html_()):
        assert page.index(lead) < page.index("A gap meets") < page.index("=&lt;b&gt;debt\\u001b")
    data = json.loads(cli("show", "m.json", "--json").stdout)
    basis = {"measured_on": "validation", "includes_tests": None}
    assert (data["estimate"], data["size"]) == (attrs.asdict(ESTIMATE) | basis, 3)
    NEW[1:3].to_csv("new.csv", index=False)
    assert cli("predict", "m.json", "new.csv").stdout.splitlines() == [
        "debt,job,prediction,rule,rule_name",
        f",yes,bad,1,'{NAME}",
        "1.0,none,bad,2,",
    ]


def test_without_an_estimate_the_figures_are_said_to_be_of_the_training_rows(cli):
    model = fitted(TEXT, None)
    model.save("m.json")
    for view in (cli("show", "m.json").stdout, model._repr_html_()):
        assert "figures are of the training rows" in view
        assert "Expected cost" not in view


def test_an_edit_of_or_missing_is_reported_on_rows_without_gaps(cli):
    fitted().save("m.json")
    X.assign(y=y).to_csv("t.csv", index=False)
    Path("r.txt").write_text(TEXT.replace(" or missing", ""))
    said = cli("evaluate", "m.json", "t.csv", "--rules", "r.txt").stdout
    assert "changes 0 of 40 decisions" in said
    assert "If debt were blank in every case, the edit would change 30 of" in said
