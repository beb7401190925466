"""The commands, on a scorecard."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

from tests import cards


@pytest.fixture(autouse=True)
def files(cli):
    cards.credit().save("card.json")
    cards.X.assign(state=cards.y).to_csv("cases.csv", index=False)


def test_show(cli):
    said = cli("show", "card.json").stdout
    for line in [*cards.TYPED.split("\n"), "More points lead to bad", "A gap meets"]:
        assert line in said
    assert "4 to 5 40% 2 review" in " ".join(said.split())
    assert "37.50% of cases get review" in said
    data = json.loads(cli("show", "card.json", "--json").stdout)
    assert (data["size"], data["toward"], data["cutoffs"]["starts"]) == (5, "bad", [3, 6])
    assert data["rules"][3] == {
        "line": 4,
        "conditions": "open_loans > 6",
        "points": -2,
        "covers": 2,
    }
    assert data["risks"][-1] == {"total": "6 or more", "risk": 0.9, "action": "refuse", "cases": 2}


@pytest.mark.parametrize("kind", ["amount left out", "least cost", "one class"])
def test_other_kinds_are_shown_and_predict(cli, kind):
    model = cards.KINDS[kind]()
    model.save("card.json")
    assert "gap" in cli("show", "card.json").stdout
    assert json.loads(cli("show", "card.json", "--json").stdout)["size"] == model.size_
    found = pd.read_csv(io.StringIO(cli("predict", "card.json", "cases.csv", "--proba").stdout))
    assert found["prediction"].tolist() == model.predict(cards.X).tolist()


def test_predict_needs_only_what_the_card_uses(cli):
    cards.X.drop(columns="amount").to_csv("some.csv", index=False)
    found = pd.read_csv(io.StringIO(cli("predict", "card.json", "some.csv").stdout))
    assert list(found)[-2:] == ["prediction", "total"]
    assert found["total"].tolist() == [9, 7, 4, 3, 5, 0, -2, 2]
    for ignore in ([], ["amount"]):
        cards.per_row(ignore=ignore).save("card.json")
        assert (
            "lacks the column 'amount'" in cli("predict", "card.json", "some.csv", status=2).stderr
        )


def test_an_edit_is_scored_and_saved(cli):
    text = cli("export", "card.json", "--to", "text").stdout
    text = text.replace("times_late >= 1", "times_late >= 1 or missing")
    Path("edit.txt").write_text(text.replace("-2  open", "+1  open") + "+1 age > 9 AND age < 3")
    said = cli("evaluate", "card.json", "cases.csv", "--rules", "edit.txt", "-o", "new.json").stdout
    assert "The edit changes 1 of 8 decisions, and costs 1 more in all." in said
    assert "No case can meet all the conditions of line 5." in said
    assert "If times_late were blank in every case, the edit would change 7 of" in said
    assert "+1  open_loans > 6" in cli("show", "new.json").stdout


def test_cutoffs_that_the_risks_do_not_bear_out_are_remarked_on_or_set_anew(cli):
    """A review costs 1, so it pays between risks of 1/10 and 1/2."""
    lines = "More points lead to bad\n+4 age > 35\n+1 times_late >= 1\n"
    risks = "Risk under 1: 5%\nRisk 1 to 4: 30%\nRisk 5 or more: 80%\n"
    best = "Total 5 or more: refuse.  1 to 4: review.  Under 1: accept."
    for cutoffs, remarks in (("Total 4 or more: refuse. Under 4: accept.\n", True), ("", False)):
        Path("edit.txt").write_text(lines + cutoffs + risks)
        said = cli("evaluate", "card.json", "cases.csv", "--rules", "edit.txt").stdout
        assert best in said
        assert ("the costs would set other cut-offs" in said) == remarks


def test_predict_gives_reasons(cli):
    found = pd.read_csv(io.StringIO(cli("predict", "card.json", "cases.csv", "--explain").stdout))
    assert found["reason"][1] == "total 7: utilisation > 0.5 (+4); times_late >= 1 (+3)"


def test_a_rule_policy_refuses_lines(cli):
    Path("start.txt").write_text("+4 age > 35")
    refused = cli("fit", "cases.csv", "--target", "state", "--start", "start.txt", status=2)
    assert "only the policy points" in refused.stderr


@pytest.mark.parametrize("ending", ["", "More points lead to bad", "4+: bad. Under 4: ok"])
def test_points_starts_from_lines(cli, ending):
    Path("start.txt").write_text(f"old: +4 age > 35 LOCKED\n{ending}")
    fit = ("fit", "cases.csv", "--target", "state", "--policy", "points", "--start", "start.txt")
    data = json.loads(cli(*fit, "--json").stdout)
    line = {"line": 1, "conditions": "age > 35", "points": 4, "covers": 5, "name": "old"}
    assert data["toward"] == "bad"
    assert line in [rule | {"line": 1} for rule in data["rules"]]
