"""From a regression's weights to small whole points."""

import attrs
import numpy as np

from policies.points.search.logistic import Regression
from rulelearn.base import Codes, Floats
from rulelearn.scorecards import MOST_POINTS

_TOPS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 17, 20)  # the points that the heaviest line may get
_TOLERANCE = 0.003  # the share of the loss that smaller numbers are worth


@attrs.frozen(eq=False)
class Bounds:
    """Columns by lines: the least and the most points. They are equal for a locked line."""

    low: Codes
    high: Codes

    @classmethod
    def of(cls, signs: Codes, columns: int) -> "Bounds":
        low, high = -MOST_POINTS * (signs <= 0), MOST_POINTS * (signs >= 0)
        return cls(np.tile(low, (columns, 1)), np.tile(high, (columns, 1)))


def whole_points(fit: Regression, bounds: Bounds, lean: Floats | float = 0.0) -> Codes:
    """Columns by lines: the smallest points that lose little more than the best whole ones.

    With one column, the first line gets none, since the cut-offs take its place. With more,
    it gives up the `lean` of each class: log odds that the fit owes to its targets' weighting.
    """
    weights, hessians, low, high = fit.weights, fit.hessians(), bounds.low, bounds.high
    if single := len(weights) == 1:
        first = hessians[:, 1:, :1]
        hessians = hessians[:, 1:, 1:] - first * first.swapaxes(1, 2) / hessians[0, 0, 0]
        weights, low, high = weights[:, 1:], low[:, 1:], high[:, 1:]
    else:  # adding the same to each class changes nothing, so the middle one gets 0
        weights = weights - np.outer(lean, np.arange(weights.shape[1]) == 0)
        weights = weights - np.sort(weights, axis=0)[(len(weights) - 1) // 2]
    locked, heaviest = (low == high).all(axis=0), np.abs(weights).max(initial=0) or 1.0
    units = [heaviest / top for top in _TOPS]
    if locked.any():
        units = list(np.geomspace(2 * heaviest, heaviest / (2 * MOST_POINTS), 40))
    found = []
    for unit in units:
        aims = weights / unit
        if not single:
            aims[:, locked] += (low - aims)[:, locked].mean(axis=0)
        points, lost = _nearest(aims, hessians, low, high)
        found.append((points, lost * unit**2))
    enough = min(lost for _, lost in found) + _TOLERANCE * fit.loss * (not locked.any())
    points = next(points for points, lost in found if lost <= enough)
    return np.pad(points, ((0, 0), (int(single), 0)))


def _nearest(aims: Floats, hessians: Floats, low: Codes, high: Codes) -> tuple[Codes, float]:
    """Round, and then move a point at a time while that lowers the quadratic loss."""
    points, columns = np.clip(np.rint(aims), low, high).astype(int), np.arange(len(aims))
    slopes = np.einsum("cij,cj->ci", hessians, points - aims)
    bends = np.diagonal(hessians, axis1=1, axis2=2)
    for _ in range(MOST_POINTS * aims.shape[1]):
        steps = np.clip(points - np.sign(slopes).astype(int), low, high) - points
        gains = np.where(steps != 0, np.abs(slopes) - bends * 0.500001, 0)
        lines = gains.argmax(axis=1)
        moves = steps[columns, lines] * (gains[columns, lines] > 0)
        if not moves.any():
            break
        points[columns, lines] += moves
        slopes += hessians[columns, lines] * moves[:, None]
    return points, float((slopes * (points - aims)).sum() / 2)
