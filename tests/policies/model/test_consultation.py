import io

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Per, Price
from policies import PolicyClassifier
from rulelearn import InputError, InputWarning, RuleSet, read_table
from tests.clinic import PRICES, TREE, Given, clinic, hepatitis


def test_the_worked_example_step_by_step():
    start = hepatitis().consultation()
    advice = start.advice
    assert (advice.prediction, advice.order, advice.price) == ("pos", ("spiders",), 40)
    assert advice.risk == pytest.approx(790)
    assert {a.test: round(a.saving - a.price, 2) for a in advice.alternatives} == {
        "spiders": 313.64,
        "ascites": 245.18,
        "spleen": 113.79,
        "liver firm": -8.54,
    }
    assert [a.test for a in advice.alternatives] == ["spiders", "ascites", "spleen", "liver firm"]
    second = start.with_results({"spiders": "yes"})
    assert second.advice.order == ("ascites",)
    end = second.with_results({"ascites": "no"}).advice
    assert (end.prediction, end.spent, end.tests) == ("pos", 85, ("spiders", "ascites"))
    assert end.probabilities["pos"] == pytest.approx(0.480, abs=5e-4)
    stopped = start.with_results({"spiders": "no"}).advice
    assert (stopped.order, stopped.stop_reason) == ((), "the model finds no test worth its price")


def test_spending_and_discounts_carry_across_steps():
    second = clinic().consultation(budget=30).with_results({"a": "p"})
    advice = second.advice
    assert (advice.order, advice.price, advice.spent, advice.left) == (("b",), 5, 10, 20)
    assert [(a.test, a.price, a.saving) for a in advice.alternatives[:3]] == [
        ("b", 5, pytest.approx(38.86, abs=0.01)),
        ("e", 1, 0),
        ("c", 3, 0),
    ]
    end = second.with_results({"b": "n"}).advice
    assert (end.prediction, end.rule, end.spent) == ("well", "IF a = p AND b = n THEN well", 15)
    assert end.stop_reason == "no test on sale can change the decision"
    assert clinic().consultation({"a": "p"}).advice.price == 8


def test_results_that_were_not_asked_for():
    start = clinic().consultation(budget=15)
    assert start.with_known({"b": "p"}).advice.spent == 0
    advice = start.with_results({"b": "p"}).advice
    assert (advice.spent, advice.order, advice.price) == (8, ("a",), 4)
    over = start.with_results({"d": "p"}).advice
    assert (over.spent, over.left, over.stop_reason) == (20, 0, "the budget does not cover 'a'")
    assert not any(option.affordable for option in over.alternatives)
    assert start.with_results({"b": "p", "a": "p"}).advice.tests == ("a", "b")


def test_a_correction_is_not_charged_again():
    advice = clinic().consultation().with_results({"a": "p"}).with_results({"a": "n"}).advice
    assert (advice.spent, advice.order) == (10, ("c",))


def test_unavailable_is_free_and_inconclusive_is_charged():
    start = hepatitis().consultation()
    for state, spent in (start.without("Spiders"), 0), (start.with_results({"spiders": None}), 40):
        assert (state.advice.order, state.advice.spent) == (("ascites",), spent)
        assert "spiders" not in [option.test for option in state.advice.alternatives]
    reason = clinic().consultation().without("a").advice.stop_reason
    assert reason == "'a' would help, but no result can be had"


def test_a_batch_is_billed_as_one_order_and_none_follows():
    start = clinic().consultation(budget=20, batch=True)
    assert (start.advice.order, start.advice.price, start.advice.final) == (tuple("abc"), 15, True)
    partway = start.with_results({"a": "n"}).with_results({"e": "n"})
    assert (partway.advice.order, partway.advice.spent + partway.advice.price) == (("b", "c"), 16)
    end = partway.without("b").with_results({"c": "p"}).advice
    assert (end.spent, end.stop_reason, end.alternatives) == (14, "the one batch is done", ())


def test_the_rest_of_a_batch_keeps_to_what_other_tests_leave():
    state = hepatitis().consultation(budget=85, batch=True).with_results({"spiders": "no"})
    assert state.advice.order == ("ascites",)
    advice = state.with_results({"spleen": "no"}).advice
    assert (advice.order, advice.left) == ((), 3)
    assert advice.stop_reason == "the budget does not cover 'ascites'"


def test_the_rest_of_a_batch_never_has_a_negative_price():
    model = clinic(prices=[Price("a", 100, 1, "g"), Price("b", 2, 1, "g")])
    advice = model.consultation(batch=True).with_results({"a": "p"}).advice
    assert (advice.order, advice.spent, advice.price) == (("b",), 3, 0)


def test_a_delayed_test_brings_its_subtree():
    advice = clinic(delays=True).consultation({"a": "n"}).advice
    assert (advice.order, advice.final) == (("c", "d"), True)


def test_gaps_with_no_price_are_pointed_out():
    start = clinic(prices=PRICES[1:]).consultation()
    assert (start.advice.order, start.advice.unpriced) == ((), ("a",))
    assert "without a price" in start.advice.stop_reason
    assert start.with_results({"a": "p"}).advice.order == ("b",)
    assert start.with_results({"a": None}).advice.unpriced == ()


def test_rules_that_were_edited_without_data_have_no_risk():
    advice = (
        clinic(TREE.as_rules()).with_default("ill").with_rules("ELSE ill").consultation().advice
    )
    assert (advice.prediction, advice.risk, advice.probabilities) == ("ill", None, None)


def test_risk_uses_the_amount_of_the_case():
    X = pd.DataFrame({"x": ["a"] * 4, "sum": [1, 2, 3, 4]})
    costs = Costs({("bad", "ok"): Per("sum"), ("ok", "bad"): 1})
    policy = Given(RuleSet([], "ok", ("ok", "bad")))
    model = PolicyClassifier(policy, costs, ignore=["sum"]).fit(X, ["ok", "ok", "ok", "bad"])
    assert model.consultation().advice.risk is None
    assert model.consultation({"sum": "1,000.00"}).advice.risk == 250


@pytest.fixture(scope="module")
def typed():
    rows = ["1,5 kg;10%;2024-01-01;Red;true;a", "2,5 kg;20%;2024-02-01;blue;false;b"]
    table = read_table(io.StringIO("\n".join(["mass;share;day;hue;flag;y", *rows])))
    return PolicyClassifier("cs-tree").fit(table.drop(columns="y"), table["y"])


def test_values_are_read_as_people_type_them(typed):
    given = {"MASS": "1,234", "share": "12 %", "day": "2024-03-01", " hue": "red ", "flag": "Y"}
    assert typed.consultation(given).values == {
        "mass": 1.234,
        "share": 0.12,
        "day": pd.Timestamp("2024-03-01"),
        "hue": "Red",
        "flag": "true",
    }
    assert typed.consultation({"mass": "2.5", "hue": "?"}).values == {"mass": 2.5, "hue": None}
    with pytest.warns(InputWarning, match="did you mean blue"):
        assert typed.consultation({"hue": "bleu"}).values == {"hue": "bleu"}


def test_values_are_read_as_a_table_holds_them(typed):
    assert typed.consultation({"day": pd.NaT, "mass": pd.NA}).values == {"day": None, "mass": None}
    given = {"day": np.datetime64("2024-03-01", "ns"), "mass": np.int8(2), "flag": np.True_}
    read = {"day": pd.Timestamp("2024-03-01"), "mass": 2, "flag": "true"}
    assert typed.consultation(given).values == read


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ({"mas": 1}, "did you mean mass"),
        ({"mass": "heavy"}, "'mass' takes a number"),
        ({"mass": "3 lb"}, "is in kg"),
        ({"mass": [1, 2]}, "one value"),
        ({"share": "12"}, "percentage"),
        ({"day": "soon"}, "takes a date"),
        ({"hue": "Red", "HUE": "blue"}, "two values"),
        ("hue=Red", "{attribute: value}"),
        (pd.DataFrame({"mass": [1, 2]}), "one case, not 2"),
    ],
)
def test_bad_values_are_named(typed, known, message):
    with pytest.raises(InputError, match=message):
        typed.consultation(known)
