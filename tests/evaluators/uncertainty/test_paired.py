"""Two models on the same rows."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from evaluators import Costs, measure
from policies import PolicyClassifier
from rulelearn import InputError

COSTS = Costs({("bad", "ok"): 5, ("ok", "bad"): 1})


def two(mended, spoiled, shared=300, right=700):
    """Outcomes that differ in the errors that the second mends, and in those that it adds."""
    kinds = np.repeat(np.arange(4), [mended, spoiled, shared, right])
    y = np.full(len(kinds), "ok")
    return [measure(y, np.where(np.isin(kinds, wrong), "bad", y)) for wrong in ([0, 2], [1, 2])]


@pytest.mark.parametrize("counts", [(3, 0), (8, 0), (12, 2), (12, 6), (20, 45), (40, 50), (0, 9)])
def test_with_equal_costs_the_verdict_is_mcnemars(counts):
    first, second = two(*counts)
    gap = second.against(first)
    assert (gap.cost, gap.changed) == (pytest.approx(second.cost - first.cost), sum(counts))
    assert gap.beyond_noise == (binomtest(counts[0], sum(counts)).pvalue < 0.05)
    words = "a saving" if gap.cost < 0 else "an extra cost"
    assert (f"{words} beyond noise" if gap.beyond_noise else "within noise") in str(gap)
    back = first.against(second)
    assert (back.low, back.high) == pytest.approx((-gap.high, -gap.low))


def test_pairing_finds_what_two_intervals_cannot():
    first, second = two(15, 0)
    assert second.cost_high > first.cost
    assert second.against(first).high < 0


def test_fewer_cheap_alarms_prove_nothing_while_a_dear_miss_may_hide():
    y, costs = np.array(["bad"] * 3 + ["ok"] * 497), Costs({("bad", "ok"): 1000, ("ok", "bad"): 1})
    wary = measure(y, np.where(np.arange(500) < 100, "bad", "ok"), costs)
    gap = measure(y, y, costs).against(wary)
    assert gap.cost < 0 < gap.high


def test_equal_decisions_differ_only_by_their_tests():
    y = ["ok", "bad"] * 100
    free, dear = measure(y, y), measure(y, y, spent=np.full(200, 2.0))
    assert "cannot tell the two apart" in str(free.against(free))
    assert not free.against(free).beyond_noise
    assert (dear.against(free).cost, dear.against(free).beyond_noise) == (2, True)


def test_models_may_order_their_classes_differently():
    X, y = pd.DataFrame({"a": np.arange(60)}), np.where(np.arange(60) < 30, "ok", "bad")
    models = [PolicyClassifier("cs-bayes", COSTS).fit(X[n], y[n]) for n in (np.s_[:40], np.s_[20:])]
    first, second = (
        model.with_rules(f"ELSE {n}") for model, n in zip(models, y[::59], strict=True)
    )
    first, second = first.evaluate(X, y), second.evaluate(X, y)
    assert first.classes != second.classes
    gap, plain = first.against(second), measure(y, ["ok"] * 60, COSTS)
    assert gap.as_dict() == pytest.approx(plain.against(measure(y, ["bad"] * 60, COSTS)).as_dict())


def test_other_rows_weights_or_costs_are_refused():
    y = ["ok", "bad", "ok"]
    outcome = measure(y, y, COSTS)
    for other in (["ok", "ok", "bad"], y[:2]):
        with pytest.raises(InputError, match="same rows"):
            outcome.against(measure(other, other, COSTS))
    with pytest.raises(InputError, match="same weights"):
        outcome.against(measure(y, y, COSTS, sample_weight=[1, 2, 1]))
    with pytest.raises(InputError, match="different error costs"):
        outcome.against(measure(y, y))
    with pytest.raises(InputError, match="another Outcome"):
        outcome.against(y)
