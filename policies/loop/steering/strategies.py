"""Steering: from the history so far to the biases to try next.

A steering function that yields nothing stops the loop, and may `return` its reason.
"""

from collections.abc import Generator, Iterable, Sequence

import attrs

from policies.loop.rounds import Round, held
from policies.loop.steering.operators import STANDARD, Operator
from policies.parameters import describe
from rulelearn import Bias, InputError
from rulelearn.base import checks

Proposals = Generator[Bias, None, str | None]
_functions = checks.require(lambda items: all(map(callable, items)), "a list of functions")


def _listed(operators: Iterable[Operator] | Operator) -> tuple[Operator, ...]:
    return tuple(operators) if isinstance(operators, Iterable) else (operators,)


@attrs.frozen
class HillClimb:
    """Provost's SBS steering: apply every operator to the best bias so far, until none gains.

    Parameters
    ----------
    operators
        Functions from a `Bias` to a neighbouring one, or to None where they do not apply.
    longest
        The most conditions that a rule may grow to. It defaults to the first bias's limit.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import HillClimb, Limits, Loop, PolicyClassifier, operators
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> steer = HillClimb([operators.halve_beam, operators.double_beam])
    >>> loop = Loop(steer=steer, stop=Limits(perfect=False))
    >>> PolicyClassifier(loop).fit(X, y).history_["beam_width"].tolist()
    [50, 25, 100]
    """

    operators: tuple[Operator, ...] = attrs.field(
        default=STANDARD, converter=_listed, validator=_functions
    )
    longest: int | None = attrs.field(
        default=None, validator=checks.whole(1, optional=True), kw_only=True
    )

    def __call__(self, history: Sequence[Round]) -> Proposals:
        best = held(history)
        if best.step != history[-1].step:
            return "no gain"
        longest = self.longest or getattr(history[0].bias, "max_conditions", 0)
        if self.operators == STANDARD and not isinstance(best.bias, Bias):
            raise InputError(
                f"the standard operators change a Bias, not a {type(best.bias).__name__}; "
                "give HillClimb your own, or the loop another steer"
            )
        visited = [round_.bias for round_ in history if round_.improved]
        for operator in self.operators:
            bias = operator(best.bias)
            if not isinstance(bias, type(best.bias) | None):
                raise InputError(
                    f"the operator {describe(operator)} must return a {type(best.bias).__name__} "
                    f"or None, not {bias!r}"
                )
            short = getattr(bias, "max_conditions", 0) <= longest
            if bias is not None and bias not in visited and short:
                visited.append(bias)
                yield bias
        return "no unvisited bias"


@attrs.frozen(kw_only=True)
class WidenBeam:
    """Steering that learns again while that gains, and otherwise doubles the beam.

    Parameters
    ----------
    widest
        The beam width at which a round with no gain ends the loop.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Limits, Loop, PolicyClassifier, WidenBeam
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> loop = Loop(steer=WidenBeam(widest=150), stop=Limits(perfect=False))
    >>> PolicyClassifier(loop).fit(X, y).history_["beam_width"].tolist()
    [50, 50, 100, 150]
    """

    widest: int = attrs.field(default=256, validator=checks.whole(1))

    def __call__(self, history: Sequence[Round]) -> Proposals:
        last = history[-1]
        if last.improved:
            yield last.bias
        elif last.bias.beam_width < self.widest:
            yield attrs.evolve(last.bias, beam_width=min(2 * last.bias.beam_width, self.widest))
        return "no gain at the widest beam"


def once(history: Sequence[Round]) -> Proposals:
    """Steering that proposes nothing, so that the loop makes a single pass.

    Parameters
    ----------
    history
        The rounds so far.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Limits, Loop, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> loop = Loop(steer=once, stop=Limits(perfect=False))
    >>> PolicyClassifier(loop).fit(X, y).stop_reason_
    'single pass'
    """
    yield from ()
    return "single pass"
