"""How the commands name columns, mark gaps in one, and keep every row."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Per
from policies import PolicyClassifier
from rulelearn import read_table

FIT = ("--policy", "eg2", "-o", "m.json")


@pytest.fixture
def table(cli):
    n = np.arange(40)
    frame = pd.DataFrame({"Risk Score": n, "Home Town": n % 2, "Row Weight": 1 + n % 3})
    frame = frame.assign(**{"Patient Id": n // 2, "Seen At": n % 8, "Spare Part": n % 5})
    frame["The Outcome"] = np.where(n % 20 > 9, "bad", "ok")
    frame.to_csv("t.csv", index=False)
    return frame


def test_every_option_finds_a_column_by_one_rule(cli, table):
    Path("prices.csv").write_text("attribute,cost\nrisk_score,1\n")
    named = [
        "--target",
        "the_outcome",
        "--type",
        "home-town=categorical",
        "--missing",
        "RISK_SCORE=3",
    ]
    named += ["--ignore", "spare_part", "--ignore", "SPARE-PART"]
    assert json.loads(cli("inspect", "t.csv", *named, "--json").stdout)["target"] == "The Outcome"
    roles = "--weights row_weight --group patient_id --time seen_at --test-costs prices.csv"
    cli("fit", "t.csv", *named, *roles.split(), *FIT)
    schema = PolicyClassifier.load("m.json").fitted_.schema
    assert [(a.name, a.kind) for a in schema] == [
        ("Risk Score", "numeric"),
        ("Home Town", "categorical"),
    ]
    table.rename(columns=lambda name: name.upper().replace(" ", "_")).to_csv("u.csv", index=False)
    cli("evaluate", "m.json", "u.csv", "--by", "home-town", "--weights", "row weight")
    refused = cli("fit", "t.csv", *named[:2], "--ignore", "the-outcome", status=2)
    assert "is the target" in refused.stderr


def test_python_finds_a_column_by_the_same_rule(table):
    X, y = table[["Risk Score", "Row Weight"]], table["The Outcome"]
    outcomes = []
    for amount, score in (("Row Weight", "Risk Score"), ("row_weight", "risk-score")):
        costs = Costs({("bad", "ok"): Per(amount, 2), ("ok", "bad"): 1}, tests={score: 0.01})
        model = PolicyClassifier("prune-once", costs, ignore=[amount], random_state=0).fit(X, y)
        outcomes.append((str(model), model.evaluate(X, y).cost))
    assert outcomes[0][1] == outcomes[1][1]


def test_one_column_has_a_marker_in_every_later_table(cli):
    rows = ["-9,5,gap", "-9,-9,gap", "30,-9,low", "40,-9,low", "30,5,high", "40,5,high"] * 10
    Path("t.csv").write_text("\n".join(["age,balance,y", *rows]))
    cli("fit", "t.csv", "--target", "y", "--missing", "age=-9", *FIT)
    model = PolicyClassifier.load("m.json")
    assert {c.name: c.gaps for c in model.fitted_.reading.columns}["age"] == ("-9",)
    coded = pd.DataFrame({"age": [-9, 30], "balance": [-9, -9]})
    shares = model.predict_proba(coded)
    assert (shares == model.predict_proba(coded.assign(age=[np.nan, 30]))).all()
    assert model.predict(coded)[1] == "low"


def test_predict_writes_a_row_for_each_row(cli, table):
    cli("fit", "t.csv", "--target", "the outcome", *FIT)
    header = ",".join([*table.columns[:-1], ""])
    rows = ["1,0,1,1,1,1,"] * 120 + [",,,,,,", "1,0,1,1,1,1,late", ",,,,,,"]
    result = cli("predict", "m.json", "-", input="\n".join([header, *rows, ""]))
    written = pd.read_csv(io.StringIO(result.stdout))
    assert (len(written), written.iloc[121, 6]) == (123, "late")
    assert written["prediction"].notna().all()
    assert "no value at all in 2 of its rows" in result.stderr


def test_a_c50_file_names_its_target_weights_and_label(cli):
    names = "y.\nid: label.\ny: ok, bad.\nx: a, b.\ncase weight: continuous.\n"
    Path("t.names").write_text(names)
    rows = ["p,ok,a,100", "q,bad,a,900", "p,ok,a,100", "p,ok,b,900"] * 10
    Path("t.data").write_text("\n".join([*rows, "p,?,a,100"]))
    assert "unknown in 1 of the rows" in cli("fit", "t.data", *FIT).stderr
    frame = read_table("t.data").dropna()
    in_python = PolicyClassifier("eg2").fit(frame.drop(columns="y"), frame["y"])
    for model in (PolicyClassifier.load("m.json"), in_python):
        assert model.fitted_.schema.names == ("x",)
        assert model.fitted_.sampling.weights_as == "relative"
        assert list(model.predict(pd.DataFrame({"x": ["a", "b"]}))) == ["bad", "ok"]
    assert cli("predict", "m.json", "t.data").stdout.splitlines()[1].startswith("p,ok,a,100,bad")


def test_a_part_of_a_parquet_folder_is_not_overwritten(cli, table):
    table.to_parquet("parts", partition_cols=["Home Town"])
    part = next(Path("parts").rglob("*.parquet"))
    before = part.read_bytes()
    cli("fit", "parts", "--target", "the outcome", *FIT)
    cli("predict", "m.json", "parts", "-o", part, status=2)
    assert part.read_bytes() == before
