"""Hiding values at random, to see what a model would buy."""

import numpy as np

from rulelearn import InputError
from rulelearn.base import Mask, checks

NO_PRICES = "no test has a price, so hidden values cannot be bought; give prices (--test-costs)"


def hidden_mask(shape: tuple[int, int], rate: float, rng: np.random.Generator) -> Mask:
    """Cases by attributes: true for each value with probability `rate`, independently.

    From the same state of `rng`, a higher rate hides all that a lower one does, so that a sweep
    over rates compares like with like.
    """
    if not checks.is_number(rate) or not 0 <= rate <= 1:
        raise InputError(f"the share of values to hide must be from 0 to 1, not {rate!r}")
    return rng.random(shape) < rate
