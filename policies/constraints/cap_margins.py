"""Safety margins: the same rules with their thresholds moved away from a dangerous action."""

from collections.abc import Collection
from functools import cached_property

import attrs
import numpy as np

from rulelearn import Cases, Condition, RuleSet
from rulelearn.base import Floats, Label
from rulelearn.data.bins import Cuts, in_units, quantile_cuts

_CUTS = 100


@attrs.frozen(eq=False)
class Margins:
    """Thresholds move by a share of these cases. No label is read, so nothing is overfitted."""

    cases: Cases

    @cached_property
    def _scales(self) -> dict[str, tuple[Floats, Cuts]]:
        """For each ordered attribute: its values in rising order, and round cuts between them."""
        return {
            attribute.name: (
                np.sort(column[np.isfinite(column)]),
                quantile_cuts(attribute, column, None, _CUTS),
            )
            for attribute, column in zip(self.cases.schema, self.cases.columns, strict=True)
            if attribute.ordered
        }

    def widened(self, rules: RuleSet, dangerous: Collection[Label], margin: float) -> RuleSet:
        """Rules for a dangerous action narrow by `margin`, and the others widen.

        A rule that is left with no case to decide goes. Locked rules stay as they are.
        """
        moved = []
        for rule in rules.rules:
            outward = -margin if rule.action in dangerous else margin
            conditions = [self._moved(test, outward) for test in rule.conditions]
            moved.append(rule if rule.locked else attrs.evolve(rule, conditions=conditions))
        used = np.bincount(rules.with_rules(moved).decide(self.cases), minlength=len(moved))
        return rules.with_rules(r for place, r in enumerate(moved) if used[place] or r.locked)

    def _moved(self, condition: Condition, outward: float) -> Condition:
        if condition.op not in ("<=", "<", ">", ">=") or not outward:
            return condition
        attribute = self.cases.schema[condition.attribute]
        values, cuts = self._scales[attribute.name]
        points = np.append(condition.threshold(attribute), cuts)
        below = np.searchsorted(values, points, side="right") / max(len(values), 1)
        target = below[0] + (outward if condition.op.startswith("<") else -outward)
        nearest = np.abs(below - target).argmin()
        return attrs.evolve(condition, value=in_units(attribute, points[nearest]))
