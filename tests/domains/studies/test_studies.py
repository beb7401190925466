import json

import attrs
import numpy as np
import pandas as pd
import pytest

from domains import load
from domains.studies import Claim, Study, means, run_study, yang
from domains.studies.provost import breast_cancer, dispatch, loop_or_once, mushroom
from domains.studies.yang import (
    batch as yang_batch,
    insurance,
    missing as yang_missing,
    prices as yang_test_cost,
    rivals as yang_rivals,
)
from evaluators import Costs, Problem, compare
from policies import Icet, Loop
from policies.registry import POLICIES
from rulelearn import InputError, InputWarning
from tests.tables import table_s


@pytest.fixture
def small(monkeypatch):
    """Two small sets, two points a sweep and a short ICET."""
    sets = {"Breast": load("breast-cancer-wisconsin"), "Mushroom": load("vote")}
    monkeypatch.setattr(yang, "data_sets", lambda names, *_: {
        name: sets[name] for name in names if name in sets
    })  # fmt: skip
    monkeypatch.setitem(POLICIES, "icet", Icet(population=2, generations=1))
    for script in (yang_missing, yang_batch):
        monkeypatch.setattr(script, "RATES", (0.2, 0.8))
    for script in (yang_rivals, insurance):
        monkeypatch.setattr(script, "RATES", (0.5,))
    monkeypatch.setattr(yang_test_cost, "HIGHEST_PRICES", (0, 100))


@pytest.mark.slow
def test_mushroom_trades_accuracy_for_safety():
    rows = run_study("mushroom", repeats=2).rows.set_index("setting")
    assert rows["paper_accuracy"].to_dict() == {
        "accuracy": 0.963,
        "risk-averse": 0.822,
        "manual": 0.845,
    }
    for careful in ("risk-averse", "manual"):
        assert 0.7 < rows["accuracy"][careful] < rows["accuracy"]["accuracy"]
        assert rows["risky_rate"][careful] < rows["risky_rate"]["accuracy"]


@pytest.mark.parametrize("study", [mushroom, breast_cancer])
def test_only_the_penalty_sets_the_risk_averse_loop_apart(study):
    assert study.ACCURACY.score.penalty == 0 < study.RISK_AVERSE.score.penalty
    assert attrs.evolve(study.ACCURACY, score=study.RISK_AVERSE.score) == study.RISK_AVERSE
    assert study.ACCURACY.bias == Loop().bias


@pytest.mark.slow
def test_dispatch_shows_the_trends(monkeypatch):
    for table in ("TABLE_1", "TABLE_2"):
        monkeypatch.setattr(dispatch, table, dict.fromkeys([0, 200]))
    study = run_study("dispatch", repeats=1)
    rows = study.rows.set_index("setting")
    assert "simulated" in study.title
    assert rows.loc["non-redundant, A=0", ["rules", "cost"]].tolist() == [0, 0]
    assert rows.loc["redundant, A=0", ["rules", "cost"]].min() > 0
    for pruning in ("redundant", "non-redundant"):
        assert rows["accuracy"][f"{pruning}, A=200"] > rows["accuracy"][f"{pruning}, A=0"]
    assert rows["accuracy"]["costly default, accuracy alone"] == pytest.approx(0.89, abs=0.06)
    assert rows["paper_cost_of_500"]["default swapped after learning"] == 4626


def test_dispatch_weights_are_the_papers_in_any_money():
    assert dispatch.settings(158)["redundant, A=50"].score.accuracy == pytest.approx(10)
    assert dispatch.settings(15_800)["redundant, A=50"].score.accuracy == pytest.approx(1000)


def test_swapping_the_default_keeps_the_rules():
    domain = load("dispatch")
    problem = Problem.of(domain.X[:600], domain.y[:600], domain.costs)
    swapping = dispatch.settings(158)["default swapped after learning"]
    before, after = (p.learn(problem, np.random.default_rng(0)) for p in (swapping.loop, swapping))
    assert (before.model.default, after.model.default) == ("home", "human")
    assert before.model.rules == after.model.rules


def test_a_single_pass_gets_the_loops_effort(monkeypatch):
    monkeypatch.setattr(loop_or_once, "SETS", ("vote",))
    effort = yang.side_by_side(
        run_study("loop-or-once", repeats=2).rows, "pruning", figure="candidates"
    )
    assert (effort["once"] / effort["loop"]).between(1, 1.25).all()


def test_the_meter_counts_candidates():
    meter = loop_or_once.Meter()
    assert meter(np.array([2.0, 4.0]), np.array([0.0, 1.0])).tolist() == [0.75, 0.7]
    assert meter.candidates == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("yang-methods", 8),
        ("yang-missing", 6),
        pytest.param("yang-test-cost", 16, marks=pytest.mark.slow),
        pytest.param("yang-rivals", 12, marks=pytest.mark.slow),
        ("yang-batch", 8),
        ("insurance", 6),
    ],
)
def test_yangs_costs_add_up(name, size, small):
    study = run_study(name, repeats=1)
    rows = study.rows
    assert len(rows) == size
    assert np.allclose(rows["cost"], rows["error_cost"] + rows["test_cost"])
    assert (rows["test_cost"][rows["setting"] == "lazy-bayes"] == 0).all()
    if name not in ("yang-rivals", "insurance"):
        assert np.allclose(rows["error_cost"], 400 * (1 - rows["accuracy"]))
    if name == "yang-methods":
        assert set(yang.side_by_side(rows, "data").idxmax(axis=1)) == {"exacting-bayes"}
    assert study.claims
    assert study.figures


def test_random_costs_make_the_rarer_class_positive():
    costs = yang.random_costs(load("hypothyroid"), 1, highest=20, false_negative=200)
    assert costs.errors == (("hypothyroid", "negative", 200), ("negative", "hypothyroid", 400))
    assert len(costs.tests) == 25
    assert all(0 <= price.cost <= 20 for price in costs.tests)
    with pytest.raises(InputError, match="needs two"):
        yang.random_costs(load("car"), 1)


def test_more_repeats_extend_fewer_and_seeds_share_none():
    assert yang.seeds(0, 5)[:2] == yang.seeds(0, 2)
    assert not set(yang.seeds(0, 50)) & set(yang.seeds(1, 50))
    for seed, repeats in ((0, 0), (0, 1.5), (-1, 1)):
        with pytest.raises(InputError, match="whole number"):
            yang.seeds(seed, repeats)


def test_a_claim_names_its_exceptions():
    costs = pd.DataFrame({"a": [1.0, 5.0], "b": [2.0, 4.0]}, index=["X", "Y"])
    claim = yang.mostly("a wins", costs["a"] < costs["b"], costs)
    assert str(claim) == "Does not hold: a wins. True in 1 of 2; not at Y (a 5.0, b 4.0)."


def test_a_study_reads_as_text_and_as_json():
    rows = pd.DataFrame(
        {"setting": ["a", "b"], "accuracy": [0.5, np.nan], "accuracy_se": [0.012, np.nan]}
    )
    study = Study(title="T", method="M", rows=rows, claims=[Claim("c", np.True_, "e")], figures={})
    assert study.table()["accuracy"].tolist() == ["50.0% +-1.2", "-"]
    assert "Holds: c. e." in str(study)
    data = json.loads(json.dumps(study.as_dict(), allow_nan=False))
    assert data["rows"][1] == {"setting": "b", "accuracy": None, "accuracy_se": None}


@attrs.frozen
class Broken:
    def learn(self, problem, rng):
        raise RuntimeError("boom")


def test_a_failed_run_is_never_averaged_away():
    with pytest.warns(InputWarning, match="failed"):
        comparison = compare({"mine": Broken()}, *table_s(), Costs(), folds=2, repeats=1)
    with pytest.raises(InputError, match="'mine' failed.*boom"):
        means(comparison)
