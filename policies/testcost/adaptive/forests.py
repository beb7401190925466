"""Members whose states are the leaves of decision trees, for sharp thresholds and interactions.

A leaf holds a distribution over its own cell, so a case with gaps is spread over the leaves that
it could reach, in proportion to how well it fits each.
"""

from typing import Any

import attrs
import numpy as np

from policies.testcost.adaptive.model.member import Member
from policies.testcost.adaptive.sample import Sample
from rulelearn.base import Codes, Floats, Mask
from rulelearn.data.bins import UNKNOWN

_LEAK = 1e-3  # how far a leaf's distribution reaches outside its cell
_MOST_TREES = 12


@attrs.frozen(eq=False)
class _Questions:
    """What trees may ask: the bin of an ordered attribute, or whether another has some value.

    `answers` is rows by questions, with gaps filled at random. `by_bin` is bins by questions, NaN
    for the bins of other attributes.
    """

    answers: Floats
    by_bin: Floats

    @classmethod
    def of(cls, sample: Sample, rng: np.random.Generator) -> "_Questions":
        answers, by_bin = [], []
        for column, size in enumerate(sample.sizes):
            own, bins = sample.owners == column, sample.bins[:, column]
            drawn = rng.choice(size, len(bins), p=sample.margin[own])
            ranked = sample.ordered[column] or size == 2
            codes = (np.arange(size)[:, None] if ranked else np.eye(size)).astype(np.float32)
            answers.append(codes[np.where(bins == UNKNOWN, drawn, bins)])
            by_bin.append(np.full((len(own), codes.shape[1]), np.nan))
            by_bin[-1][own] = codes
        return cls(np.asfortranarray(np.hstack(answers)), np.hstack(by_bin))

    def cells(self, tree: Any) -> Mask:
        """Nodes by bins: whether the path to the node allows the bin."""
        cells = np.ones((tree.node_count, len(self.by_bin)), dtype=bool)
        for node in np.flatnonzero(tree.children_left >= 0):
            answers, cut = self.by_bin[:, tree.feature[node]], tree.threshold[node]
            cells[tree.children_left[node]] = cells[node] & ~(answers > cut)
            cells[tree.children_right[node]] = cells[node] & ~(answers <= cut)
        return cells


def forest(
    sample: Sample, rng: np.random.Generator, name: str, *, leaves: int, share: float, states: int
) -> Member:
    """Randomised trees, added until they have `states` states: one for each class in each leaf.

    Each split chooses from a `share` of the questions.
    """
    questions = _Questions.of(sample, rng)
    trees: list[tuple[Codes, Floats, Floats, Mask]] = []
    leaves = min(leaves, states // 2)
    while len(trees) < _MOST_TREES and sum(len(tree[0]) for tree in trees) < states:
        tree = _tree(sample, questions, rng, leaves, share)
        if len(tree[0]) > 3 * states and leaves >= 4:  # many classes share each leaf
            leaves //= 2
        else:
            trees.append(tree)
    labels, mass, counts, cells = map(np.concatenate, zip(*trees, strict=True))
    reach = np.maximum(cells, _LEAK)
    expected = sample.shares(sample.margin * reach)
    strengths = sample.strengths(counts[:300], expected[:300])
    return sample.member(name, labels, mass, sample.smooth(counts) * reach + strengths * expected)


def _tree(
    sample: Sample, questions: _Questions, rng: np.random.Generator, leaves: int, share: float
) -> tuple[Codes, Floats, Floats, Mask]:
    """The class, mass, bin counts and cell of each state of one tree."""
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(
        criterion="entropy",
        max_features=share,
        max_leaf_nodes=leaves,
        random_state=int(rng.integers(2**31)),
    ).fit(questions.answers, sample.labels, sample.mass * rng.exponential(size=len(sample)))
    classes = len(sample.priors)
    keys = tree.apply(questions.answers) * classes + sample.labels
    keys, states = np.unique(keys, return_inverse=True)
    cells = questions.cells(tree.tree_)[keys // classes]
    mass = np.bincount(states, sample.mass).astype(float)
    return keys % classes, mass, sample.tally(states, len(keys)), cells
