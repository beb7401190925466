"""What each test would show, and save, under a mixture of naive Bayes states."""

from functools import cached_property

import attrs
import numpy as np

from policies.testcost.bayes.evidence import NOISE
from rulelearn import released
from rulelearn.base import Codes, Floats, Mask

_HUNCH = 0.05  # the part of a test's promise that rests on its relevance to cases at large


@attrs.frozen(eq=False)
class Appraisal:
    """One step ahead of some beliefs. Money is regret: cost beyond that of the right action.

    `risk` is that of deciding now. Per bin: its `chances`, and the `risks` once it is seen. Per
    test: the exact expected saving in `gains`, and in `promise` the share of the risk that matches
    its information. Promise is above zero for a test that only helps together with others.
    """

    risk: Floats
    chances: Floats
    risks: Floats
    gains: Floats
    promise: Floats


@released.with_later_fields
@attrs.frozen(eq=False)
class States:
    """States in class order, within each of which the tests are independent.

    `table` is states by bins, with `sizes` bins for each test in turn. `regrets` is classes by
    actions. A belief is a row of chances, one for each state. Where prices depend on the case,
    `reveals` is bins by the columns of an offer's `possible`: what each result leaves possible.
    """

    labels: Codes
    table: Floats
    sizes: Codes
    regrets: Floats
    relevance: Floats
    reveals: Mask | None = None

    @cached_property
    def starts(self) -> Codes:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def owners(self) -> Codes:
        """The test of each bin."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def by_bin(self) -> Floats:
        return np.ascontiguousarray(self.table.T)

    @cached_property
    def _spans(self) -> list[slice]:
        edges = np.searchsorted(self.labels, np.arange(len(self.regrets) + 1))
        return list(map(slice, edges[:-1], edges[1:]))

    def proba(self, beliefs: Floats) -> Floats:
        return np.column_stack([beliefs[:, span].sum(axis=1) for span in self._spans])

    def risk(self, beliefs: Floats) -> Floats:
        return (self.proba(beliefs) @ self.regrets).min(axis=1)

    def appraise(self, beliefs: Floats) -> Appraisal:
        joint = np.stack([beliefs[:, span] @ self.table[span] for span in self._spans])
        chances, losses = joint.sum(axis=0), np.tensordot(self.regrets.T, joint, 1).min(axis=0)
        risk = self.risk(beliefs)[:, None]
        gains = risk - np.add.reduceat(losses, self.starts, axis=1)
        gains[gains <= NOISE * risk] = 0
        shares = (1 - _HUNCH) * self._information(joint) + _HUNCH * self.relevance
        return Appraisal(risk[:, 0], chances, losses / chances, gains, risk * shares)

    def _information(self, joint: Floats) -> Floats:
        """The share of the Gini impurity that each test removes, with classes weighed by cost."""
        stakes = self.regrets.max(axis=1)
        joint = joint * (stakes / (stakes.max() or 1))[:, None, None]
        after = np.add.reduceat(_impurity(joint), self.starts, axis=1)
        before = _impurity(joint[:, :, : self.sizes[0]].sum(axis=2, keepdims=True))
        return np.maximum(before - after, 0) / np.maximum(before, 1e-300)


def _impurity(joint: Floats) -> Floats:
    total = joint.sum(axis=0)
    return (joint * (total - joint)).sum(axis=0) / np.maximum(total, 1e-300)
