"""Rule lists as candidates for an error cap: with safety margins, or with other actions."""

from collections.abc import Iterator

import attrs
import numpy as np

from evaluators.outcome import cheapest
from evaluators.weighting import surcharged
from policies.constraints.cap.margins import MARGINS
from policies.constraints.cap.rows import (
    RELABELLED_SURCHARGES,
    UNSEEN_ERRORS,
    UNSEEN_IF_RELABELLED,
    CapRows,
    Variant,
)
from policies.loop.guarantees import Guarantees
from policies.loop.revisions.gaps import least_risk_gaps
from rulelearn import RuleSet
from rulelearn.base import Codes


@attrs.frozen(eq=False)
class ListVariants:
    """The rows that variants are made from, and the guarantees to keep on those rows."""

    rows: CapRows
    guarantees: Guarantees

    def of(self, rules: RuleSet, level: float) -> Iterator[Variant]:
        """A list as it is, with safety margins, and with its rules' actions chosen anew."""
        rules, rows = self._supported(rules), self.rows
        conditions = 1 + rules.size
        yield rules, level, UNSEEN_ERRORS * conditions
        if not rules.in_order:
            return
        widened = (rows.margins.widened(rules, rows.dangerous, margin) for margin in MARGINS)
        for variant in dict.fromkeys(widened):
            yield self._supported(variant), level, UNSEEN_ERRORS * conditions
        for variant, surcharge in self._relabellings(rules):
            yield variant, surcharge, UNSEEN_IF_RELABELLED * conditions

    def with_safe_gaps(self, rules: RuleSet, level: float) -> RuleSet:
        """The risk of a gap includes the candidate's surcharge, as the risk of its rules did."""
        problem = surcharged(self.rows.problem, level * self.rows.surcharge)
        return least_risk_gaps(rules, problem, lambda new: self._supported(new) == new)

    def _supported(self, rules: RuleSet) -> RuleSet:
        """Without the unlocked rules that decide too few cases, or leave the default too few."""
        while fewest := self.guarantees.min_cases:
            cases = np.bincount(
                rules.decide(self.rows.problem.cases), minlength=len(rules.verdicts)
            )
            free = [place for place, rule in enumerate(rules.rules) if not rule.locked]
            few = [place for place in free if cases[place] < fewest]
            if not few and not (free and cases[-1] < fewest):
                break
            gone = few[0] if few else free[-1]
            rules = rules.with_rules(rules.rules[:gone] + rules.rules[gone + 1 :])
        return rules

    def _relabellings(self, rules: RuleSet) -> Iterator[tuple[RuleSet, float]]:
        """As the surcharge rises, rules give up a capped action, the riskiest for its gain first.

        Each list comes with the middle one of the surcharges that give it.
        """
        deciders = rules.decide(self.rows.problem.cases)
        lost, charges = self.rows.losses(deciders, len(rules.verdicts))
        locked = np.array([*(rule.locked for rule in rules.rules), False])
        labellings: dict[tuple[int, ...], list[float]] = {}
        for level in RELABELLED_SURCHARGES:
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
            mass = self.rows.problem.mass * (deciders == place)
            best = mass @ (self.rows.regrets[:, actions[place]] == 0)
            action, certainty = rules.actions[actions[place]], best / (mass.sum() or 1)
            listed[place] = attrs.evolve(listed[place], action=action, certainty=certainty)
        if self.guarantees.monotone:
            breach = Guarantees(monotone=self.guarantees.monotone).breach
            listed = [
                rule for rule in listed if not breach(rules.with_rules([rule]), self.rows.problem)
            ]
        default = rules.actions[actions[-1]]
        while listed and listed[-1].action == default and not listed[-1].locked:
            listed.pop()
        return self._supported(RuleSet(listed, default, rules.actions))
