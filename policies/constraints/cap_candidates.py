"""Candidate rule lists or scorecards for an error cap, ordered from safest to cheapest.

They are made and ordered without the held-out rows, so that testing on those stays valid.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import compress

import attrs
import numpy as np

from evaluators import Learned, Policy, Problem
from evaluators.outcome import cheapest, regrets
from evaluators.protocols import rules_of
from evaluators.weighting import surcharged
from policies.constraints.cap_cards import recut
from policies.constraints.cap_margins import Margins
from policies.loop.guarantees import Guarantees
from policies.loop.revisions.gaps import least_risk_gaps
from rulelearn import Cases, InputError, RuleSet, Scorecard
from rulelearn.base import Codes, Floats, progress
from rulelearn.data import MISSING, UNSEEN

Cappable = RuleSet | Scorecard

# A surcharge of 1 makes errors at the capped rate cost as much as giving up on rules would.
_LEARNED_SURCHARGES = (0.75, 0.03)
_RELABELLED_SURCHARGES = (0.0, *np.geomspace(2.0**-9, 2.0**9, 37))
_MARGINS = (0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3)
_UNSEEN_ERRORS = 0.3  # expected of each condition, beyond those on the rows that it was fitted to
_UNSEEN_IF_RELABELLED = 1.5  # more, as relabelling keeps the rules that were luckiest on them
_WORTH_A_TEST = 0.005  # the least saving, as a share of what is at stake: any test can end the run


@attrs.frozen(eq=False)
class Caps:
    """Caps in a problem's codes: each one's true class, action and rate."""

    true: Codes
    predicted: Codes
    rates: Floats
    of_all: bool

    def cases(self, problem: Problem) -> Floats:
        """Each cap's denominator."""
        return np.full(len(self.true), len(problem)) if self.of_all else problem.totals[self.true]

    def safe_action(self, problem: Problem) -> int | None:
        """The cheapest constant action that no cap names."""
        free = np.setdiff1d(np.arange(len(problem.actions)), self.predicted)
        constants = problem.costs.losses(problem.labels, problem.amounts).sum(axis=0)
        return int(free[cheapest(constants[free])]) if len(free) else None

    def safe_rules(self, problem: Problem) -> RuleSet | None:
        safe = self.safe_action(problem)
        return None if safe is None else RuleSet([], problem.actions[safe], problem.actions)


@attrs.frozen(eq=False)
class CapCandidate:
    """Rules or a card, with the regret and the load on the rows that they were learned from.

    The load is the worst cap's guessed error rate, as a multiple of that cap. It counts `unseen`
    errors beyond those on the rows. `level` is the surcharge that the rules were made under.
    """

    rules: Cappable
    regret: float
    load: float
    level: float
    unseen: float


@attrs.frozen(eq=False)
class CandidateBuilder:
    """The rows that candidates are made from, and the guarantees to keep on those rows."""

    problem: Problem
    caps: Caps
    guarantees: Guarantees

    @cached_property
    def _regrets(self) -> Floats:
        """Rows by actions: the cost beyond each row's best action."""
        return regrets(self.problem.costs.losses(self.problem.labels, self.problem.amounts))

    @cached_property
    def _margins(self) -> Margins:
        return Margins(self.problem.cases)

    @cached_property
    def _stake(self) -> float:
        """What rules could save over the safe constant, or without one, over the worst."""
        constants, safe = self._regrets.sum(axis=0), self.caps.safe_action(self.problem)
        return float((0 if safe is None else constants[safe]) or constants.max() or 1)

    @cached_property
    def _allowed(self) -> Floats:
        """Each cap as a number of errors."""
        return self.caps.rates * np.maximum(self.caps.cases(self.problem), 1)

    @cached_property
    def _surcharge(self) -> Floats:
        charges = np.zeros(self.problem.matrix.shape)
        charges[self.caps.true, self.caps.predicted] = self._stake / self._allowed
        return charges

    def sequence(self, learned: Iterable[tuple[Cappable, float]], gaps: bool) -> list[CapCandidate]:
        """Candidates by rising load, each clearly cheaper than all before it.

        With `gaps`, those are decided for the few lists that are worth a test.
        """
        found = self._ordered(one for made in learned for one in self._variants(*made))
        return self._ordered(map(self._with_safe_gaps, found)) if gaps else found

    def _ordered(self, candidates: Iterable[CapCandidate]) -> list[CapCandidate]:
        found = list(candidates)
        found.sort(key=lambda one: (round(one.load, 9), round(one.regret / self._stake, 9)))
        safe = self.caps.safe_action(self.problem)
        to_beat = np.inf if safe is None else self._regrets[:, safe].sum()
        kept = []
        for candidate in found:
            if candidate.regret < to_beat - _WORTH_A_TEST * min(to_beat, self._stake):
                kept.append(candidate)
                to_beat = candidate.regret
        return kept

    def _with_safe_gaps(self, one: CapCandidate) -> CapCandidate:
        """The risk of a gap includes the candidate's surcharge, as the risk of its rules did."""
        if isinstance(one.rules, Scorecard):
            return one
        problem = surcharged(self.problem, one.level * self._surcharge)
        rules = least_risk_gaps(one.rules, problem, lambda new: self._supported(new) == new)
        return self._measured(rules, one.level, one.unseen)

    def learned(
        self, policy: Policy, steps: int, rng: np.random.Generator
    ) -> Iterator[tuple[Cappable, float]]:
        """The policy's own model, then others under falling surcharges until one breaks a cap."""
        seed = rng.integers(2**63)
        for step, level in enumerate([0.0, *np.geomspace(*_LEARNED_SURCHARGES, steps)]):
            progress.report(f"candidate {step + 1} of at most {steps + 1}")
            problem = surcharged(self.problem, level * self._surcharge)
            with progress.listening(None):
                rules = rules_to_cap(policy.learn(problem, np.random.default_rng(seed)))
            yield rules, level
            confusion = problem.outcome(rules.predict(problem.cases)).confusion
            over = confusion[self.caps.true, self.caps.predicted] > self._allowed
            if step and over.all():
                return

    def _variants(self, model: Cappable, level: float) -> Iterator[CapCandidate]:
        if isinstance(model, RuleSet):
            yield from self._list_variants(model, level)
            return
        for card, own in [*recut(model, self.problem, self._surcharge)] or [(model, level)]:
            yield self._measured(card, own, _UNSEEN_ERRORS * (1 + card.size))

    def _list_variants(self, rules: RuleSet, level: float) -> Iterator[CapCandidate]:
        """A list as it is, with safety margins, and with its rules' actions chosen anew."""
        rules = self._supported(rules)
        conditions = 1 + rules.size
        yield self._measured(rules, level, _UNSEEN_ERRORS * conditions)
        if not rules.in_order:
            return
        dangerous = [rules.actions[code] for code in self.caps.predicted]
        widened = (self._margins.widened(rules, dangerous, margin) for margin in _MARGINS)
        for variant in dict.fromkeys(widened):
            yield self._measured(self._supported(variant), level, _UNSEEN_ERRORS * conditions)
        for variant, surcharge in self._relabellings(rules):
            yield self._measured(variant, surcharge, _UNSEEN_IF_RELABELLED * conditions)

    def _supported(self, rules: RuleSet) -> RuleSet:
        """Without the unlocked rules that decide too few cases, or leave the default too few."""
        while fewest := self.guarantees.min_cases:
            cases = np.bincount(rules.decide(self.problem.cases), minlength=len(rules.verdicts))
            free = [place for place, rule in enumerate(rules.rules) if not rule.locked]
            few = [place for place in free if cases[place] < fewest]
            if not few and not (free and cases[-1] < fewest):
                break
            gone = few[0] if few else free[-1]
            rules = rules.with_rules(rules.rules[:gone] + rules.rules[gone + 1 :])
        return rules

    def _measured(self, rules: Cappable, level: float, unseen: float) -> CapCandidate:
        """`unseen` errors are added in proportion to the cases that get a capped action."""
        actions, caps = rules.predict(self.problem.cases), self.caps
        confusion = self.problem.outcome(actions).confusion
        exposed = confusion.sum(axis=0)[caps.predicted] / len(actions)
        loads = (confusion[caps.true, caps.predicted] + unseen * exposed) / self._allowed
        regret = self._regrets[np.arange(len(actions)), actions].sum()
        return CapCandidate(rules, regret, loads.max(), level, unseen)

    def _relabellings(self, rules: RuleSet) -> Iterator[tuple[RuleSet, float]]:
        """As the surcharge rises, rules give up a capped action, the riskiest for its gain first.

        Each rule counts one imagined average case, so that a small one is never quite safe. Each
        list comes with the middle one of the surcharges that give it.
        """
        deciders, size = rules.decide(self.problem.cases), len(rules.verdicts)
        counts = self.problem.tally(deciders, size) + self.problem.totals / len(self.problem)
        lost = np.column_stack([np.bincount(deciders, r, size) for r in self._regrets.T])
        lost, charges = lost + self._regrets.mean(axis=0), counts @ self._surcharge
        locked = np.array([*(rule.locked for rule in rules.rules), False])
        labellings: dict[tuple[int, ...], list[float]] = {}
        for level in _RELABELLED_SURCHARGES:
            best = np.where(locked, rules.verdicts, cheapest(lost + level * charges))
            labellings.setdefault(tuple(best), []).append(level)
        for actions, levels in labellings.items():
            yield self._relabelled(rules, np.array(actions), deciders), levels[len(levels) // 2]

    def _relabelled(self, rules: RuleSet, actions: Codes, deciders: Codes) -> RuleSet:
        """A changed rule's certainty is the share of its rows for which the new action is best.

        A rule whose new action would go against `monotone` is dropped.
        """
        listed = list(rules.rules)
        for place in np.flatnonzero(actions[:-1] != rules.verdicts[:-1]):
            best = self._regrets[deciders == place, actions[place]] == 0
            action, certainty = rules.actions[actions[place]], best.sum() / max(len(best), 1)
            listed[place] = attrs.evolve(listed[place], action=action, certainty=certainty)
        if self.guarantees.monotone:
            breach = Guarantees(monotone=self.guarantees.monotone).breach
            listed = [rule for rule in listed if not breach(rules.with_rules([rule]), self.problem)]
        default = rules.actions[actions[-1]]
        while listed and listed[-1].action == default and not listed[-1].locked:
            listed.pop()
        return self._supported(RuleSet(listed, default, rules.actions))


def recoded(rows: Problem) -> Problem:
    """Some rows of a table, in codes of their own.

    The table's categories and its order of classes come from all its rows, and both sway a
    learner. Here they come from these rows alone; equally frequent classes go as they first appear.
    """
    classes, costs = len(rows.classes), rows.costs
    firsts = np.full(classes, len(rows))
    np.minimum.at(firsts, rows.labels, np.arange(len(rows)))
    order = np.lexsort((firsts, -rows.totals))
    actions = np.append(order, np.arange(classes, len(rows.actions)))
    costs = attrs.evolve(
        costs,
        classes=tuple(costs.classes[code] for code in order),
        actions=tuple(costs.actions[code] for code in actions),
        fixed=costs.fixed[order[:, None], actions],
        rates=costs.rates[:, order[:, None], actions],
    )
    labels = np.argsort(order).astype(rows.labels.dtype)[rows.labels]
    return attrs.evolve(rows, cases=_own_categories(rows.cases), labels=labels, costs=costs)


def _own_categories(cases: Cases) -> Cases:
    attributes, columns = list(cases.schema), list(cases.columns)
    for place, (attribute, column) in enumerate(zip(cases.schema, cases.columns, strict=True)):
        if attribute.kind == "categorical":
            used = np.bincount(column[column >= 0], minlength=len(attribute.values)) > 0
            attributes[place] = attrs.evolve(attribute, values=compress(attribute.values, used))
            codes = np.append(np.cumsum(used) - 1, [UNSEEN, MISSING])
            columns[place] = codes.astype(column.dtype)[column]
    schema = attrs.evolve(cases.schema, attributes=attributes)
    return attrs.evolve(cases, schema=schema, columns=tuple(columns))


def rules_to_cap(learned: Learned) -> Cappable:
    model = learned.model
    if isinstance(model, Scorecard):
        return model
    if (rules := rules_of(model)) is None:
        raise InputError(
            f"an error cap certifies a rule list, and this policy gives a {type(model).__name__}; "
            "use a policy that gives rules, a tree or points, such as auto"
        )
    return rules
