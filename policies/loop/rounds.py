"""The loop's history: one round for each bias tried."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import attrs

from evaluators import Outcome
from policies.parameters import describe
from rulelearn import Bias, RuleSet


@attrs.frozen(eq=False, kw_only=True)
class Round:
    """One bias that a loop tried, and what came of it. Steering receives a list of them.

    Parameters
    ----------
    step
        Its step, from 1. Biases that were proposed together share one.
    bias
        The bias.
    rules
        The rule set after merging and pruning.
    outcome
        How those rules did on the critic's rows.
    score
        The score of that outcome.
    found
        The number of new rules, before pruning.
    improved
        Whether the loop adopted these rules: they were the best of their step, and beat those held.
    seconds
        The time since the loop began.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Limits, Loop, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> def look(history):
    ...     print(history[-1].step, history[-1].found, history[-1].outcome.accuracy)
    >>> _ = PolicyClassifier(Loop(steer=look, stop=Limits(perfect=False))).fit(X, y)
    1 2 1.0
    """

    step: int
    bias: Bias
    rules: RuleSet
    outcome: Outcome
    score: float
    found: int
    improved: bool = False
    seconds: float = 0.0

    def record(self) -> dict[str, Any]:
        """Its row of `history_`. It leaves out time, so that the same fit gives the same file."""
        return {
            "step": self.step,
            "score": self.score,
            "accuracy": self.outcome.accuracy,
            "cost": self.outcome.cost,
            "found": self.found,
            "rules": len(self.rules.rules),
            "improved": self.improved,
            **{name: describe(getattr(self.bias, name)) for name in attrs.fields_dict(Bias)},
            "default": self.rules.default,
            "evidence": self.rules.evidence,
        }


Steering = Callable[[Sequence[Round]], Iterable[Bias]]
Stopping = Callable[[Sequence[Round]], str | None]
Preference = Callable[[Round], Any]  # of two rounds with equal scores, the greater value wins


def more_evidence(round_: Round) -> tuple[float, int]:
    """A `Loop`'s `prefer` for caution: of equal scores, take the better supported risky rules.

    It prefers a bias that demands more coverage of them, and then more rules for the safest action.

    Parameters
    ----------
    round_
        The round to rank.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import HillClimb, Limits, Loop, PolicyClassifier, operators
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> steer = HillClimb([operators.double_positive])
    >>> loop = Loop(steer=steer, prefer=more_evidence, stop=Limits(rounds=3, perfect=False))
    >>> PolicyClassifier(loop).fit(X, y).history_["min_positive"].tolist()
    [0.05, 0.1, 0.2]
    """
    safest, *risky = round_.rules.caution
    demand = min((round_.bias.limit("min_positive", action) for action in risky), default=0.0)
    return demand, sum(rule.action == safest for rule in round_.rules.rules)


def held(history: Sequence[Round]) -> Round:
    """The round whose rules the loop holds."""
    return next(round_ for round_ in reversed(history) if round_.improved)
