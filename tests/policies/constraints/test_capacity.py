"""Limits on shares, on simulated customers whose chances of buying are known."""

import attrs
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import clone

from domains import load
from evaluators import Costs, Learned, Per, Problem
from evaluators.splits import on_a_fold
from policies import Auto, Capacity, Capped, Goal, Points, PolicyClassifier
from policies.auto.learner import VOCABULARY
from policies.constraints.capacity.changes import Scanner
from policies.constraints.capacity.kinds import Shape, changes_of
from policies.constraints.capacity.rows import ShareRows
from policies.loop.guarantees import guarantees_of
from policies.registry import POLICIES
from policies.testcost.trees.greedy import CostTree
from policies.testing import check_policy
from rulelearn import Condition, InputError, InputWarning, Rule, RuleSet

ERRORS = {("yes", "no"): 19, ("no", "yes"): 1}
COSTS, TENTH = Costs(ERRORS), {"yes": 0.1}
slow = pytest.mark.slow


def customers(rows, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"visits": rng.normal(size=rows).round(2), "age": rng.integers(20, 70, rows)})
    X["plan"], X["spend"] = rng.choice([*"abcd"], rows), rng.lognormal(3, 1, rows).round()
    chance = expit(1.5 * X["visits"] + (X["plan"] == "a") - 2.2).to_numpy()
    X.loc[rng.random(rows) < 0.05, "age"] = np.nan
    return X, np.where(rng.random(rows) < chance, "yes", "no"), chance


X, y, _ = customers(2000, 0)
NEW, NEW_Y, CHANCE = customers(40_000, 1)


def name(policy):
    return policy if isinstance(policy, str) else type(policy).__name__


def fitted(policy, max_share=TENTH, costs=COSTS, rows=2000, **options):
    """Without the estimate, which takes as long again."""
    with on_a_fold():
        model = PolicyClassifier(policy, costs, max_share=max_share, **options)
        return model.fit(X[:rows], y[:rows])


@pytest.fixture(scope="module")
def model():
    return PolicyClassifier(Auto(size=4), COSTS, max_share=TENTH).fit(X, y)


def test_new_cases_keep_the_limit_and_are_nearly_the_best_tenth(model):
    called = model.predict(NEW) == "yes"
    assert 0.085 < called.mean() <= 0.105
    assert CHANCE[called].mean() > 0.95 * np.sort(CHANCE)[-4000:].mean()
    assert model.size_ <= 4


def test_its_figures_can_be_recomputed(model):
    (limit,) = model.limits_
    assert limit.share == pytest.approx((model.predict(X) == "yes").mean())
    # The smooth model shrinks high chances towards the mean, so the worth runs low.
    assert limit.worth == pytest.approx(20 * np.quantile(CHANCE, 0.9) - 1, rel=0.25)
    outcome = model.evaluate(NEW, NEW_Y)
    assert model.estimate_.low < outcome.cost < model.estimate_.high
    assert (outcome.baseline_action, model.fitted_.training.baseline_action) == ("no", "no")
    assert model.estimate_.constant == pytest.approx(19 * (y == "yes").mean())
    false_alarm = outcome.cost_ranges()[0]
    hits, alarms = outcome.confusion[1, 1], outcome.confusion[0, 1]
    assert false_alarm["high"] == pytest.approx(19 * hits / alarms)


def test_the_limit_outlasts_saving_and_editing(model, tmp_path):
    model.save(tmp_path / "model.json")
    loaded = PolicyClassifier.load(tmp_path / "model.json")
    assert (loaded.limits_, clone(loaded).max_share) == (model.limits_, TENTH)
    assert loaded.with_default("yes", X, y).limits_[0].share > 0.5
    assert attrs.astuple(loaded.with_default("yes").limits_[0]) == ("yes", 0.1, None, None)


@pytest.mark.filterwarnings("ignore:a tie")
def test_allocate_takes_the_limit_by_default(model):
    assert (model.allocate(NEW[:1005])["prediction"] == "yes").sum() == 100


@pytest.mark.slow
@pytest.mark.parametrize(
    "policy",
    [
        Points(size=5, min_cases=60, monotone={"visits": "yes"}),
        CostTree(max_depth=3),
        pytest.param(Auto(min_cases=60, monotone={"visits": "yes"}), marks=slow),
        *(pytest.param(key, marks=slow) for key in POLICIES if key not in ("icet", "auto")),
    ],
    ids=name,
)
def test_any_policy_fills_the_room_and_keeps_its_guarantees(policy):
    model = fitted(policy)
    least = 0.05 if "bayes" in str(policy) else 0.085
    assert least < (model.predict(X) == "yes").mean() <= 0.1
    assert CHANCE[model.predict(NEW) == "yes"].mean() > 2 * CHANCE.mean()
    if not isinstance(policy, str):
        assert guarantees_of(policy).breach(model.model_, Problem.of(X, y, COSTS)) is None


def test_a_limit_that_does_not_bind_changes_nothing():
    free, limited = (fitted(CostTree(max_depth=2), share) for share in (None, {"yes": 0.95}))
    assert limited.model_ == free.model_
    assert limited.limits_[0].worth == 0


@slow
def test_two_limits_with_a_review():
    costs = Costs({**ERRORS, ("no", "yes"): 6, ("*", "review"): 1.5})
    model = fitted(Auto(size=5), {"review": 0.2, "yes": 0.02}, costs, rows=1000)
    shares = pd.Series(model.predict(X[:1000])).value_counts(normalize=True)
    assert 0.15 < shares["review"] <= 0.2
    assert shares.get("yes", 0) <= 0.02


@pytest.mark.slow
def test_two_limits_that_push_cases_to_each_other():
    car, limits = load("car"), {"acc": 0.1, "unacc": 0.75}
    with on_a_fold():
        model = PolicyClassifier("cs-bayes", max_share=limits).fit(car.X, car.y)
    shares = pd.Series(model.predict(car.X)).value_counts(normalize=True)
    assert all(0.7 * most < shares[action] <= most for action, most in limits.items())


@pytest.mark.slow
@pytest.mark.parametrize("policy", [Auto(size=3), Points(size=3)], ids=["auto", "points"])
def test_a_group_too_large_to_review_is_split(policy):
    """Those of plan a are all worth a review, and are better refused than accepted."""
    rng, costs = np.random.default_rng(0), Costs({**ERRORS, ("no", "yes"): 9, ("*", "review"): 1})
    labels = np.where((X["plan"] == "a") & (rng.random(len(X)) < 0.6), "yes", "no")[:600]
    with on_a_fold():
        model = PolicyClassifier(policy, costs, max_share={"review": 0.1}).fit(X[:600], labels)
    shares = pd.Series(model.predict(X[:600])[X["plan"][:600] == "a"]).value_counts() / 600
    assert set(shares.index) == {"review", "yes"}
    assert 0.06 < shares["review"] <= 0.1


@pytest.mark.slow
def test_costs_per_row_send_the_places_to_the_large_amounts():
    costs = Costs({("yes", "no"): Per("spend"), ("no", "yes"): 1})
    model = fitted(Points(size=3), costs=costs, rows=1000)
    called, losses = model.predict(NEW) == "yes", model.model_.losses
    assert np.array(losses.fixed) - losses.shadow_prices == pytest.approx(
        np.array([[0, 1], [0, 0]])
    )
    assert "that is not paid: it holds that action to its capacity" in model.to_text()
    assert 0.07 < called.mean() <= 0.105
    assert NEW["spend"][called].mean() > 2 * NEW["spend"].mean()


@slow
@pytest.mark.parametrize("policy", ["auto", "points", "flowchart"])
def test_with_prices_the_consultation_keeps_the_limit(policy):
    model = fitted(policy, costs=Costs(ERRORS, tests={"visits": 0.1, "plan": 0.05}))
    asked = model.consult(NEW.assign(visits=np.nan, plan=None), NEW)
    assert 0.08 < (asked["prediction"] == "yes").mean() <= 0.105


@slow
@pytest.mark.parametrize("seed", range(3))
def test_a_card_whose_gaps_lead_to_the_limited_action_buys_its_way_out(seed):
    errors = {("yes", "no"): 50, ("no", "yes"): 30, ("*", "review"): 1}
    costs = Costs(errors, tests={"visits": 1.5, "plan": 0.5})
    model = fitted(Points(size=5), {"review": 0.05}, costs, random_state=seed)
    asked = model.consult(X.assign(visits=np.nan, plan=None), X)
    assert 0.02 < (asked["prediction"] == "review").mean() <= 0.055


@pytest.mark.slow
def test_the_share_is_of_the_population_that_a_prevalence_describes():
    rows = np.append(np.flatnonzero(NEW_Y == "yes")[:700], np.flatnonzero(NEW_Y == "no")[:700])
    prevalence = {"yes": float(CHANCE.mean())}
    with on_a_fold():
        model = PolicyClassifier(Auto(size=3), COSTS, max_share=TENTH, prevalence=prevalence)
        model.fit(NEW.iloc[rows], NEW_Y[rows])
    assert 0.075 < (model.predict(NEW) == "yes").mean() <= 0.105


def test_it_warns_when_no_group_fits():
    with pytest.warns(InputWarning, match="uses under half of the room for 'yes'"):
        model = PolicyClassifier("cs-bayes", COSTS, max_share=TENTH).fit(X[["plan"]], y)
    assert set(model.predict(X[["plan"]])) == {"no"}
    assert model.estimate_.cost == pytest.approx(model.estimate_.constant)


@slow
def test_it_passes_check_policy():
    assert "keeps_its_limits" in check_policy(Capacity({"bad": 0.2}))


class Everyone:
    def learn(self, problem, rng):
        return Learned(RuleSet([], "yes", problem.actions))


@pytest.mark.parametrize("share", [0.1, 0])
def test_a_policy_that_ignores_costs_is_brought_within_the_limit(share):
    assert 0.8 * share <= (fitted(Everyone(), {"yes": share}).predict(X) == "yes").mean() <= share


@pytest.mark.parametrize("policy", [Auto(), Points(), CostTree(max_depth=3)], ids=name)
def test_each_change_has_the_effect_that_was_measured(policy):
    problem, rng = (
        Problem.of(X[:400], y[:400], Costs({**ERRORS, ("yes", "no"): 4})),
        np.random.default_rng(0),
    )
    model = policy.learn(problem, rng).model
    rows = ShareRows.of(problem, np.array([1]), np.array([0.1]), VOCABULARY, rng)
    scan, checked = Scanner(rows, model.predict(problem.cases)), 0
    for changes in changes_of(model, scan, Shape(99, 3, False)):
        for place in rng.permutation(len(changes.effects))[:2]:
            after = rows.figures(changes.made(place).predict(problem.cases))
            assert after - rows.figures(scan.now) == pytest.approx(changes.effects[place], abs=1e-9)
            checked += 1
    assert checked > 10


@pytest.mark.parametrize(
    ("max_share", "message"),
    [
        ({"yes": 10}, "a fraction from 0 to 1, such as 0.1 for a tenth, not 10"),
        ({"yes": -0.1}, "a fraction from 0 to 1"),
        ({"yes": float("nan")}, "a fraction from 0 to 1"),
        (0.1, "max_share takes {action: share}"),
        ({"yse": 0.1}, "'yse' is no known class or action"),
        ({"yes": 0.1, "YES": 0.2}, "repeated"),
        ({"yes": 0.1, "no": 0.5}, "leave some cases no action: .* only 60.0%"),
    ],
)
def test_bad_limits_are_refused(max_share, message):
    with pytest.raises(InputError, match=message):
        fitted("auto", max_share)


def test_a_locked_rule_over_the_limit_is_refused():
    start = [Rule([Condition("plan", "=", "a")], "yes", locked=True)]
    with pytest.raises(InputError, match=r"gives 'yes' to 2\d.\d% .* unlock"):
        fitted(Auto(start=start, size=1), rows=200)


@pytest.mark.parametrize(
    "make",
    [
        lambda: fitted("auto", max_rate={("yes", "no"): 0.1}),
        lambda: fitted(Goal(min_accuracy=0.8)),
        lambda: Goal(Capacity(TENTH), min_accuracy=0.8),
        lambda: fitted(Capped({("yes", "no"): 0.1}, policy=Capacity(TENTH)), None),
    ],
)
def test_other_constraints_are_refused(make):
    with pytest.raises(InputError, match="cannot be combined"):
        make()
