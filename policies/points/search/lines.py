"""The search for a card's lines: propose candidates, keep the best subset, refit, and again."""

import attrs
import numpy as np

from policies.auto.search.boxes import Box
from policies.points.search.candidates import Proposer
from policies.points.search.logistic import Regression, Targets
from policies.points.search.subsets import Pool, Subset
from policies.points.search.tolls import Tolls
from rulelearn.base import Array, Codes

_WORTH = 0.0007  # the share of the loss that a condition must save
_FLOOR = 0.01  # of each row's curvature, so that dropping a decisive line never looks free


@attrs.frozen(eq=False)
class Lines:
    """A regression on the fixed lines and then on `boxes`, and the sign that each must keep."""

    boxes: tuple[Box, ...]
    fit: Regression
    signs: Codes


@attrs.frozen(eq=False)
class LineSearch:
    """`fixed` is the design of the lines that always stay, with their `signs`. Any other must hold
    for `least` cases, and each of its conditions must save `charge`.
    """

    proposer: Proposer
    targets: Targets
    fixed: Array
    signs: Codes
    least: float
    charge: float
    tolls: Tolls | None
    rising: tuple[int, int]  # the actions that a higher and a lower score lead to
    guesses: tuple[Box, ...] = ()
    _verdicts: dict[Box, bool] = attrs.field(factory=dict, init=False)

    def start(self) -> Lines:
        weights = np.zeros((len(self.targets.counts), len(self.fixed)))
        fit = Regression(self.targets, self.fixed, weights).refitted(self.signs)
        return Lines((), fit, self.signs)

    def improved(self, held: Lines, size: int) -> Lines:
        """Better lines of at most `size` conditions, or else those held."""
        if not self.proposer.space.feature_set.features or not size:
            return held
        boxes, pool = self._pool(held)
        now = Subset(pool, list(range(len(held.fit.design))))
        for find in (now.settled, lambda size: now.grown(size, swapping=False)):
            if (subset := find(size)).lines == now.lines:
                break
            own = tuple(boxes[line - pool.fixed] for line in subset.lines[pool.fixed :])
            signs = pool.signs[subset.lines]
            weights = np.where(subset.weights * signs < 0, 0, subset.weights)
            fit = Regression(self.targets, pool.design[subset.lines], weights).refitted(signs)
            if fit.loss + subset.burden < held.fit.loss + now.burden:
                return Lines(own, fit, signs)
        return held

    def _pool(self, held: Lines) -> tuple[list[Box], Pool]:
        space, sample, fit = self.proposer.space, self.proposer.sample, held.fit
        curvatures = fit.curvatures(_FLOOR / len(fit.weights))
        features = len(space.feature_set.features)
        tolls = self.tolls.by_feature(held.boxes) if self.tolls else np.zeros(features)
        lines = [*[None] * len(self.fixed), *held.boxes]
        proposed = [*held.boxes, *self.guesses, *self.proposer.boxes(lines, fit, curvatures, tolls)]
        boxes = list(filter(self._allowed, dict.fromkeys(proposed)))
        design = np.empty((len(self.fixed) + len(boxes), len(sample.bins)), np.float32)
        design[: len(self.fixed)] = self.fixed
        for row, box in zip(design[len(self.fixed) :], boxes, strict=True):
            row[:] = self._inside(box)
        sizes, reading = np.array([*[(0, 0)] * len(self.fixed), *map(space.measures, boxes)]).T
        signs = np.array([*self.signs, *map(self._sign, boxes)])
        bills = self.tolls.of(boxes) if self.tolls else None
        charge = max(self.charge, _WORTH * fit.loss / len(fit.weights))
        measures = sizes.astype(int), charge * reading, signs, bills
        parts = _parts({box: place for place, box in enumerate(boxes, len(self.fixed))})
        return boxes, Pool(design, len(self.fixed), *measures, fit, curvatures, parts)

    def _inside(self, box: Box) -> Array:
        sample = self.proposer.sample
        return np.unpackbits(
            sample.cover(box).view(np.uint8), count=len(sample.bins), bitorder="little"
        )

    def _allowed(self, box: Box) -> bool:
        if box not in self._verdicts:
            space, cases = self.proposer.space, self.proposer.sample.cases
            fits = self._sign(box) is not None and 0 < space.measures(box)[0] <= space.longest
            self._verdicts[box] = fits and bool(cases @ self._inside(box) >= self.least)
        return self._verdicts[box]

    def _sign(self, box: Box) -> int | None:
        """The sign that `monotone` demands of a line's points: 0 for any, and None for no line."""
        space = self.proposer.space
        if not self.proposer.needs.any():
            return 0
        up, down = (space.permits(box, action) for action in self.rising)
        return up - down if up or down else None


def _parts(places: dict[Box, int]) -> dict[int, list[list[int]]]:
    parts: dict[int, list[list[int]]] = {}
    for box, place in places.items():
        for at in range(len(box) if len(box) > 2 else len(box) - 1):
            pair = box[at : at + 1], box[:at] + box[at + 1 :]
            if pair[0] in places and pair[1] in places:
                parts.setdefault(place, []).append([places[part] for part in pair])
    return parts
