import attrs
import numpy as np
import pandas as pd
import pytest

from evaluators.buying import driver
from rulelearn import InputError
from tests.clinic import EVERY_CASE, PRICES, TRUTH, clinic

BLANK = EVERY_CASE.mask(EVERY_CASE.notna())


def row(text):
    return pd.DataFrame(
        [[None if value == "?" else value for value in text]], columns=list("abcde")
    )


def run(known, lab, model=None, **options):
    prediction, tests, spent = (model or clinic()).consult(row(known), row(lab), **options).iloc[0]
    return prediction, "".join(tests), spent


def test_a_tree_buys_its_path_and_earns_discounts():
    assert run("?????", "ppnnn") == ("ill", "ab", 15)
    assert run("p????", "ppnnn") == ("ill", "b", 8)
    assert run("?????", "nnppn") == ("ill", "acd", 33)
    assert run("n?n??", "nnnpn") == ("well", "", 0)


def test_a_case_stops_where_the_budget_does():
    assert run("?????", "pnnnn", budget=15) == ("well", "ab", 15)
    assert run("?????", "pnnnn", budget=14.99) == ("ill", "a", 10)
    assert run("?????", "pnnnn", budget=0) == ("well", "", 0)


def test_a_batch_buys_the_gaps_under_the_first_unknown_node():
    assert run("?????", "ppnnn", rounds=1) == ("ill", "abcd", 12 + 3 + 20)
    assert run("n????", "nnnnn", rounds=1) == ("well", "cd", 23)
    assert run("??n??", "nnnnn", rounds=1) == ("well", "abd", 32)
    assert run("?????", "nnppn", rounds=2) == ("ill", "acd", 33)
    assert run("?????", "nnppn", rounds=0) == ("well", "", 0)


def test_a_batch_fills_from_the_top_and_skips_what_it_cannot_reach():
    assert run("?????", "ppnnn", rounds=1, budget=20) == ("ill", "abc", 15)
    assert run("?????", "ppnnn", rounds=1, budget=9) == ("well", "", 0)
    no_c = clinic(prices=[price for price in PRICES if price.attribute != "c"])
    assert run("?????", "nnppn", no_c, rounds=1) == ("well", "ab", 12)


def test_a_delayed_test_commits_to_its_subtree():
    assert run("?????", "nnnnn") == ("well", "ac", 13)
    assert run("?????", "nnnnn", clinic(delays=True)) == ("well", "acd", 33)
    assert run("?????", "nnnnn", clinic(delays=True), budget=32) == ("well", "ac", 13)
    assert run("?????", "ppnnn", clinic(delays=True)) == ("ill", "ab", 15)


def test_a_gap_in_the_lab_is_paid_for_once():
    assert run("?????", "p?nnn") == ("ill", "ab", 15)


def test_known_values_win_over_the_lab_and_unseen_ones_are_not_bought_again():
    assert run("pn???", "ppnnn") == ("well", "", 0)
    with pytest.warns(UserWarning, match="never saw"):
        assert run("x????", "ppnnn") == ("well", "", 0)


def test_blocks_do_not_change_the_result(monkeypatch):
    whole = clinic().consult(BLANK, EVERY_CASE)
    assert (whole["prediction"] == TRUTH).all()
    monkeypatch.setattr(driver, "_CELLS", 15)
    assert clinic().consult(BLANK, EVERY_CASE).equals(whole)


@attrs.frozen
class Asks:
    wish: object

    def predict(self, cases):
        return np.zeros(len(cases), dtype=int)

    def request(self, cases, offer):
        return self.wish(offer)


@pytest.mark.parametrize(
    ("wish", "message"),
    [
        (lambda offer: offer.wanting, "more than the budget"),
        (lambda offer: ~offer.wanting, "known, tried or not for sale"),
        (lambda offer: offer.wanting[0], "shape"),
    ],
)
@pytest.mark.filterwarnings("ignore:the model cannot be consulted")
def test_a_model_cannot_break_the_terms(wish, message):
    with pytest.raises(InputError, match=message):
        run("p????", "ppppp", clinic(Asks(wish)), budget=10)


@pytest.mark.parametrize(
    ("lab", "options", "message"),
    [
        (EVERY_CASE[:5], {}, "5 rows but there are 32 cases"),
        (EVERY_CASE[::-1], {}, "do not line up"),
        (EVERY_CASE.drop(columns="d"), {}, "lacks the column 'd'"),
        (EVERY_CASE, {"budget": -5}, "budget is negative"),
        (EVERY_CASE, {"rounds": 1.5}, "rounds must be a whole number"),
    ],
)
def test_bad_input_is_named(lab, options, message):
    with pytest.raises(InputError, match=message):
        clinic().consult(BLANK, lab, **options)


def test_buying_is_measured_beside_nothing_and_everything():
    buying = clinic().evaluate_buying(EVERY_CASE, TRUTH)
    assert (buying.model.test_cost, buying.model.error_cost) == (10 + 5 / 2 + 3 / 2 + 20 / 4, 0)
    assert (buying.nothing.test_cost, buying.nothing.error_cost) == (0, 400 * 12 / 32)
    assert (buying.everything.test_cost, buying.everything.error_cost) == (12 + 3 + 20 + 1, 0)
    assert buying.ordered == {"a": 1, "b": 0.5, "c": 0.5, "d": 0.25}
    assert buying.most_spent == 33


def test_only_priced_values_are_hidden_unless_none_has_a_price():
    buying = clinic(prices=PRICES[1:]).evaluate_buying(EVERY_CASE, TRUTH)
    assert (buying.model.accuracy, "a" in buying.ordered) == (1, False)
    with pytest.warns(UserWarning, match="no test has a price"):
        buying = clinic(prices=()).evaluate_buying(EVERY_CASE, TRUTH)
    assert buying.model.cost == buying.everything.cost == buying.nothing.cost == 150
