"""Provost's greedy pruning: try rules from the least certain up, remove the first that may go."""

from collections.abc import Callable, Collection
from itertools import compress

import numpy as np

from evaluators.scores import beats
from policies.loop.revisions.removals import removals_of
from policies.loop.revisions.workbench import Revision, Workbench
from rulelearn import RuleSet
from rulelearn.base import Label


def redundant(rules: RuleSet, bench: Workbench) -> RuleSet:
    """Remove a rule only when that raises the score, so rules with no effect here stay."""
    return _prune(rules, bench, go_on_tie=())


def non_redundant(rules: RuleSet, bench: Workbench) -> RuleSet:
    """Remove a rule whenever that does not lower the score."""
    return _prune(rules, bench, go_on_tie=rules.actions)


def cautious(rules: RuleSet, bench: Workbench) -> RuleSet:
    """Redundant for the safest action's rules and non-redundant for the others.

    A few rows cannot show a rare risk, so a warning stays unless it does harm there, and a risky
    rule goes unless it does good.
    """
    return _prune(rules, bench, go_on_tie=rules.caution[1:])


def thrifty(rules: RuleSet, bench: Workbench, completed: Callable[[RuleSet], RuleSet]) -> RuleSet:
    """Without the tests, from the dearest, and then the rules, that cost more than they save.

    `completed` chooses the default anew.
    """
    tariff = bench.problem.expected_prices(bench.hidden).mean
    prices = dict(zip(bench.problem.schema.names, tariff.prices, strict=True))
    tests = sorted(filter(prices.get, prices), key=lambda name: -prices[name])
    best, before = bench.score(rules), None
    while before != rules:
        before, free = rules, [rule for rule in reversed(rules.rules) if not rule.locked]
        users = [{r for r in free if any(c.attribute == t for c in r.conditions)} for t in tests]
        for group in [*users, *({rule} for rule in free)]:
            if not group.isdisjoint(rules.rules):
                fewer = completed(rules.with_rules(r for r in rules.rules if r not in group))
                if beats(score := bench.score(fewer), best):
                    rules, best = fewer, score
    return rules


def unpruned(rules: RuleSet, bench: Workbench) -> RuleSet:
    return rules


PRUNINGS: dict[str, Revision] = {
    "redundant": redundant,
    "non-redundant": non_redundant,
    "cautious": cautious,
    "none": unpruned,
}


def _prune(rules: RuleSet, bench: Workbench, *, go_on_tie: Collection[Label]) -> RuleSet:
    """After each removal the search starts again from the bottom, skipping the rules for which
    nothing has changed since they were last tried. Of equally certain rules, the later goes first.
    """
    places = [place for place, rule in enumerate(rules.rules) if not rule.locked]
    if not places:
        return rules
    queue = np.array(sorted(places, key=lambda place: (rules.rules[place].certainty, -place)))
    removals, linear = removals_of(rules, bench), getattr(bench.criterion, "linear", False)
    score = bench.judge(removals.outcome)
    while len(waiting := queue[(removals.alive & removals.touched)[queue]]):
        for rule in map(int, waiting):
            removals.touched[rule] = False
            matters = removals.matters(rule)
            after = bench.judge(removals.without(rule)) if matters else score
            on_tie = rules.rules[rule].action in go_on_tie
            if not beats(score, after) if on_tie else beats(after, score):
                removals.remove(rule)
                score = after
                if matters and not linear:
                    removals.touched[:] = True
                break
    return rules.with_rules(compress(rules.rules, removals.alive))
