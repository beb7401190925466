"""The cost to expect of a model on new cases."""

from collections.abc import Sequence

import attrs
import numpy as np

from evaluators.outcome import Outcome, cheapest
from evaluators.problem import Problem
from rulelearn.base import Codes, Floats

_GROUPS, _RESAMPLES = 251, 200  # the bootstrap resamples groups of rows, so that it stays quick
_PERIODS = 10  # between which the variance is measured, where rows have times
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
        part = f", of which {self.tests:.4g} is for tests" * bool(self.tests)
        return f"{self.cost:.4g} per case (95% interval {self.low:.4g} to {self.high:.4g}){part}"


def expected_cost(
    outcome: Outcome,
    chosen: Floats,
    rivals: Sequence[tuple[Floats, Floats]],
    rows: Problem,
    doubt: float = 0.0,
    judged: Codes | None = None,
) -> ExpectedCost:
    """The estimate for a candidate that was picked by the same validation that measured it.

    `outcome` is its validation, and `chosen` what each validated row cost. For all candidates,
    itself included, `rivals` has what each row lost of the score, and what it cost. `rows` are all
    the training rows, and `doubt` is a further standard error. The interval is Fay and Feuer's,
    which allows for one costly error more than was seen, so that a run without errors promises no
    perfection.

    `judged` are the positions of the validated rows, if not all. With groups or times, the variance
    is at least that between groups or periods; and with times, the constant is of those rows too.
    """
    from scipy.special import gammaincinv

    tested = None if rows.groups is None and rows.times is None else rows
    tested = tested if tested is None or judged is None else rows.take(judged)
    tested = tested if tested is not None and len(tested) == len(chosen) else None
    rows = rows if tested is None or rows.times is None else tested
    losses = rows.costs.losses(rows.labels, rows.amounts)
    constant = float((rows.mass @ losses).min() / rows.mass.sum())
    floor = float(rows.mass @ losses.min(axis=1) / rows.mass.sum())
    groups = None if tested is None else tested.groups
    cost = outcome.cost + _allowance(chosen, rivals, groups) / outcome.cases
    above = max(cost - floor, 0.0)
    squares, alike = _squares(chosen, rows), 1.0
    if tested is not None:
        squares, alike = _clustered(chosen, tested, squares)
    variance = _REFITTING * squares / outcome.cases**2 + doubt**2
    stakes = np.ptp(losses, axis=1) * (1 if rows.importance is None else rows.importance)
    worst = float(np.average(stakes, weights=stakes**2 + 1e-300)) / len(chosen) * alike

    def quantile(mean: float, spread: float, level: float) -> float:
        return spread / mean * gammaincinv(mean**2 / spread, level) if mean and spread else mean

    low = min(floor + quantile(above, variance, 0.025), cost)
    high = max(floor + quantile(above + worst, variance + worst**2, 0.975), cost)
    figures = cost, low, high, constant, outcome.test_total / outcome.cases
    return ExpectedCost(*map(float, figures))


def between(departures: Floats, clusters: Codes) -> float:
    """The variance of a total, from how far each row departs from the mean, if only the clusters
    are independent.

    >>> between(np.array([1.0, 1.0, -1.0, -1.0]), np.array([0, 0, 1, 1]))
    16.0
    """
    count = int(np.count_nonzero(np.bincount(clusters)))
    return float(np.sum(np.bincount(clusters, departures) ** 2) * count / max(count - 1, 1))


def _clustered(chosen: Floats, rows: Problem, squares: float) -> tuple[float, float]:
    """`squares`, raised to the variance between groups or periods, and widened as Student's t is
    if those are few. The period ahead may also differ from their mean as much as each one does.

    Also how many rows err together; a whole group, if no error shows otherwise.
    """
    from scipy.special import ndtri, stdtrit

    departures = chosen - chosen.sum() / rows.mass.sum() * rows.mass
    kinds = [] if rows.groups is None else [rows.groups]
    if rows.times is not None:
        kinds.append(np.sort(rows.times).searchsorted(rows.times) * _PERIODS // len(rows))
    most, alike = float(squares), 1.0
    for clusters in kinds:
        count, variance = len(np.unique(clusters)), between(departures, clusters)
        widening = float(stdtrit(max(count - 1, 1), 0.975) / ndtri(0.975))
        ahead = 0.0 if clusters is rows.groups else count * max(variance - squares, 0.0)
        most = max(most, variance * widening**2 + ahead)
        if clusters is rows.groups:
            size = len(rows) / count
            alike = min(max(variance / squares, 1.0), size) if squares else size
    return most, alike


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


def _allowance(
    chosen: Floats, rivals: Sequence[tuple[Floats, Floats]], whole: Codes | None
) -> float:
    """What to add to the chosen candidate's total for the luck of the choice.

    Efron's bootstrap gives the luck of the best-scoring candidate: pick the best on resampled rows,
    and see how much worse it does on the rows as they are. A choice that passed over the best
    keeps only the part of that luck which it did not give up. Any `whole` groups stay together.
    """
    if len(rivals) < 2:
        return 0.0
    groups = np.arange(len(chosen)) if whole is None else np.unique(whole, return_inverse=True)[1]
    groups %= _GROUPS
    sums = np.array([[np.bincount(groups, part) for part in rival] for rival in rivals])
    size = sums.shape[2]
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), _RESAMPLES)
    (losses, costs), (scored, spent) = sums.sum(axis=2).T, (sums @ draws.T).swapaxes(0, 1)
    picks = cheapest(scored.T)
    excess = spent - costs[:, None]
    excess -= excess.mean(axis=1, keepdims=True)
    luck = -excess[picks, np.arange(_RESAMPLES)].mean()
    return float(np.clip(costs[cheapest(losses)] + luck - chosen.sum(), 0, max(luck, 0)))
