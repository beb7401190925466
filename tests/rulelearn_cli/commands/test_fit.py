import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tables import table_s

STEERING = """
import attrs

def widen(history):
    if history[-1].bias.beam_width < 200:
        yield attrs.evolve(history[-1].bias, beam_width=2 * history[-1].bias.beam_width)
"""


@pytest.fixture(autouse=True)
def _files(cli):
    X, y = table_s()
    X.assign(y=y).to_csv("s.csv", index=False)
    Path("costs.csv").write_text("true,predicted,cost\nbad,ok,10\nok,bad,1\n")
    Path("half.csv").write_text("true,predicted,cost\nbad,ok,10\n")
    Path("header.csv").write_text("x,y\n")
    Path("broken.py").write_text("x = 1\nundefined\n")


def test_fit_show_predict_and_evaluate_agree(cli):
    fitted = cli("fit", "s.csv", "--target", "y", "--costs", "costs.csv", "-o", "m.json").stdout
    assert "predicting ok for a case that is truly bad costs 10" in fitted
    assert "1     10       0     0  IF x = a THEN ok" in fitted
    assert cli("show", "m.json").stdout == fitted
    assert "chosen" in cli("show", "m.json", "--history").stdout
    assert cli("predict", "m.json", "s.csv").stdout.split()[:2] == [
        "x,y,prediction,rule",
        "a,ok,ok,1",
    ]
    figures = json.loads(cli("evaluate", "m.json", "s.csv", "--json").stdout)
    assert (figures["accuracy"], figures["cost"], figures["baseline_cost"]) == (1, 0, 0.5)


def test_a_steering_function_runs_from_a_file_of_any_name(cli):
    Path("policies.py").write_text(STEERING)
    options = "--policy", "policies.py:widen", "--set", "bias.max_conditions=2", "--json"
    history = json.loads(cli("fit", "--domain", "breast-cancer", *options).stdout)["history"]
    assert [(r["beam_width"], r["max_conditions"]) for r in history] == [
        (50, 2),
        (100, 2),
        (200, 2),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("s.csv", "--target"),
        ("s.csv --target class", "s.csv has no column 'class'"),
        ("absent.csv --target y", "absent.csv"),
        ("header.csv --target y", "no rows"),
        ("s.csv --target y --costs half.csv", "true 'ok' case 'bad' has no price"),
        ("s.csv --target y --set max_rulez=3", "did you mean max_rules?"),
        ("s.csv --target y --set max_rules=few", "max_rules must be a whole number"),
        ("s.csv --target y --policy broken.py:f", "broken.py, line 2: NameError"),
        ("--domain mushrom", "did you mean mushroom?"),
    ],
)
def test_bad_input_exits_2_and_leaves_the_output_alone(cli, arguments, message):
    Path("m.json").write_text("precious")
    result = cli("fit", *arguments.split(), "-o", "m.json", status=2)
    assert message in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert Path("m.json").read_text() == "precious"


def test_the_output_may_not_replace_an_input(cli):
    assert (
        "one of the inputs" in cli("fit", "s.csv", "--target", "y", "-o", "s.csv", status=2).stderr
    )


def test_an_ignored_column_may_hold_anything(cli):
    rows = [f"{n},{'ab'[n % 2]},{'pq'[n % 2]}" for n in range(40)]
    Path("stray.csv").write_text("\n".join(["n,x,y", *rows, "oops,a,p"]))
    assert "IF x = " in cli("fit", "stray.csv", "--target", "y", "--ignore", "n").stdout


def test_control_characters_never_reach_the_terminal(cli):
    Path("odd.csv").write_text("x,y\n" + "a\x1b[2J,[red]p\nb\x1b[2J,[red]q\n" * 10)
    printed = cli("fit", "odd.csv", "--target", "y").output
    assert "\x1b" not in printed
    assert "[red]p" in printed


def test_a_slow_fit_reports_progress_on_stderr(cli, monkeypatch):
    monkeypatch.setattr("rulelearn_cli.output._QUIET_SECONDS", 0)
    assert "round 1" in cli("fit", "s.csv", "--target", "y", "--policy", "hill-climb").stderr


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "rulelearn_cli", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports
    assert not [name for name in ("numpy", "pandas", "numba", "sklearn") if name in imports]


def test_a_review_is_not_shown_as_an_error(cli):
    Path("t.csv").write_text("x,y\n" + "a,ok\na,ok\nb,ok\nb,bad\n" * 10)
    Path("c.csv").write_text("true,predicted,cost\n*,*,100\n*,review,5\n")
    said = cli("fit", "t.csv", "--target", "y", "--costs", "c.csv", "-o", "m.json").stdout
    assert next(line for line in said.splitlines() if "review" in line).split()[1:3] == ["20", "-"]
    for text in (said, cli("evaluate", "m.json", "t.csv").stdout):
        assert "50.00% of cases get review, which counts as neither" in text
    assert "errors 20" not in cli("export", "m.json", "--to", "text").stdout


def test_a_model_that_tests_a_row_number_gets_a_warning(cli):
    rows = "".join(f"{n},{'ok' if n < 20 else 'bad'}\n" for n in range(40))
    said = cli("fit", "-", "--target", "y", "--policy", "prune-once", input=f"Row no,y\n{rows}")
    assert "--ignore 'Row no'" in said.stderr


def test_costs_name_columns_as_loosely_as_later_files_do(cli):
    Path("t.csv").write_text("Claim size,y\n" + "5,ok\n90,bad\n" * 10)
    Path("c.csv").write_text("true,predicted,cost,per,plus\nbad,ok,1,claim_size,50\nok,bad,2,,\n")
    Path("p.csv").write_text("test,price\nCLAIM-SIZE,1\n")
    files = "--costs", "c.csv", "--test-costs", "p.csv"
    said = cli("fit", "t.csv", "--target", "y", "--policy", "prune-once", *files, "-o", "m.json")
    assert 'costs 1 times its "Claim size", plus 50.' in said.stdout
    cli("evaluate", "m.json", "t.csv", *files)


def test_costs_may_be_per_a_column_that_is_ignored(cli):
    Path("t.csv").write_text("x,Paid,y\n" + "a,$5,ok\nb,$90,bad\n" * 10)
    Path("c.csv").write_text("true,predicted,cost,per\nbad,ok,1,paid\nok,bad,2,\n")
    flags = "--costs", "c.csv", "--ignore", "Paid", "--policy", "prune-once", "-o", "m.json"
    cli("fit", "t.csv", "--target", "y", *flags)
    assert "(70 in all)" in cli("evaluate", "m.json", "-", input="x,paid,y\na,$70,bad\n").stdout
    cli("predict", "m.json", "-", input="x\na\n")
