"""`flowchart`'s steering, and its choice among the rounds."""

from collections.abc import Generator, Sequence

import attrs

from policies.auto.choice import imitates, loss_of
from policies.loop.rounds import Round, clearly_better
from policies.testcost.flowchart.learner import ChartBias

_LIMITS = (63, 31, 15, 7, 3, 1)
_CRISP = 0.3  # errors that lose less than this share of the constant's loss hint at a plain concept
_UPSET = 2.0  # standard errors, to beat the first round


def shrinking_charts(
    history: Sequence[Round], constant: Round | None = None
) -> Generator[ChartBias, None, str | None]:
    """`flowchart`'s steering: the same search cut to fewer questions.

    If an imitation makes few mistakes, it also tries the labels, which may make none.

    Parameters
    ----------
    history
        The rounds so far, each with a `ChartBias`.
    constant
        The round of the constant action.

    Examples
    --------
    >>> from policies import Flowchart, shrinking_charts
    >>> Flowchart().loop.steer is shrinking_charts
    True
    """
    first = history[0]
    if len(history) == 1 and first.losses is None:
        if imitates(first) and first.outcome.accuracy < 1:
            yield attrs.evolve(first.bias, method="labels")
    elif len(history) == 1:
        asked = first.fit.figures.get("questions", 0) if first.fit else 0
        yield from (attrs.evolve(first.bias, limit=limit) for limit in _LIMITS if limit < asked)
        errors = loss_of(first) - first.outcome.test_total
        if imitates(first) and constant and errors < _CRISP * loss_of(constant):
            yield attrs.evolve(first.bias, method="labels")
    if best_chart(history, constant) is constant:
        return "no flowchart validated better than a constant"
    return "no other flowchart validated clearly cheaper"


def best_chart(rounds: Sequence[Round], constant: Round | None = None) -> Round:
    """`flowchart`'s `choose`: the first round, unless another is cheaper by two standard errors.

    An imitation varies less from sample to sample than its validation does. Where the critic gives
    no losses by row, as on a tiny table, the labels win only if they make no mistake.

    Parameters
    ----------
    rounds
        The rounds, each with a `ChartBias`.
    constant
        The round of the constant action.

    Examples
    --------
    >>> from policies import Flowchart, best_chart
    >>> Flowchart().loop.choose is best_chart
    True
    """
    trusted = filter(_trusted, rounds) if imitates(rounds[0]) else rounds
    rivals = [one for one in (constant, *trusted) if one and clearly_better(one, rounds[0], _UPSET)]
    return max(rivals, key=lambda one: one.score, default=rounds[0])


def _trusted(round_: Round) -> bool:
    return imitates(round_) or round_.losses is not None or round_.outcome.accuracy == 1
