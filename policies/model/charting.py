"""A tree's figures: who reaches each node, what is paid there, and what each decision risks."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy as np

from evaluators.costs import CostMatrix, Tariff
from evaluators.outcome import regrets
from policies.model.path_prices import price_range
from policies.testcost.trees.tree import Tree
from rulelearn import Condition
from rulelearn.base import Array, Floats, Mask
from rulelearn.data import MISSING, UNSEEN, Attribute, Schema
from rulelearn.notation.charts.chart import Chart, Ending, Question, Step
from rulelearn.rules.subsumption import probes


@attrs.frozen(eq=False)
class _Path:
    """The way to a node from the step at `parent`, and the tests ordered on it."""

    node: int
    parent: int
    depth: int
    conditions: tuple[Condition, ...]
    bought: Mask
    orders: tuple[Mask, ...]
    rule: int


def chart_of(tree: Tree, schema: Schema, costs: CostMatrix, tariff: Tariff) -> Chart:
    """The amounts are the driver's bills for a case that starts with no priced value."""
    charting = _Charting(tree, schema, costs, tariff, _concern(tree, costs))
    concern = None if charting.concern is None else costs.classes[charting.concern]
    cases = float(sum(tree.nodes[0].counts))
    return Chart(tuple(charting.steps()), cases, bool(tariff.for_sale.any()), concern)


def _concern(tree: Tree, costs: CostMatrix) -> int | None:
    """Of two classes, the one that costs more to miss; or else the rarer."""
    if len(costs.classes) != 2:
        return None
    per_row, fixed = (regrets(part)[[0, 1], [1, 0]] for part in (costs.rates.sum(0), costs.fixed))
    return max((1, 0), key=lambda n: (per_row[n], fixed[n], -tree.nodes[0].counts[n]))


@attrs.frozen(eq=False)
class _Charting:
    tree: Tree
    schema: Schema
    costs: CostMatrix
    tariff: Tariff
    concern: int | None

    def steps(self) -> Iterator[Step]:
        nodes, rules = self.tree.nodes, self.tree.as_rules().rules
        numbers = {rule.conditions: number for number, rule in enumerate(rules, 1)}
        shares = np.array([sum(node.counts) for node in nodes]) / sum(nodes[0].counts)
        pending = [_Path(0, -1, 0, (), np.zeros(len(self.schema), bool), (), len(rules) + 1)]
        for place in range(len(nodes)):
            path = pending.pop()
            children = self.tree.children[path.node]
            path = attrs.evolve(path, rule=numbers.get(path.conditions, path.rule))
            question, path = self._ask(path) if children else (None, path)
            ends = not question or question.stops_gaps or question.stops_others
            left = max(0.0, round(float(shares[path.node] - shares[children].sum()), 12))
            yield Step(
                parent=path.parent,
                depth=path.depth,
                conditions=nodes[path.node].conditions,
                share=float(shares[path.node]),
                question=question,
                ending=self._ending(path, left) if ends else None,
            )
            below = attrs.evolve(path, parent=place, depth=path.depth + 1)
            pending += [
                attrs.evolve(below, node=n, conditions=path.conditions + nodes[n].conditions)
                for n in reversed(children)
            ]

    def _column(self, node: int) -> int:
        first = self.tree.nodes[self.tree.children[node][0]]
        return self.schema.index(first.conditions[0].attribute)

    def _ask(self, path: _Path) -> tuple[Question, _Path]:
        """The question at the end of a path, and the path once that is paid for."""
        column, tariff = self._column(path.node), self.tariff
        attribute, price, together = self.schema.attributes[column], None, []
        charge: Any = "free" if tariff.for_sale.any() else None
        if charge and any(test.attribute == attribute.name for test in path.conditions):
            charge = "known"
        elif path.bought[column]:
            charge = "ordered"
        elif tariff.for_sale[column]:
            order = self._order(path.node) & tariff.for_sale & ~path.bought
            charge, price = "due", price_range(tariff, [order], path.bought, path.conditions)
            together = [self.schema.names[n] for n in np.flatnonzero(order) if n != column]
            path = attrs.evolve(path, bought=path.bought | order, orders=(*path.orders, order))
        branches = [self.tree.nodes[n].conditions for n in self.tree.children[path.node]]
        gaps, others = _unanswered(attribute, path.conditions, branches)
        question = Question(
            attribute=attribute.name,
            charge=charge,
            price=price,
            together=tuple(together),
            stops_gaps=gaps,
            stops_others=others,
        )
        return question, path

    def _order(self, node: int) -> Mask:
        """A node's test; and if that is delayed, every test below it."""
        order, pending = np.zeros(len(self.schema), dtype=bool), [node]
        delayed = self.tariff.delayed[self._column(node)]
        while pending:
            place = pending.pop()
            if children := self.tree.children[place]:
                order[self._column(place)] = True
                pending += children if delayed else []
        return order

    def _ending(self, path: _Path, share: float) -> Ending:
        action, costs = self.tree.nodes[path.node].action, self.costs
        chances: Floats = self.tree.chances[path.node]
        wrong = 1 - chances[action] if action < len(chances) else math.nan
        rates = zip(costs.columns, (costs.rates[:, :, action] @ chances).tolist(), strict=True)
        spent = price_range(self.tariff, path.orders, np.zeros_like(path.bought), path.conditions)
        return Ending(
            action=self.tree.actions[action],
            share=share,
            risk=float(chances @ costs.fixed[:, action]),
            rates={name: rate for name, rate in rates if rate},
            chance=float(wrong if self.concern is None else chances[self.concern]),
            spent=spent if self.tariff.for_sale.any() else None,
            rule=path.rule,
        )


def _possible(attribute: Attribute, path: Sequence[Condition], tests: Sequence[Condition]) -> Array:
    """An encoded value of each kind that the `tests` tell apart, and that can take the `path`."""
    earlier = [test for test in path if test.attribute == attribute.name]
    values = probes(attribute, {*earlier, *tests})
    if attribute.kind == "boolean" and len(attribute.values) == 2:
        values = values[values != UNSEEN]
    return values[_hold(earlier, attribute, values)]


def _hold(tests: Sequence[Condition], attribute: Attribute, values: Array) -> Mask:
    return np.all([np.ones(len(values), bool), *(t.test(attribute, values) for t in tests)], axis=0)


def _unanswered(
    attribute: Attribute, path: Sequence[Condition], branches: Sequence[Sequence[Condition]]
) -> tuple[bool, bool]:
    """Whether a gap, and whether some value, can come down the `path` and find no branch."""
    values = _possible(attribute, path, [test for branch in branches for test in branch])
    left = values[~np.any([_hold(branch, attribute, values) for branch in branches], axis=0)]
    gaps = np.isnan(left) if attribute.ordered else left == MISSING
    return bool(gaps.any()), not gaps.all()
