"""The range of each error's cost in which a model beats every constant, against brute force."""

import attrs
import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Outcome, Per, measure

CLASSES, ACTIONS = ["a", "b", "c"], ["a", "b", "c", "review"]


def test_two_classes_by_hand():
    """2 of 10 bad are missed, and 9 of 90 ok alarm: 2m + 9a against 10m and 90a."""
    y, said = ["bad"] * 10 + ["ok"] * 90, ["ok"] * 2 + ["bad"] * 17 + ["ok"] * 81
    miss, alarm = measure(y, said, Costs({("bad", "ok"): 5, ("ok", "bad"): 1})).cost_ranges()
    assert (miss["cost"], miss["low"], miss["high"]) == pytest.approx((5, 9 / 8, 81 / 2))
    assert (alarm["cost"], alarm["low"], alarm["high"]) == pytest.approx((1, 10 / 81, 40 / 9))


def test_a_limited_action_is_no_rival():
    y, said = ["bad"] * 10 + ["ok"] * 90, ["ok"] * 2 + ["bad"] * 17 + ["ok"] * 81
    rows = measure(y, said, Costs({("bad", "ok"): 5, ("ok", "bad"): 1})).decisions
    rows = attrs.evolve(rows, costs=attrs.evolve(rows.costs, limited=(0,)))
    ends = [one[end] for one in Outcome.with_rows(rows).cost_ranges() for end in ("low", "high")]
    assert ends == pytest.approx([9 / 8, np.inf, -np.inf, 40 / 9])


def test_a_constant_model_never_beats_itself():
    outcome = measure(["bad", "ok"] * 5, ["ok"] * 10, Costs({("bad", "ok"): 0.1, ("ok", "bad"): 1}))
    assert [one["exists"] for one in outcome.cost_ranges()] == [False, False]


@pytest.mark.parametrize("seed", range(8))
def test_every_range_against_recounting_the_rows(seed):
    rng, size = np.random.default_rng(seed), 60
    y = rng.integers(3, size=size)
    said = np.where(rng.random(size) < rng.choice([0.2, 0.6, 0.95]), y, rng.integers(4, size=size))
    amount, spent, weights = rng.uniform(0.1, 2, (3, size))
    fixed, rates = rng.uniform(1, 9, (3, 4)) - 8 * np.eye(3, 4), np.zeros((3, 4))
    rates[0, 1], rates[2, 3], fixed[2, 3] = 2, 0.5, 0
    if flat := seed % 2:
        rates[:, 3], fixed[:, 3] = 0.5, 1

    def price(true, action):
        rate, plus = rates[true, action], fixed[true, action]
        return Per("amount", rate, plus) if rate else plus

    def wins(cell, per, cost):
        tables = {None: fixed.copy(), "amount": rates.copy()}
        tables[per][cell] = cost
        losses = tables[None][y] + tables["amount"][y] * amount[:, None]
        return weights @ (losses[np.arange(size), said] + spent) < (weights @ losses).min()

    costs = Costs({(CLASSES[t], ACTIONS[a]): price(t, a) for t, a in np.ndindex(3, 4)})
    options = {"X": pd.DataFrame({"amount": amount}), "spent": spent, "sample_weight": weights}
    ranges = measure(np.take(CLASSES, y), np.take(ACTIONS, said), costs, **options).cost_ranges()
    assert len(ranges) == 10 + 5 * flat
    for one in ranges:
        true = slice(None) if one["true"] == "*" else CLASSES.index(one["true"])
        cell = true, ACTIONS.index(one["predicted"])
        ends = [end for end in (one["low"], one["high"]) if np.isfinite(end)]
        near = [end + step for end in ends for step in (-1e-6, 1e-6)]
        for cost in (*near, *np.linspace(-60, 60, 41), -1e6, 1e6, one["cost"]):
            assert wins(cell, one["per"], cost) == (one["low"] < cost < one["high"])
