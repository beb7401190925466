"""The cost to expect of a model on new cases."""

from collections.abc import Sequence

import attrs
import numpy as np

from evaluators.outcome import Outcome, cheapest
from evaluators.problem import Problem
from rulelearn.base import Floats

_GROUPS, _RESAMPLES = 251, 200  # the bootstrap resamples groups of rows, so that it stays quick
_REFITTING = 1.3  # of the variance: a model's own cost differs from the mean of its folds'


@attrs.frozen
class ExpectedCost:
    """The cost per case to expect on new cases, as validation on the training rows shows it.

    A fitted classifier has one as `estimate_`. With test prices, it includes the tests.

    Parameters
    ----------
    cost
        The estimate.
    low, high
        Its 95% interval.
    constant
        What the best constant action costs per case, for comparison.
    tests
        The part of `cost` that is spent on tests.

    Examples
    --------
    >>> from evaluators import ExpectedCost
    >>> print(ExpectedCost(0.25, 0.2, 0.31, constant=0.7))
    0.25 per case (95% interval 0.2 to 0.31)
    """

    cost: float
    low: float
    high: float
    constant: float
    tests: float = 0.0

    def __str__(self) -> str:
        return f"{self.cost:.4g} per case (95% interval {self.low:.4g} to {self.high:.4g})"


def expected_cost(
    outcome: Outcome,
    chosen: Floats,
    rivals: Sequence[tuple[Floats, Floats]],
    rows: Problem,
    doubt: float = 0.0,
) -> ExpectedCost:
    """The estimate for a candidate that was picked by the same validation that measured it.

    `outcome` is its validation, and `chosen` what each validated row cost. For all candidates,
    itself included, `rivals` has what each row lost of the score, and what it cost. `rows` are all
    the training rows, and `doubt` is a further standard error. The interval is Fay and Feuer's,
    which allows for one costly error more than was seen, so that a run without errors promises no
    perfection.
    """
    from scipy.special import gammaincinv

    losses = rows.costs.losses(rows.labels, rows.amounts)
    constant = float((rows.mass @ losses).min() / rows.mass.sum())
    floor = float(rows.mass @ losses.min(axis=1) / rows.mass.sum())
    cost = outcome.cost + _allowance(chosen, rivals) / outcome.cases
    above = max(cost - floor, 0.0)
    variance = _REFITTING * _squares(chosen, rows) / outcome.cases**2 + doubt**2
    stakes = np.ptp(losses, axis=1) * (1 if rows.importance is None else rows.importance)
    worst = float(np.average(stakes, weights=stakes**2 + 1e-300)) / len(chosen)

    def quantile(mean: float, spread: float, level: float) -> float:
        return spread / mean * gammaincinv(mean**2 / spread, level) if mean and spread else mean

    low = min(floor + quantile(above, variance, 0.025), cost)
    high = max(floor + quantile(above + worst, variance + worst**2, 0.975), cost)
    figures = cost, low, high, constant, outcome.test_total / outcome.cases
    return ExpectedCost(*map(float, figures))


def _squares(chosen: Floats, rows: Problem) -> float:
    """The variance of the total of some rows' weighted costs.

    Under weights that differ, a row departs from the mean times its weight. A class whose share a
    prevalence fixes has a mean of its own, as its share adds no doubt.
    """
    if rows.weights is None or len(chosen) != len(rows):
        return len(chosen) * float(np.var(chosen))
    fixed = rows.sampling.prevalence if rows.sampling else {}
    strata = np.array([n * (label in fixed) for n, label in enumerate(rows.classes, 1)])[
        rows.labels
    ]
    means = np.bincount(strata, chosen)[strata] / np.bincount(strata, rows.weights)[strata]
    return float(np.sum((chosen - means * rows.weights) ** 2))


def _allowance(chosen: Floats, rivals: Sequence[tuple[Floats, Floats]]) -> float:
    """What to add to the chosen candidate's total for the luck of the choice.

    Efron's bootstrap gives the luck of the best-scoring candidate: pick the best on resampled rows,
    and see how much worse it does on the rows as they are. A choice that passed over the best
    keeps only the part of that luck which it did not give up.
    """
    if len(rivals) < 2:
        return 0.0
    groups = np.arange(len(chosen)) % _GROUPS
    sums = np.array([[np.bincount(groups, part) for part in rival] for rival in rivals])
    size = sums.shape[2]
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), _RESAMPLES)
    (losses, costs), (scored, spent) = sums.sum(axis=2).T, (sums @ draws.T).swapaxes(0, 1)
    picks = cheapest(scored.T)
    excess = spent - costs[:, None]
    excess -= excess.mean(axis=1, keepdims=True)
    luck = -excess[picks, np.arange(_RESAMPLES)].mean()
    return float(np.clip(costs[cheapest(losses)] + luck - chosen.sum(), 0, max(luck, 0)))
