"""When the loop stops, whatever its steering would try next."""

from collections.abc import Sequence

import attrs

from policies.loop.rounds import Round
from rulelearn.base import checks


@attrs.frozen(kw_only=True)
class Limits:
    """Stop after so many `rounds` or `seconds`, or on a `perfect` score: no error left to fix.

    A time limit makes the model depend on the machine, so there is none by default.
    """

    rounds: int | None = attrs.field(default=200, validator=checks.whole(1, optional=True))
    seconds: float | None = attrs.field(default=None, validator=checks.number(0, optional=True))
    perfect: bool = attrs.field(default=True, validator=checks.flag)

    def __call__(self, history: Sequence[Round]) -> str | None:
        last = history[-1]
        matrix = last.outcome.matrix
        right_is_best = (matrix.diagonal() <= matrix.min(axis=1)).all()
        if self.perfect and right_is_best and last.outcome.accuracy == 1:
            return "perfect score"
        if self.rounds is not None and len(history) >= self.rounds:
            return "round limit"
        if self.seconds is not None and last.seconds >= self.seconds:
            return "time limit"
        return None
