import json
from pathlib import Path

import pandas as pd
import pytest

from policies import Loop, PolicyClassifier, read_rules
from rulelearn import InputError
from tests.tables import table_s

TABLE = "x,size,y\n" + "".join(
    f"{x},{n},{y}\n" for n in range(10) for x, y in (("a", "ok"), ("b", "bad"))
)
FIT = ("fit", "s.csv", "--target", "y")


@pytest.fixture
def fitted(cli):
    Path("s.csv").write_text(TABLE)
    cli(*FIT, "--policy", "prune-once", "-o", "model.json")


def test_exported_text_is_the_same_model(cli, fitted):
    cli("export", "model.json", "--to", "text", "-o", "rules.txt")
    assert Path("rules.txt").read_text() == cli("export", "model.json", "--to", "text").stdout
    model = PolicyClassifier.load("model.json")
    assert model.with_rules(Path("rules.txt")).model_ == model.model_
    said = cli("evaluate", "model.json", "s.csv", "--rules", "rules.txt").stdout
    assert "changes 0 of 20 decisions, and costs the same" in said


def test_an_edit_is_scored_reviewed_and_saved(cli, fitted):
    Path("r.txt").write_text(
        "IF size > 6 THEN bad\nIF size > 8 THEN ok\nIF x = b THEN bad\nELSE ok"
    )
    command = ("evaluate", "model.json", "s.csv", "--rules", "r.txt")
    result = json.loads(cli(*command, "--json", "-o", "new.json").stdout)
    assert (result["total"], result["original"]["total"], result["changed"]) == (3, 0, 3)
    assert [rule["decides"] for rule in result["rules"]] == [6, 0, 7, 7]
    assert result["findings"] == [{"rule": 2, "kind": "unreachable", "by": [1]}]
    assert "Rule 2 is unreachable: rule 1 takes all its cases first." in cli(*command).stdout
    assert "a,9,ok,bad,1," in cli("predict", "new.json", "s.csv", "--proba").stdout
    assert "20 cases given when it was edited" in cli("show", "new.json").stdout
    assert "> 6" in cli("export", "new.json", "--to", "sql").stdout


@pytest.mark.parametrize("policy", ["auto", "hill-climb", "widen-beam", "prune-once"])
def test_locked_rules_survive_in_their_order(cli, fitted, policy):
    locked = ["IF size > 8.5 THEN ok CERTAINTY 0.1 LOCKED", "IF size = 3 THEN bad LOCKED"]
    Path("start.txt").write_text("\n".join([locked[0], "IF size < 2 THEN bad", locked[1]]))
    cli(*FIT, "--policy", policy, "--start", "start.txt", "-o", "new.json")
    text = cli("export", "new.json", "--to", "text").stdout
    rules = [line.split("  #")[0] for line in text.splitlines() if line.startswith("IF")]
    assert rules[:2] == locked
    assert len(rules) > 2
    assert not any("size < 2" in rule for rule in rules)
    assert f"Policy: {policy}, with start start.txt" in cli("show", "new.json").stdout


@pytest.mark.parametrize("policy", ["auto", "hill-climb"])
def test_hierarchies_give_one_rule_for_a_group(cli, policy):
    towns = {"Lyon": "bad", "Nice": "bad", "Metz": "bad", "Rome": "ok", "Oslo": "ok", "Bern": "ok"}
    towns |= dict.fromkeys(["Kyiv", "Riga", "Cork"], "ok")
    Path("s.csv").write_text("town,y\n" + "".join(f"{t},{y}\n" for t, y in towns.items()) * 10)
    links = "".join(f"Town,{town},France\n" for town in ("lyon", "Nice", "Metz", "Paris"))
    Path("h.csv").write_text("attribute,value,parent\n" + links)
    said = cli(*FIT, "--policy", policy, "--hierarchies", "h.csv", "-o", "m.json").stdout
    assert "in France {Lyon, Metz, Nice, Paris}" in said
    model = PolicyClassifier.load("m.json")
    assert model.with_rules(model.to_text()).model_ == model.model_


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate model.json s.csv --rules r.txt -o old", "r.txt, line 1: there is no attribute"),
        ("evaluate model.json s.csv --rules none.txt -o old", "none.txt"),
        ("evaluate model.json s.csv -o old", "needs --rules"),
        ("evaluate model.json s.csv --rules r.txt -o r.txt", "one of the inputs"),
        ("export model.json --to xml -o old", "'text', 'sql'"),
        ("export model.json --to text --table t -o old", "--table is for --to sql"),
        ("export model.json --to sql --dialect oracle -o old", "no SQL dialect"),
        ("fit s.csv --target y --start r.txt -o old", "did you mean size?"),
        ("fit s.csv --target y --policy cs-bayes --start r.txt", "cs-bayes cannot use --start"),
        ("fit s.csv --target y --policy cs-bayes --hierarchies r.txt", "cannot use --hierarchies"),
    ],
)
def test_refusals_leave_the_output_alone(cli, fitted, command, message):
    Path("r.txt").write_text("IF sise > 6 THEN bad\nELSE ok")
    Path("old").write_text("kept")
    assert message in cli(*command.split(), status=2).stderr
    assert Path("old").read_text() == "kept"


def test_editing_in_python(tmp_path):
    X, y = table_s()
    model = PolicyClassifier("prune-once").fit(X, y)
    edited = model.with_rules("IF x = a THEN bad\nELSE ok")
    assert edited.predict(pd.DataFrame({"x": ["a", "b"]})).tolist() == ["bad", "ok"]
    assert edited.fitted_.training is None
    assert model.with_rules(edited.model_, X, y).rules_["errors"].tolist() == [10, 10]
    assert model.score(X, y) == 1

    start = read_rules("IF x = a THEN bad LOCKED", X, y)
    again = PolicyClassifier(Loop(start=start)).fit(X, y)
    assert again.model_.rules[0] == start.rules[0]
    assert again.fitted_.policy == "Loop(start=(IF x = a THEN bad))"

    (tmp_path / "rules.txt").touch()
    with pytest.raises(InputError, match="pass Path"):
        model.with_rules(str(tmp_path / "rules.txt"))
    with pytest.raises(InputError, match="not made of rules"):
        PolicyClassifier("cs-bayes").fit(X, y).to_sql()
