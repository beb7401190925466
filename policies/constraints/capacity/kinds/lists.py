"""Changes to a rule set."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import attrs
import numpy as np

from policies.constraints.capacity.changes import Changes, Scanner
from policies.constraints.capacity.kinds.shared import Shape, busiest, of_parts, replaced
from rulelearn import Condition, Rule, RuleSet
from rulelearn.base import Label


def of_rules(rules: RuleSet, scan: Scanner, shape: Shape) -> Iterator[Changes]:
    """Another action for a rule or the default, or for some of its cases by a rule before it."""
    listed = [*rules.rules, Rule([], rules.default, certainty=0.0)]

    def before(place: int, action: Label, *tests: Condition) -> RuleSet:
        new = Rule([*listed[place].conditions, *tests], action, listed[place].certainty)
        return rules.with_rules([*listed[:place], new, *listed[place:-1]])

    yield from of_parts(rules.rules, rules.with_rules, scan, shape.conditions)
    scanned = busiest(np.bincount(rules.decide(scan.cases), scan.rows.weights, len(listed)))
    for (place, rule), action in product(enumerate(listed), rules.actions):
        last, size = place == len(rules.rules), len(rule.conditions)
        if rule.locked or action in (rule.action, rules.default):
            continue
        if not last:
            other = attrs.evolve(rule, action=action)
            yield scan.whole(rules.with_rules(replaced(rules.rules, place, other)))
        elif not shape.fixed_default:
            yield scan.whole(rules.with_default(action))
        if place in scanned and len(rules.rules) < shape.rules and size < shape.conditions:
            build = partial(before, place, action)
            yield from scan.added(scan.decided(build()), scan.now, build, 1 + size)
