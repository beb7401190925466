import json
import math
import tracemalloc
import warnings

import attrs
import numpy as np
import pandas as pd
import pytest

from benchmarks.drift import SHIFTS, balanced, loans, rare
from evaluators import Costs, Learned, Per
from evaluators.splits import on_a_fold
from policies import PolicyClassifier, bayes_from_tables
from rulelearn import InputError, read_table
from tests.released.stored import RELEASES

X, Y = loans(1000, np.random.default_rng(0))
NEW = loans(1500, np.random.default_rng(1))[0]
RULES = "IF a > 0 AND b > 0 THEN bad\nIF amount > 4000 THEN bad\nIF region = v2 THEN bad\nELSE ok"
OLD = RELEASES[0] / "models"


@pytest.fixture(scope="module")
def bayes():
    return PolicyClassifier("cs-bayes").fit(X, Y)


@pytest.fixture(scope="module")
def model(bayes):
    return bayes.with_rules(RULES, X, Y)


def shifted(name):
    [shift] = [shift for key, shift in SHIFTS.items() if name in key]
    return shift(NEW, np.random.default_rng(2))


def checks(drift):
    return {(check.kind, check.name): check for check in drift.checks}


def moved(drift):
    return {(check.kind, check.name) for check in drift.findings}


def test_the_training_rows_have_not_moved_at_all(model):
    table = model.drift(X).table()
    assert (table["then"] == table["now"]).all()
    assert (table["psi"] == 0).all()
    assert "visits" not in set(table["name"])
    assert not model.drift(NEW)


@pytest.mark.parametrize(
    ("shift", "found"),
    [
        ("0.5 sd", ("values", "a")),
        ("unit", ("values", "amount")),
        ("category", ("new values", "region")),
        ("gaps", ("gaps", "amount")),
        ("blank", ("gaps", "amount")),
        ("correlation", ("rule", "rule 1")),
    ],
)
def test_a_shift_is_named_with_a_finite_size(model, shift, found):
    drift = model.drift(shifted(shift))
    assert (drift.findings[0].kind, drift.findings[0].name) == found
    assert np.isfinite(drift.table()[["then", "now", "psi", "p_value"]]).all(axis=None)


def test_the_shares_and_the_psi_are_those_worked_out_by_hand(model):
    new = shifted("gaps")
    found = checks(model.drift(new))
    gaps, (then, now) = found["gaps", "amount"], (t["amount"].isna().mean() for t in (X, new))
    index = (now - then) * math.log(now / then * (1 - then) / (1 - now))
    assert (gaps.then, gaps.now, gaps.psi) == pytest.approx((then, now, index))
    assert found["rule", "rule 2"].now == pytest.approx(np.mean(model.apply(new) == 2))
    assert found["action", "bad"].now == pytest.approx(np.mean(model.predict(new) == "bad"))


@pytest.mark.parametrize("change", [-100, -0.4, 0.4, 100])
def test_the_range_that_is_named_has_the_shares_that_are_given(model, change):
    new = NEW.assign(a=NEW["a"] + change)
    check = checks(model.drift(new))["values", "a"]
    words = {"at most": "a <=", "at least": "a >=", "over": "a >", "under": "a <"}
    test = pd.Series([check.detail]).replace(words, regex=True)[0]
    assert (check.then, check.now) == pytest.approx((X.eval(test).mean(), new.eval(test).mean()))


def test_an_emptied_bin_is_found(model):
    drift = model.drift(NEW[(NEW["a"].abs() > 0.3) & (NEW["region"] != "v3")])
    assert {(c.name, c.now) for c in drift.findings if c.kind == "values"} >= {("region", 0)}
    assert ("values", "a") in moved(drift)
    assert np.isfinite([check.psi for check in drift.findings]).all()


def test_one_new_value_is_told_but_is_no_drift(model):
    drift = model.drift(NEW.assign(region=NEW["region"].mask(NEW.index == 3, "v4")))
    assert not drift.moved
    assert "region is a new value ('v4') in 0.1% of its values, which chance" in str(drift)


def test_new_values_do_not_make_the_known_ones_seem_to_move(model):
    drift = model.drift(NEW.assign(region=NEW["region"].mask(NEW.index % 2 == 0, "v4")))
    assert [c.kind for c in drift.findings if c.name == "region"] == ["new values"]


def test_a_least_psi_lets_a_trifle_pass(model):
    new = shifted("gaps")
    assert model.drift(new, min_psi=0.01).moved
    assert not model.drift(new, min_psi=5).moved


def test_chunks_give_what_the_whole_gives(model):
    new = shifted("unit").assign(region=[f"r{n % 300}" if n % 3 else "v1" for n in range(1500)])
    chunks = [new[:0], *(new[start : start + 140] for start in range(0, 1500, 140))]
    assert model.drift(iter(chunks)) == model.drift(chunks) == model.drift(new)
    assert model.drift(new.to_numpy().tolist()) == model.drift(new)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_rows(model):
    def peak(chunks):
        tracemalloc.start()
        model.drift(NEW[:400].assign(region=np.arange(400) + 400 * n) for n in range(chunks))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(12) < peak(2) + 150_000


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (NEW.drop(columns="b"), {}, "lacks the column 'b', which the model tests"),
        (NEW[:0], {}, "no rows"),
        ([], {}, "no rows"),
        (NEW.assign(a="high"), {}, "row 1: 'high' in column 'a' is not a number"),
        (NEW, {"min_psi": -1}, "at least 0"),
        (NEW, {"weights_as": "relative"}, "needs --weights"),
        (NEW.assign(w=0), {"weight_column": "w"}, "all zero"),
        ([NEW.assign(w=1), NEW.assign(w=-1)], {"weight_column": "w"}, "from row 1501"),
    ],
)
def test_bad_input_is_refused(model, table, options, message):
    with pytest.raises(InputError, match=message):
        model.drift(table, **options)


def test_an_untested_column_may_be_absent_or_spoiled(model):
    assert model.drift(NEW.drop(columns="visits")) == model.drift(NEW.assign(visits="x"))


def test_a_tree_has_a_check_for_each_leaf():
    tree = PolicyClassifier("cs-id3").fit(X[:200], Y[:200])
    leaves = tree.drift(X[:200]).table().query("kind == 'leaf'")
    counts = [
        sum(n.counts)
        for n, below in zip(tree.model_.nodes, tree.model_.children, strict=True)
        if not below
    ]
    assert (200 * leaves["then"]).tolist() == pytest.approx(counts)
    assert "edited without data, so" not in str(tree.with_rules(tree.to_text()).drift(NEW))


def test_a_scorecard_has_its_lines_checked_and_the_amount_that_it_weighs():
    costs = Costs({("bad", "ok"): Per("fee"), ("ok", "bad"): 5})
    table = X.assign(fee=X["visits"] + 4.0)[:150]
    card = PolicyClassifier("points", costs, ignore=["fee"]).fit(table, Y[:150])
    lines = card.drift(table).table().query("kind == 'line'")
    assert (150 * lines["then"]).tolist() == pytest.approx(card.rules_["covers"].tolist())
    assert ("values", "fee") in moved(card.drift(table.assign(fee=1000)))


def test_the_decisions_of_a_model_of_unknown_size_are_not_judged(bayes):
    class Own:
        predict, request = bayes.model_.predict, bayes.model_.request

        def learn(self, problem, rng):
            return Learned(self)

    own = PolicyClassifier(Own()).fit(X, Y)
    assert checks(own.drift(shifted("unit")))["action", "bad"].p_value is None
    Own.n_parameters = 10
    assert ("action", "bad") in moved(own.drift(shifted("unit")))


def test_an_edit_without_data_keeps_what_still_holds(model):
    edited = model.with_rules(RULES.replace("region = v2", "visits > 2"))
    drift = edited.drift(NEW.assign(visits=NEW["visits"] + 1))
    assert moved(drift) == {("values", "visits")}
    assert [c.name for c in drift.checks if c.kind in ("rule", "action")] == ["rule 1", "rule 2"]
    assert "no training shares for rule 3, 4, nor for the decisions" in str(drift)
    assert checks(model.with_default("bad").drift(NEW))["action", "bad"].then == 1


def test_a_prevalence_is_expected_at_the_precision_of_the_real_rows():
    rng = np.random.default_rng(0)
    model = PolicyClassifier("cs-bayes", prevalence={"bad": 0.03}).fit(*balanced(400, rng))
    drift = model.drift(rare(20_000, rng)[0])
    assert not drift.moved
    assert f"as far as {200 / 0.97:.0f} rows" in str(drift)
    assert model.drift(balanced(400, rng)[0]).moved


def test_whole_weights_are_repeated_rows_and_relative_ones_are_not(model):
    few = shifted("0.5 sd")[:20].assign(w=50)
    repeated = model.drift(few.loc[few.index.repeat(50)])
    assert model.drift(few, weight_column="w").checks == repeated.checks
    relative = model.drift(few, weight_column="w", weights_as="relative")
    assert relative.checks == model.drift(few).checks


def test_a_fold_is_not_profiled():
    with on_a_fold():
        assert PolicyClassifier("cs-bayes").fit(X, Y).fitted_.profile is None


def test_the_profile_is_saved(model, tmp_path):
    model.save(tmp_path / "model.json")
    assert PolicyClassifier.load(tmp_path / "model.json").drift(NEW) == model.drift(NEW)


@pytest.mark.parametrize(
    "damage",
    [
        lambda p: p.update(cases=0),
        lambda p: p.update(unit=0),
        lambda p: p.update(unit=1e-300),
        lambda p: p.update(actions=[0, 0]),
        lambda p: p["parts"].pop(),
        lambda p: p["actions"].pop(),
        lambda p: p["columns"].append(p["columns"][0]),
        lambda p: p["columns"][0].update(name="height"),
        lambda p: p["columns"][0].update(gaps=-1),
        lambda p: p["columns"][0].update(gaps=5000),
        lambda p: p["columns"][0]["cuts"].reverse(),
        lambda p: p["columns"][0]["counts"].pop(),
        lambda p: p["columns"][3].update(cuts=[1]),
    ],
)
def test_a_damaged_profile_is_refused(model, damage, tmp_path):
    model.save(file := tmp_path / "model.json")
    damage((document := json.loads(file.read_text()))["profile"])
    file.write_text(json.dumps(document))
    with pytest.raises(InputError, match="is damaged"):
        PolicyClassifier.load(file)


@pytest.mark.parametrize("file", sorted(OLD.glob("*.json")), ids=lambda file: file.stem)
def test_a_format_1_model_gets_what_its_counts_allow(file):
    model = PolicyClassifier.load(file)
    table = read_table(OLD / "simulated-cases.csv", reading=model.fitted_.reading)
    drift = model.drift(table.assign(hue="mauve", amount=0))
    assert drift.moved
    assert "it is of format 1" in drift.notes[-1]
    assert "gaps" not in set(drift.table()["kind"])


def test_the_counts_behind_naive_bayes_are_worked_out(bayes):
    old = PolicyClassifier()._adopt(attrs.evolve(bayes.fitted_, profile=None))
    values = old.drift(X).table().query("kind == 'values'")
    assert {"a", "amount", "region"} <= set(values["name"])
    assert values["then"].tolist() == pytest.approx(values["now"].tolist())


def test_a_model_from_tables_expects_their_shares():
    fever = {"ill": {"yes": 0.9, "no": 0.1}, "well": {"yes": 0.1, "no": 0.9}}
    model = bayes_from_tables({"ill": 0.25, "well": 0.75}, {"fever": fever})
    drift = model.drift(pd.DataFrame({"fever": ["yes"] * 99 + ["no"]}))
    assert drift.findings[0].then in (pytest.approx(0.3), pytest.approx(0.7))
    assert "made from tables" in str(drift)
    assert not model.drift(pd.DataFrame({"fever": ["yes", "no", "no"] * 1000}))


@pytest.mark.parametrize("weight", [1e-9, 1e17])
def test_weights_of_any_scale_give_a_profile_that_loads(model, weight, tmp_path):
    with warnings.catch_warnings(action="ignore"):
        model.with_rules(RULES, X, Y, sample_weight=np.full(len(X), weight)).save(
            tmp_path / "model.json"
        )
    assert not PolicyClassifier.load(tmp_path / "model.json").drift(X)
