"""Rule sets, and how they gather the evidence of their rules."""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

import attrs
import numpy as np

from rulelearn import released
from rulelearn.base import InputError, Label, checks, locate, plain, quoted
from rulelearn.base.arrays import Codes, Floats, Mask
from rulelearn.base.calling import call
from rulelearn.data import Cases
from rulelearn.rules import dependence, forecast
from rulelearn.rules.patterns import Patterns, counted_patterns
from rulelearn.rules.rule import Rule, titled, valid_name
from rulelearn.rules.scoring import RuleScoring

EVIDENCE = ("first-match", "vote", "veto")
Evidence = str | Callable[..., Floats]


def _rows(counts: Iterable[Iterable[float]]) -> tuple[tuple[float, ...], ...]:
    return tuple(tuple(map(float, row)) for row in counts)


@released.with_later_fields
@attrs.frozen
class RuleSet:
    """Rules, a default for the cases that none covers, and a way to gather their evidence.

    It is a `Model`, so a policy can return it. `PolicyClassifier.with_rules` takes one too.
    Its methods take `Cases`, not a table: `encode` new rows under the training schema first.

    Parameters
    ----------
    rules
        The rules, in order.
    default
        The action for a case that no rule covers.
    actions
        Every class, and then any other action. `predict` returns positions in this list. In a
        policy, pass the problem's `actions`.
    evidence
        With `"first-match"`, the first rule that fits a case decides. With `"veto"`, the safest
        action among the rules that fit wins; the rules are sorted by `caution`, so they still read
        as a first-match list. With `"vote"`, the action with the most `Rule.votes` wins, and a tie
        goes to the safer. A function weighs such a vote itself. For each action it gets an array,
        rules by cases, of the certainty of that action's rules, with 0 where one does not fit, and
        returns the action's support in each case. It may take `action` by name. Without support
        above 0, the default decides.
    caution
        The actions from the safest. It defaults to the order of `actions`.
    counts
        For each rule and then the default, the training weight of each class that it decided.
        Probabilities come from it. Fitting fills it in.
    default_name
        What to call the default, as a rule has its `name`. No two names may be the same.
    patterns
        Counts of how the training cases met the conditions, by which probabilities allow for
        unknown values. Fitting fills them in.
    smoothing
        The imagined cases that join each rule's `counts`. Fitting raises it under a prevalence.

    Examples
    --------
    >>> import pandas as pd
    >>> from rulelearn import Condition, Rule, RuleSet, encode
    >>> warning = Rule([Condition("odor", "=", "foul")], "poisonous")
    >>> rules = RuleSet([warning], default="edible", actions=["edible", "poisonous"])
    >>> print(rules)
    IF odor = foul THEN poisonous
    ELSE edible
    >>> cases = encode(pd.DataFrame({"odor": ["foul", "none"]}))
    >>> [rules.actions[code] for code in rules.predict(cases)]
    ['poisonous', 'edible']
    """

    rules: tuple[Rule, ...] = attrs.field(converter=checks.as_tuple)
    default: Label = attrs.field(converter=plain)
    actions: tuple[Label, ...] = attrs.field(converter=checks.as_tuple)
    evidence: Evidence = attrs.field(
        default="first-match", validator=checks.one_of(*EVIDENCE, function=True)
    )
    caution: tuple[Label, ...] = attrs.field(default=(), converter=checks.as_tuple)
    counts: tuple[tuple[float, ...], ...] = attrs.field(
        default=(), converter=_rows, repr=False, eq=False
    )
    default_name: str | None = attrs.field(
        default=None, converter=plain, validator=valid_name, metadata=released.OPTIONAL
    )
    patterns: Patterns | None = attrs.field(
        default=None, repr=False, eq=False, metadata=released.OPTIONAL
    )
    smoothing: float = attrs.field(
        default=1.0, validator=checks.number(1), repr=False, eq=False, metadata=released.OPTIONAL
    )

    def __attrs_post_init__(self) -> None:
        spell = lru_cache(typed=True)(self._spell)
        caution = tuple(dict.fromkeys([*map(spell, self.caution), *self.actions]))
        rules = [
            rule if repr(action) == repr(rule.action) else attrs.evolve(rule, action=action)
            for rule, action in ((rule, spell(rule.action)) for rule in self.rules)
        ]
        if self.evidence == "veto":
            rules.sort(key=lambda rule: caution.index(rule.action))
        object.__setattr__(self, "default", spell(self.default))
        object.__setattr__(self, "caution", caution)
        object.__setattr__(self, "rules", tuple(rules))
        names = [name for name in self.names if name]
        if len(set(names)) < len(names):
            repeated = next(name for name in names if names.count(name) > 1)
            raise InputError(f"two rules have the name {repeated!r}; rename one")

    def _spell(self, label: Label) -> Label:
        return self.actions[locate(label, self.actions, f"{label!r} is no class or action")]

    def __str__(self) -> str:
        return "\n".join([*map(str, self.rules), self.otherwise])

    @property
    def otherwise(self) -> str:
        """The default as it is printed, such as `ELSE edible`."""
        return titled(self.default_name, f"ELSE {quoted(self.default)}")

    @property
    def names(self) -> tuple[str | None, ...]:
        """The name of each rule and then of the default, or None where there is none."""
        return (*(rule.name for rule in self.rules), self.default_name)

    @property
    def size(self) -> int:
        """The conditions in all. A set is one and an interval two; `or missing` adds none."""
        return sum(len(rule.conditions) for rule in self.rules)

    @property
    def in_order(self) -> bool:
        """Whether the first rule that fits a case decides it, as it does under a veto too."""
        return self.evidence in ("first-match", "veto")

    @cached_property
    def verdicts(self) -> Codes:
        """The action code of each rule, and then of the default."""
        labels = [*(rule.action for rule in self.rules), self.default]
        return np.array([self.actions.index(label) for label in labels])

    def with_rules(self, rules: Iterable[Rule]) -> "RuleSet":
        """A copy with other rules, and without counts.

        Parameters
        ----------
        rules
            The new rules, in order.
        """
        return attrs.evolve(self, rules=tuple(rules), counts=(), patterns=None)

    def with_default(self, default: Label) -> "RuleSet":
        """A copy with another default.

        Parameters
        ----------
        default
            One of `actions`.
        """
        return attrs.evolve(self, default=default)

    def with_counts(self, counts: Floats) -> "RuleSet":
        """A copy whose probabilities come from other counts.

        Parameters
        ----------
        counts
            A row for each rule and then the default, and a column for each class.
        """
        return attrs.evolve(self, counts=counts, patterns=None)

    def with_patterns(
        self, cases: Cases, labels: Codes, weights: Floats | None = None
    ) -> "RuleSet":
        """A copy with `patterns` counted on labelled cases. Only its probabilities change.

        Parameters
        ----------
        cases
            The encoded cases.
        labels
            Each case's class, as a position.
        weights
            Each case's weight.
        """
        patterns = counted_patterns(self.rules, cases, labels, weights, self.decide(cases))
        return attrs.evolve(self, patterns=patterns)

    def as_rules(self) -> "RuleSet":
        """The rule set itself. Other readable models, such as trees, convert themselves here."""
        return self

    def decide(self, cases: Cases) -> Codes:
        """The position of the rule that decides each case; `len(rules)` stands for the default.

        In a vote, that is the first rule that fires for the winning action.

        Parameters
        ----------
        cases
            The encoded cases.
        """
        return self.decide_by(lambda place: self.rules[place].covers(cases), len(cases))

    def decide_by(self, covers: Callable[[int], Mask], size: int) -> Codes:
        """As `decide`, when it is already known where each rule fires.

        Parameters
        ----------
        covers
            A function from a rule's position to a mask of the cases that it fires on.
        size
            The number of cases.
        """
        winners = None if self.in_order else self._winners(covers, size)
        deciders = np.full(size, len(self.rules), dtype=np.int32)
        for place in reversed(range(len(self.rules))):
            fires = covers(place)
            if winners is not None:
                fires = fires & (winners == self.verdicts[place])
            np.putmask(deciders, fires, place)
        return deciders

    def _supported(self, covers: Callable[[int], Mask], size: int) -> Codes:
        """The action with the most support from the evidence function, or -1."""
        winners, most = np.full(size, -1), np.zeros(size)
        for action in self.caution:
            if own := [n for n, rule in enumerate(self.rules) if rule.action == action]:
                fits = np.array([covers(place) for place in own])
                certainties = fits * np.array([[self.rules[place].certainty] for place in own])
                support = call(self.evidence, certainties, action=action)  # type: ignore[arg-type]
                if np.shape(support) != (size,):
                    raise InputError(
                        "an evidence function must return a number for each case, as "
                        f"certainties.sum(axis=0), not an array of shape {np.shape(support)}"
                    )
                leads = fits.any(axis=0) & (support > most)
                winners[leads], most = self.actions.index(action), np.where(leads, support, most)
        return winners

    def _winners(self, covers: Callable[[int], Mask], size: int) -> Codes:
        if callable(self.evidence):
            return self._supported(covers, size)
        votes = np.zeros((len(self.actions), size), dtype=np.int64)
        for place, rule in enumerate(self.rules):
            votes[self.caution.index(rule.action)] += rule.votes * covers(place)
        return np.array([self.actions.index(label) for label in self.caution])[votes.argmax(axis=0)]

    def predict(self, cases: Cases) -> Codes:
        """Each case's action, as a position in `actions`.

        Parameters
        ----------
        cases
            The encoded cases.
        """
        return self.verdicts[self.decide(cases)]

    def request(self, cases: Cases, offer: dependence.Ordering) -> Mask:
        """Ask only for values that the decision still depends on, earlier rules' first.

        A gap that can still be bought is unknown, so it does not meet an `or missing`. A value
        that should lower such a test's price by more than it costs is asked for before it.

        Parameters
        ----------
        cases
            The encoded cases.
        offer
            The `Offer` of tests for those cases.
        """
        return offer.planned(lambda offer: self._urgency(cases, offer))

    def _urgency(self, cases: Cases, offer: dependence.Ordering) -> Floats:
        fires, opened = dependence.open_rules(self.rules, cases, offer)
        if callable(self.evidence):
            return dependence.urgency(self.rules, opened, cases, offer)
        deciders = self.decide_by(fires.__getitem__, len(cases))
        if self.evidence == "vote":
            votes = np.eye(len(self.actions))[self.verdicts[:-1]].T * [r.votes for r in self.rules]
            safety = np.array([self.caution.index(action) for action in self.actions])
            matter = dependence.in_vote(votes, safety, self.verdicts[deciders], fires, opened)
        else:
            matter = dependence.in_order(self.verdicts, deciders, opened)
        return dependence.urgency(self.rules, matter, cases, offer)

    def proba(self, cases: Cases) -> Floats:
        """Cases by classes: the `shares` of the rule that decides each.

        If a gap leaves open which rule that would be, the `patterns` weigh the possibilities.

        Parameters
        ----------
        cases
            The encoded cases.
        """
        shares = self.shares()
        return forecast.with_gaps(RuleScoring(self, shares), shares[self.decide(cases)], cases)

    def forecast_tests(self, case: Cases, unknown: Mask) -> forecast.Forecast:
        """One case's class probabilities, and how the tests that it lacks may come out.

        Parameters
        ----------
        case
            One encoded case.
        unknown
            One row by attributes: gaps that only stand for a test not yet run.
        """
        shares = self.shares()
        own = shares[self.decide(case)]
        return forecast.forecast(RuleScoring(self, shares), own, case, unknown)

    def shares(self) -> Floats:
        """Class probabilities for each rule and the default.

        They are the shares among the training cases that it decided, plus `smoothing` imagined
        cases spread as the prior, so that a small rule is never certain.
        """
        if len(self.counts) != len(self.rules) + 1:
            raise InputError(
                "these rules have no probabilities yet; count them on labelled cases, "
                "with problem.counted(rules) or with_rules(rules, X, y)"
            )
        counts = np.array(self.counts)
        smoothed = counts + self.smoothing * counts.sum(axis=0) / counts.sum()
        return smoothed / smoothed.sum(axis=1, keepdims=True)


def given_rules(rules: RuleSet | Iterable[Rule]) -> tuple[Rule, ...]:
    """The rules that a user gave a policy to start from."""
    given = rules.rules if isinstance(rules, RuleSet) else tuple(getattr(rules, "lines", rules))
    if not all(isinstance(rule, Rule) for rule in given):
        raise InputError(
            "start takes a RuleSet or a list of Rule objects; only the policy points takes lines"
        )
    return given
