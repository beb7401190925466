"""Ordered categories, durations and columns of 0 and 1, in every kind of model."""

import functools
import re
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from evaluators import Costs, Price
from policies import Auto, Capacity, Capped, Points, PolicyClassifier
from rulelearn import Condition, InputError, InputWarning, Vocabulary, encode
from rulelearn.rules.subsumption import review
from tests.databases import DOUBLE, Database
from tests.engines import ENGINES, scored
from tests.exported import assert_agrees
from tests.properties.models import BUYERS, ERRORS, KINDS, kinds

LEVELS = ["nil", "low", "mid", "high", "very high", "max"]  # training lacks the first and the last


def graded(values):
    return pd.Categorical(values, LEVELS, ordered=True)


rng = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "g": graded(rng.choice(LEVELS[1:-1], 120)),
        "smoker": rng.integers(0, 2, 120),
        "wait": pd.to_timedelta(10 * rng.choice([1, 2, 3, 4, 5, 6, 7, 12], 120), "min"),
    }
)
y = np.where((X["g"] > "mid") & (X["smoker"] == 1) | (X["wait"] > "95 min"), "bad", "ok")
LATER = pd.MultiIndex.from_product(
    [[*LEVELS, None], [0, 1, None], pd.to_timedelta(["20 min", "2h", None])], names=X.columns
).to_frame(index=False)


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


def as_numbers(frame):
    places = {level: float(place) for place, level in enumerate(LEVELS)}
    return frame.assign(g=frame["g"].astype(object).map(places), wait=seconds(frame))


def seconds(frame):
    return frame["wait"].dt.total_seconds()


def fit(kind, table=X, **options):
    costs = Costs(ERRORS, tests={"g": 0.1, "smoker": 0.05} if kind in BUYERS else {})
    return PolicyClassifier(KINDS[kind], costs, random_state=0, **options).fit(table, y)


fitted = functools.cache(fit)


def text_of(model):
    own = model.fitted_
    return model.to_text() if own.rule_set or own.card else "\n".join(own.description())


@pytest.mark.parametrize("kind", kinds("eg2", "cs-bayes"))
def test_it_decides_as_on_plain_numbers_and_prints_in_the_columns_own_terms(kind, tmp_path):
    model = fitted(kind)
    model.save(tmp_path / "model.json")
    loaded, text = PolicyClassifier.load(tmp_path / "model.json"), text_of(model)
    expected = fit(kind, as_numbers(X)).predict(as_numbers(LATER))
    with warnings.catch_warnings(action="error"):
        assert loaded.predict(LATER).tolist() == expected.tolist()
    assert text_of(loaded) == text
    if kind not in ("adaptive", "cs-tree"):  # these do not print a test of each column
        for form in (r"g (<=|>) mid", r"smoker = [01]", r"wait (<=|>) \d+ seconds"):
            assert re.search(form, text)
        assert not re.search(r"smoker (<=|>)", text)
    if model.fitted_.card or model.fitted_.rule_set:
        edited = model.with_rules(text).fitted_
        assert (edited.card or edited.rule_set) == (model.fitted_.card or model.fitted_.rule_set)
        assert model.explain(X)["reason"].str.contains("smoker = [01]").any()


@pytest.mark.parametrize("kind", [*slow("auto", "points"), "eg2"])
@pytest.mark.parametrize("engine", ["sqlite", *slow("duckdb", "postgres", *ENGINES)])
def test_exports_agree_even_on_values_that_training_rules_out(kind, engine):
    odd = pd.DataFrame({"g": ["high", "high", "high", "vast"], "smoker": [2, 0.5, -1, 1]})
    later = pd.concat([LATER, odd.assign(wait=LATER["wait"][0])], ignore_index=True)
    model, later = fitted(kind), later.assign(wait=seconds(later)).astype({"smoker": float})
    if engine in ENGINES:
        found = scored(engine, model.to_pmml(proba=True), later)
    else:
        database = Database(engine)
        database.store("cases", later, ["TEXT", DOUBLE, DOUBLE])
        cursor = database.connection.execute(model.to_sql(dialect=engine, proba=True))
        found = pd.DataFrame(cursor.fetchall(), columns=[d[0] for d in cursor.description])
        found = found.sort_values("n")
    with pytest.warns(InputWarning) as caught:
        assert_agrees(model, later, found)
    said = " ".join(str(warning.message) for warning in caught)
    assert "'smoker' held only 0 and 1 in training, but has -1, 0.5, 2" in said
    assert "'g' has 'vast', which the model's order lacks" in said


@pytest.mark.parametrize("policy", [Auto, *slow(Points)])
def test_monotone_holds(policy):
    rising = PolicyClassifier(policy(monotone={"g": "bad", "smoker": "bad"})).fit(X, y)
    assert rising.predict(X).tolist() == y.tolist()
    falling = PolicyClassifier(policy(monotone={"g": "ok", "smoker": "ok"})).fit(X, y)
    assert falling.fitted_.needed == ["wait"]


@pytest.mark.parametrize(
    ("typed", "holding"),
    [
        ("g < mid", "nil, low"),
        ("g >= Very High", "very high, max"),
        ("g = max", "max"),
        ("g != low AND g <= mid", "nil, mid"),
        ("g in {low, high}", "low, high"),
        ("g not in {low, high}", "nil, mid, very high, max"),
    ],
)
def test_typed_conditions_follow_the_order(typed, holding):
    edited = fitted("eg2").with_rules(f"IF {typed} THEN bad\nELSE ok", X, y)
    later = X[:7].assign(g=[*LEVELS, None])
    assert ", ".join(later["g"][edited.predict(later) == "bad"]) == holding


def test_nothing_lies_between_neighbouring_levels():
    typed = "IF g <= mid THEN ok\nIF g >= high THEN bad\nIF g != low THEN bad\nELSE ok"
    own = fitted("eg2").with_rules(typed).fitted_
    assert [(one.rule, one.kind) for one in review(own.model, own.schema)][-1] == (3, "unreachable")


def test_a_level_that_the_order_lacks_is_refused_where_it_is_typed():
    with pytest.raises(InputError, match="'g' has no level 'hihg'; did you mean high"):
        fitted("eg2").with_rules("IF g > hihg THEN bad\nELSE ok")
    with pytest.raises(InputError, match="'g' has no level 'hihg'"):
        fitted("cs-bayes").consultation({"g": "hihg"})


def test_a_price_can_depend_on_a_level_or_on_0_and_1():
    tests = [Price("wait", 3, when="g > mid AND smoker = 1"), Price("wait", 1)]
    model = PolicyClassifier("exacting-bayes", Costs(ERRORS, tests=tests)).fit(X, y)
    cases = [{"g": "max", "smoker": "yes"}, {"g": "MID", "smoker": 1}, {"g": "max", "smoker": 0}]
    assert [model.consultation(case).advice.price for case in cases] == [3, 1, 1]


def test_only_a_tested_column_of_0_and_1_is_warned_of():
    model = fitted("eg2").with_rules("IF g > mid THEN bad\nELSE ok")
    with warnings.catch_warnings(action="error"):
        model.predict(X.assign(smoker=2))
    with pytest.warns(InputWarning, match="also takes 2"):
        model.with_rules("IF smoker = 1 THEN ok\nIF smoker = 2 THEN bad\nELSE ok")


def test_an_ordered_arrow_dictionary_keeps_its_order():
    arrow = pa.Table.from_pandas(X).to_pandas(types_mapper=pd.ArrowDtype)
    assert fit("eg2", arrow).to_text() == fitted("eg2").to_text()


def test_drift_names_levels():
    assert "smoker is 1 in 100%" in str(fitted("eg2").drift(X.assign(smoker=1)))
    moved = X.assign(g=graded(["max"] * 100 + ["low"] * 20))
    assert 'over "very high"' in str(fitted("eg2").drift(moved))


def test_a_cost_per_level_takes_the_number_that_it_spells():
    cases = encode(pd.DataFrame({"band": pd.Categorical([50, None, 10], [10, 50], ordered=True)}))
    assert cases.amount("band").tolist() == pytest.approx([50, np.nan, 10], nan_ok=True)
    assert Condition("band", ">", 10).holds(cases).tolist() == [True, False, False]


@pytest.mark.parametrize("stated", [LEVELS, "ordinal:" + ", ".join(LEVELS)])
def test_types_can_state_the_order(stated):
    model = fit("eg2", X.assign(g=X["g"].astype(str).str.upper()), types={"g": stated})
    assert model.to_text() == fitted("eg2").to_text()


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        (["low", "mid"], "column 'g' has .*'high'.*, which its order lacks"),
        (["low", "low"], "blank or repeated level"),
        ("ordinal", "column 'g' has no order of its own"),
    ],
)
def test_a_faulty_order_is_refused(stated, message):
    with pytest.raises(InputError, match=message):
        encode(X.astype({"g": str}), types={"g": stated})


def test_types_can_drop_the_order():
    assert encode(X, types={"g": "categorical"}).schema["g"].values == tuple(sorted(LEVELS[1:-1]))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["auto", "points", "eg2"])
def test_caps_and_capacities_move_thresholds_between_levels(kind):
    chance = X["g"].cat.codes / 6 + X["smoker"] / 5
    table = pd.concat([X] * 4)
    noisy = np.where(np.random.default_rng(1).random(480) < np.tile(chance, 4), "bad", "ok")
    capped = Capped({("bad", "ok"): 0.3}, policy=KINDS[kind])
    for policy in (capped, Capacity({"bad": 0.2}, policy=KINDS[kind])):
        model = PolicyClassifier(policy, Costs(ERRORS), random_state=0).fit(table, noisy)
        assert (model.with_rules(model.to_text()).predict(LATER) == model.predict(LATER)).all()
        assert not re.search("smoker [<>]", model.to_text())


def test_a_hierarchy_groups_neighbouring_levels():
    def learned(*members):
        policy = Auto(vocabulary=Vocabulary(hierarchies={"g": {"middling": members}}))
        return PolicyClassifier(policy).fit(X, X["g"].isin(["mid", "high"]) & (X["smoker"] == 1))

    assert "g in middling {high, mid}" in learned("mid", "high").to_text()
    with pytest.warns(InputWarning, match="neighbouring levels"):
        assert "middling" not in learned("low", "high").to_text()


def test_durations_are_converted_to_the_unit_of_training():
    schema = encode(pd.DataFrame({"wait": ["5 min", "20 min"], "age": [3, 4]})).schema
    hour = pd.to_timedelta(["1h"])
    with pytest.warns(InputWarning, match="'age' holds durations.*read as seconds"):
        cases = encode(pd.DataFrame({"wait": hour, "age": hour}), schema)
    assert [column.tolist() for column in cases.columns] == [[60], [3600]]
