"""Class probabilities that allow for unknown values, and how those values may turn out.

A case that its rules or lines leave open takes the classes of the training cases that match all
that is known of it. Those may be few, so some imagined cases join them. These have the case's known
values, the other values of training cases much like it, and the model's probabilities for the two
together.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import attrs
import numpy as np

from rulelearn.base import Array, Codes, Floats, Mask
from rulelearn.data import Cases
from rulelearn.rules.partition import GAP, Partition, Premised, distinct_rows, partitions, tested
from rulelearn.rules.patterns import Patterns, located

_UNKNOWN = -2  # in place of a cell
_IMAGINED = 16  # cases, when next to none match
_BLUR = 0.75  # the chance that a pattern's cell says no more of a like case than its class does
_POOLED = 4  # cases that await the same attributes, from which it pays to pool like patterns
_AT_ONCE = 4_000_000  # cases times patterns times lines and classes, which bounds the memory


@attrs.frozen(eq=False)
class Forecast:
    """One case's class `chances`, and the `results` of the unknown attributes that the model tests.

    Each has some encoded values, and values by classes: the chance of the two together.
    """

    chances: Floats
    results: dict[str, tuple[Array, Floats]]

    @classmethod
    def of(cls, chances: Floats, results: dict[str, tuple[Array, Floats]]) -> "Forecast":
        """With each table of results scaled, class by class, to add up to the chances."""
        scaled = {
            name: (values, joint * chances / np.maximum(joint.sum(axis=0), 1e-300))
            for name, (values, joint) in results.items()
        }
        return cls(chances, scaled)


class Scoring(Protocol):
    """What a model makes of its rules or lines. Masks are cases by lines."""

    @property
    def lines(self) -> Sequence[Premised]: ...

    @property
    def patterns(self) -> Patterns | None: ...

    @property
    def classes(self) -> int: ...

    def shares(self, holds: Mask) -> Floats:
        """Cases by classes: the probabilities when these lines hold."""

    def waiting(self, holds: Mask, opened: Mask) -> Mask:
        """Those of the open lines that have a say in the probabilities."""

    def guessed(self, parts: list[Partition]) -> Patterns:
        """Patterns from the model's other figures."""


def with_gaps(scoring: Scoring, proba: Floats, cases: Cases) -> Floats:
    """A model's own probabilities, replaced where a gap leaves them open, if it has patterns."""
    if (patterns := _counted(scoring)) is None:
        return proba
    gaps = np.zeros(len(cases), dtype=bool)
    for name in tested(scoring.lines):
        gaps |= cases.gaps(cases.schema.index(name))
    if len(rows := np.flatnonzero(gaps)):
        forecaster = _Forecaster(scoring, partitions(scoring.lines, cases.schema), patterns)
        proba[rows] = forecaster.revised(proba[rows], cases.take(rows))
    return proba


def forecast(scoring: Scoring, proba: Floats, case: Cases, unknown: Mask) -> Forecast:
    """For one case. The gaps marked `unknown` are that, whatever a gap meant in training."""
    if not (parts := partitions(scoring.lines, case.schema)):
        return Forecast(proba[0], {})
    patterns = _counted(scoring) or scoring.guessed(parts)
    return _Forecaster(scoring, parts, patterns).forecast(proba, case, unknown)


def _counted(scoring: Scoring) -> Patterns | None:
    """The model's patterns, unless it has since come to test other attributes."""
    patterns = scoring.patterns
    return patterns if patterns and set(tested(scoring.lines)) <= set(patterns.names) else None


@attrs.frozen(eq=False, slots=False)
class _Forecaster:
    """A model with its patterns. A state is a row of cells, in which some may be `_UNKNOWN`."""

    scoring: Scoring
    parts: Sequence[Partition]
    patterns: Patterns

    def revised(self, proba: Floats, cases: Cases) -> Floats:
        cells = located(self.parts, cases)
        firsts, kinds = distinct_rows(cells)
        states = self._states(cells[firsts])
        width = len(self.scoring.lines) + 8 * self.scoring.classes
        blocks = np.array_split(states, len(states) * width // _AT_ONCE + 1)
        awaited = np.vstack([self._awaited(block) for block in blocks if len(block)])
        found, opened = np.zeros((len(states), self.scoring.classes)), awaited.sum(axis=1) > 0
        order = np.argsort(distinct_rows(awaited)[1], kind="stable")
        order, size = order[opened[order]], max(_AT_ONCE // (len(self._cells) * width), 1)
        for start in range(0, len(order), size):
            block = order[start : start + size]
            found[block] = self._chances(states[block])
        return np.where(opened[kinds, None], found[kinds], proba)

    def forecast(self, proba: Floats, case: Cases, unknown: Mask) -> Forecast:
        places = [case.schema.index(part.attribute.name) for part in self.parts]
        cells = located(self.parts, case)
        state = self._states(np.where(unknown[:, places] & (cells == GAP), _UNKNOWN, cells))
        matching, imagined = self._weights(state)
        completed = self._bits(np.where(state == _UNKNOWN, self._cells, state))
        shares = self.scoring.shares(self._unpacked(completed))
        joint = matching.T * self._counts + imagined.T * shares
        results = {}
        for place in np.flatnonzero(state[0] == _UNKNOWN).tolist():
            part = self.parts[place]
            table = np.zeros((len(part.values) + 1, self.scoring.classes))
            np.add.at(table, self._cells[:, place], joint)
            gap = case.column(part.attribute.name)
            results[part.attribute.name] = np.append(part.values, gap), table
        chances = self._chances(state) if self._awaited(state).any() else proba
        return Forecast.of(chances[0], results)

    @cached_property
    def _cells(self) -> Codes:
        """Patterns by attributes."""
        return np.column_stack([self.patterns.cells(part) for part in self.parts])

    @cached_property
    def _mass(self) -> Floats:
        return np.array(self.patterns.weights)

    @cached_property
    def _counts(self) -> Floats:
        """Patterns by classes."""
        return np.eye(self.scoring.classes)[list(self.patterns.labels)] * self._mass[:, None]

    @cached_property
    def _gap_is_tested(self) -> Mask:
        tests = [test for line in self.scoring.lines for test in line.conditions]
        names = {test.attribute for test in tests if test.op == "is missing"}
        return np.array([part.attribute.name in names for part in self.parts])

    def _states(self, cells: Codes) -> Codes:
        """A gap is a value like any other if `is missing` tests it, or if training knew it well.

        That takes the square root of the number of cases, and one with all such gaps at once.
        """
        theirs = self._cells == GAP
        usual = (cells == GAP) & (self._mass @ theirs >= np.sqrt(self._mass.sum()))
        firsts, kinds = distinct_rows(usual)
        theirs = theirs[distinct_rows(theirs)[0]]
        met = np.array([theirs[:, own].all(axis=1).any() for own in usual[firsts]])[kinds]
        stands = (usual & met[:, None]) | self._gap_is_tested
        return np.where((cells == GAP) & ~stands, _UNKNOWN, cells)

    @cached_property
    def _passes(self) -> list[Array]:
        """For each attribute: the lines that each cell lets pass, as bits. Unknown, all do."""
        tables = (np.insert(part.passes, GAP, True, axis=0) for part in self.parts)
        return [np.packbits(table, axis=1) for table in tables]

    @cached_property
    def _touches(self) -> Floats:
        return np.array([part.touches for part in self.parts], dtype=np.float32)

    @cached_property
    def _pattern_bits(self) -> Array:
        """Attributes by patterns: the lines that pass."""
        return np.array([own[c] for own, c in zip(self._passes, self._cells.T, strict=True)])

    def _bits(self, states: Codes) -> Array:
        """For each state, the lines that no cell fails."""
        return np.bitwise_and.reduce(
            [own[c] for own, c in zip(self._passes, states.T, strict=True)]
        )

    def _unpacked(self, bits: Array) -> Mask:
        lines = np.unpackbits(bits.ravel()).view(bool).reshape(len(bits), -1)
        return lines[:, : len(self.scoring.lines)]

    def _awaited(self, states: Codes) -> Mask:
        """States by attributes: the unknown ones that have a say in the probabilities."""
        alive, unknown = self._unpacked(self._bits(states)), states == _UNKNOWN
        opened = alive & (unknown @ self._touches > 0)
        return unknown & (self.scoring.waiting(alive & ~opened, opened) @ self._touches.T > 0)

    @cached_property
    def _likeness(self) -> tuple[Floats, Floats]:
        """The cells of each attribute in turn, by patterns: if they differ, and log likelihoods."""
        differs, logs, labels = [], [], list(self.patterns.labels)
        for part, own in zip(self.parts, self._cells.T, strict=True):
            same = np.array([*range(len(part.values)), GAP])[:, None] == own
            counts = same @ self._counts + 0.25
            by_class = (counts / counts.sum(axis=0))[:, labels]
            differs.append(np.insert(~same, GAP, False, axis=0))
            logs.append(np.insert(np.log((1 - _BLUR) * same + _BLUR * by_class), GAP, 0, axis=0))
        return np.vstack(differs).astype(np.float32), np.vstack(logs)

    def _weights(self, states: Codes) -> tuple[Mask, Floats]:
        """States by patterns: whether they match, and the weight of the imagined cases."""
        differs, logs = self._likeness
        sizes = np.array([len(passes) for passes in self._passes])
        hot = np.zeros((len(states), len(logs)), dtype=np.float32)
        np.put_along_axis(hot, states % sizes + sizes.cumsum() - sizes, 1, axis=1)
        matching, like = hot @ differs == 0, hot.astype(float) @ logs
        like -= like.max(axis=1, keepdims=True)
        like = np.exp(like, out=like)
        like *= self._mass
        doubt = _IMAGINED * self.patterns.unit * (~matching @ self._mass) / self._mass.sum()
        like *= (doubt / like.sum(axis=1))[:, None]
        return matching, like

    def _chances(self, states: Codes) -> Floats:
        """The model is asked once for all the patterns that would complete a state alike."""
        (matching, imagined), awaited = self._weights(states), self._awaited(states)
        firsts, kinds = distinct_rows(awaited)
        counts, known = matching @ self._counts, self._bits(states)
        for kind, first in enumerate(firsts):
            rows = np.flatnonzero(kinds == kind)
            theirs = np.bitwise_and.reduce(self._pattern_bits[awaited[first]])
            weights = imagined[rows]
            if len(rows) >= _POOLED:
                distinct, alike = distinct_rows(theirs)
                order, theirs = np.argsort(alike, kind="stable"), theirs[distinct]
                starts = np.searchsorted(alike[order], np.arange(len(distinct)))
                weights = np.add.reduceat(weights[:, order], starts, axis=1)
            both = (known[rows, None] & theirs).reshape(weights.size, -1)
            shares = self.scoring.shares(self._unpacked(both)).reshape(*weights.shape, -1)
            counts[rows] += (weights[:, None] @ shares)[:, 0]
        return counts / counts.sum(axis=1, keepdims=True)
