"""Rules, and rule sets with their evidence gathering."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from rulelearn import checks
from rulelearn.arrays import Codes, Floats, Mask
from rulelearn.cases import Cases
from rulelearn.conditions import Condition
from rulelearn.dependence import Shop, urgency
from rulelearn.errors import InputError, suggest
from rulelearn.values import Label, find_label, plain, quoted

EVIDENCE = ("first-match", "vote", "veto")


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


def _rows(counts: Iterable[Iterable[float]]) -> tuple[tuple[float, ...], ...]:
    return tuple(tuple(map(float, row)) for row in counts)


@attrs.frozen
class RuleSet:
    """Rules, a default for the cases that none covers, and a way to gather their evidence.

    - "first-match": the first rule that fires decides.
    - "veto": the safest action among the rules that fire. The rules are kept sorted by `caution`,
      so this too reads as a first-match list.
    - "vote": the action with the most `Rule.votes`; a tie goes to the safer action.

    `actions` gives the codes that `predict` returns, classes first. `caution` lists actions from
    the safest, and defaults to that order. `counts` holds, for each rule and then the default, the
    training weight of each class that it decided.
    """

    rules: tuple[Rule, ...] = attrs.field(converter=checks.as_tuple)
    default: Label = attrs.field(converter=plain)
    actions: tuple[Label, ...] = attrs.field(converter=checks.as_tuple)
    evidence: str = attrs.field(default="first-match", validator=checks.one_of(*EVIDENCE))
    caution: tuple[Label, ...] = attrs.field(default=(), converter=checks.as_tuple)
    counts: tuple[tuple[float, ...], ...] = attrs.field(
        default=(), converter=_rows, repr=False, eq=False
    )

    def __attrs_post_init__(self) -> None:
        spelled = {
            label: self._spell(label)
            for label in {self.default, *self.caution, *(rule.action for rule in self.rules)}
        }
        caution = tuple(dict.fromkeys([*(spelled[label] for label in self.caution), *self.actions]))
        rules = [
            rule
            if repr(spelled[rule.action]) == repr(rule.action)
            else attrs.evolve(rule, action=spelled[rule.action])
            for rule in self.rules
        ]
        if self.evidence == "veto":
            rules.sort(key=lambda rule: caution.index(rule.action))
        object.__setattr__(self, "default", spelled[self.default])
        object.__setattr__(self, "caution", caution)
        object.__setattr__(self, "rules", tuple(rules))

    def _spell(self, label: Label) -> Label:
        place = find_label(label, self.actions)
        if place is None:
            raise InputError(f"{label!r} is no class or action; {suggest(label, self.actions)}")
        return self.actions[place]

    def __str__(self) -> str:
        return "\n".join([*map(str, self.rules), f"ELSE {quoted(self.default)}"])

    @cached_property
    def verdicts(self) -> Codes:
        """The action code of each rule, and then of the default."""
        labels = [*(rule.action for rule in self.rules), self.default]
        return np.array([self.actions.index(label) for label in labels])

    def with_rules(self, rules: Iterable[Rule]) -> "RuleSet":
        return attrs.evolve(self, rules=tuple(rules), counts=())

    def with_default(self, default: Label) -> "RuleSet":
        return attrs.evolve(self, default=default)

    def as_rules(self) -> "RuleSet":
        return self

    def decide(self, cases: Cases) -> Codes:
        """The position of the rule that decides each case; `len(rules)` stands for the default.

        In a vote, that is the first rule that fires for the winning action.
        """
        winners = self._winners(cases) if self.evidence == "vote" else None
        deciders = np.full(len(cases), len(self.rules), dtype=np.int32)
        for place in reversed(range(len(self.rules))):
            fires = self.rules[place].covers(cases)
            if winners is not None:
                fires &= winners == self.verdicts[place]
            np.putmask(deciders, fires, place)
        return deciders

    def _winners(self, cases: Cases) -> Codes:
        votes = np.zeros((len(self.actions), len(cases)), dtype=np.int64)
        for rule in self.rules:
            votes[self.caution.index(rule.action)] += rule.votes * rule.covers(cases)
        return np.array([self.actions.index(label) for label in self.caution])[votes.argmax(axis=0)]

    def predict(self, cases: Cases) -> Codes:
        return self.verdicts[self.decide(cases)]

    def request(self, cases: Cases, offer: Shop) -> Mask:
        """Ask only for values that the decision still depends on, earlier rules' first."""
        return offer.take(urgency(self, cases, offer))

    def proba(self, cases: Cases) -> Floats:
        return self.shares()[self.decide(cases)]

    def shares(self) -> Floats:
        """Class probabilities for each rule and the default.

        They are the shares among the training cases that it decided, plus one imagined case spread
        as the prior, so that a small rule is never certain.
        """
        if len(self.counts) != len(self.rules) + 1:
            raise InputError("these rules have no probabilities yet; count them on labelled cases")
        counts = np.array(self.counts)
        smoothed = counts + counts.sum(axis=0) / counts.sum()
        return smoothed / smoothed.sum(axis=1, keepdims=True)


def given_rules(rules: RuleSet | Iterable[Rule]) -> tuple[Rule, ...]:
    """The rules that a user gave a policy to start from."""
    given = rules.rules if isinstance(rules, RuleSet) else tuple(rules)
    if not all(isinstance(rule, Rule) for rule in given):
        raise InputError("start takes a RuleSet or a list of Rule objects")
    return given
