"""Trees as candidates for an error cap: the same questions in the same order, made safer.

A variant has its thresholds moved, or its actions chosen anew. It drops the questions that no
longer pay, and adds none, so it keeps a limit on size.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import attrs
import numpy as np

from evaluators import Problem
from evaluators.buying.driver import Consulted
from evaluators.outcome import cheapest
from evaluators.sampled import as_sampled
from policies.constraints.cap.margins import MARGINS, Margins
from policies.constraints.cap.rows import (
    RELABELLED_SURCHARGES,
    UNSEEN_ERRORS,
    UNSEEN_IF_RELABELLED,
    CapRows,
    Variant,
)
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Cases, Condition
from rulelearn.base import Codes, Floats, Mask
from rulelearn.rules.conditions import ORDERED


@attrs.frozen(eq=False)
class TreeVariants:
    """The rows that variants are made from, and the `fewest` of them that a leaf may decide."""

    rows: CapRows
    fewest: int

    def of(self, tree: Tree, level: float) -> Iterator[Variant]:
        """A tree as it is, with safety margins, and with its actions chosen anew.

        Any chances go: the tree that is chosen gets the counts of the whole table instead.
        """
        tree = Tree([attrs.evolve(node, chances=()) for node in tree.nodes], tree.actions)
        questions = 1 + tree.size
        for variant in dict.fromkeys([tree, *self._widened(tree)]):
            actions = np.array([node.action for node in variant.nodes])
            yield (
                variant.pruned(actions, self._may_ask(variant)),
                level,
                UNSEEN_ERRORS * questions,
            )
        for variant, surcharge in self._relabellings(tree):
            yield variant, surcharge, UNSEEN_IF_RELABELLED * questions

    def _may_ask(self, tree: Tree) -> Mask:
        """For each node, whether it has branches, each with enough cases."""
        cases = tree.reached(as_sampled(self.rows.problem)).sum(axis=1)
        return np.array([bool(own) and cases[own].min() >= self.fewest for own in tree.children])

    def _widened(self, tree: Tree) -> Iterator[Tree]:
        """Each threshold moves into the branch that takes a capped action more often, by a share
        of the cases that reach its question. A question stays as it is if a branch would empty.
        """
        cases, branches = self.rows.problem.cases, tree.children
        stops = tree.stops(cases)
        reaches = tree.summed(np.eye(len(tree.nodes), dtype=bool))
        capped = np.isin(tree.predict(cases), self.rows.caps.predicted)
        reached = tree.summed(np.bincount(stops, minlength=len(tree.nodes)))
        danger = tree.summed(np.bincount(stops, capped, len(tree.nodes))) / np.maximum(reached, 1)
        scales = {
            place: Margins(cases.take(reaches[place, stops]))
            for place, own in enumerate(branches)
            if own and reached[place] and tree.nodes[own[0]].conditions[0].op in ORDERED
        }
        for margin in MARGINS if scales else ():
            nodes = list(tree.nodes)
            for place, scale in scales.items():
                own = branches[place]
                moved = _moved([nodes[n] for n in own], danger[own], scale, margin)
                for branch, node in zip(own, moved, strict=True):
                    nodes[branch] = node
            variant = Tree(nodes, tree.actions)
            left = variant.reached(as_sampled(self.rows.problem)).sum(axis=1)
            asks = np.array([(left[own] >= np.minimum(reached[own], 1)).all() for own in branches])
            yield variant.pruned(np.array([node.action for node in nodes]), asks)

    def _relabellings(self, tree: Tree) -> Iterator[tuple[Tree, float]]:
        """Under each surcharge, the pruning and the actions of least error and test cost.

        Each tree comes with the middle one of the surcharges that give it.
        """
        rows, size, result = self.rows, len(tree.nodes), self.rows.decided(tree)
        stops, levels = tree.stops(rows.seen(result)), np.array(RELABELLED_SURCHARGES)
        lost, charges = rows.losses(stops, size + 1)  # the last has the imagined case alone
        losses = lost[..., None] + charges[..., None] * levels
        stopping, imagined = losses[:-1] - losses[-1], losses[-1]
        risks = tree.summed(stopping) + imagined  # nodes by actions by levels
        actions = cheapest(risks.swapaxes(1, 2).reshape(-1, risks.shape[1])).reshape(size, -1)
        least, asks = risks.min(axis=1), np.zeros(actions.shape, dtype=bool)
        asking = np.take_along_axis(stopping, actions[:, None], axis=1)[:, 0]
        asking += self._paid(tree, stops, result)[:, None]
        may_ask = self._may_ask(tree)
        for place in reversed(range(size)):
            asks[place] = may_ask[place] & (asking[place] < least[place] * (1 - 1e-9))
            if place:
                asking[tree.nodes[place].parent] += np.where(
                    asks[place], asking[place], least[place]
                )
        found: dict[Tree, list[float]] = {}
        for step, level in enumerate(RELABELLED_SURCHARGES):
            found.setdefault(tree.pruned(actions[:, step], asks[:, step]), []).append(level)
        return ((variant, own[len(own) // 2]) for variant, own in found.items())

    def _paid(self, tree: Tree, stops: Codes, result: Consulted) -> Floats:
        """What was spent at each question. A case's bill is shared out by its tests' prices."""
        paid, problem = np.zeros(len(tree.nodes)), self.rows.problem
        if not result.spent.any():
            return paid
        shares = (result.rounds > 0) * problem.tariff.prices
        shares *= (problem.mass * result.spent / np.maximum(shares.sum(axis=1), 1e-300))[:, None]
        spent = np.zeros((len(tree.nodes), shares.shape[1]))
        np.add.at(spent, stops, shares)
        spent, asked = tree.summed(spent), {-1: frozenset[int]()}
        for place, own in enumerate(tree.children):
            if own:
                column = problem.schema.index(tree.nodes[own[0]].conditions[0].attribute)
                before = asked[tree.nodes[place].parent]
                paid[place] = 0 if column in before else spent[place, column]
                asked[place] = before | {column}
        return paid


def _moved(branches: list[Node], danger: Floats, scale: Margins, margin: float) -> list[Node]:
    """A question's branches with each threshold between two of them moved, if they stay apart."""
    sides: dict[float, dict[bool, float]] = {}
    for node, share in zip(branches, danger, strict=True):
        for test in (test for test in node.conditions if test.op in ORDERED):
            sides.setdefault(_threshold(test, scale.cases), {})[test.op[0] == "<"] = share

    def shifted(test: Condition) -> Condition:
        side = sides[_threshold(test, scale.cases)] if test.op in ORDERED else {}
        if len(side) < 2:
            return test
        below = test.op[0] == "<"
        return scale.moved(test, margin * np.sign(side[not below] - side[below]))

    places = {
        _threshold(test, scale.cases): _threshold(shifted(test), scale.cases)
        for node in branches
        for test in node.conditions
        if test.op in ORDERED
    }
    if any(low >= high for (_, low), (_, high) in pairwise(sorted(places.items()))):
        return branches
    return [attrs.evolve(node, conditions=map(shifted, node.conditions)) for node in branches]


def _threshold(test: Condition, cases: Cases) -> float:
    return test.threshold(cases.schema[test.attribute])


def reordered_tree(tree: Tree, classes: Sequence[int], problem: Problem) -> Tree:
    """The same tree in a problem's codes. `classes` has the tree's own code for each of its."""
    nodes = [
        attrs.evolve(
            node,
            action=problem.actions.index(tree.actions[node.action]),
            counts=[node.counts[code] for code in classes],
        )
        for node in tree.nodes
    ]
    return Tree(nodes, problem.actions)
