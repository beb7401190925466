import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Problem
from rulelearn_cli.report.capacity import SavingsCurve

FIT = "fit", "leads.csv", "--target", "y", "--costs", "costs.csv", "--policy", "cs-tree"


@pytest.fixture(autouse=True)
def leads(cli, monkeypatch):
    """Simulated: of the cases with a score of n, n in ten buy."""
    monkeypatch.setattr("rulelearn_cli.arguments.tables._CELLS", 0)  # the least: 100 rows at a time
    rows = [(n % 10, "<b>yes" if n // 10 % 10 < n % 10 else "no") for n in range(500)]
    pd.DataFrame(rows, columns=["score", "y"]).to_csv("leads.csv", index=False)
    Path("costs.csv").write_text("true,predicted,cost\n<b>yes,no,19\nno,<b>yes,1\n")


def test_from_a_limit_to_the_call_list(cli):
    fit = cli(*FIT, "--max-share", "<B>yes = 25%", "-o", "model.json", "--report", "fit.html")
    assert 'at most 25% of cases may get "<b>yes"; the model gives it to 20.00%' in fit.stdout
    assert "always no" in fit.stdout
    page = Path("fit.html").read_text()
    assert "25% (the limit)" in page
    assert "<b>yes" not in page
    (limit,) = json.loads(cli("show", "model.json", "--json").stdout)["limits"]
    assert (limit["action"], limit["most"], limit["share"]) == ("<b>yes", 0.25, 0.2)

    result = cli("predict", "model.json", "leads.csv", "--capacity", "<b>yes=20%", "--explain")
    table = pd.read_csv(io.StringIO(result.stdout))
    assert (table["prediction"] == "<b>yes").equals(table["score"] >= 8)
    assert table["saving"].sum() == pytest.approx(85 * 19 - 15, rel=0.02)
    assert "100 of 100 places filled" in result.stderr

    pd.read_csv("leads.csv").query("score > 5").to_csv("later.csv", index=False)
    assert "over the limit by more than chance" in cli("evaluate", "model.json", "later.csv").stdout


def test_a_reason_says_when_the_rule_was_overruled(cli):
    cli(*FIT, "-o", "model.json")
    flags = "--capacity", "<b>yes=0", "--explain"
    result = cli("predict", "model.json", "-", *flags, input="score\n9\n")
    assert "has no place left, so no" in result.stdout


@pytest.mark.parametrize(
    ("capacity", "message"),
    [("no", "ACTION=N"), ("no=0.1", "whole number"), ("no=-1", "whole number"), ("x=1", "'x'")],
)
def test_bad_capacities_are_refused(cli, capacity, message):
    cli(*FIT, "-o", "model.json")
    assert message in cli("predict", "model.json", "-", "--capacity", capacity, status=2).stderr


@pytest.mark.parametrize(("share", "message"), [("0.1", "ACTION=SHARE"), ("no=10", "from 0 to 1")])
def test_bad_shares_are_refused(cli, share, message):
    assert message in cli(*FIT, "--max-share", share, status=2).stderr


def test_the_curve_by_hand():
    costs = Costs({("yes", "no"): 9, ("no", "yes"): 1})
    rows = Problem.of(np.zeros((5, 1)), ["yes", "yes", "no", "no", "no"], costs)
    chances = np.array([0.8, 0.5, 0.5, 0.05, 0.0])
    curve = SavingsCurve.of(np.column_stack([9 * chances, 1 - chances]), rows, 1, None)
    figures = [curve.at(share) for share in (0, 0.2, 0.4, 0.6, 1)]
    assert np.array(figures) == pytest.approx(np.array([(0, 7), (9, 4), (13, 4), (17, 0), (17, 0)]))
