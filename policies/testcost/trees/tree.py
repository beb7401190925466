"""A decision tree that buys the values on its path."""

from functools import cached_property

import attrs
import numpy as np

from evaluators import Offer, Problem
from policies.testcost.trees.results import results_of
from rulelearn import Cases, Condition, InputError, Rule, RuleSet, released
from rulelearn.base import Array, Codes, Floats, Label, Mask, checks, quoted
from rulelearn.notation.reasons import lacking
from rulelearn.rules.conditions import conjunction
from rulelearn.rules.forecast import Forecast
from rulelearn.rules.partition import tested
from rulelearn.rules.rule import all_hold


@released.with_later_fields
@attrs.frozen
class Node:
    """A place in a tree, reached from the node at position `parent` when `conditions` hold.

    `action` is a position in the tree's actions, and `counts` the training weight of each class.
    `chances` are the classes' probabilities here, if the learner knows better than the counts.
    """

    parent: int
    conditions: tuple[Condition, ...] = attrs.field(converter=checks.as_tuple)
    action: int
    counts: tuple[float, ...] = attrs.field(converter=checks.as_tuple)
    chances: tuple[float, ...] = attrs.field(
        default=(), converter=checks.as_tuple, metadata=released.OPTIONAL
    )


@attrs.frozen
class Tree:
    """Nodes in a flat list: the root first, with parent -1, and every node after its parent.

    The children of a node test one attribute and exclude each other. A case goes down as far as
    it can, and takes the action of the node where a gap or a value with no branch stops it. If one
    branch says `or missing`, a value that cannot be had goes on that way.
    """

    nodes: tuple[Node, ...] = attrs.field(converter=checks.as_tuple, repr=False)
    actions: tuple[Label, ...] = attrs.field(converter=checks.as_tuple)

    def __attrs_post_init__(self) -> None:
        root = self.nodes[0] if self.nodes else None
        if root is None or root.parent != -1 or root.conditions or not sum(root.counts) > 0:
            raise InputError("a tree starts with a root that has cases, no parent and no test")
        for place, node in enumerate(self.nodes):
            if place and not (0 <= node.parent < place and node.conditions):
                raise InputError(f"node {place} needs a condition and an earlier parent")
            if not 0 <= node.action < len(self.actions):
                raise InputError(f"node {place} takes an unknown action")
            if len(node.counts) != len(root.counts) or min(node.counts) < 0:
                raise InputError(f"node {place} needs a count of at least 0 for each class")
            if node.chances and not _are_chances(node.chances, len(root.counts)):
                raise InputError(f"node {place} needs a chance for each class, adding up to 1")
        for place, children in enumerate(self.children):
            if len({c.attribute for n in children for c in self.nodes[n].conditions}) > 1:
                raise InputError(f"the branches of node {place} test different attributes")
            if sum(map(self._takes_gaps, children)) > 1:
                raise InputError(f"only one branch of node {place} may take a gap")

    def __str__(self) -> str:
        """An outline, a line per node, with the action for a case that goes no further."""
        lines, pending = [], [0]
        while pending:
            place = pending.pop()
            node = self.nodes[place]
            test = conjunction(node.conditions) or "start"
            lines.append(f"{'  ' * self.depths[place]}{test}: {quoted(self.actions[node.action])}")
            pending += reversed(self.children[place])
        return "\n".join(lines)

    @cached_property
    def children(self) -> list[list[int]]:
        """For each node, the positions of its children."""
        children: list[list[int]] = [[] for _ in self.nodes]
        for place, node in enumerate(self.nodes[1:], 1):
            children[node.parent].append(place)
        return children

    @cached_property
    def depths(self) -> list[int]:
        """For each node, the questions above it."""
        depths = [0]
        for node in self.nodes[1:]:
            depths.append(depths[node.parent] + 1)
        return depths

    @cached_property
    def _tests(self) -> dict[int, str]:
        """The attribute that each inner node tests: level by level, the busiest node first."""
        inner = [place for place, children in enumerate(self.children) if children]
        inner.sort(key=lambda place: (self.depths[place], -sum(self.nodes[place].counts)))
        return {n: self.nodes[self.children[n][0]].conditions[0].attribute for n in inner}

    def _takes_gaps(self, place: int) -> bool:
        return all(test.or_missing for test in self.nodes[place].conditions)

    @cached_property
    def _detours(self) -> dict[int, int]:
        """For each question with a branch that says `or missing`, that branch."""
        return {self.nodes[n].parent: n for n in range(1, len(self.nodes)) if self._takes_gaps(n)}

    @cached_property
    def chances(self) -> Floats:
        """Nodes by classes: the probabilities of a case that stops there."""
        counts = np.array([node.counts for node in self.nodes], dtype=float)
        smoothed = counts + counts[0] / counts[0].sum()
        for place, node in enumerate(self.nodes):
            smoothed[place] = node.chances or smoothed[place]
        return smoothed / smoothed.sum(axis=1, keepdims=True)

    @property
    def size(self) -> int:
        """The number of questions."""
        return len(self._tests)

    def reasons(self, cases: Cases) -> Array:
        """Each case's path, and what stopped it if that is short of a leaf."""
        stops, reasons = self.stops(cases), np.empty(len(cases), dtype=object)
        for place in np.unique(stops).tolist():
            rows, path = stops == place, conjunction(self._path(place))
            if (name := self._tests.get(place)) is None:
                reasons[rows] = path or "the tree asks no question"
                continue
            gaps, start = cases.gaps(cases.schema.index(name)), f"{path}; " * bool(path)
            reasons[rows & gaps] = f"{start}{lacking([name])}, so the tree stops here"
            reasons[rows & ~gaps] = f"{start}no branch has this value of {quoted(name)}"
        return reasons

    def _path(self, place: int) -> list[Condition]:
        path: list[Condition] = []
        while place:
            path[:0], place = self.nodes[place].conditions, self.nodes[place].parent
        return path

    def stops(self, cases: Cases, awaited: Mask | None = None) -> Codes:
        """The position of the deepest node that each case reaches.

        `awaited` is cases by attributes: gaps that can still be filled, so that the case waits.
        """
        stops = np.zeros(len(cases), dtype=np.intp)
        reached = {0: np.arange(len(cases))}
        for place, name in self._tests.items():
            rows, attribute = reached.pop(place), cases.schema[name]
            if awaited is not None:
                rows = rows[~awaited[rows, cases.schema.index(name)]]
            column = cases.column(name)[rows]
            for child in self.children[place]:
                holds = [test.test(attribute, column) for test in self.nodes[child].conditions]
                reached[child] = rows[holds[0] if len(holds) == 1 else np.all(holds, axis=0)]
                stops[reached[child]] = child
        return stops

    def summed(self, values: Array) -> Array:
        """Each node's values added to those of all the nodes below it."""
        sums = values.copy()
        for place in range(len(self.nodes) - 1, 0, -1):
            sums[self.nodes[place].parent] += sums[place]
        return sums

    def reached(self, problem: Problem) -> Floats:
        """Nodes by classes: the cases that reach each."""
        return self.summed(problem.tally(self.stops(problem.cases), len(self.nodes)))

    def recounted(self, problem: Problem) -> "Tree":
        """The same tree, with the counts of these rows."""
        pairs = zip(self.nodes, self.reached(problem).tolist(), strict=True)
        return Tree([attrs.evolve(node, counts=counts) for node, counts in pairs], self.actions)

    def pruned(self, actions: Codes, asks: Mask) -> "Tree":
        """With other actions, and a leaf wherever it `asks` no more."""
        places, nodes = {-1: -1}, list[Node]()
        for place, (node, action) in enumerate(zip(self.nodes, actions.tolist(), strict=True)):
            if node.parent in places:
                if asks[place]:
                    places[place] = len(nodes)
                nodes.append(attrs.evolve(node, parent=places[node.parent], action=action))
        return Tree(nodes, self.actions)

    def predict(self, cases: Cases) -> Codes:
        return np.array([node.action for node in self.nodes])[self.stops(cases)]

    def proba(self, cases: Cases) -> Floats:
        """The chances where each case stops: by default its counts, plus one case of the prior.

        A gap that goes on tells nothing of the answer, so there it takes every branch by its share.
        """
        if not self._detours:
            return self.chances[self.stops(cases)]
        return self._weighed(cases)

    def branches(self, place: int) -> list[tuple[int, float]]:
        """A node's children, each with its share of the training cases that went on."""
        sizes = np.array([sum(self.nodes[child].counts) + 1e-9 for child in self.children[place]])
        return list(zip(self.children[place], (sizes / sizes.sum()).tolist(), strict=True))

    def _weighed(self, cases: Cases) -> Floats:
        """From the leaves up. A gap with nothing known below it leaves a node's own chances."""
        below: dict[int, Floats] = {}
        for place, name in reversed(self._tests.items()):
            own, gaps = self.chances[place], cases.gaps(cases.schema.index(name))
            proba = np.tile(own, (len(cases), 1))
            mixed, usual = np.zeros_like(proba), np.zeros_like(own)
            for child, share in self.branches(place):
                theirs = np.broadcast_to(below.pop(child, self.chances[child]), proba.shape)
                holds = all_hold(self.nodes[child].conditions, cases)
                proba[holds] = theirs[holds]
                mixed += share * theirs
                usual += share * self.chances[child]
            if place in self._detours:
                mixed = own * (mixed[gaps] + 1e-12) / (usual + 1e-12)
                proba[gaps] = mixed / mixed.sum(axis=1, keepdims=True)
            below[place] = proba
        return below[0]

    def forecast_tests(self, case: Cases, unknown: Mask) -> Forecast:
        """One case's class probabilities, and how the tests that it lacks may come out."""
        names = [n for n in tested(self.nodes) if case.gaps(case.schema.index(n))[0]]
        results = {name: results_of(self, case, name) for name in names}
        return Forecast.of(self.proba(case)[0], results)

    def request(self, cases: Cases, offer: Offer) -> Mask:
        """The value that stops each case; in a batch, also the gaps tested anywhere below it.

        A batch fills from the top down while the budget lasts, and leaves out whatever lies
        under a value that it cannot get, unless the gap goes on that way.
        """
        stops, order = self.stops(cases, offer.available), np.zeros_like(offer.wanting)
        passing: dict[int, Codes] = {}  # by node: the rows whose batch may lead to it
        for place, name in self._tests.items():
            column = cases.schema.index(name)
            rows = np.flatnonzero(stops == place)
            rows = rows[offer.available[rows, column]]
            if not offer.batch:
                order[rows, column] = True
                continue
            rows = np.concatenate([rows, passing.get(place, rows[:0])])
            asking = rows[offer.available[rows, column] & ~order[rows, column]]
            if len(asking):
                order[asking, column] = True
                order[asking, column] = offer.rows(asking).fits(order[asking])
            answered = rows[order[rows, column] | cases.known[rows, column]]
            for child in self.children[place]:
                passing[child] = rows if self._detours.get(place) == child else answered
        return order

    def as_rules(self) -> RuleSet:
        return self._rules

    @cached_property
    def _rules(self) -> RuleSet:
        """A rule for each node that acts unlike its parent, after the rules of the nodes below."""
        rules: list[Rule] = []
        pending: list[tuple[int, tuple[Condition, ...]]] = [(0, ())]
        while pending:
            place, path = pending.pop()
            node = self.nodes[place]
            if place and node.action != self.nodes[node.parent].action:
                certainty = self.chances[place, node.action : node.action + 1].sum()
                rules.append(Rule(path, self.actions[node.action], certainty))
            pending += [(n, path + self.nodes[n].conditions) for n in self.children[place]]
        return RuleSet(rules[::-1], self.actions[self.nodes[0].action], self.actions)


def constant_tree(action: int, problem: Problem) -> Tree:
    """A tree that asks nothing."""
    return Tree([Node(-1, (), action, problem.totals.tolist())], problem.actions)


def _are_chances(chances: tuple[float, ...], classes: int) -> bool:
    return len(chances) == classes and min(chances) >= 0 and abs(sum(chances) - 1) < 0.01
