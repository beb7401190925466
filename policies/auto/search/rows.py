"""Binned rows with their losses, and a list of boxes as it decides them."""

from functools import cached_property, reduce
from typing import Any

import attrs
import numpy as np

from evaluators.outcome import cheapest
from policies.auto.search import kernels
from policies.auto.search.billing import Billing
from policies.auto.search.boxes import Box, BoxRule, BoxSpace
from policies.auto.search.features import Binned
from rulelearn.base import Bits, Codes, Floats

_PER_RULE = 0.25  # of a condition, so that of two lists with as many conditions the shorter wins
_KEPT_BITS = 2**29  # of the conditions' covers


@attrs.frozen(eq=False, slots=False)
class BinnedRows:
    """Binned rows with their weights, and the weighted cost of each action (actions by rows).

    `cases` is what each row counts for in `min_cases`: nothing, if it is simulated.
    """

    bins: Binned
    weights: Floats
    losses: Floats
    cases: Floats
    billing: Billing | None = None
    _covers: dict[tuple[int, int], Bits] = attrs.field(factory=dict, init=False)

    def take(self, rows: Codes) -> "BinnedRows":
        losses = np.ascontiguousarray(self.losses[:, rows])
        weights, cases = self.weights[rows], self.cases[rows]
        return BinnedRows(self.bins[rows], weights, losses, cases, self.billing)

    @cached_property
    def columns(self) -> Binned:
        return np.ascontiguousarray(self.bins.T)

    @cached_property
    def everyone(self) -> Bits:
        return kernels.covered(np.zeros(len(self.bins), dtype=np.uint8), np.uint64(1))

    @cached_property
    def regret(self) -> float:
        """How much the best constant action loses to the best action for each row."""
        return float(self.losses.sum(axis=1).min() - self.losses.min(axis=0).sum())

    @cached_property
    def noise(self) -> float:
        """A difference in total cost that rounding alone can make."""
        return 1e-11 * np.abs(self.losses).max(axis=0, initial=0.0).sum()

    @cached_property
    def usual(self) -> int:
        """The action that is best for the most rows."""
        return int(np.bincount(cheapest(self.losses.T), self.weights, 1).argmax())

    def cover(self, box: Box) -> Bits:
        """A bit for each row: whether it lies in the box."""
        if len(self._covers) * len(self.bins) > _KEPT_BITS:
            self._covers.clear()
        for part in box:
            if part not in self._covers:
                self._covers[part] = kernels.covered(self.columns[part[0]], np.uint64(part[1]))
        return reduce(np.bitwise_and, map(self._covers.__getitem__, box), self.everyone)


@attrs.frozen(eq=False, slots=False)
class BoxList:
    """A first-match list on some rows. `actions` ends with the default.

    `size` counts its conditions, and `reading` is what it is charged for.
    """

    space: BoxSpace
    sample: BinnedRows
    boxes: tuple[Box, ...]
    actions: Codes
    covers: Bits
    size: int = 0
    reading: float = 0.0

    @classmethod
    def of(
        cls, space: BoxSpace, sample: BinnedRows, rules: tuple[BoxRule, ...], default: int
    ) -> "BoxList":
        boxes, actions = tuple(box for box, _ in rules), [*(action for _, action in rules), default]
        covers = np.array(list(map(sample.cover, boxes)), dtype=np.uint64)
        covers = covers.reshape(len(boxes), len(sample.everyone))
        measures = list(map(space.measures, boxes))
        size, reading = sum(m[0] for m in measures), sum(m[1] + _PER_RULE for m in measures)
        return cls(space, sample, boxes, np.array(actions), covers, size, reading)

    def __len__(self) -> int:
        return len(self.boxes)

    @property
    def rules(self) -> tuple[BoxRule, ...]:
        return tuple(zip(self.boxes, self.actions.tolist(), strict=False))

    @property
    def default(self) -> int:
        return int(self.actions[-1])

    @cached_property
    def decided(self) -> tuple[Any, Floats, float, Floats]:
        """Each row's rule and its loss under it; their total; the cases that each rule decides."""
        return kernels.decide(self.covers, self.actions, self.sample.losses, self.sample.cases)

    @cached_property
    def cost(self) -> float:
        """The total cost of errors and tests."""
        sample, errors = self.sample, self.decided[2]
        if sample.billing is None:
            return errors
        return errors + float(sample.weights @ sample.billing.bills(sample.columns, self.boxes))

    def totals(self) -> Floats:
        """Rules by actions: what each action would lose on the rows that a rule decides."""
        return kernels.totals(self.decided[0], len(self.actions), self.sample.losses).T

    def with_actions(self, actions: Codes) -> "BoxList":
        return attrs.evolve(self, actions=actions)

    def without(self, at: int) -> "BoxList":
        size, reading = self.space.measures(self.boxes[at])
        return BoxList(
            self.space,
            self.sample,
            self.boxes[:at] + self.boxes[at + 1 :],
            np.concatenate((self.actions[:at], self.actions[at + 1 :])),
            np.concatenate((self.covers[:at], self.covers[at + 1 :])),
            self.size - size,
            self.reading - reading - _PER_RULE,
        )

    def with_rule(self, box: Box, action: int, at: int) -> "BoxList":
        size, reading = self.space.measures(box)
        return BoxList(
            self.space,
            self.sample,
            (*self.boxes[:at], box, *self.boxes[at:]),
            np.concatenate((self.actions[:at], (action,), self.actions[at:])),
            np.concatenate((self.covers[:at], self.sample.cover(box)[None], self.covers[at:])),
            self.size + size,
            self.reading + reading + _PER_RULE,
        )

    def best_position(self, box: Box, action: int) -> int:
        """Where a new rule saves most on errors; the later of equal positions."""
        (deciders, paid, _, _), sample = self.decided, self.sample
        own = sample.losses[action]
        return kernels.best_position(
            sample.cover(box), deciders, len(self), paid, own, sample.noise
        )
