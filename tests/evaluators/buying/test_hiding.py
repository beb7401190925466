import numpy as np
import pytest

from evaluators.buying import hidden_mask
from rulelearn import InputError


def hidden(priced, share):
    return hidden_mask(5000, np.array(priced), share, np.random.default_rng(0))


def test_hiding_keeps_its_share_and_nests():
    low, high = hidden([True, True], 0.2), hidden([True, True], 0.4)
    assert (low.mean(), high.mean()) == pytest.approx((0.2, 0.4), abs=0.02)
    assert not (low & ~high).any()
    with pytest.raises(InputError, match="from 0 to 1, not 40"):
        hidden([True], 40)


def test_free_values_stay_in_view_unless_all_are_free():
    assert hidden([True, False], 1).mean(axis=0).tolist() == [1, 0]
    assert hidden([False, False], 1).all()
