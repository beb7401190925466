"""Changes to a tree."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import attrs
import numpy as np

from policies.constraints.capacity.changes import Changes, Scanner
from policies.constraints.capacity.kinds.shared import Shape, busiest, replaced
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition
from rulelearn.data.bins import in_units
from rulelearn.rules.conditions import ORDERED

_OPPOSITE = {"<=": ">", ">": "<=", "=": "!="}


def of_tree(tree: Tree, scan: Scanner, shape: Shape) -> Iterator[Changes]:
    """Another action for a node, a question at a leaf, or a threshold moved."""
    stops, own = tree.stops(scan.cases), np.array([node.action for node in tree.nodes])

    def acting(action: int, place: int) -> Tree:
        """Without the questions that then lead to one action, whatever their answers."""
        actions = np.array(replaced(own.tolist(), place, action))
        below = tree.summed(np.eye(len(tree.actions))[actions])
        return tree.pruned(actions, np.count_nonzero(below, axis=1) > 1)

    def asking(action: int, place: int, test: Condition) -> Tree:
        node, other = tree.nodes[place], attrs.evolve(test, op=_OPPOSITE[test.op])
        new = (
            Node(place, [test], action, node.counts),
            Node(place, [other], node.action, node.counts),
        )
        return Tree([*tree.nodes, *new], tree.actions)

    cases = np.bincount(stops, scan.rows.weights, len(own))
    leaves = np.array([not children for children in tree.children])
    for action in range(len(tree.actions)):
        yield scan.grouped(stops, len(own), action, partial(acting, action))
        for place in busiest(cases * leaves * np.less(tree.depths, shape.conditions)):
            actions = np.where(stops == place, action, scan.now)
            yield from scan.added(actions, scan.now, partial(asking, action, place))
    for place in busiest(tree.summed(cases) * ~leaves):
        yield from _of_thresholds(tree, tree.children[place], scan)


def _of_thresholds(tree: Tree, branches: Sequence[int], scan: Scanner) -> Iterator[Changes]:
    """Each threshold of a question moves in both its branches, as far as its neighbours."""
    cases = scan.cases
    tests = [test for n in branches for test in tree.nodes[n].conditions if test.op in ORDERED]
    if not tests or not all(test.op in _OPPOSITE for test in tests):
        return
    attribute, column = cases.schema[tests[0].attribute], cases.column(tests[0].attribute)

    def moved(old: Any, new: Condition) -> Tree:
        nodes = list(tree.nodes)
        for n in branches:
            own = nodes[n].conditions
            own = tuple(attrs.evolve(c, value=new.value) if c.value == old else c for c in own)
            nodes[n] = attrs.evolve(nodes[n], conditions=own)
        return Tree(nodes, tree.actions)

    known, cuts = column[np.isfinite(column)], sorted({test.threshold(attribute) for test in tests})
    edges = [known.min(initial=cuts[0]) - 1, *cuts, known.max(initial=cuts[-1])]
    for low, cut, high in zip(edges, cuts, edges[2:], strict=False):
        test = partial(Condition, attribute.name, "<=")
        build = partial(moved, in_units(attribute, cut))
        yes, no = (scan.decided(build(test(in_units(attribute, end)))) for end in (high, low))
        yield from scan.revised(test(in_units(attribute, cut)), yes, no, build)
