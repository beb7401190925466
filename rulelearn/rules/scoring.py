"""A rule set as a forecast sees it."""

from typing import Any

import attrs
import numpy as np

from rulelearn.base import Codes, Floats, Mask
from rulelearn.rules import guessing
from rulelearn.rules.partition import Partition
from rulelearn.rules.patterns import Patterns
from rulelearn.rules.rule import Rule


@attrs.frozen(eq=False)
class RuleScoring:
    """A counted `RuleSet`, with its `shares()` in `table`. Masks are cases by rules."""

    rules: Any
    table: Floats

    @property
    def lines(self) -> tuple[Rule, ...]:
        return self.rules.rules

    @property
    def patterns(self) -> Patterns | None:
        return self.rules.patterns

    @property
    def classes(self) -> int:
        return self.table.shape[1]

    def shares(self, holds: Mask) -> Floats:
        return self.table[self._deciders(holds)]

    def waiting(self, holds: Mask, opened: Mask) -> Mask:
        return opened & ~np.logical_or.accumulate(holds, axis=1) if self.rules.in_order else opened

    def guessed(self, parts: list[Partition]) -> Patterns:
        return guessing.from_rule_counts(parts, np.array(self.rules.counts), self._deciders)

    def _deciders(self, holds: Mask) -> Codes:
        if self.rules.in_order:
            return np.hstack([holds, np.ones((len(holds), 1), dtype=bool)]).argmax(axis=1)
        return self.rules.decide_by(np.ascontiguousarray(holds.T).__getitem__, len(holds))
