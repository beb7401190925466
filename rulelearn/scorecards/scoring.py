"""A scorecard as a forecast sees it."""

from typing import Any

import attrs

from rulelearn.base import Floats, Mask
from rulelearn.rules import guessing
from rulelearn.rules.partition import Partition
from rulelearn.rules.patterns import Patterns
from rulelearn.scorecards.line import Line


@attrs.frozen(eq=False)
class CardScoring:
    """A `Scorecard` that has risks. Masks are cases by lines."""

    card: Any

    @property
    def lines(self) -> tuple[Line, ...]:
        return self.card.lines

    @property
    def patterns(self) -> Patterns | None:
        return self.card.patterns

    @property
    def classes(self) -> int:
        return len(self.card.classes)

    def shares(self, holds: Mask) -> Floats:
        return self.card.chances((holds @ self.card.points.astype("float32")).astype(int))

    def waiting(self, holds: Mask, opened: Mask) -> Mask:
        return opened & self.card.points.any(axis=1)

    def guessed(self, parts: list[Partition]) -> Patterns:
        return guessing.from_shares(parts, self.shares)
