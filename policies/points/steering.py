"""`points`' steering, and its choice among the rounds."""

from collections.abc import Generator, Sequence

import attrs
import numpy as np

from evaluators.outcome import cheapest
from policies.auto.choice import CRISP, burdens, imitates, loss_of, steadiest
from policies.loop.learning import Context
from policies.loop.rounds import Round, clearly_better
from policies.points.learner import CardBias

_LIMITS = (3, 6, 10, 15, 20, 30, 40, 60, 80)
_PAGE = 30  # conditions; with many classes, three for each
_SHORT = 10  # conditions, past which a two-class card stops at one round that does not pay
_THRIFT, _THRIFTS = 3.0, 5  # the factor from one round to the next, and the most rounds
_SIGNAL = 3.0  # standard errors
_WORTH = 0.002  # the share of the cost that a condition must save, with two classes


def growing_cards(
    history: Sequence[Round], context: Context, constant: Round | None = None
) -> Generator[CardBias, None, str | None]:
    """`points`' steering: longer cards while they pay, or with prices, more and less thrift.

    If an imitation makes few mistakes, it then tries the labels, which may make none.

    Parameters
    ----------
    history
        The rounds so far, each with a `CardBias`.
    context
        The loop's `Context`.
    constant
        The round of the constant action.

    Examples
    --------
    >>> from policies import Points, growing_cards
    >>> Points().loop.steer is growing_cards
    True
    """
    last = history[-1].bias
    path = [round_ for round_ in history if round_.bias.method == last.method]
    best = _lightest(path)
    if bias := _other_thrift(path, best) if context.hidden else _longer(path, best):
        yield bias
    elif imitates(best) and constant and loss_of(best) < 2 * CRISP * loss_of(constant):
        yield attrs.evolve(best.bias, method="labels")
    if best_card(history, constant) is constant:
        return "no scorecard validated better than a constant"
    if context.hidden:
        return "no other choice of tests validated cheaper"
    full = last.size is not None and best.size == last.size
    return "the card has its full size" if full else "no longer card validated clearly cheaper"


def _longer(path: Sequence[Round], best: Round) -> CardBias | None:
    bias = path[-1].bias
    most = max(_PAGE, 3 * len(best.outcome.classes))
    limit = next((limit for limit in _LIMITS if bias.limit < limit <= most), None)
    tries = 2 if bias.limit <= _SHORT or len(best.outcome.classes) > 2 else 1
    if bias.size is not None or limit is None or best not in path[-tries:]:
        return None
    idle = len(path) > 1 and (path[-1].size or 0) <= (path[-2].size or 0)
    return None if idle or not loss_of(best) else attrs.evolve(bias, limit=limit)


def _other_thrift(path: Sequence[Round], best: Round) -> CardBias | None:
    tried = [round(round_.bias.thrift, 6) for round_ in path]
    for thrift in (best.bias.thrift / _THRIFT, best.bias.thrift * _THRIFT):
        if round(thrift, 6) not in tried and len(path) < _THRIFTS:
            return attrs.evolve(best.bias, thrift=thrift)
    return None


def _lightest(rounds: Sequence[Round]) -> Round:
    return rounds[cheapest(burdens(rounds, _WORTH))]


def best_card(rounds: Sequence[Round], constant: Round | None = None) -> Round:
    """`points`' `choose`: as `steadiest`, with only the best imitation in the running.

    That is the cheapest, where each condition must save 0.2% of the cost unless there is a `size`.
    It also wins within one standard error of the constant, if it buys no test and its smooth model
    clearly tells risks apart.

    Parameters
    ----------
    rounds
        The rounds, each with a `CardBias`.
    constant
        The round of the constant action.

    Examples
    --------
    >>> from policies import Points, best_card
    >>> Points().loop.choose is best_card
    True
    """
    imitations = list(filter(imitates, rounds))
    best = _lightest(imitations) if imitations else None
    chosen = steadiest([one for one in rounds if one is best or not imitates(one)], constant)
    return best if best and chosen is constant and _deserves_doubt(best, chosen) else chosen


def _deserves_doubt(card: Round, constant: Round) -> bool:
    """Near a constant's cost, a few costly cases decide the validation, while all cases show
    whether risks differ. If they clearly do, cut-offs on those risks have little to lose.
    """
    signal = card.fit and card.fit.figures.get("signal")
    decides = np.count_nonzero(card.outcome.confusion.sum(axis=0).round(6)) > 1
    free = not card.outcome.test_total
    return bool(
        free and decides and (signal or 0) >= _SIGNAL and not clearly_better(constant, card, 1)
    )
