"""Exported SQL, executed on real databases."""

import io
import math
import sqlite3
from datetime import date, datetime

import duckdb
import numpy as np
import pandas as pd
import psycopg
import pytest
from hypothesis import given

from domains import load
from evaluators import Costs
from policies import PolicyClassifier
from rulelearn import Condition, InputError, Rule, RuleSet, encode, read_table
from rulelearn.notation.exports.sql import DIALECTS, to_sql
from tests import trees
from tests.databases import DOUBLE, Database, quoted
from tests.examples import examples
from tests.rule_sets import EVERY_CASE, SCHEMA, rule_sets
from tests.tables import table_p, table_s

pytestmark = pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")


@pytest.fixture(scope="module", params=DIALECTS)
def database(request):
    found = Database(request.param)
    found.store("every", EVERY_CASE, ["TEXT", DOUBLE, "BOOLEAN", "TIMESTAMP"])
    yield found
    found.connection.close()


def either(conditions):
    return RuleSet([Rule([condition], "bad") for condition in conditions], "ok", ["ok", "bad"])


@examples(30)
@given(rules=rule_sets())
def test_sql_agrees_with_predict_on_every_case(database, rules):
    database.check(rules, SCHEMA, EVERY_CASE, "every")


def test_thresholds_are_exact_to_the_last_bit(database):
    rng = np.random.default_rng(0)
    drawn = rng.normal(size=40) * 10.0 ** rng.integers(-25, 25, 40)
    short = [round(value, n % 9) for n, value in enumerate(rng.normal(size=40) * 100)]
    cuts = sorted({*drawn, *short, 0.002877, 0.1 + 0.2, -1e-7, 5, 1e16, 1e-300, 1e300})
    near = [math.nextafter(cut, toward) for cut in cuts for toward in (-math.inf, cut, math.inf)]
    frame = pd.DataFrame({"x": [*near, math.inf, -math.inf, math.nan]})
    database.store("cases", frame, [DOUBLE], nan=math.nan)
    for op, order in (("<=", cuts), (">=", cuts[::-1])):
        database.check(
            either(Condition("x", op, cut) for cut in order), encode(frame).schema, frame
        )


@pytest.mark.parametrize(
    ("kind", "stored", "values"),
    [
        ("categorical", "INTEGER", [1, -20, 3, None]),
        ("categorical", DOUBLE, [1.0, 2.5, 1e-5, math.nan]),
        ("categorical", "TEXT", ["1", "01", "1.0", "", None]),
        ("categorical", "BOOLEAN", [True, False, None]),
        ("categorical", "TIMESTAMP", [datetime(2024, 1, 1), datetime(2024, 1, 1, 9), None]),
        ("boolean", "INTEGER", [1, 0, None]),
        ("boolean", DOUBLE, [1.0, 0.0, math.nan]),
        ("boolean", "TEXT", ["TRUE", " no", "y", "", None]),
        ("numeric", "TEXT", ["9", "10", "-0.5", "", None]),
        ("numeric", "BIGINT", [9, 10, 2**40, None]),
        ("numeric", "DECIMAL(9, 2)", [0.1, 0.7, 19.99, None]),
        ("date", "DATE", [date(2024, 1, 31), date(2024, 2, 1), None]),
        ("date", "TEXT", ["2024-01-31", "2024-01-31T09:00:00", "2024-01-31 10:00:00.25", "", None]),
    ],
)
def test_any_usual_storage_of_a_column(database, kind, stored, values):
    frame = pd.DataFrame({"x": pd.Series(values, dtype=object)})
    schema = encode(frame, types={"x": kind}).schema
    database.store("cases", frame, [stored], nan=math.nan)
    read = {"numeric": float, "date": lambda value: datetime.fromisoformat(str(value))}
    named = schema["x"].values or [read[kind](value) for value in values if value]
    for value in named:
        tests = [Condition("x", "=", value), Condition("x", "!=", value)]
        database.check(either([Condition("x", "is missing"), *tests]), schema, frame)
        database.check(either(tests[::-1]), schema, frame)


def test_a_value_that_training_never_met_matches_no_group(database):
    frame = pd.DataFrame({"x": ["a", "b", "c"]})
    database.store("cases", frame, ["TEXT"])
    tests = [Condition("x", "in", ["c"]), Condition("x", "in", ["a", "c"], "group")]
    database.check(either(tests), encode(frame[:2]).schema, frame)


@pytest.mark.parametrize(("ok", "bad"), [("ok", "bad"), (7, -2), (False, True)])
def test_an_empty_model_gives_the_label_in_its_own_type(database, ok, bad):
    X, y = table_p(ok, bad)
    model = PolicyClassifier("prune-once", Costs({(bad, ok): 10, (ok, bad): 1})).fit(X, y)
    database.store("cases", X, ["TEXT"])
    assert database.answers(model.to_sql(dialect=database.dialect)) == [(bad, 1)] * 10


def test_a_long_vote(database):
    frame = pd.DataFrame({"x": range(0, 120, 5)})
    rules = [Rule([Condition("x", ">", n)], n < 20) for n in range(100)]
    database.store("cases", frame, ["INTEGER"])
    database.check(RuleSet(rules, True, [False, True], "vote"), encode(frame).schema, frame)


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["hill-climb", "cs-tree", "eg2"])
def test_learned_models_on_real_rows(database, policy):
    domain = load("heart-cleveland")
    model = PolicyClassifier(policy, domain.costs).fit(domain.X[::2], domain.y[::2])
    X = domain.X.mask(np.random.default_rng(0).random(domain.X.shape) < 0.1)
    database.store("cases", X, [DOUBLE if a.ordered else "TEXT" for a in model.fitted_.schema])
    expected = list(zip(model.predict(X), model.apply(X), strict=True))
    assert len(set(expected)) > 1
    assert database.answers(model.to_sql(dialect=database.dialect)) == expected


def test_names_stay_text_in_the_query_and_its_comments(database):
    name, table = 'a"\n*/ SELECT 1 --\r\u2028', 'my "t"; --'
    frame = pd.DataFrame({name: ["x'\n; --", "b\\", "%s ? :x $1"]})
    database.store(table, frame, ["TEXT"])
    rules = either(Condition(name, "=", value) for value in frame[name])
    database.check(rules, encode(frame).schema, frame, quoted(table))


def test_a_column_named_rule_makes_way(database):
    X, y = table_s()
    X = X.rename(columns={"x": "rule"})
    database.store("cases", X, ["TEXT"])
    sql = PolicyClassifier("prune-once").fit(X, y).to_sql(dialect=database.dialect)
    result = database.connection.execute(sql)
    assert [column[0] for column in result.description] == ["rule (input)", "prediction", "rule"]
    assert [row[1] for row in result.fetchall()] == list(y)


def test_a_column_that_the_table_lacks_is_an_error(database):
    sql = PolicyClassifier("prune-once").fit(*table_s()).to_sql(table="every")
    with pytest.raises((sqlite3.Error, duckdb.Error, psycopg.Error)):
        database.answers(sql)


def test_the_cleaning_is_listed():
    frame = read_table(io.StringIO("paid,y\n" + '"$1,200.00",bad\n$5.00,ok\nn/a,ok\n' * 10))
    sql = PolicyClassifier("prune-once").fit(frame[["paid"]], frame["y"]).to_sql(table="s.t")
    assert "--   paid: '$' is removed from numbers" in sql
    assert "n/a" in sql
    assert sql.endswith('FROM "s"."t" AS t\n')


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (["x"], {"dialect": "sqllite"}, "did you mean sqlite"),
        (["x"], {"table": "a..b"}, "no table name"),
        (["x", "X"], {}, "cannot tell"),
        (["x\0"], {}, "cannot hold"),
    ],
)
def test_refusals(columns, options, message):
    schema = encode(pd.DataFrame(1, [0], columns)).schema
    with pytest.raises(InputError, match=message):
        to_sql(either([Condition(columns[0], ">", 0)]), schema, **options)


def test_a_flowchart_agrees_with_predict(database):
    """With gaps, a new value, `or missing`, `not in` and an action that is no class."""
    frame = trees.every_case(age=[None], sugar=[3, 8, None], fat=[None], scan=[None, "new"])
    database.store("cases", frame, [DOUBLE, DOUBLE, DOUBLE, "TEXT"])
    costs = Costs(trees.ERRORS, tests=trees.PRICES)
    for model in (trees.ward(), *(trees.fit(trees.random_tree(n, 6), costs) for n in range(3))):
        expected = zip(model.predict(frame), model.apply(frame), strict=True)
        assert database.answers(model.to_sql(dialect=database.dialect)) == list(expected)
