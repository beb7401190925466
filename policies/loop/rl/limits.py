"""The certainty that each class's rules need, from what the score makes of their errors."""

import numpy as np

from evaluators import Problem
from evaluators.outcome import regrets
from rulelearn import AtEqualCosts, Bias
from rulelearn.base import Floats, Label
from rulelearn.search import heuristics
from rulelearn.search.coverage import case_units
from rulelearn.search.heuristics import shifted

_WIDE = 0.25  # a rule with no error on this share of its class is never too uncertain
_LOPSIDED = 1e6


def odds_factors(stakes: Problem) -> Floats:
    """For each class: what wrongly choosing it loses, over what missing it loses."""
    size = len(stakes.classes)
    lost, others = regrets(stakes.matrix)[:, :size], (1 - np.eye(size)) * stakes.totals
    alarms, misses = (others * lost.T).sum(axis=1), (others * lost).sum(axis=1)
    tiny = max(alarms.max(), misses.max()) / _LOPSIDED or 1.0
    return np.round(np.maximum(alarms, tiny) / np.maximum(misses, tiny), 12)


def handicaps(stakes: Problem) -> Floats:
    """For each class: what its rules' odds are divided by, to put rules of all classes in order.

    Where rules for two classes overlap, naive Bayes weighs the ratio of their odds against the
    costs and the priors. Each rule bears half of that. A prior counts only as far as the costs
    lean the same way, so that at equal costs the most certain rule comes first.
    """
    factors = odds_factors(stakes)
    priors = stakes.totals / np.maximum(stakes.totals.sum() - stakes.totals, 1 / _LOPSIDED)
    return np.sqrt(factors * np.clip(priors, np.minimum(factors, 1), np.maximum(factors, 1)))


def certainty_limits(bias: Bias, totals: Floats, stakes: Problem) -> dict[Label, float]:
    """Each class's `min_certainty`, shifted if it is `AtEqualCosts`.

    A few rows cannot show a certainty near 1, so a limit rises no higher than a wide and clean
    rule can reach.
    """
    classes = stakes.actions[: len(stakes.classes)]
    bias.check_classes(classes)
    wide = np.maximum(np.floor(_WIDE * totals / stakes.case_weights), 1.0)
    named = bias.certainty if isinstance(bias.certainty, str) else "corrected"
    reach = heuristics.apply(named, wide, np.zeros(len(wide)))
    limits = {}
    for code, (label, factor) in enumerate(zip(classes, odds_factors(stakes), strict=True)):
        most = shifted(reach[code], np.divide(*case_units(totals, stakes.case_weights, code)))
        limit = bias.limit("min_certainty", label)
        if isinstance(limit, AtEqualCosts):
            limit = min(shifted(limit, factor), max(limit, most))
        limits[label] = float(limit)
    return limits
