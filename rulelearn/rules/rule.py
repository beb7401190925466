"""One rule, and the order of rules by certainty."""

from collections.abc import Iterable, Sequence
from typing import Any

import attrs
import numpy as np

from rulelearn import released
from rulelearn.base import Label, Mask, checks, plain, quoted
from rulelearn.base.values import in_quotes
from rulelearn.data import Cases
from rulelearn.rules.conditions import Condition, conjunction

valid_name = checks.require(
    lambda name: name is None or (isinstance(name, str) and bool(name.strip())),
    "text that is not blank",
)


def titled(name: str | None, statement: str) -> str:
    """A rule or a default as it is printed, after its name if it has one."""
    return f"{in_quotes(name)}: {statement}" if name else statement


@released.with_later_fields
@attrs.frozen(cache_hash=True)
class Rule:
    """IF every condition holds THEN take an action.

    Parameters
    ----------
    conditions
        The conditions, all of which must hold. With none, the rule covers every case.
    action
        A class, or an action that is no class, such as `"review"`.
    certainty
        How far the rule is trusted, from 0 to 1. It orders learned rules, and weighs a vote.
    locked
        Whether learning and pruning must keep the rule as it is.
    name
        What to call the rule wherever it is shown, and in the decisions that it makes.

    Examples
    --------
    >>> import pandas as pd
    >>> from rulelearn import Condition, Rule, encode
    >>> rule = Rule([Condition("odor", "=", "foul"), Condition("size", ">", 2)], "poisonous")
    >>> print(rule)
    IF odor = foul AND size > 2 THEN poisonous
    >>> rule.covers(encode(pd.DataFrame({"odor": ["foul", "none"], "size": [3, 3]}))).tolist()
    [True, False]
    >>> print(Rule([Condition("debt", ">", 5000)], "refuse", name="high debt"))
    "high debt": IF debt > 5000 THEN refuse
    """

    conditions: tuple[Condition, ...] = attrs.field(converter=checks.as_tuple)
    action: Label = attrs.field(converter=plain)
    certainty: float = attrs.field(default=1.0, converter=float)
    locked: bool = False
    name: str | None = attrs.field(
        default=None, converter=plain, validator=valid_name, metadata=released.OPTIONAL
    )

    def __str__(self) -> str:
        return titled(self.name, f"IF {self.premise} THEN {quoted(self.action)}")

    @property
    def premise(self) -> str:
        """The conditions as text, joined by AND."""
        return conjunction(self.conditions) or "true"

    @property
    def votes(self) -> int:
        """Its weight in a vote: certainty in thousandths, so that sums and ties are exact."""
        return max(1, round(1000 * self.certainty))

    def covers(self, cases: Cases) -> Mask:
        """For each case, whether every condition holds.

        Parameters
        ----------
        cases
            The encoded cases.
        """
        return all_hold(self.conditions, cases)


def all_hold(conditions: Iterable[Condition], cases: Cases) -> Mask:
    covered = np.ones(len(cases), dtype=bool)
    for condition in conditions:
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
