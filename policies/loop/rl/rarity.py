"""Classes that have few of the rows and much of the cost.

Limits that are shares of all the other rows mean little to such a class: a rule that is wrong nine
times in ten meets them, so is never specialised, and then loses its place to the others' rules.
"""

from collections.abc import Sequence

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import regrets
from rulelearn import Bias, Rule
from rulelearn.base import Codes
from rulelearn.search import Coverage, search

_RARE = 0.01  # of the rows
_COSTLY = 0.05  # of what the best constant loses
_FEWEST = 10  # cases in the class; fewer show no pattern
_CERTAINTIES = (0.5, 0.1)
_WIDE, _CASES = 0.1, 4  # the least that a sure rule covers: a share of its class, and a number


def rare_classes(stakes: Problem) -> Codes:
    """The positions of the classes that are rare, and costly to miss altogether."""
    totals, cases = stakes.totals, stakes.totals / stakes.case_weights
    lost = regrets(stakes.matrix) * totals[:, None]
    costly = lost[:, totals.argmax()] > _COSTLY * lost.sum(axis=0).min()
    return np.flatnonzero(costly & (cases >= _FEWEST) & (totals < _RARE * totals.sum()))


def finest_tail(stakes: Problem) -> float:
    """The share of the rows that a threshold must be able to set apart."""
    return float(stakes.totals[rare_classes(stakes)].min(initial=np.inf) / stakes.totals.sum())


def sure_rules(coverage: Coverage, bias: Bias, held: Sequence[Rule], stakes: Problem) -> list[Rule]:
    """For each rare class, wide rules that are far more certain than the bias asks."""
    found: list[Rule] = []
    for place in rare_classes(stakes) if bias.min_new else ():
        label = coverage.classes[place]
        cases = max(coverage.totals[place] / coverage.case_weights[place], _CASES)
        wide = max(bias.limit("min_positive", label), _WIDE, _CASES / cases)
        for certainty in _CERTAINTIES:
            if certainty > bias.limit("min_certainty", label):
                strict = attrs.evolve(bias, min_positive=wide, min_certainty=certainty)
                sure = [rule for rule in held if rule.locked or rule.certainty >= certainty]
                prices = stakes.expected_prices().mean.prices
                found += search(coverage, strict, [*sure, *found], [label], prices)
    return found
