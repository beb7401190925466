"""`evaluate`: its intervals, groups, paired edits, ranges of costs and checks of a cap."""

import json
import re
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs
from policies import PolicyClassifier
from rulelearn import InputWarning, read_table

MISS = ("bad", "ok")
ERRORS = {MISS: 5, ("ok", "bad"): 1}
RULES = "IF a > {} THEN bad\nELSE ok\n"


def table(missed=0):
    """`bad` where a > 60, in 200 of 500 rows; `missed` of those look like `ok`."""
    a, age = np.arange(500) % 100 + 1, np.arange(500) // 100 * 10 + np.arange(500) % 10
    rows = pd.DataFrame({"a": a, "age": age, "state": np.where(a > 60, *MISS)})
    rows.loc[np.flatnonzero(a > 60)[:missed], "a"] = 1
    return rows


def saved(rows, costs=None, **options):
    model = PolicyClassifier("cs-tree", costs or Costs(ERRORS), **options)
    model.fit(rows.drop(columns="state"), rows["state"]).save("model.json")
    return model


def evaluate(cli, rows, *flags):
    """The text, the JSON, and the report's text."""
    rows.to_csv("later.csv", index=False)
    command = "evaluate", "model.json", "later.csv", *flags
    text, data = cli(*command, "--report", "r.html").stdout, cli(*command, "--json").stdout
    page = unescape(" ".join(re.sub(r"<[^>]*>", " ", Path("r.html").read_text()).split()))
    return text, json.loads(data), page


def test_intervals_and_ranges_are_those_of_python(cli):
    model, later = saved(table()), table(missed=20)
    text, data, page = evaluate(cli, later)
    outcome = model.evaluate(later, later["state"])
    assert (data["cost_low"], data["cost_high"]) == (outcome.cost_low, outcome.cost_high)
    assert data["errors"] == outcome.errors()
    ends = [one[end] for one in data["cost_ranges"] for end in ("low", "high")]
    assert ends == pytest.approx([1 / 3, None, 0, 15])
    for shown in (text, page):
        assert f"cost per case: {outcome.cost_low:.4g} to {outcome.cost_high:.4g}" in shown
        assert "6.22% to 15.02%" in shown  # Clopper and Pearson's, for 20 of 200
    assert "decided ok 5 between 0 and 15 " in page
    assert "decided bad 1 above 0.3333" in page


@pytest.mark.slow
def test_the_report_of_fit_ranges_a_cost_per_amount_with_the_tests_bought(cli):
    Path("c.csv").write_text("true,predicted,cost,per\nbad,ok,0.2,age\nok,bad,1,\n")
    Path("p.csv").write_text("attribute,cost\na,0.1\n")
    table().to_csv("t.csv", index=False)
    fit = "fit t.csv --target state --costs c.csv --test-costs p.csv"
    cli(*fit.split(), "--report", "r.html")
    assert (
        f"above {50 / table().query('a > 60')['age'].sum():.4g} \u00d7 age"
        in Path("r.html").read_text()
    )


@pytest.mark.slow
def test_the_reports_of_fit_and_show_have_the_ranges(cli):
    table(missed=20).to_csv("t.csv", index=False)
    fit = "fit t.csv --target state --policy prune-once -o m.json --report fit.html"
    cli(*fit.split())
    cli("show", "m.json", "--report", "show.html")
    pages = [Path(f"{name}.html").read_text() for name in ("fit", "show")]
    fitted, shown = (page.split("costs were different")[1].split("</section>")[0] for page in pages)
    assert fitted == shown
    assert "Truly bad, decided ok" in shown


@pytest.mark.parametrize(
    ("cut", "words"),
    [(40, "an extra cost beyond"), pytest.param(59, "within noise", marks=pytest.mark.slow)],
)
def test_an_edit_gets_a_paired_interval_in_all_and_by_group(cli, cut, words):
    saved(table())
    Path("rules.txt").write_text(RULES.format(cut))
    text, data, page = evaluate(cli, table(), "--rules", "rules.txt", "--by", "age")
    gap = data["difference"]
    assert gap["low"] < gap["cost"] == pytest.approx((60 - cut) / 100)
    assert gap["beyond_noise"] == (cut == 40)
    assert words in text
    assert words in page
    assert sum(group["difference"]["changed"] for group in data["groups"]) == data["changed"]


def test_groups_of_a_column_that_the_model_never_saw(cli):
    saved(table())
    names = np.repeat(["<b>north</b>", "isle\x1b[2J", None], [450, 10, 40])
    later = table(missed=20).assign(Region=names, count=2)
    flags = "--by", "region", "--weights", "count", "--prevalence", "bad=10%"
    text, data, page = evaluate(cli, later, *flags)
    groups = data["groups"]
    assert data["by"] == "Region"
    assert [group["too_small"] for group in groups] == [False, True, False]
    assert sum(group["total"] for group in groups) == pytest.approx(data["total"])
    assert data["cost"] == pytest.approx(0.1 * 0.1 * 5)
    for shown in (text, page):
        assert "<b>north</b>" in shown
        assert "\x1b" not in shown
        assert "(missing)" in shown
        assert shown.count("* too small to judge") == 1
    refused = cli("evaluate", "model.json", "later.csv", "--by", "regoin", status=2)
    assert "did you mean Region?" in refused.stderr
    assert "--by" in cli("evaluate", "model.json", "later.csv", "--max-groups", 3, status=2).stderr


def test_a_column_left_out_of_fitting_is_still_cut_into_ranges(cli):
    table().to_csv("t.csv", index=False)
    saved(read_table("t.csv", types={"age": "categorical"}), ignore=["age"])
    data = evaluate(cli, table(), "--by", "age", "--max-groups", 2)[1]
    assert [group["group"] for group in data["groups"]] == ["<= 24", "> 24"]


def test_the_cost_with_tests_has_its_interval_and_its_groups(cli):
    saved(table(), Costs(ERRORS, tests={"a": 0.1}))
    text, plain, _ = evaluate(cli, table(missed=20), "--by", "age")
    assert "no test charged for:\nage" in text
    text, bought, _ = evaluate(cli, table(missed=20), "--by", "age", "--hide", "100%")
    assert "for tests  best constant" in text
    for name in ("cost_low", "cost_high"):
        assert plain["with_tests"][name] == bought[name] == pytest.approx(plain[name] + 0.1)
    assert [group["test_cost"] for group in bought["groups"]] == pytest.approx([0.1] * 5)


@pytest.mark.parametrize(
    ("missed", "status", "words"),
    [
        pytest.param(0, "within", "That is within the cap.", marks=pytest.mark.slow),
        (8, "unsettled", "too few to rule out"),
        (12, "over", "chance could explain"),
        (22, "broken", "does not hold on these rows"),
    ],
)
def test_a_cap_is_checked_on_the_rows_at_hand(cli, missed, status, words):
    assert saved(table(), max_rate={MISS: 0.05}).certificate_.met
    text, data, page = evaluate(cli, table(missed))
    [cap] = data["caps"]
    assert (cap["status"], cap["rate"], cap["exceeded"]) == (status, missed / 200, missed > 10)
    assert words in text
    assert words in page
    assert ("over its cap of 5%" in page.split("The rules")[0]) == (missed > 10)


def test_a_cap_on_a_consultation_is_checked_on_one(cli):
    model = saved(table(), Costs(ERRORS, tests={"a": 0.1}), max_rate={MISS: 0.05})
    later = table(missed=22)
    text, data, _ = evaluate(cli, later)
    assert "whole consultation" in text
    assert data["caps"][0]["status"] == "broken"
    with pytest.warns(InputWarning, match="runs at 11.00%, against 5%"):
        model.evaluate_buying(later, later["state"])
    assert evaluate(cli, later[later["state"] == "ok"])[1]["caps"][0]["status"] == "untested"
