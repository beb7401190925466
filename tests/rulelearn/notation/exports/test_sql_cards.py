"""Exported scorecards, executed on real databases."""

import math

import pandas as pd
import pytest
from hypothesis import given

from rulelearn import Condition, InputError, Line, Scorecard, encode
from rulelearn.notation.exports.sql import DIALECTS, card_to_sql
from rulelearn.scorecards import Losses, RiskTable
from tests import cards
from tests.databases import DOUBLE, Database
from tests.examples import examples
from tests.rule_sets import EVERY_CASE, SCHEMA

pytestmark = pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")
SOME_CASES = EVERY_CASE[::5]


@pytest.fixture(scope="module", params=DIALECTS)
def database(request):
    found = Database(request.param)
    found.store("some", SOME_CASES, ["TEXT", DOUBLE, "BOOLEAN", "TIMESTAMP"])
    found.store("cases", cards.X, [DOUBLE] * 6)
    yield found
    found.connection.close()


def run(database, sql):
    result = database.connection.execute(sql)
    names = [column[0] for column in result.description]
    found = pd.DataFrame(result.fetchall(), columns=names)
    return found.sort_values("n") if "n" in found else found


def predictions(database, card, frame, schema, types):
    database.store("own", frame, types, nan=math.nan)
    found = run(database, card_to_sql(card, schema, dialect=database.dialect, table="own"))
    assert found["prediction"].tolist() == [
        card.actions[a] for a in card.predict(encode(frame, schema))
    ]
    return found["prediction"].tolist()


@examples(25)
@given(card=cards.cards())
def test_sql_agrees_with_predict(database, card):
    found = run(database, card_to_sql(card, SCHEMA, dialect=database.dialect, table="some"))
    cases = encode(SOME_CASES, SCHEMA)
    totals = card.totals(cases)
    assert list(map(str, found["prediction"])) == [
        str(card.actions[a]) for a in card.predict(cases)
    ]
    assert found["total"].tolist() == totals.max(axis=1).tolist()
    if card.by_class:
        assert (found[[f"total({label})" for label in card.classes]] == totals).all(axis=None)
    else:
        assert found["risk"].tolist() == card.risks.at(totals[:, 0]).tolist()


def test_a_card_worked_by_hand(database):
    found = run(database, cards.credit().to_sql(dialect=database.dialect))
    assert list(found) == ["n", *cards.X, "_total", "prediction", "total", "risk"]
    assert found["total"].tolist() == [9, 7, 4, 3, 5, 0, -2, 2]
    assert found["risk"].tolist() == [0.9, 0.9, 0.4, 0.125, 0.4, 0.02, 0.02, 0.125]
    assert found["prediction"].tolist() == ["refuse"] * 2 + ["review"] * 3 + ["accept"] * 3


@pytest.mark.parametrize("kind", cards.KINDS)
def test_every_kind_of_card(database, kind):
    model = cards.KINDS[kind]()
    found = run(database, model.to_sql(dialect=database.dialect))
    assert found["prediction"].tolist() == model.predict(cards.X).tolist()


def by_amount(name="amount"):
    """Passing loses a tenth of the amount, and stopping 0.9 of 30: they tie at 270."""
    losses = Losses([[0, 30], [0, 0]], [name], [[[0, 0], [1, 0]]], [1000])
    return Scorecard([], ["ok", "bad"], ["ok", "bad"], risks=RiskTable([], [0.1]), losses=losses)


@pytest.mark.parametrize("name", ["amount", "Total"])
@pytest.mark.parametrize("left_out", [False, True])
def test_amounts_at_a_tie_and_in_a_gap(database, name, left_out):
    frame = pd.DataFrame({name: [269, 270, 270 + 1e-8, 270.001, math.nan, -math.inf]})
    schema = encode(frame, ignore=[name] * left_out).schema.carrying([name])
    database.store("own", frame, [DOUBLE], nan=math.nan)
    sql = card_to_sql(by_amount(name), schema, dialect=database.dialect, table="own")
    found = run(database, sql).set_index(f"{name} (input)" if name == "Total" else name)
    assert found["prediction"].tolist() == ["ok"] * 3 + ["bad"] * 3


def test_an_amount_that_is_a_category(database):
    frame = pd.DataFrame({"amount": [100, 500, 7, None]})
    schema = encode(frame[:2], types={"amount": "categorical"}).schema
    assert predictions(database, by_amount(), frame, schema, [DOUBLE]) == ["ok"] + ["bad"] * 3


def test_odds_too_long_to_hold(database):
    lines = [Line([Condition("x", ">", n)], [20, -20, 0]) for n in range(3)]
    losses = Losses([[0, 1, 1], [9, 0, 1], [2, 1, 0]])
    card = Scorecard(lines, "abc", "abc", doubling=0.05, losses=losses)
    frame = pd.DataFrame({"x": [0, 9]})
    assert predictions(database, card, frame, encode(frame).schema, [DOUBLE]) == ["b", "a"]


def test_many_classes(database):
    card = Scorecard([Line([], [int(n in (140, 145)) for n in range(150)])], range(150), range(150))
    frame = pd.DataFrame({"x": [0]})
    assert predictions(database, card, frame, encode(frame).schema, [DOUBLE]) == [140]


def test_columns_that_training_lacked_are_not_taken_for_the_cards(database):
    model = cards.per_row()
    database.store("own", cards.X.assign(total=0.0, risk=0.0), [DOUBLE] * 8)
    found = database.answers(model.to_sql(dialect=database.dialect, table="own"), 3)
    assert [row[0] for row in found] == model.predict(cards.X).tolist()


def test_a_column_with_a_working_name_is_refused():
    with pytest.raises(InputError, match="cannot tell"):
        card_to_sql(by_amount("_total"), encode(pd.DataFrame({"_total": [1]})).schema)
