"""The loop's history: one round for each bias tried."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import attrs

from evaluators import Outcome
from policies.parameters import describe
from rulelearn import Bias, RuleSet


@attrs.frozen(eq=False, kw_only=True)
class Round:
    """A bias, the rule set after merging and pruning, and how it did on the critic's rows.

    Biases proposed together share a `step`. Of those, the best is adopted if it beats the held
    rules, and only that one is `improved`. `found` counts new rules before pruning, and `seconds`
    is the time since the loop began.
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
    """Prefer a bias that demands more coverage of risky rules, then more rules that warn."""
    safest, *risky = round_.rules.caution
    demand = min((round_.bias.limit("min_positive", action) for action in risky), default=0.0)
    return demand, sum(rule.action == safest for rule in round_.rules.rules)


def held(history: Sequence[Round]) -> Round:
    """The round whose rules the loop holds."""
    return next(round_ for round_ in reversed(history) if round_.improved)
