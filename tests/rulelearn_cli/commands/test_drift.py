import json
from pathlib import Path

import pytest

from rulelearn_cli.commands import drift

ROWS = '<b>,"$1,200.00",bad\nshop,$5.00,ok\n'


@pytest.fixture(autouse=True)
def model(cli):
    Path("train.csv").write_text("kind,paid,y\n" + ROWS * 50)
    cli("fit", "train.csv", "--target", "y", "--policy", "cs-bayes", "-o", "model.json")


def test_the_exit_code_tells_whether_the_data_has_moved(cli, monkeypatch):
    same = cli("drift", "model.json", "-", input="Paid;Kind\n" + "1200;<B>\n5;shop\n" * 200)
    assert same.stdout.startswith("No sign of drift")
    Path("new.csv").write_text("kind,paid\n" + "<b>,-9\n<i>\x1b,5\n" * 200)
    arguments = "drift", "model.json", "new.csv", "--missing", "-9"
    text = cli(*arguments, "--report", "out.html", status=1).stdout
    assert "paid is missing in 50.0% of cases, against 0% in training" in text
    assert "kind is a new value ('<i>\\x1b') in 50.0% of its values" in text
    assert "&lt;i&gt;" in (page := Path("out.html").read_text())
    assert "<i>" not in page
    whole = json.loads(cli(*arguments, "--json", status=1).stdout)
    monkeypatch.setattr("rulelearn_cli.arguments.tables._CELLS", 0)  # the least: 100 rows at a time
    assert json.loads(cli(*arguments, "--json", status=1).stdout) == whole
    assert (whole["moved"], whole["rows"]) == (True, 400)
    cli(*arguments, "--min-psi", "100")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("kind,paid\n", "no rows"),
        ("kind,y\nshop,ok\n", "lacks the column 'paid'"),
        ("kind,paid\nshop,5\nshop,much\n", "'much'"),
    ],
)
def test_bad_input_exits_2(cli, text, message):
    assert message in cli("drift", "model.json", "-", input=text, status=2).stderr


def test_a_crash_does_not_pass_for_drift(cli, monkeypatch):
    monkeypatch.setattr(drift, "find_drift", None)
    assert "Traceback" in cli("drift", "model.json", "train.csv", status=3).stderr
