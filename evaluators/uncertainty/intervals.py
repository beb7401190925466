"""95% intervals for a mean cost and for shares of cases.

Each limit is a quantile of the Bayesian bootstrap, after one imagined case is added that is as bad,
or as good, as a case can be. So an error that was never seen is still allowed for. For a share of
equal cases this is exactly Clopper and Pearson's interval, and for a sum of rare costs it is close
to Fay and Feuer's. The quantiles come from moments, so nothing is drawn at random.
"""

from functools import cache

import numpy as np

from evaluators.bounds import upper_bound
from evaluators.uncertainty.decisions import Decisions
from rulelearn.base import Floats

_LEVEL = 0.975  # of each limit


def cost_interval(rows: Decisions) -> tuple[float, float]:
    """Of the cost per case, tests included."""
    least, most = rows.extremes
    return mean_interval(rows, rows.paid, least + rows.bills[0], most + rows.bills[1])


def mean_interval(
    rows: Decisions, values: Floats, least: Floats, most: Floats
) -> tuple[float, float]:
    """Of the mean of a value for each row. `least` and `most` have its extremes, by class."""
    return 0.0 - _upper_mean(rows, -values, -least), _upper_mean(rows, values, most)


def _upper_mean(rows: Decisions, values: Floats, most: Floats) -> float:
    from scipy.stats import pearson3

    strata, size = rows.strata[rows.labels], rows.strata.max() + 1
    totals = np.bincount(strata, rows.weights, size)
    shares, totals = totals / totals.sum(), np.where(totals > 0, totals, 1)
    means = np.bincount(strata, rows.weights * values, size) / totals
    seen, own = float(shares @ means), rows.strata
    pulls = shares[own] * (most - means[own]) * rows.heavy / (totals[own] + rows.heavy)
    worst = pulls.argmax()  # the class of the imagined case

    strata, values = np.append(strata, own[worst]), np.append(values, most[worst])
    weights, units = (np.append(part, rows.heavy[worst]) for part in (rows.weights, rows.units))
    totals[own[worst]] += rows.heavy[worst]
    weights, units = weights / totals[strata], units / totals[strata]
    moved = np.bincount(strata, weights * values, size)
    gaps = values - moved[strata]
    lumps = np.bincount(strata, weights * units, size)  # 1 / cases, if they are equal
    second = np.bincount(strata, weights * units * gaps**2, size) / (1 + lumps)
    third = np.bincount(strata, weights * units**2 * gaps**3, size) / (1 + lumps) / (0.5 + lumps)
    limit, spread = shares @ moved, np.sqrt(shares**2 @ second)
    if spread**3 > 0:
        limit += spread * pearson3.ppf(_LEVEL, shares**3 @ third / spread**3)
    return max(float(min(limit, values[weights > 0].max())), seen)


def class_rate_intervals(rows: Decisions) -> Floats:
    """Low and high, by classes by actions: of the share of a class that gets an action."""
    cells, heavy = _cells(rows), rows.heavy[:, None]
    return _share_interval(cells, cells.sum(axis=2, keepdims=True), heavy, heavy)


def rate_intervals(rows: Decisions) -> Floats:
    """Low and high, by classes by actions: of the share of all cases that are of that kind."""
    cells, together = _cells(rows), rows.strata[:, None] == rows.strata
    strata = (cells.sum(axis=2) @ together)[..., None]
    heaviest = (together * rows.heavy).max(axis=1, keepdims=True)
    within = _share_interval(cells, strata, rows.heavy[:, None], heaviest)
    return within * (strata[0] / cells[0].sum())


def action_intervals(rows: Decisions) -> Floats:
    """Low and high, by actions: of the share of all cases that get each."""
    taken, heaviest = _cells(rows).sum(axis=1), rows.heavy.max()
    return _share_interval(taken, taken.sum(axis=1, keepdims=True), heaviest, heaviest)


def _cells(rows: Decisions) -> Floats:
    """By classes by actions: the sum of the cases' weights, and that of their squares."""
    return np.array([rows.tally(), rows.tally(rows.units)])


def _share_interval(part: Floats, whole: Floats, inside: Floats, outside: Floats) -> Floats:
    """`part` and `whole` are sums as from `_cells`. The imagined case has the weight `inside` if it
    is one of the part, and `outside` if not.
    """
    rest = np.maximum(whole - part, 0)
    return np.array([1 - _upper_share(rest, part, outside), _upper_share(part, rest, inside)])


def _upper_share(part: Floats, rest: Floats, heavy: Floats) -> Floats:
    """The exact binomial bound, for the number of equal cases that has the same variance."""
    total = part[0] + heavy + rest[0]
    share, squares = (part[0] + heavy) / total, (part[1] + heavy**2) / total**2
    variance = squares * (1 - share) ** 2 + rest[1] / total**2 * share**2
    variance /= 1 + squares + rest[1] / total**2
    cases = share * (1 - share) / np.where(variance > 0, variance, 1) - 1
    limit = np.vectorize(cache(upper_bound))(np.maximum(share * cases - 1, 0), cases - 1, _LEVEL)
    return np.where(rest[0] > 1e-12 * total, np.maximum(limit, share), 1.0)
