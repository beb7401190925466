"""What a user can demand of a model: its size, the cases behind each part, and monotonicity."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import place_of
from rulelearn import Cases, Condition, InputError, RuleSet, Scorecard
from rulelearn.base import Codes, Label, plain, suggest
from rulelearn.io.cells.labels import find_name
from rulelearn.rules.conditions import conjunction

Trends = tuple[tuple[str, Label], ...]  # an attribute, and the class that raising it leads to
RISING, FALLING, UNTESTED = 1, -1, 0  # how a rule's conditions may answer to a rise


class Branching(Protocol):
    """What the guarantees read of a tree."""

    @property
    def size(self) -> int: ...
    @property
    def nodes(self) -> Sequence[Any]: ...
    def stops(self, cases: Cases) -> Codes: ...


def as_trends(given: Any) -> Trends:
    pairs = tuple(given.items()) if isinstance(given, Mapping) else () if given is None else given
    if not isinstance(pairs, tuple | list) or not all(
        isinstance(pair, tuple | list) and len(pair) == 2 and np.isscalar(pair[1]) for pair in pairs
    ):
        raise InputError(
            f'monotone takes {{attribute: class}}, such as {{"debt": "bad"}}, not {given!r}'
        )
    return tuple((str(name), plain(label)) for name, label in pairs)


@attrs.frozen
class Guarantees:
    """The settings `size`, `min_cases` and `monotone`, and the test of a list against them.

    A first-match list is monotone if a rise in the attribute can only make rules for that class
    fit, and rules for the other class fail, while rules for any other action ignore it. That reads
    the conditions alone, so it holds for every possible case. On a scorecard, a line counts as a
    rule for the class that its points lead to.

    `min_cases` counts observed cases, whatever they weigh.

    A tree's size is its questions, and `min_cases` is asked of its leaves: the few cases that a gap
    stops at a question are exempt. No tree with a question on a monotone attribute passes.
    """

    size: int | None = None
    min_cases: int | None = None
    monotone: Trends = ()

    def directions(self, problem: Problem) -> dict[str, list[int]]:
        """For each monotone attribute and each action: `RISING`, `FALLING` or `UNTESTED`."""
        schema, classes, found = problem.schema, problem.classes, {}
        if self.monotone and len(classes) > 2:
            raise InputError(f"monotone needs two classes, and this table has {len(classes)}")
        for name, label in self.monotone:
            if (place := find_name(name, schema.names)) is None:
                raise InputError(
                    f"monotone names {name!r}, which is no attribute; {suggest(name, schema.names)}"
                )
            attribute = schema.attributes[place]
            if attribute.kind == "categorical":
                raise InputError(
                    f"monotone needs a number, a date or a boolean, but {attribute.name!r} is "
                    "categorical; state the order of its values with --type "
                    f"{attribute.name}=ordinal:low,high (Python: types), lowest first"
                )
            if attribute.name in found:
                raise InputError(f"monotone names {attribute.name!r} twice; keep one")
            found[attribute.name] = own = [UNTESTED] * len(problem.actions)
            own[: len(classes)] = [FALLING] * len(classes)
            own[place_of(label, classes, f"class, for monotone {name!r}")] = RISING
        return found

    def breach(self, model: RuleSet | Scorecard | Branching, problem: Problem) -> str | None:
        """The first way in which a model falls short on these training rows, if any."""
        if not isinstance(model, RuleSet | Scorecard):
            return self._tree_breach(model, problem)
        if self.size is not None and model.size > self.size:
            return f"they have {model.size} conditions, and size is {self.size}"
        if isinstance(model, Scorecard):
            return self._card_breach(model, problem)
        return self._list_breach(model, problem)

    def _tree_breach(self, tree: Branching, problem: Problem) -> str | None:
        if self.size is not None and tree.size > self.size:
            return f"it has {tree.size} questions, and size is {self.size}"
        directions = self.directions(problem)
        for test in (test for node in tree.nodes for test in node.conditions):
            if test.attribute in directions:
                return f"`{test}` is a branch of a tree, which cannot promise monotone"
        if self.min_cases and tree.size:
            cases = np.bincount(tree.stops(problem.cases), problem.observed, len(tree.nodes))
            cases[[node.parent for node in tree.nodes[1:]]] = np.inf
            for place in np.flatnonzero(cases < self.min_cases).tolist():
                leaf = f"the leaf `{conjunction(tree.nodes[place].conditions)}`"
                return f"{leaf} decides {cases[place]:g} cases, and min_cases is {self.min_cases}"
        return None

    def _card_breach(self, card: Scorecard, problem: Problem) -> str | None:
        directions = self.directions(problem)
        for line in card.lines:
            for test in (test for test in line.conditions if test.attribute in directions):
                wanted = directions[test.attribute][problem.classes.index(card.toward)]
                if test.op != "is missing" and _direction(test) != wanted * np.sign(line.points[0]):
                    return f"`{test}` in `{line}` goes against monotone"
            if not self.min_cases:
                continue
            if (n := problem.observed @ line.covers(problem.cases)) < self.min_cases:
                return f"`{line}` holds for {n:g} cases, and min_cases is {self.min_cases}"
        return None

    def _list_breach(self, rules: RuleSet, problem: Problem) -> str | None:
        directions = self.directions(problem)
        for rule in rules.rules:
            for test in (test for test in rule.conditions if test.attribute in directions):
                allowed = directions[test.attribute][problem.actions.index(rule.action)]
                if test.op != "is missing" and (not allowed or _direction(test) != allowed):
                    return f"`{test}` in `{rule}` goes against monotone"
        if self.min_cases and rules.rules:
            cases = np.bincount(rules.decide(problem.cases), problem.observed, len(rules.verdicts))
            for place in np.flatnonzero(cases < self.min_cases):
                line = [*rules.rules, rules.otherwise][place]
                return f"`{line}` decides {cases[place]:g} cases, and min_cases is {self.min_cases}"
        return None

    def check(self, locked: RuleSet | Scorecard, problem: Problem) -> None:
        """Refuse a table or locked rules with which no list could keep the guarantees."""
        if self.min_cases and (cases := problem.observed.sum()) < self.min_cases:
            raise InputError(f"min_cases is {self.min_cases}, but the table has {cases:g} cases")
        if fault := self.breach(locked, problem):
            kind = "lines" if isinstance(locked, Scorecard) else "rules"
            raise InputError(f"the locked {kind} cannot be kept: {fault}")


def _direction(test: Condition) -> int | None:
    """Whether a rise can only make a condition hold, or only make it fail."""
    if test.op in (">", ">=", "<", "<="):
        return RISING if test.op[0] == ">" else FALLING
    if test.members in (("true",), ("false",)):
        return RISING if (test.members == ("true",)) == (test.op in ("=", "in")) else FALLING
    return None


def guarantees_of(policy: Any) -> Guarantees:
    """Those that a policy gives, or the first bias of a loop."""
    return getattr(getattr(policy, "bias", policy), "guarantees", Guarantees())
