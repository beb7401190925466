"""`model.audit`, against pandas' own groups and each group's rows measured alone."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from evaluators import Costs, Per
from policies import PolicyClassifier
from rulelearn import InputError

ROWS = 400
RNG = np.random.default_rng(0)
X = pd.DataFrame({"a": RNG.integers(100, size=ROWS), "amount": RNG.integers(1, 50, ROWS)})
Y = pd.Series(np.where(X["a"] + RNG.normal(0, 15, ROWS) > 70, "bad", "ok"), name="state")
REGION = pd.Series(np.repeat(["north", "south", "isle", None], [300, 60, 10, 30]), name="Region")
COSTS = Costs({("bad", "ok"): Per("amount"), ("ok", "bad"): 8, ("*", "review"): 3}, tests={"a": 1})


@pytest.fixture(scope="module")
def model():
    fitted = PolicyClassifier(
        "cs-bayes", Costs({("bad", "ok"): 25, ("ok", "bad"): 8, ("*", "review"): 3})
    ).fit(X, Y)
    return fitted.with_rules("IF a > 80 THEN bad\nIF a > 60 THEN review\nELSE ok")


def test_each_group_has_the_figures_of_its_rows(model):
    table = model.audit(X.assign(Region=REGION), Y, by="region", costs=COSTS).set_index("group")
    assert table.index.tolist() == ["isle", "north", "south", "(missing)"]
    assert table["too_small"].tolist() == [True, False, False, False]
    assert table["too_small(bad:ok)"].tolist() == [True, False, True, True]
    for name, rows in X.groupby(REGION.fillna("(missing)")):
        own, y, said = table.loc[name], Y[rows.index], model.predict(rows)
        missed = (y == "bad") & (said == "ok")
        paid = (
            missed * rows["amount"] + 8 * ((y == "ok") & (said == "bad")) + 3 * (said == "review")
        )
        assert (own["cases"], own["cost"]) == (len(rows), pytest.approx(paid.mean()))
        alone = model.evaluate(rows, y, costs=COSTS)
        assert [own["cost_low"], own["cost_high"]] == [alone.cost_low, alone.cost_high]
        counts = {
            "share{}(review)": (said == "review", len(y)),
            "rate{}(bad:ok)": (missed, sum(y == "bad")),
        }
        for column, (hits, cases) in counts.items():
            test = binomtest(hits.sum(), cases)
            found = [own[column.format(end)] for end in ("", "_low", "_high")]
            assert found == pytest.approx([test.statistic, *test.proportion_ci()])


@pytest.mark.parametrize("options", [{"prevalence": {"bad": 0.05}}, {"hide": 0.5, "costs": COSTS}])
def test_the_groups_add_up_to_the_whole(model, options):
    options = options | {"sample_weight": X["amount"] / 7}
    table = model.audit(X, Y, REGION, **options)
    whole = model.evaluate_buying(X, Y, **options).model if "hide" in options else None
    whole = whole or model.evaluate(X, Y, **options)
    assert table["cases"] @ table[["cost", "test_cost"]].to_numpy() == pytest.approx(
        [whole.total, whole.test_total]
    )


def test_repeats_make_a_group_large_enough_and_relative_weights_do_not(model):
    weights = np.where(REGION == "south", 0, 5)
    for kind, small in (("repeats", False), ("relative", True)):
        table = model.audit(X, Y, REGION, sample_weight=weights, weights_as=kind)
        assert table["group"].tolist() == ["isle", "north", "(missing)"]
        assert (table["cases"][0], table["too_small"][0]) == (50, small)


def test_a_rate_of_an_absent_class_is_unknown(model):
    ok = model.audit(X, Y, by="state").set_index("group").loc["ok"]
    assert np.isnan(ok["rate(bad:ok)"])
    assert (ok["rate_low(bad:ok)"], ok["rate_high(bad:ok)"]) == (0, 1)


STEPS = np.arange(ROWS)
GRADES = pd.Categorical.from_codes(STEPS % 4 - 1, ["low", "mid", "high"], ordered=True)
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(STEPS // 2, "D")


@pytest.mark.parametrize(
    ("by", "most", "groups"),
    [
        (STEPS, 4, {"<= 99": 100, "> 99, <= 199": 100, "> 199, <= 299": 100, "> 299": 100}),
        (np.where(STEPS < 100, np.nan, STEPS), 2, {"<= 249": 150, "> 249": 150, "(missing)": 100}),
        (DAYS, 2, {"<= 2024-04-09": 200, "> 2024-04-09": 200}),
        (DAYS.year, None, {"2024": 400}),
        ([10, 9.0, None, 10] * 100, None, {"9": 100, "10": 200, "(missing)": 100}),
        (STEPS < 50, None, {"false": 350, "true": 50}),
        (GRADES, None, {"low": 100, "mid": 100, "high": 100, "(missing)": 100}),
        (["b", ""] * 200, None, {"b": 200, "(missing)": 200}),
        ([None] * ROWS, None, {"(missing)": 400}),
        ([f"c{max(n, 9)}" for n in STEPS], 2, {"c9": 10, "(390 other values)": 390}),
    ],
)
def test_how_values_become_groups(model, by, most, groups):
    table = model.audit(X, Y, by, max_groups=most)
    assert list(zip(table["group"], table["cases"], strict=True)) == list(groups.items())


def test_many_values_stay_few_groups(model):
    sizes = [
        len(model.audit(X, Y, by))
        for by in ("a", 10**17 + STEPS, "n" + STEPS.astype(str), "n" + (STEPS // 2).astype(str))
    ]
    assert sizes == [5, 5, 1, 20]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "amont"}, "did you mean amount"),
        ({"by": ["a", "amount"]}, "400 rows but by has 2 values"),
        ({"by": X}, "one column's name"),
        ({"by": None}, "a column's name"),
        ({"by": "a", "max_groups": 1}, "at least 2"),
    ],
)
def test_bad_input_is_refused(model, options, message):
    with pytest.raises(InputError, match=message):
        model.audit(X, Y, **options)
