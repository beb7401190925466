"""Logistic regression on lines: the smooth loss by which they are chosen and weighed.

Scores are columns by rows: one column for two classes, and otherwise one for each class. A design
is lines by rows, and its first line holds for every row.
"""

from functools import cached_property

import attrs
import numpy as np

from rulelearn.base import Array, Floats

RIDGE = 0.003  # in cases: a pull towards zero, only so that each system has a solution
_STEPS, _ENOUGH = 12, 2e-4  # Newton's, and the share of the loss that one must save


@attrs.frozen(eq=False, slots=False)
class Targets:
    """Each row's weight, and the part of it that belongs to each column's class."""

    mass: Array
    counts: Array

    def chances(self, scores: Array) -> tuple[Array, float]:
        """Each column's probabilities, and the loss."""
        if len(scores) == 1:
            top = np.maximum(scores[0], 0)
            odds = np.exp(scores - top)
            total = odds[0] + np.exp(-top)
        else:
            top = scores.max(axis=0)
            odds = np.exp(scores - top)
            total = odds.sum(axis=0)
        lost = self.mass * (top + np.log(total)) - (self.counts * scores).sum(axis=0)
        return odds / total, float(lost.sum(dtype=float))


@attrs.frozen(eq=False, slots=False)
class Regression:
    """`weights`, columns by lines, on a design."""

    targets: Targets
    design: Array
    weights: Floats

    @cached_property
    def scores(self) -> Array:
        return self.weights.astype(np.float32) @ self.design

    @cached_property
    def _fit(self) -> tuple[Array, float]:
        return self.targets.chances(self.scores)

    @property
    def loss(self) -> float:
        return self._fit[1] + float((self.weights**2 @ ridges(len(self.design))).sum()) / 2

    @cached_property
    def residuals(self) -> Array:
        return self.targets.counts - self.targets.mass * self._fit[0]

    def curvatures(self, floor: float = 0.0) -> Array:
        """Columns by rows. With a `floor`, rows that are all but certain still count."""
        chances = self._fit[0]
        return self.targets.mass * (chances * (1 - chances) + np.float32(floor))

    def hessians(self) -> Floats:
        """Columns by lines by lines. What ties one column to another is left out."""
        blocks = np.array([self.design * own @ self.design.T for own in self.curvatures()], float)
        return blocks + np.diag(ridges(len(self.design)))

    def refitted(self, signs: Array) -> "Regression":
        """With the weights of least loss. A line's weight keeps its sign, unless that is 0."""
        fit, inverses = self, None
        for step in range(_STEPS):
            if len(self.weights) == 1 or step % 4 == 0:
                inverses = np.linalg.inv(fit.hessians())
            better = fit._stepped(inverses, signs)  # type: ignore[arg-type]
            if better.loss > fit.loss * (1 - _ENOUGH):
                return min(fit, better, key=lambda one: one.loss)
            fit = better
        return fit

    def _stepped(self, inverses: Floats, signs: Array) -> "Regression":
        pulls = ridges(len(self.design))
        slopes = self.residuals @ self.design.T - self.weights * pulls
        step = np.einsum("cij,cj->ci", inverses, slopes)
        if len(step) > 1:  # the columns all move at once, so the step's length is found anew
            change, chances = step.astype(np.float32) @ self.design, self._fit[0]
            spread = (chances * change**2).sum(axis=0) - (chances * change).sum(axis=0) ** 2
            bend = self.targets.mass @ spread + (step**2 @ pulls).sum()
            step *= (slopes * step).sum() / max(bend, 1e-12)
        step /= max(1, np.abs(step).max() / 4)
        for length in (1, 0.4, 0.1):
            weights = self.weights + length * step
            trial = attrs.evolve(self, weights=np.where(weights * signs < 0, 0, weights))
            if trial.loss <= self.loss:
                break
        return trial


def ridges(lines: int) -> Floats:
    return np.array([1e-3 * RIDGE, *[RIDGE] * (lines - 1)])
