"""The rows that a tree is searched on, as bins and as sums that costs are linear in."""

from collections.abc import Collection, Sequence
from functools import cached_property

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import cheapest, regrets
from policies.auto.search.features import FIRST, Binned, Feature, FeatureSet
from rulelearn import Vocabulary
from rulelearn.base import Codes, Floats
from rulelearn.data.bins import cut_between, distinct
from rulelearn.rules.partition import distinct_rows

_LEADING = 2  # sums before those by class: the real cases, and the weight
_MOST_CUTS = 61


@attrs.frozen(eq=False)
class Imagined:
    """Cases as a model sees them: rows of bins, each class's weight in each, and their amounts."""

    bins: Binned
    weights: Floats
    amounts: Floats


@attrs.frozen(eq=False)
class SummedRows:
    """The distinct rows of bins. `seen` has the real weight of each class in each.

    `sums` has for each its real cases, its weight, that weight by class, and the same times each
    amount that a cost is per. Times `regret`, sums give each action's cost, and times `stakes` what
    each class has to lose.
    """

    problem: Problem
    features: FeatureSet
    bins: Binned
    seen: Floats
    sums: Floats

    @classmethod
    def of(
        cls, problem: Problem, features: FeatureSet, imagined: Sequence[Imagined], real: float
    ) -> "SummedRows":
        """The labels keep the share `real` of the weight, and the `imagined` share the rest.

        Each class keeps its total weight.
        """
        seen = np.eye(len(problem.classes))[problem.labels] * problem.mass[:, None]
        parts = [Imagined(features.binned(problem.cases), seen, problem.amounts), *imagined]
        shares = [real, *((1 - real) / len(imagined) for _ in imagined)]
        weights = np.vstack(
            [p.weights * share / p.weights.sum() for p, share in zip(parts, shares, strict=True)]
        )
        weights *= problem.totals / np.maximum(weights.sum(axis=0), 1e-300)
        amounts = np.vstack([part.amounts for part in parts])
        bins = np.vstack([part.bins for part in parts])
        firsts, places = distinct_rows(np.pad(bins, ((0, 0), (0, 1))))  # there may be no feature
        bins = np.ascontiguousarray(bins[firsts])

        def summed(table: Floats) -> Floats:
            return np.column_stack([np.bincount(places[: len(c)], c, len(bins)) for c in table.T])

        seen, terms = summed(seen), [summed(weights * one[:, None]) for one in amounts.T]
        weights = summed(weights)
        cases = summed(problem.observed[:, None])
        sums = np.column_stack([cases, weights.sum(axis=1), weights, *terms])
        return cls(problem, features, bins, seen, sums)

    @cached_property
    def _matrices(self) -> list[Floats]:
        return list(map(regrets, (self.problem.costs.fixed, *self.problem.costs.rates)))

    @cached_property
    def regret(self) -> Floats:
        return np.pad(np.vstack(self._matrices), ((_LEADING, 0), (0, 0)))

    @cached_property
    def stakes(self) -> Floats:
        by_class = [np.diag(matrix.max(axis=1)) for matrix in self._matrices]
        return np.pad(np.vstack(by_class), ((_LEADING, 0), (0, 0)))

    @cached_property
    def starts(self) -> Codes:
        """Where each feature's bins begin among those of all, and then their number."""
        return np.append(0, np.cumsum(self.features.layout[0]))

    @cached_property
    def places(self) -> Codes:
        """The attribute of each feature."""
        return np.array([feature.place for feature in self.features.features], dtype=np.intp)

    def every(self, feature: int) -> int:
        """The mask of all the proper bins."""
        return (1 << self.features.features[feature].size) - (1 << FIRST)

    def risk(self, sums: Floats) -> float:
        """What the best single action costs the rows that have these sums."""
        return float((sums @ self.regret).min())

    def action(self, sums: Floats) -> int:
        return int(cheapest(sums @ self.regret))

    def by_class(self, sums: Floats) -> Floats:
        return sums[_LEADING : _LEADING + len(self.problem.classes)]


def features_of(
    problem: Problem, vocabulary: Vocabulary, places: Collection[int] | None = None
) -> FeatureSet:
    """Of all attributes, or those at `places` and those that prices depend on.

    The latter are also cut wherever a price changes.
    """
    needed = problem.tariff.needed
    if places is not None:
        names = [
            name for n, name in enumerate(problem.schema.names) if n in places or name in needed
        ]
        vocabulary = attrs.evolve(vocabulary, attributes=list(filter(vocabulary.allows, names)))
    found = FeatureSet.of(problem, attrs.evolve(vocabulary, missing=False)).features
    return FeatureSet(tuple(_at_prices(feature, problem) for feature in found))


def _at_prices(feature: Feature, problem: Problem) -> Feature:
    need = problem.tariff.needed.get(feature.attribute.name)
    if need is None or not feature.attribute.ordered:
        return feature
    values = distinct(problem.cases.columns[feature.place])[0]
    steps = np.flatnonzero(np.diff(need.cells.codes(values)))
    cuts = {cut for cut in feature.cuts if np.searchsorted(values, cut, "right") - 1 not in steps}
    for low, high in zip(values[steps], values[steps + 1], strict=True):
        stated = (float(cut) for cut in need.cells.cuts if low <= cut < high)
        cuts.add(next(stated, cut_between(feature.attribute, low, high)))
    fits = len(cuts) <= _MOST_CUTS
    return attrs.evolve(feature, cuts=tuple(sorted(cuts)), named={}) if fits else feature
