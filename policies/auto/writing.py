"""From a list of boxes to rules in the user's terms."""

import attrs
import numpy as np

from policies.auto.search.rows import BoxList
from policies.auto.sharpening import sharpened
from policies.auto.table import Table
from rulelearn import Condition, Rule, RuleSet


def written(table: Table, found: BoxList) -> RuleSet:
    billing, actions = table.sample.billing, table.problem.actions
    ordered, conditions = billing.in_order if billing else tuple, table.settings.space.conditions
    rules: list[Rule] = []
    for box, action in found.rules:
        _add(rules, Rule(conditions(ordered(box)), actions[action]))
    return RuleSet(rules, actions[found.default], actions)


def _add(rules: list[Rule], new: Rule) -> None:
    """Append a rule, or join it to one that differs only in a set of values, where the rules
    between act alike. The search cannot: it sees a column of many values as several features.
    """
    for place in reversed(range(len(rules))):
        old = rules[place]
        if old.action != new.action:
            break
        apart = [*set(old.conditions) ^ set(new.conditions)]
        if len(apart) == 2 and len(old.conditions) == len(new.conditions) and _joinable(*apart):
            first, second = apart
            members, gaps = first.members + second.members, first.or_missing or second.or_missing
            both = Condition(first.attribute, "in", members, or_missing=gaps)
            conditions = [both if test in apart else test for test in old.conditions]
            rules[place] = attrs.evolve(old, conditions=conditions)
            return
    rules.append(new)


def _joinable(*tests: Condition) -> bool:
    named = (t.op == "in" or (t.op == "=" and isinstance(t.value, str)) for t in tests)
    return all(named) and len({(t.attribute, t.group) for t in tests}) == 1 and not tests[0].group


def finished(table: Table, rules: RuleSet, *, sharpen: bool) -> RuleSet:
    """With exact thresholds, unless those leave a rule too few cases, and with certainties.

    A rule's certainty is the corrected share of the rows it decides for which it acts best.
    """
    cases, sample, size = table.problem.cases, table.sample, len(rules.verdicts)
    if sharpen and sample.billing is None:
        exact = sharpened(rules, cases, sample.weights, sample.losses)
        if np.bincount(exact.decide(cases), sample.cases, size).min() >= table.settings.least:
            rules = exact
    deciders = rules.decide(cases)
    paid = sample.losses[rules.verdicts[deciders], np.arange(len(cases))]
    best = paid <= sample.losses.min(axis=0)
    right, total = (np.bincount(deciders, w, size) for w in (sample.weights * best, sample.weights))
    cases_each = np.bincount(deciders, sample.cases, size)
    unit = np.divide(total, cases_each, out=np.ones(size), where=cases_each > 0)
    sure = np.round(np.maximum(right - unit / 2, 0) / np.maximum(total, unit), 6)
    return rules.with_rules(attrs.evolve(r, certainty=sure[n]) for n, r in enumerate(rules.rules))
