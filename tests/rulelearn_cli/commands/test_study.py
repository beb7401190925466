import json
from pathlib import Path

import pytest

from domains import simulate_dispatch, simulate_insurance
from domains.studies import catalogue
from domains.studies.provost import dispatch
from domains.studies.yang import insurance
from policies import Icet
from policies.registry import POLICIES

QUICK = ("study", "breast-cancer", "--repeats", 2)

pytestmark = pytest.mark.usefixtures("no_climbing")


def test_the_studies_are_listed(cli):
    assert list(json.loads(cli("study", "--json").stdout)["studies"]) == list(catalogue.NAMES)
    assert "Yang, Figure 3" in cli("study").stdout


def test_text_sets_the_papers_figures_beside_ours_and_plots_are_saved(cli):
    text = cli(*QUICK, "--plots", "out/figures").stdout
    assert all(part in text for part in ("paper_accuracy", "44.5%", "2 stratified samples"))
    assert Path("out/figures/breast-cancer-risk.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_json_has_fractions_and_follows_the_seed(cli):
    first, again, other = (
        json.loads(cli(*QUICK, "--json", "--seed", seed).stdout)["rows"] for seed in (0, 0, 1)
    )
    assert first == again != other
    assert [row["setting"] for row in first] == ["accuracy", "risk-averse"]
    assert all(0 <= row["risky_rate"] <= 1 - row["accuracy"] < 1 for row in first)


def test_a_copied_script_gives_the_same_rows(cli):
    Path("mine.py").write_text(cli("study", "breast-cancer", "--script").stdout)
    copied = json.loads(cli("study", "mine.py", "--repeats", 2, "--json").stdout)
    assert copied | {"study": "breast-cancer"} == json.loads(cli(*QUICK, "--json").stdout)


@pytest.mark.slow
def test_dispatch_runs_on_a_users_table(cli, monkeypatch):
    for table in ("TABLE_1", "TABLE_2"):
        monkeypatch.setattr(dispatch, table, dict.fromkeys([0, 200]))
    X, y = simulate_dispatch(90, seed=5)
    X.assign(sent=y).to_csv("troubles $1$.csv", index=False)
    result = cli("study", "dispatch", "troubles $1$.csv", "--target", "sent", "--repeats", 1)
    assert "stand-in price" in result.stderr
    assert "60 training and 30 test rows" in " ".join(result.stdout.split())
    assert "paper_" not in result.stdout


@pytest.mark.slow
def test_insurance_runs_on_a_users_table_and_prices(cli, monkeypatch):
    monkeypatch.setattr(insurance, "RATES", (1.0,))
    monkeypatch.setitem(POLICIES, "icet", Icet(population=2, generations=1))
    X, y = simulate_insurance(120, seed=5)
    X.assign(status=y).to_csv("customers.csv", index=False)
    Path("costs.csv").write_text("true,predicted,cost\nleave,stay,7\nstay,leave,7\n")
    Path("prices.csv").write_text("attribute,cost\nrival_quote,0.1\nsex,9\n")
    result = cli(
        *("study", "insurance", "customers.csv", "--target", "status", "--costs", "costs.csv"),
        *("--test-costs", "prices.csv", "--ignore", "sex", "--repeats", 1, "--json"),
    )
    for row in json.loads(result.stdout)["rows"]:
        assert row["error_cost"] == pytest.approx(7 * (1 - row["accuracy"]))
        assert row["test_cost"] <= 0.1 + 1e-9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mushrom", "did you mean mushroom"),
        ("loop-or-once t.csv --target y --costs t.csv", "accuracy alone"),
        ("yang-methods --costs t.csv", "name the table"),
        ("absent.py", "no file absent.py"),
        ("mushroom --data-dir absent", "no folder absent"),
        ("mushroom --plots t.csv", "--plots takes a folder"),
        ("mushroom --jobs 0", "jobs must be"),
        ("mushroom --script --repeats 2", "options are for a run"),
        ("--repeats 2", "options are for a run"),
        ("--script", "which study"),
        ("dispatch --target y", "name the table"),
        ("dispatch t.csv", "--target"),
        ("dispatch t.csv --target y", "at least 15"),
        ("dispatch t.csv --target y --test-costs t.csv", "buys no tests"),
        ("dispatch t.csv --target y --data-dir .", "not both"),
    ],
)
def test_bad_input_is_refused(cli, arguments, message):
    Path("t.csv").write_text("x,y\na,ok\nb,bad\n")
    assert message in cli("study", *arguments.split(), status=2).stderr
