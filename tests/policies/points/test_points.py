"""`points` on simulated tables whose true risks are known."""

import itertools

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Per, Tradeoff
from policies import Goal, Points, PolicyClassifier, read_rules
from rulelearn import Condition, InputError, InputWarning, Line, Rule

COSTS = Costs({("bad", "ok"): 5, ("ok", "bad"): 1})
WEIGHTS = {"a": 2.0, "b": 1.5, "c": 1.0, "d": 1.0, "e": -1.5}


def table(rows, seed=0):
    """Five flags and a debt add to the log odds; `noise` does not."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({name: rng.random(rows) < 0.4 for name in WEIGHTS})
    X = X.assign(debt=rng.integers(0, 10, rows), noise=rng.integers(0, 10, rows))
    odds = X[list(WEIGHTS)].to_numpy() @ list(WEIGHTS.values()) + 1.5 * (X["debt"] > 6) - 3.5
    risk = 1 / (1 + np.exp(-odds.to_numpy()))
    return X, pd.Series(np.where(rng.random(rows) < risk, "bad", "ok")), risk


X, y, _ = table(2000)
NEW, TRUTH, RISK = table(6000, seed=1)


def fit(costs=COSTS, X=X, y=y, *, weights=None, options=(), **settings):
    return PolicyClassifier(Points(**settings), costs, **dict(options)).fit(X, y, weights)


@pytest.fixture(scope="module")
def model():
    return fit(size=6)


def expected_cost(decided, miss=5):
    return np.where(decided == "bad", 1 - RISK, miss * RISK).mean()


def test_it_finds_the_planted_lines_and_nearly_the_least_cost(model):
    lines = {line.conditions[0].attribute: line.points[0] for line in model.model_.lines}
    assert set(lines) == {*WEIGHTS, "debt"}
    assert lines["a"] > lines["c"] > 0
    assert expected_cost(model.predict(NEW)) < 1.02 * np.minimum(1 - RISK, 5 * RISK).mean()


def test_the_risks_are_calibrated_and_rise_with_the_total(model):
    rows = pd.DataFrame({"said": model.predict_proba(NEW)[:, 0], "true": RISK})
    by_total = rows.groupby(model.explain(NEW)["total"])
    assert (by_total["said"].nunique() == 1).all()
    assert by_total["said"].first().is_monotonic_increasing
    assert (rows["said"] - by_total["true"].transform("mean")).abs().mean() < 0.025


def test_the_estimate_is_near_the_true_cost_and_does_not_understate_it(model):
    """Here the card beats the smooth model, so the interval's low end can be above the truth."""
    truth = expected_cost(model.predict(NEW))
    assert truth < model.estimate_.high
    assert model.estimate_.cost == pytest.approx(truth, rel=0.15)


def test_each_total_gets_the_action_of_least_expected_cost():
    model = fit(Costs({("bad", "ok"): 10, ("ok", "bad"): 3, ("*", "review"): 1}), size=6)
    bad = model.predict_proba(NEW)[:, 0]
    costs = pd.DataFrame({"ok": 10 * bad, "bad": 3 * (1 - bad), "review": 1.0})
    assert model.model_.cutoffs.actions == ("ok", "review", "bad")
    assert model.predict(NEW).tolist() == costs.idxmin(axis=1).tolist()


@pytest.mark.parametrize("ignore", [(), ["amount"]])
def test_a_rows_own_costs_decide(ignore):
    amounts = np.random.default_rng(2).choice([1, 4, 30], len(NEW))
    costs = Costs({("bad", "ok"): Per("amount"), ("ok", "bad"): 1})
    model = fit(costs, X.assign(amount=amounts[: len(X)]), size=6, options={"ignore": ignore})
    new = NEW.assign(amount=amounts)
    bad = model.predict_proba(new)[:, 0]
    assert ((model.predict(new) == "bad") == (amounts * bad > 1 - bad + 1e-9)).all()
    best = np.minimum(1 - RISK, amounts * RISK).mean()
    assert expected_cost(model.predict(new), amounts) < 1.05 * best


def test_each_of_three_classes_has_a_column_and_costs_move_the_decision():
    labels = y.where(~(X["e"] & X["d"]), "odd")
    even = fit(None, y=labels, size=8)
    assert even.model_.points.shape[1] == 3
    assert ((even.predict(NEW) == "odd") == (NEW["e"] & NEW["d"])).all()
    wary = fit(Costs({("*", "*"): 1, ("bad", "ok"): 8}), y=labels, size=8)
    matrix = np.array([[0, 1, 8], [1, 0, 1], [1, 1, 0]])
    risks = wary.predict_proba(NEW) @ matrix
    taken = risks[np.arange(len(NEW)), np.searchsorted(wary.classes_, wary.predict(NEW))]
    assert np.allclose(taken, risks.min(axis=1))
    assert np.mean(wary.predict(NEW) == "bad") > 2 * np.mean(even.predict(NEW) == "bad")


@pytest.mark.parametrize(("size", "longest"), [(0, 3), (2, 3), (4, 2), (9, 1)])
def test_size_and_line_length_are_kept(size, longest):
    model = fit(size=size, max_conditions=longest)
    assert min(size, 5) <= model.size_ <= size
    assert all(len(line.conditions) <= longest for line in model.model_.lines)


def test_every_line_holds_for_min_cases():
    rare = np.arange(len(X)) < 60
    data = {"X": X.assign(rare=rare), "y": y.mask(rare, "bad"), "size": 10}
    free, kept = (fit(**data, min_cases=n).rules_["covers"].min() for n in (None, 700))
    assert free < 700 <= kept


@pytest.mark.parametrize("toward", ["bad", "ok"])
def test_monotone_holds_for_every_case_even_against_the_data(toward):
    labels = y.mask(X["debt"].between(3, 4) & X["a"], "ok").mask(X["debt"] == 0, "bad")
    grid = itertools.product(*[[False, True]] * 5, [0, 9], range(10))
    grid = pd.DataFrame(grid, columns=[*WEIGHTS, "noise", "debt"])

    def falls(**settings):
        risks = fit(y=labels, size=10, toward=toward, **settings).predict_proba(grid)[:, 0]
        return (np.diff(risks.reshape(-1, 10)) < 0).any()

    assert falls()
    assert not falls(monotone={"debt": "bad"})


def test_monotone_overrides_a_cost_that_rises_against_it():
    costs = Costs({("bad", "ok"): 10, ("ok", "bad"): Per("debt", plus=0.1)})
    model = fit(costs, size=6, monotone={"debt": "bad"})
    low, high = (model.predict(NEW.assign(debt=debt)) == "bad" for debt in (0, 6))
    assert low.any()
    assert (high >= low).all()


def test_locked_lines_keep_their_points_and_the_others_are_scaled_to_them():
    start = read_rules("More points lead to bad.\nfirst: +12 a = true LOCKED", X, y)
    model = fit(start=start, size=6)
    first, *others = model.model_.lines
    assert str(first) == '"first": +12 a = true'
    assert all(3 <= abs(line.points[0]) <= 12 for line in others)
    assert expected_cost(model.predict(NEW)) < 1.03 * np.minimum(1 - RISK, 5 * RISK).mean()


def test_a_locked_line_stays_though_it_is_useless_or_runs_the_other_way():
    line = Line([Condition("noise", ">", 4.5)], -3, locked=True)
    for labels in (y, y.sample(frac=1, random_state=0)):
        assert line in fit(y=labels, start=[line], size=4).model_.lines
    start = read_rules("More points lead to ok.\n+5 e = true LOCKED", X, y)
    assert fit(start=start, size=3).model_.toward == "ok"


def test_a_locked_rule_becomes_a_line_with_a_warning():
    rule = Rule([Condition("e", "=", True)], "ok", locked=True)
    with pytest.warns(InputWarning, match="other lines can outweigh"):
        first = fit(start=[rule], size=4).model_.lines[0]
    assert first.conditions == rule.conditions
    assert first.points[0] < 0


LOCKED = [Line([Condition("debt", ">", 8), Condition("a", "=", True)], 2, locked=True)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"start": LOCKED, "size": 1}, "have 2 conditions, and size is 1"),
        ({"start": LOCKED, "min_cases": 500}, r"holds for \d+ cases, and min_cases is 500"),
        ({"start": LOCKED, "monotone": {"debt": "ok"}}, "goes against monotone"),
        ({"start": [Line([Condition("dept", ">", 1)], 1, True)]}, "no attribute 'dept'"),
        ({"start": [Line([], [1, 2, 3])]}, "needs one number"),
        ({"start": "+1 a = true"}, "start takes a Scorecard"),
        ({"toward": "worse"}, "worse"),
        ({"max_conditions": 4}, "1, 2 or 3"),
    ],
)
def test_what_cannot_be_kept_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        fit(**settings)


@pytest.mark.parametrize("toward", ["bad", "ok"])
def test_a_blank_never_makes_a_case_look_safer(toward):
    model = fit(size=8, toward=toward)
    whole = model.predict_proba(NEW)[:, 0]
    for name in NEW:
        assert (model.predict_proba(NEW.assign(**{name: None}))[:, 0] >= whole).all()
    assert "missing" not in str(fit(size=8, gaps="fail").model_)


def test_real_gaps_score_as_the_rows_show():
    gappy = X.assign(debt=X["debt"].mask((y == "ok") & (np.arange(len(X)) % 4 == 0)))
    blank = NEW.assign(debt=np.nan)
    assert np.mean(fit(X=gappy, size=8).predict(blank) == "bad") < 0.1


def test_with_equal_costs_a_blank_scores_as_the_usual_case():
    labels = np.where(X["debt"] > 7, "bad", "ok"), np.where(X["debt"] > 1, "bad", "ok")
    blank = NEW[:1].assign(debt=np.nan)
    assert [fit(None, y=one, size=1).predict(blank)[0] for one in labels] == ["ok", "bad"]


def test_weights_count_as_repeats():
    model = fit(None, weights=np.where(y == "bad", 5, 1), size=6)
    assert expected_cost(model.predict(NEW)) < 1.03 * np.minimum(1 - RISK, 5 * RISK).mean()
    assert model.predict_proba(NEW)[:, 0].mean() > 1.5 * RISK.mean()


def test_noise_gives_an_empty_card_with_the_base_rate():
    model = fit(y=y.sample(frac=1, random_state=0))
    assert model.size_ == 0
    assert model.predict_proba(NEW[:1])[0, 0] == pytest.approx(np.mean(y == "bad"), abs=0.001)


@pytest.mark.slow
def test_a_score_and_a_goal_move_the_cutoff(model):
    accurate = fit(size=6, score=Tradeoff(accuracy=1, cost=0))
    goal = PolicyClassifier(Goal(Points(size=4), min_accuracy=0.78), COSTS).fit(X[:600], y[:600])
    assert model.score(NEW, TRUTH) < 0.76 < goal.score(NEW, TRUTH)
    assert accurate.score(NEW, TRUTH) > 0.8


def test_its_loop_learns_the_same_card(model):
    assert PolicyClassifier(Points(size=6).loop, COSTS).fit(X, y).model_ == model.model_


def test_it_prefers_the_cheaper_of_two_equal_tests_and_buys_only_in_doubt():
    errors = {("bad", "ok"): 500, ("ok", "bad"): 100}
    for cheap, dear in (("a", "twin"), ("twin", "a")):
        prices = dict.fromkeys(WEIGHTS, 1) | {cheap: 1, dear: 8}
        model = fit(Costs(errors, tests=prices), X.assign(twin=X["a"]), size=6)
        tested = {c.attribute for line in model.model_.lines for c in line.conditions}
        assert tested & {cheap, dear} == {cheap}
    new = NEW.assign(twin=NEW["a"])
    bought = model.evaluate_buying(new, TRUTH).model
    assert bought.test_cost < 0.8 * len(tested & set(prices))
    assert bought.error_cost < 1.02 * model.evaluate(new, TRUTH).cost
    assert model.estimate_.tests == pytest.approx(bought.test_cost, rel=0.1)


def test_a_cap_is_certified_and_holds(tmp_path):
    line = Line([Condition("e", "=", True)], -4, locked=True)
    settings = {"size": 5, "min_cases": 400, "start": [line], "monotone": {"debt": "bad"}}
    model = fit(None, **settings, options={"max_rate": {("bad", "ok"): 0.1}})
    passed = model.predict(NEW) == "ok"
    assert model.certificate_.met
    assert 0.02 < RISK[passed].sum() / RISK.sum() < 0.1
    assert line in model.model_.lines
    assert model.size_ <= 5
    assert model.rules_["covers"].min() >= 400
    model.save(tmp_path / "m.json")
    assert PolicyClassifier.load(tmp_path / "m.json").certificate_ == model.certificate_
    assert model.with_rules(model.to_text().replace("-4 ", "-5 ")).certificate_ is None


@pytest.mark.slow
def test_a_cap_on_one_of_three_classes_keeps_each_column_with_its_class():
    labels = pd.Series(np.where(X["debt"] > 5, "x", np.where(X["debt"] < 3, "y", "z")))
    model = fit(None, y=labels, size=3, options={"max_rate": {("x", "z"): 0.05}, "rate_of": "all"})
    assert model.certificate_.met
    assert model.score(X, labels) == 1


def test_a_cap_that_cannot_be_certified_leaves_an_empty_card():
    with pytest.warns(InputWarning, match="always predicts bad"):
        model = fit(None, X[:100], y[:100], options={"max_rate": {("bad", "ok"): 0.01}})
    assert model.explain(NEW[:1])[["prediction", "total"]].to_numpy().tolist() == [["bad", 0]]


@pytest.mark.parametrize("rows", [1, 2, 7, 30])
def test_tiny_tables(rows):
    labels = np.where(X["a"][:rows], "bad", "ok")
    model = fit(None, X[:rows], labels)
    assert model.predict_proba(NEW[:3]).sum(axis=1) == pytest.approx(1)
    assert rows < 7 or model.score(X[:rows], labels) == 1


def test_a_line_is_turned_round_unless_nearly_all_would_score_it():
    labels = np.where(X["e"] | (X["debt"] == 9), "ok", "bad")
    card = fit(None, y=labels, size=2, max_conditions=1, toward="bad", gaps="fail").model_
    signs = {line.premise: np.sign(line.points[0]) for line in card.lines}
    assert signs == {"e = false": 1, "debt > 8": -1}


def test_lines_that_differ_only_in_a_few_gaps_are_joined():
    debt = X["debt"].mask(np.arange(len(X)) < 9)[:200]
    labels = np.where((debt > 5) | (np.arange(200) < 4), "bad", "ok")
    lines = fit(X=debt.to_frame(), y=labels, size=6).model_.lines
    assert len({line.conditions for line in lines}) == len(lines)
