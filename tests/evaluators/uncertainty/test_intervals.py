"""Intervals against SciPy's exact ones, against a drawn bootstrap, and by their coverage."""

import pickle

import attrs
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from benchmarks.intervals import FIGURES, WORLDS, coverage
from evaluators import Costs, Outcome, Per, measure
from rulelearn import InputError

MISS, ALARM = ("bad", "ok"), ("ok", "bad")
COSTS = Costs({MISS: 100, ALARM: 1})


def rows(caught, missed, alarms, passed):
    kinds = np.repeat(np.arange(4), [caught, missed, alarms, passed])
    return np.array(["bad", "bad", "ok", "ok"])[kinds], np.array(["bad", "ok", "bad", "ok"])[kinds]


def exact(count, cases):
    return pytest.approx(tuple(binomtest(count, cases).proportion_ci()), abs=1e-9)


def limits(outcome):
    rates = (outcome.rate_interval(*MISS, of=of) for of in ("all", "class"))
    return np.array([(outcome.cost_low, outcome.cost_high), *rates])


@pytest.mark.parametrize("counts", [(20, 5, 30, 400), (9, 0, 0, 50), (0, 3, 7, 0), (0, 1, 0, 0)])
def test_shares_of_equal_cases_have_clopper_and_pearsons_interval(counts):
    outcome, cases = measure(*rows(*counts), COSTS), sum(counts)
    assert outcome.rate_interval(*MISS) == exact(counts[1], cases)
    assert outcome.rate_interval(*MISS, of="class") == exact(counts[1], sum(counts[:2]))
    [miss] = (error for error in outcome.errors() if error["true"] == "bad")
    assert (miss["rate_low"], miss["rate_high"]) == exact(counts[1], cases)
    assert (miss["class_rate_low"], miss["class_rate_high"]) == exact(counts[1], sum(counts[:2]))
    [bad] = (share for share in outcome.shares() if share["action"] == "bad")
    assert (bad["share_low"], bad["share_high"]) == exact(counts[0] + counts[2], cases)


def test_an_error_never_seen_is_allowed_for_even_if_its_class_is_absent():
    for caught in (10, 0):
        outcome = measure(*rows(caught, 0, 0, 500 - caught), COSTS)
        assert outcome.cost == outcome.cost_low == 0
        assert outcome.cost_high == pytest.approx(100 * (1 - 0.025 ** (1 / 500)), rel=0.01)
    assert outcome.rate_interval(*MISS, of="class") == (0, 1)


@pytest.mark.parametrize("prices", [(0, 100, 1, 0), (-200, 0, 3, 0), (-50, 80, 10, -2)])
def test_the_cost_interval_is_that_of_a_bootstrap_with_one_more_extreme_case(prices):
    counts, kinds = (6, 3, 40, 300), [("bad", "bad"), MISS, ALARM, ("ok", "ok")]
    outcome = measure(*rows(*counts), Costs(dict(zip(kinds, prices, strict=True))))
    draws = np.random.default_rng(0).dirichlet([*counts, 1], 40_000)
    low = np.quantile(draws @ [*prices, min(prices)], 0.025)
    high = np.quantile(draws @ [*prices, max(prices)], 0.975)
    found = outcome.cost_low, outcome.cost_high
    assert found == pytest.approx((low, high), abs=0.02 * (high - low))


def test_repeats_count_as_cases_and_relative_weights_do_not():
    counts, four = (20, 5, 30, 400), rows(1, 1, 1, 1)
    whole = limits(measure(*rows(*counts), COSTS))
    repeated = measure(*four, COSTS, sample_weight=counts, weights_as="repeats")
    assert limits(repeated) == pytest.approx(whole)
    for weight, kind in ((0.25, None), (1000, "relative")):
        scaled = measure(*rows(*counts), COSTS, sample_weight=weight, weights_as=kind)
        assert limits(scaled) == pytest.approx(whole)
    few = measure(*four, COSTS, sample_weight=counts, weights_as="relative")
    assert (np.ptp(limits(few), axis=1) > 2 * np.ptp(whole, axis=1)).all()


def test_a_row_without_weight_changes_nothing():
    (y, said), costs = rows(20, 5, 30, 400), Costs({MISS: Per("amount"), ALARM: 1})
    X = pd.DataFrame({"amount": np.r_[1e9, np.arange(1, len(y))]})
    spent, weights = X["amount"] / 100, np.r_[0, np.full(len(y) - 1, 0.5)]
    with_it = measure(y, said, costs, X=X, spent=spent, sample_weight=weights)
    without = measure(y[1:], said[1:], costs, X=X[1:], spent=spent[1:])
    assert limits(with_it) == pytest.approx(limits(without))


def test_a_group_allows_for_a_dear_test_that_only_others_had():
    y, spent = np.array(["ok", "bad"] * 100), np.where(np.arange(200) < 5, 900.0, 0)
    group = Outcome.with_rows(
        measure(y, y, COSTS, spent=spent).decisions.take(np.arange(200) >= 100)
    )
    assert group.cost_high == pytest.approx(1000 * (1 - 0.025 ** (1 / 100)), rel=0.01)


def test_under_a_prevalence_a_rate_is_as_sure_as_the_cases_of_its_class_make_it():
    outcome = measure(*rows(180, 20, 10, 190), COSTS, prevalence={"bad": 0.01})
    assert outcome.rate_interval(*MISS, of="class") == exact(20, 200)
    assert tuple(np.divide(outcome.rate_interval(*MISS), 0.01)) == exact(20, 200)
    assert outcome.rate_interval(*ALARM, of="class") == exact(10, 200)


def test_the_interval_follows_the_unit_and_the_origin_of_money():
    y, said = rows(20, 5, 30, 400)
    plain = limits(measure(y, said, COSTS))[0]
    for unit in (1e-9, 1e12):
        prices = {MISS: 93, ALARM: -6, ("ok", "ok"): -7, ("bad", "bad"): -7}
        moved = measure(y, said, Costs({kind: unit * n for kind, n in prices.items()}))
        assert limits(moved)[0] / unit == pytest.approx(plain - 7)


def test_an_outcome_of_totals_alone_has_no_interval():
    outcome = pickle.loads(pickle.dumps(measure(*rows(20, 5, 30, 400), COSTS)))
    assert outcome.cost_low < outcome.cost < outcome.cost_high
    bare = attrs.evolve(outcome, rows=None)
    assert np.isnan(bare.cost_low)
    assert "cost_low" not in bare.as_dict()
    with pytest.raises(InputError, match="only totals"):
        bare.rate_interval(*MISS)


def test_a_simulated_rare_dear_error_is_covered_where_the_normal_interval_fails():
    held = coverage(WORLDS["Mostly no dear error seen"], 20, size=5_000)
    assert min(held[name] for name in FIGURES) >= 0.9 > 0.7 > held["normal"]


@pytest.mark.slow
@pytest.mark.parametrize("name", WORLDS)
def test_every_simulated_world_is_covered_without_being_far_too_wide(name):
    held = coverage(WORLDS[name], 400, size=100_000)
    assert min(held[figure] for figure in FIGURES) >= 0.92  # 95%, less 2.75 standard errors
    assert held["width"] < (1.4 if held["normal"] > 0.85 else 3)
