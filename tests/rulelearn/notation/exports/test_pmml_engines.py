"""Exported PMML, run by JPMML and by pypmml. Both need Java."""

import math
from datetime import datetime, timedelta

import attrs
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from domains import load
from evaluators import Costs
from policies import PolicyClassifier
from rulelearn import Condition, Line, Rule, RuleSet, Scorecard, read_table
from rulelearn.scorecards import Cutoffs, Losses, RiskTable
from tests import cards, exported
from tests.engines import ENGINES, scored, scorer
from tests.examples import examples
from tests.exported import assert_agrees, blanked, holding
from tests.released.stored import CASES, RELEASES
from tests.rule_sets import EVERY_CASE, rule_sets

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::rulelearn.InputWarning"),
    pytest.mark.parametrize("engine", ENGINES),
]
MODELS = exported.models()
SOME_CASES = EVERY_CASE[::7]
AWKWARD = [
    *('say "hi"', "it's", "R&D <b>", " padded ", "padded", "two  spaces", "a\\", "]]>", "--"),
    *("tab\tand\r\nline", "bell\a", "\x1b[0m", "nul\0", "Łódź 東京 🙂", "\u2028", " ", "NaN"),
]


def check(engine, model, X, proba=True):
    found = scored(engine, model.to_pmml(proba=proba), X)
    assert_agrees(model, X, found, proba)
    return found


def each_way(tests, X, priced=()):
    """A list, a vote and a card of these conditions: as predicates, and as expressions."""
    rules = [Rule([test], ["ok", "bad"][n % 2], 1 / (n + 1)) for n, test in enumerate(tests)]
    for evidence in ("first-match", "vote"):
        yield holding(RuleSet(rules, "ok", ["ok", "bad"], evidence), X, priced=priced)
    lines = [Line([test], n % 20 + 1) for n, test in enumerate(tests)]
    ranges = {"cutoffs": Cutoffs([3], ["ok", "bad"]), "risks": RiskTable([2], [0.1, 0.7])}
    yield holding(Scorecard(lines, ["ok", "bad"], ["ok", "bad"], **ranges), X)


@pytest.mark.parametrize("name", MODELS)
def test_every_kind_of_model(engine, name):
    model, X = MODELS[name]()
    check(engine, model, X)
    check(engine, model, X[:5], proba=False)


@examples(25)
@given(rules=rule_sets(), priced=st.sampled_from([(), ("order",)]))
def test_any_rules(engine, rules, priced):
    model = holding(rules, priced=priced)
    found = check(engine, model, SOME_CASES)
    if any(rules.names):
        names = [model.model_.names[number - 1] for number in found["rule"]]
        assert found["rule_name"].tolist() == names


@examples(25)
@given(card=cards.cards(), priced=st.sampled_from([(), ("order",)]))
def test_any_card(engine, card, priced):
    check(engine, holding(card, priced=priced), SOME_CASES)


def test_thresholds_are_exact_to_the_last_bit(engine):
    rng = np.random.default_rng(0)
    drawn = rng.normal(size=20) * 10.0 ** rng.integers(-25, 25, 20)
    cuts = sorted({*drawn.tolist(), 0, 0.1 + 0.2, -1e-7, 5, 1e16, 1e-300, 1e300})
    near = [math.nextafter(cut, toward) for cut in cuts for toward in (-math.inf, cut, math.inf)]
    X = pd.DataFrame({"x": [*near, -0.0, math.inf, -math.inf, math.nan]})
    for op, order in (("<=", cuts), ("<", cuts), (">=", cuts[::-1]), ("=", cuts)):
        for model in each_way([Condition("x", op, cut) for cut in order], X[:-3]):
            check(engine, model, X)


@pytest.mark.parametrize(
    ("trained", "given"),
    [
        (pd.Categorical(AWKWARD), [*AWKWARD, "bell", "new", "", "?", None]),
        (pd.Categorical([1, -20, 3]), [1, 1.0, "1", -20.0, 4, math.nan, None]),
        (pd.Categorical([2.5, 1e-5, 12345678]), [2.5, 1e-5, 12345678, 12345678.0, 2]),
        (pd.Categorical([*"CAB"], [*"CBA"], ordered=True), [*"ABCD", None]),
        ([True, False], [True, False, 1, 0.0, "TRUE", " no", "y", "maybe", "", None]),
    ],
)
def test_categories_however_they_are_given(engine, trained, given):
    X = pd.concat([pd.DataFrame({"x": trained})] * 3)
    values = X["x"].unique().tolist()
    equal = [Condition("x", "in", [value]) for value in values]
    other = [Condition("x", "not in", values[n:]) for n in range(len(values))]
    gap, later = Condition("x", "is missing"), pd.DataFrame({"x": pd.Series(given, dtype=object)})
    for tests in ([gap, *equal], other, [attrs.evolve(other[1], or_missing=True)]):
        for model in each_way(tests, X, priced="x"):
            pmml = model.to_pmml(proba=True)
            score = scorer(engine, pmml)
            found = pd.DataFrame([dict(score({"x": value})) for value in given], dtype=object)
            assert_agrees(model, later, found)


def test_the_markers_of_training_are_gaps(engine):
    written = pd.DataFrame({"x": ["1", "5", "-9", "n/a"], "c": ["a", "b", "none given", "?"]})
    X = read_table(written, missing=["-9", "none given"])
    tests = [Condition("x", "<=", 3), Condition("c", "!=", "b"), Condition("x", "is missing")]
    for model in each_way(tests, X):
        check(engine, model, written)


def test_a_group_matches_only_the_values_that_training_met(engine):
    X = pd.DataFrame({"x": ["a", "b", "c", None]})
    tests = [Condition("x", "in", ["c"]), Condition("x", "in", ["a", "c"], "group")]
    for model in each_way([*tests, Condition("x", "not in", ["c"])], X[:2]):
        check(engine, model, X)


def test_dates(engine):
    start, rng = datetime(1890, 1, 1), np.random.default_rng(0)
    cuts = [start + timedelta(seconds=int(n)) for n in rng.integers(0, 7e9, 12)]
    cuts += [datetime(2024, 2, 29), datetime(2000, 3, 1), datetime(2024, 3, 1, 9, 30, 0, 250_000)]
    near = [cut + timedelta(milliseconds=step) for cut in cuts for step in (-1, 0, 1)]
    written = ["2024-02-29", "20240229", "2024-02-29T00:00Z", "2024-02-29T05:30:00+05:30"]
    written += ["2024-02-28 20:30:00-0330", "2024-02-29T00:59:59+01:00", "", None]
    X = pd.DataFrame({"x": [*(moment.isoformat() for moment in near), *written]})
    tests = [Condition("x", op, cut) for cut in sorted(cuts) for op in ("<", "<=")]
    models = list(each_way([*tests, Condition("x", "is missing")], pd.DataFrame({"x": near})))
    for model in models:
        check(engine, model, X)
    if engine == "pypmml":
        frame = pd.DataFrame({"x": [*near, None]})
        found = scorer(engine, models[0].to_pmml())(frame)
        assert found["rule"].tolist() == models[0].apply(frame).tolist()


@pytest.mark.parametrize(
    "actions",
    [
        (7, -2),
        (False, True),
        (0, 1, "review"),
        (2**40, 1),
        ("1", "01"),
        (' R&D "<x>" ', "東京\n"),
    ],
)
def test_labels_keep_their_type(engine, actions):
    X, test = pd.DataFrame({"x": range(len(actions))}), [Condition("x", "=", 0)]
    rules = RuleSet([Rule(test, actions[-1])], actions[0], actions)
    ranges = {"cutoffs": Cutoffs([1], [actions[0], actions[-1]]), "risks": RiskTable([], [0.5])}
    model = holding(rules, X)
    fitted = model.fitted_
    card = Scorecard([Line(test, 1)], fitted.classes, fitted.actions, **ranges)
    for one in (model, model.with_rules(card), holding(rules.with_rules([]), X)):
        found = scored(engine, one.to_pmml(proba=True), X)
        if actions[0] == 2**40:
            found["prediction"] = found["prediction"].map(int)
        assert_agrees(one, X, found)
        assert isinstance(found["prediction"][0], bool) == (actions == (False, True))


def test_awkward_names(engine):
    names = [name for name in AWKWARD if not {*name} & {*"\a\x1b\0"}]
    names += ["class", "points", "_total", "_rule", "_votes_1", "_winner", "_action", "_flag"]
    X = pd.DataFrame(np.eye(len(names) + 1)[:, 1:], columns=names).assign(flag=True)
    tests = [*(Condition(name, ">", 0) for name in names), Condition("flag", "=", True)]
    for model in each_way(tests, X):
        check(engine, model, X)


def test_an_output_makes_way_for_a_column_that_is_read(engine):
    X = pd.DataFrame(np.eye(4), columns=["prediction", "rule", "total", "p(ok)"])
    for model in each_way([Condition(name, ">", 0) for name in X], X):
        found = scored(engine, model.to_pmml(proba=True), X)
        assert "prediction (output)" in found
        assert_agrees(model, X, found.rename(columns=lambda name: name.removesuffix(" (output)")))
    for model in each_way([Condition("x", ">", 0)], X := X.assign(x=[0, 1, 0, 1])):
        check(engine, model, X)


@pytest.mark.parametrize("values", [[269, 270, 270 + 1e-8, 270.001, -math.inf], range(200, 300)])
def test_amounts_at_a_tie_in_a_gap_and_as_categories(engine, values):
    losses = Losses([[0, 30], [0, 0]], ["amount"], [[[0, 0], [1, 0]]], [1000])
    card = Scorecard([], ["ok", "bad"], ["ok", "bad"], risks=RiskTable([], [0.1]), losses=losses)
    X = pd.DataFrame({"amount": [*values, None]})
    trained = X[:4] if len(X) < 9 else pd.concat([X.astype("category")] * 2)
    assert check(engine, holding(card, trained), X)["prediction"].nunique() == 2


@pytest.mark.parametrize("policy", ["auto", "points", "flowchart", "eg2"])
def test_learned_models_on_real_rows(engine, policy):
    domain = load("heart-cleveland")
    model = PolicyClassifier(policy, Costs(tests=dict.fromkeys(domain.X, 0.01))).fit(
        domain.X, domain.y
    )
    assert check(engine, model, blanked(domain.X[::3], 0.2))["prediction"].nunique() > 1


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_released_files(engine, release):
    for export in sorted((release / "exports").iterdir()):
        model = PolicyClassifier.load(release / "models" / f"{export.stem}.json")
        X = read_table(release / CASES, reading=model.fitted_.reading)
        check(engine, model, X, proba=bool(model.fitted_.chart or model.model_.counts))
