"""Safety margins: the same rules with their thresholds moved away from a dangerous action."""

from collections.abc import Collection

import attrs
import numpy as np

from rulelearn import Cases, Condition, RuleSet
from rulelearn.base import Floats, Label
from rulelearn.data.bins import Cuts, in_units, quantile_cuts
from rulelearn.rules.conditions import ORDERED

MARGINS = (0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3)
_CUTS = 100


@attrs.frozen(eq=False)
class Margins:
    """Thresholds move by a share of these cases. No label is read, so nothing is overfitted."""

    cases: Cases
    _scales: dict[str, tuple[Floats, Cuts]] = attrs.field(factory=dict, init=False)

    def _scale(self, name: str) -> tuple[Floats, Cuts]:
        """An ordered attribute's values in rising order, and round cuts between them."""
        if name not in self._scales:
            column = self.cases.column(name)
            cuts = quantile_cuts(self.cases.schema[name], column, None, _CUTS)
            self._scales[name] = np.sort(column[np.isfinite(column)]), cuts
        return self._scales[name]

    def widened(self, rules: RuleSet, dangerous: Collection[Label], margin: float) -> RuleSet:
        """Rules for a dangerous action narrow by `margin`, and the others widen.

        A rule that is left with no case to decide goes. Locked rules stay as they are.
        """
        moved = []
        for rule in rules.rules:
            outward = -margin if rule.action in dangerous else margin
            conditions = [self.moved(test, outward) for test in rule.conditions]
            moved.append(rule if rule.locked else attrs.evolve(rule, conditions=conditions))
        used = np.bincount(rules.with_rules(moved).decide(self.cases), minlength=len(moved))
        return rules.with_rules(r for place, r in enumerate(moved) if used[place] or r.locked)

    def moved(self, condition: Condition, outward: float) -> Condition:
        """The condition, holding for that share of the cases more."""
        if condition.op not in ORDERED or not outward:
            return condition
        attribute = self.cases.schema[condition.attribute]
        values, cuts = self._scale(attribute.name)
        points = np.append(condition.threshold(attribute), cuts)
        below = np.searchsorted(values, points, side="right") / max(len(values), 1)
        target = below[0] + (outward if condition.op.startswith("<") else -outward)
        nearest = np.abs(below - target).argmin()
        return attrs.evolve(condition, value=in_units(attribute, points[nearest]))
