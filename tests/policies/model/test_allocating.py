import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment

from evaluators import Costs, Per
from policies import Auto, PolicyClassifier
from rulelearn import InputError, InputWarning

CALLS = Costs(
    {("buys", "call"): -9, ("declines", "call"): 1, ("buys", "skip"): 0, ("declines", "skip"): 0}
)
RULES = "IF lead = hot THEN call\nIF lead = warm THEN call\nELSE skip"


def leads(hot, warm, cold):
    return pd.DataFrame({"lead": ["cold"] * cold + ["warm"] * warm + ["hot"] * hot, "vip": "no"})


@pytest.fixture(scope="module")
def table():
    """With the prior's one case, the chances are (79 + 1/3) / 100, (19 + 1/3) / 100 and 1/75."""
    X = leads(99, 99, 99).assign(vip=["no", "no", "yes"] * 99)
    return X, [c for n in (1, 19, 79) for c in ["buys"] * n + ["declines"] * (99 - n)]


@pytest.fixture(scope="module")
def model(table):
    return PolicyClassifier("cs-tree", CALLS).fit(*table).with_rules(RULES, *table)


def test_the_best_cases_get_the_places(model):
    X = leads(hot=3, warm=1, cold=2).set_axis([*"abcdef"])
    found = model.allocate(X, {"CALL": 3})
    assert found.index.equals(X.index)
    assert found["prediction"].tolist() == ["skip"] * 3 + ["call"] * 3
    assert found["saving"].tolist() == pytest.approx([0] * 3 + [(79 + 1 / 3) / 10 - 1] * 3)
    assert found.attrs["next_place"] == {"call": pytest.approx((19 + 1 / 3) / 10 - 1)}


def test_a_capacity_is_no_quota(model):
    found = model.allocate(leads(hot=15, warm=25, cold=200), {"call": 100})
    assert (found["prediction"] == "call").sum() == 40
    assert found.attrs["next_place"] == {"call": 0}


def test_a_tie_is_noted(model):
    with pytest.warns(InputWarning, match="a tie for the last places of 'call': 20 more"):
        found = model.allocate(leads(hot=30, warm=0, cold=5), {"call": 10})
    assert np.flatnonzero(found["prediction"] == "call").tolist() == list(range(5, 15))


def test_no_rows_and_no_places(model):
    assert model.allocate(leads(0, 0, 0), {"call": 5}).shape == (0, 2)
    assert set(model.allocate(leads(2, 0, 0), {"call": 0})["prediction"]) == {"skip"}


def test_when_every_action_is_limited_every_case_gets_one(model):
    found = model.allocate(leads(hot=1, warm=1, cold=2), {"call": 3, "skip": 2})
    assert found["prediction"].tolist() == ["skip", "skip", "call", "call"]
    found = model.allocate(leads(hot=0, warm=1, cold=1), {"call": 5, "skip": 0})
    assert found["prediction"].tolist() == ["call", "call"]


@pytest.mark.parametrize(("action", "called"), [("skip", [1]), ("call", [0])])
def test_locked_rules_come_first(model, table, action, called):
    locked = model.with_rules(f"IF vip = yes THEN {action} LOCKED\n{RULES}", *table)
    X = pd.DataFrame({"lead": ["hot", "hot" if action == "call" else "warm"], "vip": ["yes", "no"]})
    found = locked.allocate(X, {"call": 1})
    assert np.flatnonzero(found["prediction"] == "call").tolist() == called


@pytest.mark.filterwarnings("ignore:a tie")
def test_two_limits_and_costs_per_row_match_the_hungarian_method():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"risk": rng.integers(0, 5, 300), "amount": rng.uniform(10, 500, 300)})
    y = np.where(rng.random(300) < X["risk"] / 6, "fraud", "honest")
    errors = {("fraud", "honest"): Per("amount"), ("honest", "fraud"): 400, ("*", "visit"): 60}
    errors |= {("fraud", "phone"): Per("amount", 0.4), ("honest", "phone"): 5}
    model = PolicyClassifier("points", Costs(errors)).fit(X, y)
    new = X[:60]
    fraud, amount = model.predict_proba(new)[:, 0], new["amount"].to_numpy()
    usual = np.minimum(fraud * amount, (1 - fraud) * 400)
    savings = usual - [np.full(60, 60), fraud * amount * 0.4 + (1 - fraud) * 5]
    slots = np.repeat(savings.clip(0), [4, 7], axis=0)
    found = model.allocate(new, {"visit": 4, "phone": 7})
    assert found["saving"].sum() == pytest.approx(slots[linear_sum_assignment(-slots)].sum())
    assert found["prediction"].value_counts()[["visit", "phone"]].tolist() == [4, 7]


@pytest.mark.filterwarnings("ignore:a tie")
def test_a_blank_amount_counts_as_the_mean(table):
    X, costs = (
        table[0].assign(sum=9),
        Costs({("buys", "declines"): Per("sum"), ("declines", "buys"): 1}),
    )
    model = PolicyClassifier(Auto(size=1), costs, ignore=["sum"]).fit(X, table[1])
    with pytest.warns(InputWarning, match="'sum' is blank in 1 rows, .* typical 20"):
        found = model.allocate(leads(3, 0, 0).assign(sum=[10, None, 30]), {"buys": 3})
    assert found["saving"][1] == pytest.approx(found["saving"][[0, 2]].mean())
    with pytest.raises(InputError, match="no row has a value"):
        model.allocate(leads(3, 0, 0).assign(sum=np.nan), {"buys": 3})


def test_an_edit_without_data_cannot_rank(model):
    with pytest.raises(InputError, match="no probabilities to rank cases by"):
        model.with_rules("ELSE call").allocate(leads(1, 1, 1), {"call": 1})


@pytest.mark.parametrize(
    ("capacity", "message"),
    [
        (None, "capacity takes {action: places}"),
        (5, "capacity takes {action: places}"),
        ({"call": -1}, "whole number of places, not -1"),
        ({"call": 0.1}, "whole number of places, not 0.1"),
        ({"cal": 1}, "'cal' is no known class or action"),
        ({"call": 1, "Call": 2}, "repeated"),
        ({"call": 1, "skip": 1}, "leave some cases no action: .* 2 places for 3 cases"),
    ],
)
def test_bad_capacities_are_refused(model, capacity, message):
    with pytest.raises(InputError, match=message):
        model.allocate(leads(1, 1, 1), capacity)
