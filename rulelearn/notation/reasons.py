"""Why each case got its action, in words."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from rulelearn.base import Array, Codes, Mask, quoted
from rulelearn.data import Cases
from rulelearn.rules import RuleSet


def rule_reasons(rules: RuleSet, cases: Cases) -> Array:
    """For each case, the rule that decides it, and the gaps that had a say in that.

    >>> import pandas as pd
    >>> from rulelearn import Condition, Rule, encode
    >>> rules = RuleSet([Rule([Condition("age", ">", 60)], "refer")], "pass", ["pass", "refer"])
    >>> print(*rule_reasons(rules, encode(pd.DataFrame({"age": [70, 20, None]}))), sep="\\n")
    age > 60
    no rule fits
    no rule fits; age is missing, so a rule for another action could not fit
    """
    deciders = rules.decide(cases)
    names = list(dict.fromkeys(c.attribute for rule in rules.rules for c in rule.conditions))
    gaps = _telling_gaps(rules, cases, deciders, names)
    patterns = np.column_stack([deciders, np.packbits(gaps.reshape(-1, len(cases)).T, axis=1)])
    keys = np.ascontiguousarray(patterns).view(f"V{patterns.itemsize * patterns.shape[1]}")
    _, firsts, groups = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    texts = [_reason(rules, deciders[row], names, gaps[:, :, row]) for row in firsts]
    return np.array(texts, dtype=object)[groups]


def lacking(names: Sequence[str]) -> str:
    """As in "age and debt are missing"."""
    *others, last = map(quoted, names)
    return f"{', '.join(others)} and {last} are missing" if others else f"{last} is missing"


def _telling_gaps(rules: RuleSet, cases: Cases, deciders: Codes, names: Sequence[str]) -> Mask:
    """Attributes by cases, twice: the gaps that met an `or missing` of a winning rule, and those
    that alone kept a rule for another action from having its say.
    """
    found = np.zeros((2, len(names), len(cases)), dtype=bool)
    blank = {name: cases.gaps(cases.schema.index(name)) for name in names}
    rows = np.flatnonzero(np.any([np.zeros(len(cases), dtype=bool), *blank.values()], axis=0))
    cases, deciders = cases.take(rows), deciders[rows]
    blank = {name: gaps[rows] for name, gaps in blank.items()}
    for place, rule in enumerate(rules.rules):
        agrees = rules.verdicts[deciders] == rules.verdicts[place]
        won = deciders == place if rules.in_order else agrees & rule.covers(cases)
        barred = ~agrees & (deciders > place) if rules.in_order else ~agrees
        for test in rule.conditions:
            barred &= test.holds(cases) | blank[test.attribute]
        for test in rule.conditions:
            line, gaps = names.index(test.attribute), blank[test.attribute]
            if test.or_missing:
                found[0, line, rows[won & gaps]] = True
            elif not test.holds_on_gap:
                found[1, line, rows[barred & gaps]] = True
    return found


def _reason(rules: RuleSet, place: int, names: Sequence[str], gaps: Mask) -> str:
    text = "no rule fits"
    if place < len(rules.rules):
        rule = rules.rules[place]
        text = rule.premise if rule.conditions else "this rule fits every case"
        text += "" if rules.in_order else ", and its action has the most support"
    parts = [f"{name}: {text}" if (name := rules.names[place]) else text]
    effects = "which counts as a match", "so a rule for another action could not fit"
    for mask, effect in zip(gaps, effects, strict=True):
        if mask.any():
            parts.append(f"{lacking(list(compress(names, mask)))}, {effect}")
    return "; ".join(parts)
