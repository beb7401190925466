"""A model's parts, of which each takes a share of the cases: rules, lines or leaves."""

from collections.abc import Hashable

import attrs
import numpy as np

from evaluators import Model
from evaluators.protocols import rules_of
from policies.testcost.trees.tree import Tree
from rulelearn import Cases, Condition, RuleSet, Scorecard
from rulelearn.base import Floats
from rulelearn.notation.printer import print_rules
from rulelearn.rules.conditions import conjunction


@attrs.frozen
class Part:
    """A `kind` of part, its `number` as it is printed, and its `text`.

    `conditions` are all that have a say in which cases it takes. Parts with the same `key` take
    the same cases, whatever model they are in.
    """

    kind: str
    number: int
    text: str
    conditions: tuple[Condition, ...]
    key: Hashable


def parts_of(model: Model) -> list[Part]:
    """A scorecard's lines, a tree's nodes, or the rules and then the default. Else none."""
    if isinstance(model, Scorecard):
        return [
            Part("line", number, str(line), line.conditions, _key(line.conditions))
            for number, line in enumerate(model.lines, 1)
        ]
    if isinstance(model, Tree):
        return _nodes(model)
    return _rules(rules) if (rules := rules_of(model)) else []


def tally_parts(model: Model, cases: Cases, weights: Floats | None) -> Floats:
    """The weight of the cases that each line holds for, that stop at each node, or that each
    rule decides.
    """
    if isinstance(model, Scorecard):
        mass = np.ones(len(cases)) if weights is None else weights
        return np.array([mass @ line.covers(cases) for line in model.lines])
    if isinstance(model, Tree):
        return np.bincount(model.stops(cases), weights, len(model.nodes)).astype(float)
    if rules := rules_of(model):
        return np.bincount(rules.decide(cases), weights, len(rules.verdicts)).astype(float)
    return np.zeros(0)


def _key(conditions: tuple[Condition, ...]) -> Hashable:
    return frozenset(test.key for test in conditions)


def _rules(rules: RuleSet) -> list[Part]:
    """In a list, a rule's share depends on the rules before it. In a vote, it depends on all."""
    every = tuple(test for rule in rules.rules for test in rule.conditions)
    parts, seen, earlier = [], 0, frozenset[Hashable]()
    for rule in print_rules(rules):
        seen, own = seen + len(rule.conditions), _key(rule.conditions)
        key = (earlier, own) if rules.in_order else (rules.rules, rules.caution, rule.number)
        conditions = every[:seen] if rules.in_order else every
        parts.append(Part("rule", rule.number, rule.statement, conditions, key))
        earlier |= {own}
    return parts


def _nodes(tree: Tree) -> list[Part]:
    """A leaf, or a question at which a gap or a value without a branch stops a case."""
    paths: list[tuple[Condition, ...]] = []
    parts, numbers = [], {"leaf": 0, "question": 0}
    for place, (node, children) in enumerate(zip(tree.nodes, tree.children, strict=True)):
        paths.append(path := (*paths[node.parent], *node.conditions) if place else ())
        branches = tuple(test for child in children for test in tree.nodes[child].conditions)
        steps = [conjunction(path)] * bool(path)
        steps += [f"no branch for {test.attribute}" for test in branches[:1]]
        kind, text = "question" if children else "leaf", "; ".join(steps) or "every case"
        numbers[kind] += 1
        parts.append(Part(kind, numbers[kind], text, path + branches, (_key(path), _key(branches))))
    return parts
