import numpy as np
import pytest

from rulelearn import Scorecard
from rulelearn.scorecards import Cutoffs
from rulelearn.scorecards.calibration import calibrated


def risks(chances, cases):
    card = Scorecard([], ["ok", "bad"], ["ok", "bad"], cutoffs=Cutoffs([], ["ok"]))
    totals, chances = np.arange(len(chances))[:, None] - 2, np.array(chances)
    counts = cases * np.column_stack([1 - chances, chances])
    return calibrated(card, totals, counts).risks.at(totals[:, 0])


def test_many_cases_give_their_own_shares_and_few_a_logistic_curve():
    shares = [0.05, 0.06, 0.5, 0.55, 0.6]
    assert risks(shares, 100_000) == pytest.approx(shares, abs=0.002)
    assert np.abs(risks(shares, 2) - shares).max() > 0.1


def test_a_risk_never_falls_and_is_never_certain():
    assert risks([0.1, 0.5, 0.3, 0.9], 100_000) == pytest.approx([0.1, 0.4, 0.4, 0.9], abs=0.002)
    low, high = risks([0, 1], 1000)
    assert 0 < low < 0.001
    assert 0.999 < high < 1


def test_the_points_to_double_the_odds_are_recovered():
    labels = ["a", "b", "c"]
    totals = np.random.default_rng(0).integers(-5, 6, (200, 3))
    odds = 2.0 ** (totals / 2.5)
    counts = 100 * odds / odds.sum(axis=1, keepdims=True)
    assert calibrated(Scorecard([], labels, labels), totals, counts).doubling == 2.5
