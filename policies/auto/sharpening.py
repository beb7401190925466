"""Moving a list's thresholds from the edges of bins to the best place among the raw values."""

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from evaluators.outcome import cheapest
from rulelearn import Cases, Condition, Rule, RuleSet
from rulelearn.base import Array, Floats
from rulelearn.data import Attribute
from rulelearn.data.bins import bits, cut_between, in_units

_DOUBT = 2.0  # standard errors
_CLEANER = 2.0  # bits by which another cut must be cleaner than the cheapest


def sharpened(rules: RuleSet, cases: Cases, weights: Floats, losses: Floats) -> RuleSet:
    """Refit every `<=` and `>` on the rows that it alone settles. `losses` is actions by rows."""
    covers = [rule.covers(cases) for rule in rules.rules]
    result, reached = list(rules.rules), np.ones(len(cases), dtype=bool)
    for place, rule in enumerate(rules.rules):
        bounds = [at for at, c in enumerate(rule.conditions) if c.op in ("<=", ">")]
        if bounds:
            gains = _fallback(rules, covers, place, losses) - losses[rules.verdicts[place]]
        for at in bounds:
            conditions = list(result[place].conditions)
            bound = conditions.pop(at)
            column = cases.column(bound.attribute)
            rows = reached & Rule(conditions, rule.action).covers(cases) & np.isfinite(column)
            rows &= gains != 0
            attribute = cases.schema[bound.attribute]
            conditions.insert(
                at, _moved(bound, attribute, column[rows], gains[rows], weights[rows])
            )
            result[place] = attrs.evolve(rule, conditions=conditions)
        reached &= ~result[place].covers(cases)
    return rules.with_rules(result)


def _fallback(rules: RuleSet, covers: Sequence[Any], place: int, losses: Floats) -> Floats:
    """What each row would cost under the rules after `place`."""
    paid = losses[rules.verdicts[-1]].copy()
    for later in reversed(range(place + 1, len(covers))):
        np.putmask(paid, covers[later], losses[rules.verdicts[later]])
    return paid


def _moved(
    bound: Condition, attribute: Attribute, column: Array, gains: Floats, weights: Floats
) -> Condition:
    """The cut that parts gains from losses most cleanly, among those that save within two
    standard errors of the most. Under lopsided costs, the very cheapest cut follows single cases.
    """
    values, places = np.unique(column, return_inverse=True)
    if len(values) < 2:
        return bound
    parts = gains, gains**2 / weights, weights * (gains > 0), weights * (gains < 0)
    below = np.cumsum([np.bincount(places, part) for part in parts], axis=1, dtype=float).T
    above, below = below[-1] - below[:-1], below[:-1]
    saved, variance = (below if bound.op == "<=" else above)[:, :2].T
    best = cheapest(-saved)
    error = np.sqrt(np.abs(variance - variance[best]))
    close = np.flatnonzero(saved[best] - saved <= _DOUBT * error + 1e-12 * np.abs(saved).max())
    mixing = bits(below[close, 2:]) + bits(above[close, 2:].clip(0)) + _CLEANER * (close != best)
    gap = int(close[cheapest(mixing)])
    cut = cut_between(attribute, values[gap], values[gap + 1])
    return attrs.evolve(bound, value=in_units(attribute, cut))
