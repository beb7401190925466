"""Property 4: every figure can be recomputed from the returned model, and names its rows."""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, compare
from policies import PolicyClassifier
from rulelearn import InputWarning
from rulelearn.notation.layout import figure
from tests.properties.models import ERRORS, KINDS, PRICES, costs, kinds, table

pytestmark = pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")

SEEDS = [0, pytest.param(1, marks=pytest.mark.slow)]
EDIT = "IF dose > 2 AND age > 50 THEN bad\nELSE ok\n"


def losses(y, decided):
    return np.array([ERRORS.get(pair, 0) for pair in zip(y, decided, strict=True)])


def by_hand(model, X, y, weights, buying):
    """From `predict`, or from `consult` with every priced value hidden."""
    decided, spent = model.predict(X), np.zeros(len(X))
    if buying:
        found = model.consult(X.mask(np.tile(X.columns.isin(PRICES), (len(X), 1))), X)
        decided, spent = found["prediction"], found["tests"].map(lambda t: sum(map(PRICES.get, t)))
    rows = {"cost": losses(y, decided) + spent, "test_cost": spent}
    rows["accuracy"] = np.asarray(decided) == np.asarray(y)
    figures = {name: np.average(values, weights=weights) for name, values in rows.items()}
    constants = [np.average(losses(y, [a] * len(y)), weights=weights) for a in ("ok", "bad")]
    return figures | {"baseline_cost": min(constants), "cases": np.sum(weights)}


def check(data, expected, rows, tests):
    assert (data["measured_on"], data["includes_tests"]) == (rows, tests)
    assert {name: data.get(name, 0) for name in expected} == pytest.approx(expected)


def unnamed(data, inside=False):
    """The objects with a cost that neither name their rows nor lie within one that does."""
    if isinstance(data, list):
        return [found for one in data for found in unnamed(one, inside)]
    if not isinstance(data, dict):
        return []
    inside = inside or {"measured_on", "includes_tests"} <= set(data)
    return [data] * ("cost" in data and not inside) + unnamed(list(data.values()), inside)


def outputs(cli, *words):
    said = cli(*words, "--report", "r.html").stdout
    page = " ".join(Path("r.html").read_text(encoding="utf-8").split())
    return said, json.loads(cli(*words, "--json").stdout), page


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("priced", [True, pytest.param(False, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", kinds("eg2"))
def test_figures_follow_from_the_model_and_name_their_rows(kind, priced, seed, cli):
    (X, y), (new, truth) = table(seed), table(seed + 10, rows=60)
    weights, later = 1 + seed * (X.index.to_numpy() % 3), 1 + seed * (new.index.to_numpy() % 2)
    priced = bool(costs(kind, priced=priced).tests)
    model = PolicyClassifier(KINDS[kind], costs(kind, priced=priced))
    model.fit(X, y, sample_weight=weights if seed else None).save("m.json")
    new.assign(y=truth, weight=later).to_csv("new.csv", index=False)
    Path("edit.txt").write_text(EDIT)
    edited, uncharged = model.with_rules(EDIT), False if priced else None

    def check_all(said, data, page, who, table, rows, words):
        plain, total = (by_hand(who, *table, buying) for buying in (False, priced))
        check(data.get("training", data), plain, rows, uncharged)
        if priced:
            check(data["with_tests"], total, rows, True)
        headline = next(line for line in said.splitlines() if line.startswith("On "))
        assert words in headline
        assert words in page
        assert f"{'total ' * priced}cost {figure(round(total['cost'], 9))} per case" in headline
        assert f">{figure(round(total['cost'] * total['cases'], 6))}</td>" in page
        assert ("is for tests" in headline) == ("of that is for tests" in page) == priced
        assert f"costs {figure(plain['baseline_cost'])} per case" in said

    said, data, page = outputs(cli, "show", "m.json")
    check_all(said, data, page, model, (X, y, weights), "training", "training cases")
    if estimate := data["estimate"]:
        assert (estimate["measured_on"], estimate["includes_tests"]) == (
            "validation",
            priced or None,
        )
        assert estimate["constant"] == pytest.approx(data["training"]["baseline_cost"])
        bought = data["with_tests"]["test_cost"] if priced else 0
        assert estimate["tests"] == pytest.approx(bought, rel=0.6)
    if model.fitted_.rule_set:
        numbers, lost = model.apply(X) - 1, losses(y, model.predict(X)) * weights
        for name, values in {"decides": weights, "cost": lost}.items():
            assert list(model.rules_[name]) == list(np.bincount(numbers, values, len(model.rules_)))
        assert model.rules_.attrs == {"measured_on": "training", "includes_tests": uncharged}

    measuring = "evaluate", "m.json", "new.csv", "--weights", "weight", "--by", "smoker"
    rows = new, truth, later
    said, data, page = outputs(cli, *measuring)
    check_all(said, data, page, model, rows, "given", "cases of new.csv")
    assert (data["source"], unnamed(data)) == ("new.csv", [])
    for group in data["groups"]:
        part = (new["smoker"].astype(str).str.lower() == group["group"].lower()).to_numpy()
        check(group, by_hand(model, *(one[part] for one in rows), False), "given", uncharged)
    outcome = model.evaluate(new, truth, sample_weight=later)
    check(outcome.as_dict(), by_hand(model, *rows, False), "given", uncharged)

    said, data, page = outputs(cli, *measuring, "--rules", "edit.txt", "-o", "e.json")
    check_all(said, data, page, edited, rows, "given", "cases of new.csv")
    before, after = (by_hand(one, *rows, priced) for one in (model, edited))
    totals, differs = data.get("with_tests", data), model.predict(new) != edited.predict(new)
    check(totals["original"], before, "given", priced or None)
    assert totals["difference"]["cost"] == pytest.approx(after["cost"] - before["cost"])
    assert (data["changed"], data["changed_cases"]) == (differs.sum(), later @ differs)
    gap = figure(round(abs(after["cost"] - before["cost"]) * later.sum(), 6))
    for text in (said, page):
        assert f"changes {differs.sum()} of 60 decisions" in text
        assert f"and costs {gap} " in text
        assert ("in all, tests included" in text) == priced
    check_all(*outputs(cli, "show", "e.json"), edited, rows, "edit", "when it was edited")


@pytest.mark.parametrize("hide", [1, pytest.param(None, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", kinds("cs-bayes"))
def test_a_comparison_follows_from_the_models_of_its_splits(kind, hide):
    (X, y), given = table(), costs(kind, priced=True)
    model = PolicyClassifier(KINDS[kind], given)
    result = compare({kind: model}, X, y, given, folds=2, repeats=1, hide=hide)
    for split, (train, test) in enumerate(result.splits):
        model.fit(X.iloc[train], y.iloc[train])
        expected = by_hand(model, X.iloc[test], y.iloc[test], np.ones(len(test)), bool(hide))
        check(result.outcomes[kind, split].as_dict(), expected, "held-out", bool(hide))
    assert "held-out rows" in result.method
    assert ("no test was charged for" in result.method) == (not hide)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["compare", "tradeoff --over rows --at 40", "tradeoff --weight 0"]
)
@pytest.mark.parametrize("hide", [[], ["--hide", 1]])
def test_resampled_results_say_whether_they_include_the_tests(command, hide, cli):
    X, y = table()
    X.assign(y=y).to_csv("t.csv", index=False)
    Path("p.csv").write_text("attribute,cost\nage,0.01\ndose,0.01\nsmoker,0.01\n")
    rest = "t.csv --target y --test-costs p.csv --policy eg2 --folds 2 --repeats 1"
    said, data, page = outputs(cli, *f"{command} {rest}".split(), *hide)
    assert (data["measured_on"], data["includes_tests"]) == ("held-out", bool(hide))
    assert ("no test was charged for" in " ".join(said.split())) == (not hide)
    assert ("leave out the tests" in page) == ("of that is for tests" not in page) == (not hide)


@pytest.mark.parametrize(
    "tests", [{"a": 0.5}, pytest.param({}, marks=pytest.mark.slow)], ids=["priced", "free"]
)
@pytest.mark.parametrize("kind", kinds("eg2"))
def test_later_rows_say_whether_they_bear_out_a_certificate(kind, tests, cli):
    if not tests and ("bayes" in kind or kind == "adaptive"):
        return  # only their consultations can be certified
    X = pd.DataFrame({"a": [20, 80] * 200})
    y = pd.Series(["ok", "bad"] * 200, name="y")
    model = PolicyClassifier(
        KINDS[kind], Costs(ERRORS, tests=tests), max_rate={("bad", "ok"): 0.05}
    )
    model.fit(X, y).save("m.json")
    if not model.certificate_.met:
        assert (kind, bool(tests)) == ("lazy-bayes", True)  # it buys nothing
        return
    with warnings.catch_warnings(action="error"):
        assert [cap.status for cap in model.evaluate(X, y).caps] == ["within"]
    X.loc[1:43:2, "a"] = 20  # 22 of the 200 bad cases
    for measured in (model.evaluate, *[lambda *r: model.evaluate_buying(*r).model] * bool(tests)):
        with pytest.warns(InputWarning, match="does not hold on these rows.*11.00%"):
            (cap,) = measured(X, y).caps
        assert (cap.rate, cap.status) == (0.11, "broken")
    X.assign(y=y).to_csv("new.csv", index=False)
    said, data, page = outputs(cli, "evaluate", "m.json", "new.csv")
    assert [(c["rate"], c["status"], c["certified"]) for c in data["caps"]] == [
        (0.11, "broken", True)
    ]
    for text in (said, page):
        assert "runs at 11.00%" in text
        assert "it does not hold on these rows" in text
    assert "Error cap: met" not in said
