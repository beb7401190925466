"""Exported SQL gives the same answers however the database stores a column."""

import io
import math
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from policies import PolicyClassifier
from rulelearn import Condition, Rule, RuleSet, read_table
from rulelearn.data import Attribute, Schema
from rulelearn.io import reading_of
from rulelearn.io.cells.labels import GAP_WORDS
from rulelearn.notation.exports.sql import DIALECTS, to_sql
from tests.databases import DOUBLE, Database

CASELESS = (
    "CREATE COLLATION pg_temp.nocase "
    "(provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
)


@pytest.fixture(scope="module", params=DIALECTS)
def database(request):
    """In a session that is not in UTC, and writes dates in a way of its own."""
    found = Database(request.param)
    if found.dialect != "sqlite":
        found.connection.execute("SET TimeZone = 'Asia/Kolkata'")
    if found.dialect == "postgres":
        found.connection.execute("SET DateStyle = 'SQL, DMY'")
        found.connection.execute(CASELESS)
    yield found
    found.connection.close()


def meeting(database, stored, cells, attribute, *condition, reading=None):
    """The places of the cells that meet the condition."""
    database.store("cases", pd.DataFrame({"x": cells}, dtype=object), [stored], nan=math.nan)
    rules = RuleSet([Rule([Condition("x", *condition)], "bad")], "ok", ["ok", "bad"])
    sql = to_sql(rules, Schema([attribute]), dialect=database.dialect, reading=reading)
    found = database.connection.execute(f"SELECT n FROM ({sql}) AS s WHERE rule = 1 ORDER BY n")
    return [place for (place,) in found.fetchall()]


@pytest.mark.parametrize("stored", ["TIMESTAMPTZ", "TEXT"])
def test_a_time_with_a_zone_is_that_instant(database, stored):
    noon = ["12:00:00+00:00", "14:00:00+02:00", "07:00:00-05", "17:30:00+0530", "12:00:00Z"]
    cells = [f"2024-01-02 {time}" for time in [*noon, "12:00:01+00:00", "12:00:00+01:00"]]
    table = database, stored, [*cells, None], Attribute("x", "date")
    assert meeting(*table, "=", datetime(2024, 1, 2, 12)) == [0, 1, 2, 3, 4]
    assert meeting(*table, ">", datetime(2024, 1, 2, 12)) == [5]
    assert meeting(*table, "is missing") == [7]


@pytest.mark.parametrize("stored", ["TIMESTAMP", "DATE", "TEXT"])
def test_a_time_without_a_zone_is_in_utc(database, stored):
    table = database, stored, ["2024-01-02", "2024-02-01"], Attribute("x", "date")
    assert meeting(*table, "=", datetime(2024, 1, 2)) == [0]


@pytest.mark.parametrize("stored", ["NUMERIC(9, 2)", "REAL", DOUBLE])
def test_a_category_in_a_numeric_column(database, stored):
    attribute = Attribute("x", "categorical", ["0.1", "007", "1", "1.0", "10", "2.50", "more"])
    table = database, stored, [0.1, 7, 1, 10, 2.5, 100, None], attribute
    for value, places in {"0.1": [0], "007": [1], "1": [2], "1.0": [], "2.50": [4]}.items():
        assert meeting(*table, "=", value) == places
    assert meeting(*table, "not in", ["1", "10"]) == [0, 1, 4, 5]
    assert meeting(*table, "!=", "more") == [0, 1, 2, 3, 4, 5]
    flag = Attribute("x", "boolean", ["false", "true"])
    assert meeting(database, stored, [0, 1, None], flag, "=", True) == [1]


def test_long_codes_stay_apart(database):
    codes = [10**17, 10**17 + 1]
    attribute = Attribute("x", "categorical", [*map(str, codes)])
    assert meeting(database, "BIGINT", codes, attribute, "=", str(codes[1])) == [1]


def test_a_collation_has_no_say(database):
    name = "pg_temp.nocase" if database.dialect == "postgres" else "NOCASE"
    attribute = Attribute("x", "categorical", ["AA", "Aa", "aa"])
    table = database, f"TEXT COLLATE {name}", ["AA", "Aa", "aa", "aA"], attribute
    assert meeting(*table, "=", "Aa") == [1]
    assert meeting(*table, "not in", ["AA", "aa"]) == [1, 3]


@pytest.mark.parametrize("known", [["a", "bb"], ["a   ", "bb  "]])
def test_padding_is_set_aside(database, known):
    table = database, "CHAR(4)", ["a   ", "bb  ", "    "], Attribute("x", "categorical", known)
    assert meeting(*table, "=", known[0]) == [0]
    assert meeting(*table, "!=", known[0]) == [1]
    assert meeting(*table, "is missing") == [2]


def test_padding_that_tells_categories_apart_is_kept(database):
    attribute = Attribute("x", "categorical", ["a", "a "])
    assert meeting(database, "TEXT", ["a", "a "], attribute, "=", "a") == [0]


def test_nan_is_a_gap_among_numbers(database):
    table = database, "TEXT", ["NaN", "nan", " ", "0", "-inf", " 2 "], Attribute("x", "numeric")
    assert meeting(*table, "is missing") == [0, 1, 2]
    assert meeting(*table, "<=", 1) == [3, 4]
    assert meeting(*table, ">", 1) == [5]
    assert meeting(database, "TEXT", ["NaT", "NaN"], Attribute("x", "date"), "is missing") == [0, 1]


@pytest.mark.parametrize("known", [["1", "2"], ["1", "NaN"], ["1", "more"]])
def test_among_categories_only_a_float_nan_is_a_gap(database, known):
    attribute = Attribute("x", "categorical", known)
    assert meeting(database, "TEXT", ["1", "NaN"], attribute, "is missing") == []
    assert meeting(database, "TEXT", ["1", "NaN"], attribute, "!=", "1") == [1]
    assert meeting(database, DOUBLE, [1.0, math.nan], attribute, "is missing") == [1]
    assert meeting(database, DOUBLE, [1.0, math.nan], attribute, "!=", "1") == []


def test_a_four_byte_float_is_the_number_that_it_shows(database):
    table = database, "REAL", [0.3, 0.7, 0.5], Attribute("x", "numeric")
    reading = reading_of(read_table(io.StringIO("x\n1\n")))
    assert meeting(*table, "<=", 0.3, reading=reading) == [0]
    assert meeting(*table, ">=", 0.7, reading=reading) == [1]
    if database.dialect == "duckdb":  # an earlier release's model has learned the binary values
        assert meeting(*table, "<=", float(np.float32(0.7))) == [0, 1, 2]


def test_case_and_markers_of_gaps_follow_the_reading(database):
    def read(text):
        return reading_of(read_table(io.StringIO(text), missing=["-9"], header_row=1))

    attribute = Attribute("x", "categorical", ["Red", "Écru"])
    table = database, "TEXT", ["RED", "red", "écru", "ÉCRU", "Écru", "?", "-9"], attribute
    reading = read("x\nRed\nÉcru\n")
    assert meeting(*table, "=", "Red", reading=reading) == [0, 1]
    assert meeting(*table, "!=", "Red", reading=reading) == [2, 3, 4]
    assert meeting(*table, "=", "Écru", reading=reading) == [2, 3, 4]
    assert meeting(*table, "is missing", reading=reading) == [5, 6]
    table = database, "TEXT", ["-9.0", "n/a", "1"], Attribute("x", "numeric")
    assert meeting(*table, "is missing", reading=read("x\n1\nn/a\n2\n")) == [0, 1]


@pytest.mark.parametrize("stored", ["INTERVAL", "TEXT", DOUBLE])
def test_a_duration_is_in_seconds(database, stored):
    cells = ["01:30:00", "01:30:00.5", "1 day 02:00:00", "-00:01:00", None]
    cells = [5400, 5400.5, 93_600, -60, None] if stored == DOUBLE else cells
    table = database, stored, cells, Attribute("x", "numeric", unit="seconds")
    assert meeting(*table, ">", 5400) == [1, 2]
    assert [meeting(*table, "=", seconds) for seconds in (93_600, -60)] == [[2], [3]]
    assert meeting(*table, "is missing") == [4]


@pytest.mark.parametrize(
    ("stored", "levels", "other"),
    [("TEXT", ["low", "mid", "high"], "huge"), ("INTEGER", [9, 2, 5], 7)],
)
def test_levels_are_compared_in_their_own_order(database, stored, levels, other):
    low, middle, high = texts = list(map(str, levels))
    table = database, stored, [*levels, other, None], Attribute("x", "ordinal", texts)
    assert meeting(*table, "<=", middle) == [0, 1]
    assert meeting(*table, ">", middle, None, True) == [2, 3, 4]
    assert meeting(*table, "!=", low) == [1, 2]
    assert meeting(*table, ">", high) == []
    assert meeting(*table, "<=", high, None, True) == [0, 1, 2, 3, 4]
    assert meeting(*table, "is missing") == [3, 4]


@pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")
@pytest.mark.parametrize(
    ("trained", "test", "stored", "cells"),
    [
        (["red", "blue"], "!= red", "TEXT", ["red", "RED", "red  ", "NaN", "?", "pink"]),
        (["Aa", "aa"], "= aa", "TEXT", ["Aa", "aa", "AA"]),
        ([1.5, 4.5], "<= 3", "TEXT", ["1", "7", "?", *sorted(GAP_WORDS)]),
        ([True, False], "!= true", "TEXT", ["TRUE", "no", "?", *sorted(GAP_WORDS)]),
        ([0, 1], "= 1", "BOOLEAN", [True, False]),
    ],
)
def test_a_model_of_a_typed_frame_reads_as_its_predict(database, trained, test, stored, cells):
    model = PolicyClassifier("eg2").fit(pd.DataFrame({"x": trained * 9}), ["ok", "bad"] * 9)
    model, later = model.with_rules(f"IF x {test} THEN bad\nELSE ok"), pd.DataFrame({"x": cells})
    database.store("cases", later, [stored])
    found = database.answers(model.to_sql(dialect=database.dialect))
    assert [action for action, _ in found] == model.predict(later).tolist()
