"""Groups and times, through every policy's own validation, caps, comparisons and model files."""

import json

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.optimize import minimize
from scipy.stats import beta
from sklearn.model_selection import GroupKFold, KFold, cross_validate
from sklearn.tree import DecisionTreeClassifier

from evaluators import Problem, compare, splits
from evaluators.bounds import independent_cases
from evaluators.expectation import expected_cost
from policies import Capped, Goal, Holdout, Icet, Limits, Loop, PolicyClassifier
from policies.auto import ensembles
from policies.auto.teacher import _regressed
from policies.registry import POLICIES
from rulelearn import InputError, InputWarning

BAD_OK = "bad", "ok"
BY = {"group": {"group_column": "who"}, "time": {"time_column": "day"}}
BY["both"] = BY["group"] | BY["time"]


def copies(groups=30, size=4, signal=0.0, seed=0):
    """Simulated, shuffled rows. Those of a group are near copies, with the group's class."""
    rng = np.random.default_rng(seed)
    who = rng.permutation(np.repeat(np.arange(groups), size))
    bad = np.arange(groups) % 2 == 1
    values = (rng.normal(size=(groups, 3)) + signal * bad[:, None])[who]
    X = pd.DataFrame(values + rng.normal(0, 0.001, values.shape), columns=list("abc"))
    day = who * 20 // groups + rng.integers(3, size=len(who))
    return X.assign(who=who, day=day), pd.Series(np.where(bad[who], "bad", "ok"), name="y")


X, Y = copies(signal=2)


def apart(train, test, options):
    if "group_column" in options:
        assert not set(train["who"]) & set(test["who"])
    if "time_column" in options:
        assert train["day"].max() < test["day"].min()


@pytest.fixture
def seen(monkeypatch):
    """The table's rows on each side of every split that is made of a problem."""
    found, depth, ordered, in_order = [], [], [], Problem.in_order

    def ordering(problem, **options):
        ordered.append(in_order(problem, **options))
        return ordered[-1]

    def spy(function):
        def spying(rows, *rest):
            depth.append(None)
            made = function(rows, *rest)
            depth.pop()
            if not depth:
                positions = getattr(rows, "positions", ordered[0].positions)  # or a cap's keys
                for split in made if isinstance(made, list) else [made]:
                    found.append([X.iloc[positions[side]] for side in split])
            return made

        return spying

    monkeypatch.setattr(Problem, "in_order", ordering)
    for name in ("folds", "holdout", "sample"):
        monkeypatch.setattr(splits, name, spy(getattr(splits, name)))
    for module in ("policies.testcost.trees.icet", "policies.constraints.cap.policy"):
        monkeypatch.setattr(f"{module}.holdout", splits.holdout)
    return found


SHORT = Limits(rounds=1)
QUICK = {
    "loop": Loop(stop=SHORT),
    "holdout": Loop(critic=Holdout(), stop=SHORT),
    "icet": Icet(population=2, generations=2),
    "goal": Goal("eg2", min_accuracy=0.6),
    "cap": Capped({BAD_OK: 0.5}, policy=Loop(stop=SHORT), steps=0),
}
VALIDATING = "auto", "points", "flowchart", "adaptive", "icet", "hill-climb", "widen-beam"


@pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")
@pytest.mark.parametrize(
    ("name", "policy", "by"),
    [
        *((name, policy, "both") for name, policy in QUICK.items()),
        *(
            pytest.param(name, policy, by, marks=pytest.mark.slow)
            for name, policy in [*POLICIES.items(), *QUICK.items(), ("capacity", "auto")]
            for by in BY
        ),
    ],
)
def test_every_inner_split_keeps_to_them(seen, name, policy, by):
    limit = {"bad": 0.2} if name == "capacity" else None
    model = PolicyClassifier(policy, max_share=limit, **BY[by]).fit(X, Y)
    assert seen or name not in (*QUICK, *VALIDATING, "capacity")
    for train, test in seen:
        apart(train, test, BY[by])
    assert len(model.predict(X.drop(columns=list(BY[by].values())))) == len(X)


@pytest.mark.parametrize("key", ["who", "day"])
def test_the_teachers_folds_have_whole_groups_or_periods(key):
    keys = splits.Keys(np.zeros(len(X), int), *([None] * (key == "day")), X[key].to_numpy())
    folds = list(ensembles.folds(len(X), keys, np.random.default_rng(0)))
    assert sorted(row for _, asked in folds for row in asked) == list(range(len(X)))
    assert not any(set(X[key].iloc[seen]) & set(X[key].iloc[asked]) for seen, asked in folds)


def test_the_teachers_regression_leaves_folds_out_as_it_leaves_rows_out():
    rng = np.random.default_rng(0)
    table, targets, weights = rng.normal(size=(9, 3)), rng.normal(size=(9, 2)), rng.random(9) + 1
    singles = list(KFold(9).split(table))
    by_row, by_fold = (_regressed(table.copy(), targets, weights, f) for f in ([], singles))
    assert by_fold == pytest.approx(by_row)


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["auto", "points", "flowchart"])
def test_the_estimate_is_optimistic_on_near_copies_unless_told_of_groups(policy):
    rows, y = copies(60, 8)  # the class is a coin's toss, so every model costs 0.5
    rows = rows.drop(columns="day")
    assert PolicyClassifier(policy, ignore=["who"]).fit(rows, y).estimate_.high < 0.45
    honest = PolicyClassifier(policy, group_column="who").fit(rows, y).estimate_
    assert honest.low < 0.5 < honest.high


def test_a_comparison_is_optimistic_on_near_copies_unless_told_of_groups():
    rows, y = copies(60)
    tree, options = DecisionTreeClassifier(), {"repeats": 1, "ignore": ["day"]}
    leaky = compare(tree, rows.drop(columns="who"), y, **options).summary.loc[0]
    honest = compare(
        tree, rows.assign(who=y + rows["who"].astype(str)), y, **options, **BY["group"]
    )
    assert leaky["cost_high"] < 0.2
    assert honest.summary.loc[0, "cost_low"] < 0.5 < honest.summary.loc[0, "cost_high"]
    assert "keeps the 60 groups of who whole" in honest.method
    assert honest.scheme == "5 stratified folds, with the groups of who kept apart"


def test_an_interval_of_copies_is_that_of_one_row_of_each():
    def interval(size, groups):
        who = np.repeat(np.arange(200), size)
        rows = Problem.of(who[:, None], who % 2, groups=who if groups else None)
        wrong = (who < 40).astype(float)
        found = expected_cost(rows.outcome(rows.labels ^ (who < 40)), wrong, [], rows)
        return found.low, found.high

    assert interval(5, groups=True) == pytest.approx(interval(1, groups=False), abs=0.002)
    assert np.ptp(interval(5, groups=False)) < 0.5 * np.ptp(interval(5, groups=True))


def test_an_interval_in_time_holds_the_cost_of_each_period():
    order = np.arange(2000)
    rows = Problem.of(order[:, None], order % 2, times=order)
    wrong = order % 10 < np.where(order // 200 % 2, 1, 3)  # periods cost 0.3 and 0.1 in turn
    found = expected_cost(rows.outcome(rows.labels ^ wrong), wrong.astype(float), [], rows)
    assert found.low < 0.1 < 0.3 < found.high < 0.6


def test_a_critics_own_leaky_split_is_refused():
    def halves(trainer, problem, rng):
        return trainer.validate([np.array_split(np.arange(len(problem)), 2)])

    for critic in (halves, Holdout(range(40))):
        with pytest.raises(InputError, match="has a group on both sides"):
            PolicyClassifier(Loop(critic=critic), **BY["group"]).fit(X, Y)


class Telling:
    """A policy that keeps the problems that it is given."""

    problems = []  # noqa: RUF012

    def learn(self, problem, rng):
        self.problems.append(problem)
        return POLICIES["cs-bayes"].learn(problem, rng)


@pytest.fixture
def told():
    Telling.problems.clear()
    return Telling.problems


@pytest.mark.filterwarnings("ignore:in . of . splits")
def test_groups_beside_the_table_reach_the_policy(told):
    rows, who = X[["a"]].assign(copy=X["who"]), X["who"].to_numpy()
    compare(Telling(), rows, Y, cv=GroupKFold(2), groups=who)
    with sklearn.config_context(enable_metadata_routing=True):
        cross_validate(
            PolicyClassifier(Telling()), rows, Y, cv=GroupKFold(2), params={"groups": who}
        )
    assert len(told) == 4
    for problem in told:
        assert problem.groups.tolist() == pd.factorize(problem.cases.column("copy"))[0].tolist()


@pytest.mark.filterwarnings("ignore:in . of . splits")
def test_a_fold_reads_dates_as_the_whole_table_does(told):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(
        np.array([1, 31, 32, 50])[X["who"] % 4], "D"
    )
    result = compare(Telling(), X.assign(day=days.strftime("%d/%m/%Y")), Y, time_column="Day")
    assert [len(np.unique(problem.times)) for problem in told] == [1, 2, 3]
    assert all(days[train].max() < days[test].min() for train, test in result.splits)
    assert "3 folds by forward chaining" in result.method


@pytest.mark.filterwarnings("ignore:in . of . splits")
@pytest.mark.parametrize("by", BY)
@pytest.mark.parametrize("sizes", [{"folds": 2}, {"train_size": 40, "test_size": 20, "repeats": 2}])
def test_a_comparisons_splits_keep_to_them(told, by, sizes):
    result = compare(Telling(), X, Y, **BY[by], **sizes)
    for train, test in result.splits:
        apart(X.iloc[train], X.iloc[test], BY[by])
    assert len({tuple(test) for _, test in result.splits}) == len(result.splits) > 1
    assert not set(told[0].schema.names) & set(BY[by].values())


def test_repeats_of_the_same_splits_are_left_out():
    with pytest.warns(InputWarning, match="3 of the 4 repeats gave the same splits"):
        result = compare("cs-bayes", X.assign(who=X["who"] % 3), Y, repeats=4, **BY["group"])
    assert len(result.splits) == 3


@pytest.mark.filterwarnings("ignore:.* holds only runs of other data")
def test_a_checkpoint_tells_other_groups_apart_on_the_same_splits(tmp_path):
    cv = [(X["who"] < 20, X["who"] >= 20)]
    for groups in (X["who"], X["who"], X["who"] // 2):
        compare("cs-bayes", X, Y, cv=cv, groups=groups, checkpoint=tmp_path / "c")
    assert len((tmp_path / "c").read_text().splitlines()) == 1 + 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group_column": "whom"}, "no group column 'whom'"),
        ({"time_column": "Y"}, "'y' is the target"),
        ({"group_column": "gappy"}, "'gappy' is blank in 1 of 120 rows, first in row 3"),
        ({"time_column": "same"}, "no later ones"),
        ({"group_column": "who", "folds": 31}, "30 groups of who cannot make 31 folds"),
        ({"time_column": "day", "repeats": 2}, "repeats would add no evidence"),
        ({"time_column": "day", "test_size": 0.4, "repeats": 4}, "there is room for"),
        ({"time_column": "day", "cv": KFold(2)}, "split 1 tests on a row that is no later"),
        ({"group_column": "who", "groups": X["day"]}, "other groups were given too"),
        ({"groups": "who"}, "name a column with group_column"),
    ],
)
def test_refusals(options, message):
    rows = X.assign(same=1, gappy=X["who"].mask(X.index == 2))
    with pytest.raises(InputError, match=message):
        compare("cs-bayes", rows, Y, **options)


def test_a_cap_counts_copies_once(tmp_path):
    rows, y = copies(80, signal=9)
    model = PolicyClassifier("eg2", max_rate={BAD_OK: 0.2}, ignore=["day"], **BY["group"])
    (bound,) = model.fit(rows, y).certificate_.bounds
    assert (bound.cases, bound.groups, bound.errors) == (80, 20, 0)
    assert bound.bound == pytest.approx(beta.ppf(0.95, 1, 20))
    model.save(tmp_path / "m.json")
    loaded = PolicyClassifier.load(tmp_path / "m.json")
    assert (loaded.certificate_, loaded.group_column) == (model.certificate_, "who")
    with pytest.warns(InputWarning, match="160 true bad cases, which are in 40 groups"):
        assert not model.set_params(max_rate={BAD_OK: 0.05}).fit(rows, y).certificate_.met


def test_uneven_groups_are_worth_their_worst_case():
    sizes = np.array([9, 6, 6, 3, 1, 1, 1, 1])
    unseen = {"type": "eq", "fun": lambda chances: np.log1p(-chances).sum() - np.log(0.05)}
    shares, start = sizes / sizes.sum(), np.full(8, 0.3)
    worst = -minimize(lambda q: -shares @ q, start, bounds=[(0, 0.99)] * 8, constraints=unseen).fun
    assert beta.ppf(0.95, 1, independent_cases(sizes, 0.95)) == pytest.approx(worst, abs=1e-3)


def test_the_commands_say_how_they_split(cli):
    rows, y = copies(80, signal=9)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rows["day"], "D")
    names = ["7", "007", *map(str, range(10, 88))]
    rows.assign(y=y, day=days.dt.strftime("%d/%m/%Y"), who=np.take(names, rows["who"])).to_csv(
        "t.csv", index=False
    )
    table = "t.csv", "--target", "y", "--policy", "eg2", "--group", "WHO", "--time", "Day"
    cli("fit", *table, "--max-rate", "bad:ok=30%", "-o", "m.json")
    shown = cli("show", "m.json", "--report", "r.html").stdout
    with open("r.html") as report:
        for text in (shown, report.read()):
            assert "none of the 80 groups of who on both sides" in text
            assert "holds only while new cases are like that period" in text
    record = json.loads(cli("show", "m.json", "--json").stdout)["splitting"]
    assert record == {**BY["both"], "groups": 80, "first": "2024-01-01", "last": "2024-01-22"}
    assert json.loads(cli("compare", *table, "--folds", 2, "--json").stdout)["splitting"] == record
    assert cli("predict", "m.json", "-", input="a,b,c\n9,9,9\n").stdout.count("bad") == 1
