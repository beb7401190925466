"""When the loop stops, whatever its steering would try next."""

from collections.abc import Sequence

import attrs

from policies.loop.rounds import Round
from rulelearn.base import checks


@attrs.frozen(kw_only=True)
class Limits:
    """When a loop stops, whatever its steering would try next.

    Parameters
    ----------
    rounds
        The most rounds, or None for no limit.
    seconds
        The most time. A limit makes the model depend on the machine, so there is none by default.
    perfect
        Whether to stop when no error is left to fix, and no test to save.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Limits, Loop, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> PolicyClassifier(Loop(stop=Limits(rounds=2, perfect=False))).fit(X, y).stop_reason_
    'round limit'
    """

    rounds: int | None = attrs.field(default=200, validator=checks.whole(1, optional=True))
    seconds: float | None = attrs.field(default=None, validator=checks.number(0, optional=True))
    perfect: bool = attrs.field(default=True, validator=checks.flag)

    def __call__(self, history: Sequence[Round]) -> str | None:
        last = history[-1]
        matrix = last.outcome.matrix
        right_is_best = (matrix.diagonal() <= matrix.min(axis=1)).all()
        flawless = right_is_best and last.outcome.accuracy == 1 and not last.outcome.test_total
        if self.perfect and flawless:
            return "perfect score"
        if self.rounds is not None and len(history) >= self.rounds:
            return "round limit"
        if self.seconds is not None and last.seconds >= self.seconds:
            return "time limit"
        return None
