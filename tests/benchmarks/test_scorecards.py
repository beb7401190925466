from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.learners.cutoff import cutoff
from benchmarks.suites import scorecard_time, scorecards


@pytest.mark.parametrize("matrix", [[[0, 1], [5, 0]], [[0, 5], [1, 0]], [[0, 1], [99, 0]]])
def test_no_other_cutoff_costs_less(matrix):
    rng, matrix = np.random.default_rng(0), np.array(matrix)
    for _ in range(20):
        totals = rng.integers(-4, 5, 30)
        codes = (totals + rng.normal(0, 4, 30) > 0).astype(int)
        cuts = [cutoff(totals, codes, matrix), *range(-5, 5)]
        found, *others = (matrix[codes, (totals > cut).astype(int)].sum() for cut in cuts)
        assert found == min(others)


def test_a_cutoff_lies_midway():
    assert cutoff(np.array([0, 2, 8]), np.array([0, 0, 1]), 1 - np.eye(2)) == 5


def test_the_best_peer_may_be_the_constant_but_never_auto():
    found = {
        "a": [(0.3, 9), (0.1, 9), (0.8, 10), (0.6, 8)],
        "b": [(1.1, 3), (0.9, 1), (1.2, 10), (1.4, 6)],
    }
    table, summary = scorecards.at_size(10, found)
    a, b, mean = table.split("\n")[2:]
    assert a.endswith("| 0.600 (8) | 0.600 (8) | 0.50 win |")
    assert b.endswith("| 1.000 (0) | 1.10 **loss** |")
    assert mean == "| **Mean** | 0.700 (6) | 0.500 (5) | 1.000 (10) | 1.000 (7) | 0.800 (4) |  |"
    assert "mean ratio 0.800" in summary


def test_without_a_size_wins_and_losses_are_counted():
    given = dict.fromkeys("abc", SimpleNamespace(labels="xy"))
    found = {"a": [(0.2, 3), (0.4, 9)], "b": [(0.5, 3), (0.5, 9)], "c": [(0.2, 6), (0.3, 9)]}
    last = scorecards.unlimited(given, found).split("\n")[-1]
    assert last == "| Two classes: mean of 3 | 0.300 (4) | 0.400 (9) | 2 | 0 |"


def test_times_give_their_median_and_worst():
    assert scorecard_time.spread({"a": 0.5, "b": 3, "c": 0.8}) == ["0.80", "3.00, b", "1 of 3"]
