"""Each row's class, action and weight: what an interval needs beyond an outcome's totals."""

from functools import cached_property

import attrs
import numpy as np

from evaluators.costs import CostMatrix
from rulelearn.base import Codes, Floats, Mask
from rulelearn.data import Sampling

_BORROWED = 10  # cases' worth of the other classes' amounts, for a class with few of its own


@attrs.frozen(eq=False)
class Decisions:
    """What was decided for some labelled rows, and how those rows were sampled.

    A row stands for `repeats` cases, which together have its weight. `scales` has, by class, the
    factor in the weights that is due to sampling by class. If a prevalence fixed the share of some
    classes, `strata` has each class's stratum; a stratum's share of the weight is no matter of
    chance. `bills` are the least and the most `spent` in the whole table, since a few of its rows
    may lack a dear test by chance.
    """

    costs: CostMatrix
    labels: Codes
    predictions: Codes
    weights: Floats
    repeats: Floats
    amounts: Floats
    spent: Floats
    scales: Floats
    strata: Codes
    bills: tuple[float, float]

    @classmethod
    def of(
        cls,
        costs: CostMatrix,
        labels: Codes,
        predictions: Codes,
        weights: Floats | None,
        amounts: Floats,
        spent: Floats | None = None,
        importance: Floats | None = None,
        sampling: Sampling | None = None,
    ) -> "Decisions":
        """As `Outcome.of`, with the `importance` and `sampling` of a problem."""
        weights = np.ones(len(labels)) if weights is None else np.asarray(weights, dtype=float)
        repeats = weights if importance is None else weights / importance
        classes = len(costs.classes)
        scales, strata = np.ones(classes), np.full(classes, -1)
        for code, one in enumerate(sampling.classes if sampling else ()):
            scales[code] = one.share / one.in_table if one.in_table else 1
            strata[code] = code if one.stated else -1
        totals, counts = (np.bincount(labels, part, classes) for part in (weights, repeats))
        means = np.full(classes, totals.sum() / counts.sum())
        np.divide(totals, counts, out=means, where=counts > 0)
        if np.allclose(weights, repeats * means[labels], atol=0):
            scales = means  # weights that depend on the class alone
        strata = np.unique(strata, return_inverse=True)[1]
        spent = np.zeros(len(labels)) if spent is None else spent
        bills = float(spent[weights > 0].min()), float(spent[weights > 0].max())
        rows = labels, predictions, weights, repeats, amounts, spent
        return cls(costs, *rows, scales, strata, bills)

    def take(self, rows: Mask) -> "Decisions":
        """Some of the rows. How the classes are mixed among them is a matter of chance."""
        names = "labels", "predictions", "weights", "repeats", "amounts", "spent"
        arrays = {name: getattr(self, name)[rows] for name in names}
        return attrs.evolve(self, strata=np.zeros_like(self.strata), **arrays)

    @cached_property
    def units(self) -> Floats:
        """By row: the weight of one of its cases."""
        return self.weights / np.where(self.repeats > 0, self.repeats, 1)

    @cached_property
    def lost(self) -> Floats:
        """By row: the cost of the decision for one of its cases."""
        cell = self.labels, self.predictions
        rates = self.costs.rates[:, *cell].T
        return self.costs.fixed[cell] + (rates * self.amounts).sum(axis=1)

    @property
    def paid(self) -> Floats:
        """By row: the cost of one of its cases, tests included."""
        return self.lost + self.spent

    def tally(self, values: Floats | float = 1.0) -> Floats:
        """Classes by actions: the weighted sum of a value for each row."""
        shape = self.costs.fixed.shape
        cells = self.labels.astype(np.intp) * shape[1] + self.predictions
        return (
            np.bincount(cells, self.weights * values, np.prod(shape)).reshape(shape).astype(float)
        )

    def effective(self) -> tuple[float, Floats]:
        """Kish's number of equal cases that would tell as much: of all, and of each class."""
        totals, squares = self.tally().sum(axis=1), self.tally(self.units).sum(axis=1)
        by_class = totals**2 / np.where(squares > 0, squares, 1)
        return round(float(totals.sum() ** 2 / squares.sum()), 6), by_class.round(6)

    @cached_property
    def heavy(self) -> Floats:
        """By class: the weight of a heavy case, such as a sample may lack by chance."""
        plain = self.units / self.scales[self.labels]
        return self.scales * (self.repeats @ plain**3) / (self.repeats @ plain**2)

    @cached_property
    def extremes(self) -> tuple[Floats, Floats]:
        """By class: the least and the most that a case's decision may cost, without tests."""
        least = most = self.costs.fixed
        for rates, amount in zip(self.costs.rates, self.amounts.T, strict=True):
            ends = [rates * end[:, None] for end in (-self._large(-amount), self._large(amount))]
            least, most = least + np.minimum(*ends), most + np.maximum(*ends)
        return least.min(axis=1), most.max(axis=1)

    def _large(self, amount: Floats) -> Floats:
        """By class: a large amount. It is the mean in which each counts by its part of the
        variance, since the very largest would make every interval far too wide.
        """
        classes, top = len(self.costs.classes), amount[self.repeats > 0].max()
        if top <= 0:
            return np.full(classes, top)
        sizes = np.maximum(amount, 0) / top
        sums = [np.bincount(self.labels, self.repeats * sizes**n, classes) for n in (3, 2)]
        cubes, squares = (own + own.sum() * _BORROWED / self.repeats.sum() for own in sums)
        return top * cubes / squares
