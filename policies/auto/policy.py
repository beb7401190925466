"""The `auto` policy: from a problem to bins, and from the chosen list back to rules."""

from typing import Any

import attrs
import numpy as np
from threadpoolctl import threadpool_limits

from evaluators import Learned, Problem
from evaluators.outcome import cheapest
from policies.auto import methods, selection
from policies.auto.methods import Candidate
from policies.auto.search.billing import Checker
from policies.auto.search.boxes import Space
from policies.auto.search.features import Grid
from policies.auto.search.lists import Plan, Sample
from policies.auto.sharpening import sharpened
from rulelearn import InputError, Rule, RuleSet, Vocabulary
from rulelearn.base import checks
from rulelearn.rules import given_rules

_REASONS = {
    "constant": "no rule list validated better than a constant",
    "labels": "the size with the least validated cost",
    "imitation": "no further rule follows the smooth model closer",
    "direct": "no further rule pays; too few cases to validate",
}


@attrs.frozen(kw_only=True)
class Auto:
    """A short first-match rule list of least expected cost, with nothing to tune.

    With test prices, the cost includes checking the rules for a case in which a `hidden` share of
    the priced values has to be bought, and `is missing` is never used. Locked `start` rules lead
    the list unchanged; the other `start` rules are a first guess.
    """

    max_rules: int = attrs.field(default=19, validator=checks.whole(0))
    max_conditions: int = attrs.field(default=8, validator=checks.whole(1))
    hidden: float = attrs.field(default=1.0, validator=checks.number(0, 1))
    vocabulary: Vocabulary = attrs.field(
        default=Vocabulary(negation=True, missing=True, cuts=48),
        validator=checks.require(
            lambda value: isinstance(value, Vocabulary) and value.cuts <= 61,
            "a Vocabulary of at most 61 cuts",
        ),
    )
    start: tuple[Rule, ...] = attrs.field(default=(), converter=given_rules)

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        given = RuleSet(self.start, problem.actions[0], problem.actions)
        locked = given.with_rules(rule for rule in given.rules if rule.locked)
        if len(locked.rules) > self.max_rules:
            raise InputError(
                f"{len(locked.rules)} rules are locked, but max_rules is {self.max_rules}"
            )
        if self.hidden != 1 and not problem.tariff.for_sale.any():
            raise InputError("hidden is the share of priced values to buy, but no test has a price")
        left = problem
        if locked.rules:
            left = problem.take(locked.decide(problem.cases) == len(locked.rules))
        if len(left) == 0:
            default = problem.actions[cheapest(problem.totals @ problem.matrix)]
            return Learned(locked.with_default(default), (), "the locked rules decide every case")
        left = selection.thinned(left, rng)
        plan, sample = self._prepare(left, given)
        with threadpool_limits(1):
            tried, chosen, judged = selection.choose(plan, sample, left, rng)
        rules = _written(plan, sample, methods.refitted(plan, sample, chosen), left)
        history = [_record(plan, one, one is chosen, judged) for one in tried]
        return Learned(
            rules.with_rules([*locked.rules, *rules.rules]), history, _REASONS[chosen.method]
        )

    def _prepare(self, problem: Problem, given: RuleSet) -> tuple[Plan, Sample]:
        priced = problem.tariff.for_sale.any()
        vocabulary = attrs.evolve(self.vocabulary, missing=self.vocabulary.missing and not priced)
        space = Space(Grid.of(problem, vocabulary), self.max_conditions)
        losses = problem.costs.losses(problem.labels, problem.amounts).T * problem.mass
        checker = (
            Checker(space.grid, problem.tariff, self.hidden) if priced and self.hidden else None
        )
        bins = space.grid.binned(problem.cases)
        guesses = [
            (box, int(action))
            for rule, action in zip(given.rules, given.verdicts, strict=False)
            if not rule.locked and (box := space.box(rule.conditions))
        ]
        most = self.max_rules - sum(rule.locked for rule in given.rules)
        plan = Plan(space, most, selection.widths(problem, space), tuple(guesses))
        return plan, Sample(bins, problem.mass, np.ascontiguousarray(losses), checker)


def _written(plan: Plan, sample: Sample, chosen: Candidate, problem: Problem) -> RuleSet:
    """The list in the user's terms.

    A rule's certainty is the corrected share of the rows it decides for which it acts best.
    """
    ordered = sample.checker.in_order if sample.checker else tuple
    rules = RuleSet(
        [Rule(plan.space.conditions(ordered(box)), problem.actions[a]) for box, a in chosen.rules],
        problem.actions[chosen.default],
        problem.actions,
    )
    if chosen.method != "imitation" and sample.checker is None:
        rules = sharpened(rules, problem.cases, sample.weights, sample.losses)
    deciders, size = rules.decide(problem.cases), len(rules.verdicts)
    best = sample.losses[rules.verdicts[deciders], sample.everyone] <= sample.losses.min(axis=0)
    right, cases = (np.bincount(deciders, w, size) for w in (sample.weights * best, sample.weights))
    certainties = np.round(np.maximum(right - 0.5, 0) / np.maximum(cases, 1), 6)
    return rules.with_rules(
        attrs.evolve(rule, certainty=certainty)
        for rule, certainty in zip(rules.rules, certainties, strict=False)
    )


def _record(plan: Plan, candidate: Candidate, chosen: bool, weight: float) -> dict[str, Any]:
    return {
        "method": candidate.method,
        "charge": candidate.charge,
        "rules": len(candidate.rules),
        "conditions": sum(len(plan.space.conditions(box)) for box, _ in candidate.rules),
        "cost": candidate.total / weight,
        "chosen": chosen,
    }
