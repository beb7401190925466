import json
from pathlib import Path

import pytest

FIT = "fit", "t.csv", "--target", "y", "--policy", "cs-tree"
ROWS = "x,Size,y\n" + "a,100,ok\n" * 9 + "b,300,ok\n" + "a,200,bad\n" * 2 + "b,200,bad\n" * 8


@pytest.fixture(autouse=True)
def _table(cli):
    Path("t.csv").write_text(ROWS)


def test_every_view_says_how_the_rows_were_weighted(cli):
    flags = "--weights", "size", "--weights-as", "Relative", "--prevalence", "BAD = 40%"
    printed = cli(*FIT, *flags, "-o", "m.json", "--report", "fit.html").stdout
    cli("show", "m.json", "--report", "show.html")
    said = "column Size, and are weighted to a prevalence of 40% bad; the table has 62.5% bad."
    for text in (printed, *(Path(name).read_text() for name in ("fit.html", "show.html"))):
        assert said in text
        assert "its 20 weighted training cases" in text
    assert cli("show", "m.json").stdout == printed
    data = json.loads(cli("show", "m.json", "--json").stdout)
    assert data["training"]["cost"] == pytest.approx(0.6 * 300 / 1200 + 0.4 * 0.2, 1e-5)
    assert (data["sampling"]["column"], data["sampling"]["rows"]) == ("Size", 20)
    plain = cli("evaluate", "m.json", "t.csv").stdout
    assert "each row counts once (--weights Size)" in plain
    assert "with 50% bad; the model is for 40% bad." in plain
    same = json.loads(cli("evaluate", "m.json", "t.csv", *flags, "--json").stdout)
    assert same["cost"] == pytest.approx(data["training"]["cost"], 1e-5)


def test_evaluate_names_the_flag_when_the_shares_are_far_apart(cli):
    cli(*FIT, "--prevalence", "bad=0.02", "-o", "m.json")
    assert "add --prevalence bad=2%" in cli("evaluate", "m.json", "t.csv").stdout


def test_a_swept_model_has_the_prevalence(cli):
    flags = "--prevalence", "bad=40%", "--folds", 2, "--repeats", 1, "--weight", 0, "--point", 1
    data = json.loads(cli("tradeoff", *FIT[1:], *flags, "--json").stdout)
    assert data["baseline_cost"] == pytest.approx(0.4)
    assert data["sampling"]["classes"][0]["cases"] == 10
    assert data["model"]["training"]["baseline_cost"] == pytest.approx(0.4, 1e-5)


@pytest.mark.parametrize(
    ("cell", "flags", "message"),
    [
        ("-3", "--weights Size", "column 'Size' has -3 in row 10"),
        ("", "--weights Size", "column 'Size' is blank in row 10"),
        ("lots", "--weights Size", "'lots'"),
        ("1", "--weights Y", "'y' is the target"),
        ("1", "--weights sise", "no weight column 'sise'; did you mean Size?"),
        ("1", "--weights-as relative", "needs --weights COL"),
        ("1", "--prevalence 2%", "takes CLASS=SHARE"),
        ("1", "--prevalence bad=2", "a fraction from 0 to 1"),
        ("1", "--prevalence bad=1% --prevalence bad=2%", "names 'bad' twice"),
    ],
)
def test_bad_input_gets_one_message(cli, cell, flags, message):
    Path("t.csv").write_text(ROWS.replace("300", cell))
    (line,) = cli(*FIT, *flags.split(), status=2).stderr.splitlines()
    assert message in line
