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
    """Provost's SBS testbed: apply every operator to the best bias so far, until none gains.

    Rules never grow longer than the first bias allows, or than `longest` if that is given.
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
        longest = self.longest or history[0].bias.max_conditions
        visited = [round_.bias for round_ in history if round_.improved]
        for operator in self.operators:
            bias = operator(best.bias)
            if not isinstance(bias, Bias | None):
                raise InputError(
                    f"the operator {describe(operator)} must return a Bias or None, not {bias!r}"
                )
            if bias is not None and bias not in visited and bias.max_conditions <= longest:
                visited.append(bias)
                yield bias
        return "no unvisited bias"


@attrs.frozen(kw_only=True)
class WidenBeam:
    """Learn again while that gains; otherwise double the beam, up to `widest`."""

    widest: int = attrs.field(default=256, validator=checks.whole(1))

    def __call__(self, history: Sequence[Round]) -> Proposals:
        last = history[-1]
        if last.improved:
            yield last.bias
        elif last.bias.beam_width < self.widest:
            yield attrs.evolve(last.bias, beam_width=min(2 * last.bias.beam_width, self.widest))
        return "no gain at the widest beam"


def once(history: Sequence[Round]) -> Proposals:
    yield from ()
    return "single pass"
