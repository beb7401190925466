import numpy as np
import pytest

from rulelearn.data import Attribute
from rulelearn.data.discretize import bits, mdl_cuts

X = Attribute("x", "numeric")


def cuts(labels, weights=None, values=None):
    values = np.arange(1, len(labels) + 1) if values is None else np.array(values, dtype=float)
    return mdl_cuts(X, values, np.array(labels, dtype=int), weights)


def test_bits_are_the_total_times_the_entropy():
    assert bits(np.array([[4.0, 4], [1, 3], [5, 0], [0, 0]])) == pytest.approx([8, 3.245112, 0, 0])


def test_a_cut_must_save_more_bits_than_it_costs():
    # A clean cut below 5 + 1 saves 6 x 0.650 = 3.900 bits and costs log2(5 x 7) - 1.300 = 3.829.
    assert cuts([0] * 5 + [1]) == (5,)
    # Below 6 + 1 it saves 7 x 0.592 = 4.142 bits and costs log2(6 x 7) - 1.183 = 4.209.
    assert cuts([0] * 6 + [1]) == ()


def test_each_side_is_cut_again():
    assert cuts([0] * 20 + [1] * 20 + [2] * 20) == (20, 40)
    assert cuts([0] * 30 + [1] * 30 + [0] * 30) == (30, 60)


@pytest.mark.parametrize("labels", [[], [0], [1] * 9, [0, 1] * 20])
def test_nothing_to_part_gives_no_cut(labels):
    assert cuts(labels) == ()


def test_gaps_are_skipped_and_cuts_are_round():
    values = [0.1, 0.11, 0.1234, np.nan, np.nan, 0.1391, 0.2, 0.3]
    assert cuts([0, 0, 0, 1, 0, 1, 1, 1], values=values) == (0.13,)


def test_weights_count_as_repeated_cases():
    rng = np.random.default_rng(0)
    values, repeats = rng.integers(30, size=80), rng.integers(4, size=80)
    labels = (values + rng.integers(5, size=80)) // 12
    found = cuts(labels, repeats.astype(float), values)
    assert len(found) >= 2
    assert found == cuts(labels.repeat(repeats), values=values.repeat(repeats))
