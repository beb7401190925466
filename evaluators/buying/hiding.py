"""Hiding values at random, and letting a model buy them back."""

import numpy as np

from evaluators.buying.driver import Consulted, consult
from evaluators.costs import Tariff
from evaluators.protocols import Model
from rulelearn import Cases, InputError
from rulelearn.base import Mask, checks

NO_PRICES = "no test has a price, so hidden values cannot be bought; give prices (--test-costs)"


def hidden_mask(rows: int, priced: Mask, share: float, rng: np.random.Generator) -> Mask:
    """Rows by columns: each value of a `priced` column is hidden with probability `share`.

    The other values are free, so they stay in view; but if nothing has a price, any is hidden.
    From the same state of `rng`, a higher share hides all that a lower one does, so that a sweep
    over shares compares like with like.
    """
    if not checks.is_number(share) or not 0 <= share <= 1:
        raise InputError(f"the share of values to hide must be from 0 to 1, not {share!r}")
    return (rng.random((rows, len(priced))) < share) & (priced | ~priced.any())


def buy_back(
    model: Model,
    cases: Cases,
    hidden: Mask,
    tariff: Tariff,
    budget: float | None = None,
    batch: bool = False,
) -> Consulted:
    """Consult on `cases` with the `hidden` values for sale, one by one or in a `batch`."""
    rounds = 1 if batch else None
    return consult(model, cases.hide(hidden), cases, tariff, budget=budget, rounds=rounds)
