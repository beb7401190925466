import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from rulelearn import encode
from rulelearn.data import Attribute
from rulelearn.data.bins import (
    balanced_cuts,
    binned,
    bits,
    cut_between,
    entropy_cuts,
    quantile_cuts,
)

X = Attribute("x", "numeric")


def cuts(labels, weights=None, values=None):
    values = np.arange(1, len(labels) + 1) if values is None else np.array(values, dtype=float)
    return entropy_cuts(X, values, np.array(labels, dtype=int), weights)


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


finite = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-99, 99).map(
    lambda n: n / 10
)


@given(st.lists(finite, min_size=2, max_size=2, unique=True))
def test_a_cut_parts_its_neighbours(values):
    low, high = sorted(values)
    assert low <= cut_between(Attribute("x", "numeric"), low, high) < high


def test_a_mostly_zero_column_is_still_cut_finely():
    column = np.r_[np.zeros(9_000), np.arange(1, 1_001)]
    assert len(quantile_cuts(Attribute("x", "numeric"), column, None, 10)) >= 9


def test_a_value_on_a_cut_falls_in_the_lower_bin():
    cases = encode(pd.DataFrame({"x": [1, 2, 2.5, 9, None], "c": ["b", "a", None, "a", "b"]}))
    assert binned(cases, [(2.0, 3.0), ()]).T.tolist() == [[0, 0, 1, 2, -1], [1, 0, -1, 0, 1]]


def test_balanced_cuts_give_a_rare_class_its_share():
    column, labels = np.arange(1000), (np.arange(1000) >= 990).astype(int)
    cuts = balanced_cuts(X, column, labels, None, 9)
    assert len(cuts) <= 9
    assert 989 in cuts
    assert sum(cut >= 989 for cut in cuts) >= 4
