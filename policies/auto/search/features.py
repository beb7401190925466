"""Attributes as at most 64 bins each, so that a condition is one 64-bit mask of bins."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from evaluators import Problem
from evaluators.sampled import as_sampled
from rulelearn import Cases, Condition, Vocabulary
from rulelearn.base import Array, Codes, warn
from rulelearn.data import MISSING, Attribute
from rulelearn.data.bins import UNKNOWN, Cuts, balanced_cuts, bin_column, distinct
from rulelearn.io.options import type_option
from rulelearn.rules.conditions import edges, interval
from rulelearn.search.vocabulary import MOST_VALUES, common_codes, may_be_codes

Binned = NDArray[np.uint8]  # rows by features

GAP, OTHER, FIRST = 0, 1, 2  # the bins: a gap, a value that has no bin, and the first proper one
_ROOM = 64 - FIRST
_RECURRING, _MOST_RECURRING = 3, 10_000  # rows that a value needs in a column of many; such values
EXTRA_VALUE = 0.5  # what each further value in a set adds to a condition's size


@attrs.frozen(eq=False)
class Feature:
    """An attribute cut at `cuts`, or some of its values, given by `codes`.

    A categorical attribute with many values is spread over several features. `named` maps a mask
    to the single condition that it stands for: a hierarchy node, `is missing`, or `=` on a number.
    """

    attribute: Attribute
    place: int
    cuts: Cuts
    codes: Codes
    negatable: bool = False
    named: dict[int, Condition] = attrs.field(factory=dict)

    @property
    def size(self) -> int:
        return FIRST + (len(self.cuts) + 1 if self.attribute.ordered else len(self.codes))

    def binned(self, column: Array) -> Array:
        if self.attribute.ordered:
            bins = bin_column(self.attribute, column, self.cuts)
            return np.where(bins == UNKNOWN, GAP, FIRST + bins)
        table = np.full(len(self.attribute.values) + 2, OTHER, dtype=np.uint8)
        table[self.codes], table[MISSING] = FIRST + np.arange(len(self.codes)), GAP
        return table[column]

    def conditions(self, mask: int) -> tuple[Condition, ...]:
        """The shortest way to write a mask. An ordered feature's mask is one run of bins."""
        if mask in self.named:
            return (self.named[mask],)
        if mask >> GAP & 1:
            known = self.conditions(mask ^ 1 << GAP)
            return tuple(attrs.evolve(condition, or_missing=True) for condition in known)
        inside = [bool(mask >> bin_ & 1) for bin_ in range(FIRST, self.size)]
        if self.attribute.ordered:
            low, high = inside.index(True), mask.bit_length() - 1 - FIRST
            return tuple(interval(self.attribute, self.cuts, low, high))
        negated = self.negatable and 0 < inside.count(False) < inside.count(True)
        values = [self.attribute.values[code] for code in self.codes[np.array(inside) != negated]]
        if len(values) == 1:
            return (Condition(self.attribute.name, "!=" if negated else "=", values[0]),)
        return (Condition(self.attribute.name, "not in" if negated else "in", values),)

    def mask(self, condition: Condition) -> int:
        """The bins in which a condition holds, judged by one value from each."""
        if condition.op == "is missing":
            return 1 << GAP
        probes: Array = self.codes
        if self.attribute.ordered:
            probes = np.append(self.cuts, np.nextafter(self.cuts[-1], np.inf))
        inside = np.flatnonzero(condition.test(self.attribute, probes))
        return sum(1 << (FIRST + at) for at in inside.tolist()) | condition.or_missing << GAP


@attrs.frozen(eq=False)
class FeatureSet:
    """The features of one training set, and whether their conditions may say `or missing`."""

    features: tuple[Feature, ...]
    or_missing: bool = False

    @classmethod
    def of(cls, problem: Problem, vocabulary: Vocabulary, or_missing: bool = False) -> "FeatureSet":
        vocabulary.check(problem.schema)
        features: list[Feature] = []
        for place, attribute in enumerate(problem.schema):
            if vocabulary.allows(attribute.name):
                build = _ordered if attribute.ordered else _unordered
                features += (own := build(problem, place, vocabulary))
                if own and vocabulary.missing and problem.cases.gaps(place).any():
                    own[-1].named[1 << GAP] = Condition(attribute.name, "is missing")
        gaps = problem.cases.gaps
        useful = (f for f in features if f.size > FIRST + 1 or gaps(f.place).any())
        return cls(tuple(useful), or_missing)

    def binned(self, cases: Cases) -> Binned:
        bins = np.empty((len(self.features), len(cases)), dtype=np.uint8)
        for row, feature in zip(bins, self.features, strict=True):
            row[:] = feature.binned(cases.columns[feature.place])
        return np.ascontiguousarray(bins.T)

    @cached_property
    def layout(self) -> tuple[Any, ...]:
        """For the kernels: sizes, whether ordered or negatable, named masks (0-padded), and
        `or_missing`.
        """
        most = max((len(feature.named) for feature in self.features), default=0)
        named = [[*f.named, *[0] * (most - len(f.named))] for f in self.features]
        return (
            np.array([feature.size for feature in self.features], dtype=np.int64),
            np.array([feature.attribute.ordered for feature in self.features], dtype=bool),
            np.array([feature.negatable for feature in self.features], dtype=bool),
            np.array(named, dtype=np.uint64).reshape(len(self.features), most),
            self.or_missing,
        )


def _ordered(problem: Problem, place: int, vocabulary: Vocabulary) -> Sequence[Feature]:
    attribute, column = problem.schema.attributes[place], problem.cases.columns[place]
    values, most = distinct(column)[0], min(vocabulary.cuts, _ROOM - 1)
    cuts = balanced_cuts(attribute, column, problem.labels, as_sampled(problem).weights, most)
    if groups := list(vocabulary.groups(attribute)):
        return _grouped(attribute, place, cuts, groups)
    feature = Feature(attribute, place, cuts, np.empty(0, dtype=int))
    if may_be_codes(attribute, values) and len(cuts) == len(values) - 1:
        for bin_, value in enumerate(values[1:-1], FIRST + 1):
            feature.named[1 << bin_] = Condition(attribute.name, "=", attribute.value_at(value))
    return [feature] if cuts else []


def _grouped(
    attribute: Attribute, place: int, cuts: Cuts, groups: Sequence[Condition]
) -> Sequence[Feature]:
    """An ordinal attribute with a hierarchy, also cut at the ends of each group."""
    kept: list[Condition] = []
    for node in groups:
        own = np.flatnonzero(np.isin(attribute.values, node.members))
        finer = tuple(np.union1d(cuts, edges(attribute, [node])).tolist())
        if len(finer) < _ROOM and not (np.diff(own) > 1).any():
            cuts, kept = finer, [*kept, node]
    if len(kept) < len(groups):
        warn(
            f"the hierarchy of {attribute.name!r} is used only for a few groups of neighbouring "
            f"levels; to drop their order, pass {type_option(attribute.name, 'categorical')}"
        )
    if not cuts:
        return []
    feature = Feature(attribute, place, cuts, np.empty(0, dtype=int))
    feature.named.update({feature.mask(node): node for node in kept})
    return [feature]


def _unordered(problem: Problem, place: int, vocabulary: Vocabulary) -> Sequence[Feature]:
    attribute, column = problem.schema.attributes[place], problem.cases.columns[place]
    recurring = np.count_nonzero(np.bincount(column[column >= 0]) >= _RECURRING)
    most = int(np.clip(recurring, MOST_VALUES, _MOST_RECURRING))
    codes = common_codes(column, as_sampled(problem).weights, most)
    negatable = vocabulary.negation and 2 < len(codes) == len(attribute.values) <= _ROOM
    parts = np.array_split(codes, -(-len(codes) // _ROOM)) if len(codes) else []
    features = [Feature(attribute, place, (), part, negatable) for part in parts]
    for node in vocabulary.groups(attribute):
        members = [attribute.codes[value] for value in node.members if value in attribute.codes]
        for feature in features:
            if len(members) > 1 and np.isin(members, feature.codes).all():
                feature.named.setdefault(feature.mask(node), node)
    return features
