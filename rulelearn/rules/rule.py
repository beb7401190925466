"""One rule, and the order of rules by certainty."""

from collections.abc import Iterable, Sequence
from typing import Any

import attrs
import numpy as np

from rulelearn.base import Label, Mask, checks, plain, quoted
from rulelearn.data import Cases
from rulelearn.rules.conditions import Condition


@attrs.frozen(cache_hash=True)
class Rule:
    """IF every condition holds THEN take `action`. Pruning never removes a `locked` rule.

    >>> print(Rule([Condition("odor", "=", "foul")], "poisonous"))
    IF odor = foul THEN poisonous
    """

    conditions: tuple[Condition, ...] = attrs.field(converter=checks.as_tuple)
    action: Label = attrs.field(converter=plain)
    certainty: float = attrs.field(default=1.0, converter=float)
    locked: bool = False

    def __str__(self) -> str:
        return f"IF {self.premise} THEN {quoted(self.action)}"

    @property
    def premise(self) -> str:
        return " AND ".join(map(str, self.conditions)) or "true"

    @property
    def votes(self) -> int:
        """Its weight in a vote: certainty in thousandths, so that sums and ties are exact."""
        return max(1, round(1000 * self.certainty))

    def covers(self, cases: Cases) -> Mask:
        covered = np.ones(len(cases), dtype=bool)
        for condition in self.conditions:
            covered &= condition.holds(cases)
        return covered


def by_certainty(rules: Iterable[Rule], actions: Sequence[Label]) -> tuple[Rule, ...]:
    """Rules in their one total order, without repeats.

    Locked rules lead, as they were given. The others go by falling certainty, then by fewer
    conditions, then by their conditions, then by their action's place in `actions`.
    """

    def key(rule: Rule) -> tuple[Any, ...]:
        if rule.locked:
            return (0,)
        conditions = [condition.key for condition in rule.conditions]
        return 1, -rule.certainty, len(conditions), conditions, actions.index(rule.action)

    unique: dict[Any, Rule] = {}
    for rule in sorted(rules, key=key):
        unique.setdefault((frozenset(rule.conditions), rule.action), rule)
    return tuple(unique.values())
