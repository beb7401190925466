"""The one tree grower: a problem as branch numbers, and trees as arrays until one is chosen."""

from functools import cached_property
from typing import Any

import attrs
import numpy as np
from scipy.special import betaincinv

from evaluators import Outcome, Problem
from evaluators.outcome import cheapest, regrets
from evaluators.sampled import as_sampled, smoothing
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition
from rulelearn.base import Codes, Floats, Mask
from rulelearn.data.bins import Cuts, all_entropy_cuts, bin_count, binned
from rulelearn.rules import interval

CRITERIA = ("total-cost", "eg2", "cs-id3", "idx")  # in the order of the kernel's numbers


@attrs.frozen(eq=False)
class FlatTree:
    """A tree as one entry per node, depth first. `tests` is -1 in a leaf.

    `counts` are of observed cases, whatever each class weighs.
    """

    parents: Codes
    branches: Codes
    tests: Codes
    counts: Floats
    actions: Codes

    def pruned(self, confidence: float | None) -> "FlatTree":
        """Without the subtrees that C4.5's estimate, at this `confidence`, does not favour.

        Subtrees that take one action throughout always go; with None, only those do.
        """
        from policies.testcost.trees import kernels

        if confidence is None:
            errors = np.where(self.tests < 0, 0, np.inf)
        else:
            errors = pessimistic_errors(self.counts, confidence)
        inner = kernels.prune(self.parents, self.actions, errors)
        kept = inner[self.parents]
        kept[0] = True
        parents = (np.cumsum(kept) - 1)[self.parents[kept]]
        parents[0] = -1
        tests = np.where(inner, self.tests, -1)[kept]
        return FlatTree(parents, self.branches[kept], tests, self.counts[kept], self.actions[kept])


def smoothed(tree: Tree, problem: Problem) -> Tree:
    """With chances of its own, if the classes' weights call for more smoothing than a tree has."""
    if (imagined := smoothing(problem, tree.size)) == 1:
        return tree
    counts = np.array([node.counts for node in tree.nodes])
    counts += imagined * counts[0] / counts[0].sum()
    chances = (counts / counts.sum(axis=1, keepdims=True)).round(9).tolist()
    pairs = zip(tree.nodes, chances, strict=True)
    return attrs.evolve(tree, nodes=[attrs.evolve(node, chances=own) for node, own in pairs])


def pessimistic_errors(counts: Floats, confidence: float) -> Floats:
    """Each leaf's size times the upper binomial limit of its majority class's error rate.

    The limit is the rate at which so few errors have probability `confidence`.
    """
    sizes, right = counts.sum(axis=1), counts.max(axis=1)
    return sizes * betaincinv(sizes - right + 1, right, 1 - confidence)


@attrs.frozen(eq=False)
class Grower:
    """A problem with each value replaced by its branch: its category, or its MDL interval."""

    problem: Problem
    cuts: tuple[Cuts, ...]
    table: Codes
    widths: Codes
    min_cases: float
    max_depth: int | None

    @classmethod
    def of(cls, problem: Problem, min_cases: float, max_depth: int | None) -> "Grower":
        cuts = all_entropy_cuts(problem.cases, problem.labels, as_sampled(problem).weights)
        widths = np.fromiter(map(bin_count, problem.schema, cuts), dtype=np.int64)
        table = np.ascontiguousarray(binned(problem.cases, cuts))
        return cls(problem, cuts, table, widths, min_cases, max_depth)

    def take(self, rows: Codes) -> "Grower":
        return attrs.evolve(self, problem=self.problem.take(rows), table=self.table[rows])

    @property
    def prices(self) -> Floats:
        """Two rows of money: each attribute's full price, and its discounted one.

        After the attributes come the boxes of the prices that depend on the case.
        """
        tariff = self.problem.tariff
        parts = [[part.full, part.discounted] for part in tariff.schedules.values()]
        return tariff.money(np.hstack([[tariff.full, tariff.discounted], *parts]))

    @cached_property
    def _possible(self) -> Mask:
        """The cells that the rows turn out to be in, once every value is bought."""
        return self.problem.tariff.possible(self.problem.cases, np.ones(self.table.shape, bool))

    @cached_property
    def _terms(self) -> tuple[Any, ...]:
        """The prices that depend on the case, for the kernel.

        Rows by needed attributes: the cell. Each such attribute's position, or -1 if it is free.
        For each box: its test, the cells that it allows, and whether it allows each unknown value.
        """
        tariff = self.problem.tariff
        needs, schedules = list(tariff.needed.values()), tariff.schedules
        owners = np.array([test for test, own in schedules.items() for _ in own.full], np.int64)
        allowed = np.ones((len(owners), self._possible.shape[1]), dtype=bool)
        for test, own in schedules.items():
            for name, boxes in zip(own.needs, own.boxes, strict=True):
                allowed[owners == test, tariff.needed[name].span] = boxes
        unknown = np.empty((len(owners), len(needs)), dtype=bool)
        for n, need in enumerate(needs):
            unknown[:, n] = allowed[:, need.span] @ need.cells.open
        cells = np.nonzero(self._possible)[1].reshape(len(self.table), len(needs))
        sellers = np.array([need.place if need.for_sale else -1 for need in needs], np.int64)
        return np.ascontiguousarray(cells, np.int64), sellers, owners, allowed, unknown

    def grow(self, criterion: str, prices: Floats) -> FlatTree:
        """Split greedily. `prices` is shaped like `self.prices`, in the criterion's own terms.

        With a column for each attribute and no more, they hold whatever the case.
        """
        from policies.testcost.trees import kernels

        problem, deepest = self.problem, -1 if self.max_depth is None else int(self.max_depth)
        units, cases = problem.case_weights, as_sampled(problem).mass.astype(float)
        rows = self.table, problem.labels.astype(np.int64), cases, units
        regret = np.ascontiguousarray(regrets(problem.matrix) * units[:, None])
        cells, sellers, *boxes = self._terms
        terms = cells, sellers, *(part[: prices.shape[1] - len(self.widths)] for part in boxes)
        groups = problem.tariff.groups.astype(np.int64)
        tests = self.widths, np.ascontiguousarray(prices), groups, terms
        limits = float(self.min_cases), deepest
        links, counts = kernels.grow(rows, tests, regret, CRITERIA.index(criterion), *limits)
        return FlatTree(links[0], links[1], links[2], counts, cheapest(counts @ regret))

    def outcome(self, flat: FlatTree) -> Outcome:
        """How a tree does on these rows, if each had to buy every priced value."""
        from policies.testcost.trees import kernels

        problem, tariff = self.problem, self.problem.tariff
        stops = kernels.walk(flat.parents, flat.branches, flat.tests, self.widths, self.table)
        orders = kernels.orders(flat.parents, flat.tests, tariff.delayed)
        if tariff.conditional:
            return problem.outcome(flat.actions[stops], self._bills(flat, stops, *orders))
        spent = kernels.down(flat.parents, tariff.money(tariff.bill(*orders)))
        return problem.outcome(flat.actions[stops], spent[stops])

    def _bills(self, flat: FlatTree, stops: Codes, new: Mask, done: Mask) -> Floats:
        """Each row's orders, from where it stops up to the root, at the prices known to each."""
        tariff, units = self.problem.tariff, np.zeros(len(stops), dtype=np.int64)
        rows, nodes, fixed = np.arange(len(stops)), stops, tariff.bill(new, done)
        varies = new[:, list(tariff.schedules)].sum(axis=1) > 0
        while len(rows):
            bills, own = fixed[nodes], varies[nodes]
            if len(at := nodes[own]):
                possible = tariff.hiding(self._possible[rows[own]], tariff.for_sale & ~done[at])
                bills[own] = tariff.bill(new[at], done[at], possible)
            units[rows] += bills
            rows, nodes = rows[nodes > 0], flat.parents[nodes[nodes > 0]]
        return tariff.money(units)

    def tree(self, flat: FlatTree) -> Tree:
        columns = flat.parents, flat.branches, flat.actions, flat.counts * self.problem.case_weights
        nodes = [
            Node(parent, self._branch(flat.tests[parent], branch), action, counts)
            for parent, branch, action, counts in zip(*(c.tolist() for c in columns), strict=True)
        ]
        return smoothed(Tree(nodes, self.problem.actions), self.problem)

    def _branch(self, place: int, branch: int) -> list[Condition]:
        if branch < 0:
            return []
        attribute = self.problem.schema.attributes[place]
        if attribute.ordered:
            return interval(attribute, self.cuts[place], branch, branch)
        return [Condition(attribute.name, "=", attribute.values[branch])]
