"""`auto`'s choice among its rounds."""

import math
from collections.abc import Sequence

import numpy as np

from evaluators.outcome import cheapest
from policies.loop.rounds import Round, clearly_better

_WORTH = 0.001  # the share of the cost that a condition must save, with two classes
_NOISE, _UPSET = 0.5, 1.5  # standard errors: to justify a longer list, and to beat an imitation
CRISP = 0.1  # a list that loses less than this share of the constant's loss has found a concept


def steadiest(rounds: Sequence[Round], constant: Round | None = None) -> Round:
    """`auto`'s `choose`: the shortest list within noise of the cheapest.

    Of the lists fitted to the labels, it takes the shortest within half a standard error of the
    best. An imitation varies less from sample to sample, so it wins unless that list is better by
    1.5 standard errors, or is nearly perfect. Where no imitation beats the constant, a gain on the
    labels is probably luck, and must be of three standard errors.

    Parameters
    ----------
    rounds
        The rounds, each with a `ListBias`.
    constant
        The round of the constant action.

    Examples
    --------
    >>> from policies import Auto, steadiest
    >>> Auto().loop.choose is steadiest
    True
    """
    imitations = [round_ for round_ in rounds if imitates(round_)]
    path = [round_ for round_ in rounds if not imitates(round_)]
    if constant and not (rounds[0].bias.method == "direct" and rounds[0].final):
        path.insert(0, constant)
    if not imitations:
        return _shortest(path, _NOISE)
    imitation = imitations[-1] if imitations[-1].final else _shortest(imitations, 0)
    if not path:
        return imitation
    own = _shortest(path, _NOISE)
    if constant and not clearly_better(imitation, constant, 0):
        return own if clearly_better(own, constant, 2 * _UPSET) else constant
    if constant and loss_of(own) < CRISP * loss_of(constant):
        return [own, *imitations][cheapest(burdens([own, *imitations]))]
    return own if clearly_better(own, imitation, _UPSET) else imitation


def imitates(round_: Round) -> bool:
    return round_.bias.method == "imitation"


def loss_of(round_: Round) -> float:
    return math.inf if round_.losses is None else float(round_.losses.sum())


def worth(round_: Round, share: float = _WORTH) -> float:
    """The share of the cost that a condition must save."""
    classes = len(round_.outcome.classes)
    return share / max(classes - 1, 1) if round_.bias.size is None else 0.0


def burdens(rounds: Sequence[Round], share: float = _WORTH) -> np.ndarray:
    """The log of each round's loss, plus what its conditions must be worth.

    A loss is counted from the best round's, if the critic gave no losses by row.
    """
    top = max(rounds, key=lambda round_: round_.score)
    if top.losses is None:
        return -np.array([round_.score for round_ in rounds])
    least = max(top.losses.sum() / top.outcome.cases, 0.0)
    losses = np.array([least + top.score - round_.score for round_ in rounds])
    logs = np.log(losses + (1e-6 * losses[np.isfinite(losses)].max(initial=0) or math.ulp(1)))
    return logs + [worth(round_, share) * round_.size for round_ in rounds]


def _shortest(rounds: Sequence[Round], noise: float) -> Round:
    """The shortest that the lightest round does not beat by more than noise.

    Among equals the middle one wins, which is the least sensitive to refitting; but the last if
    they lose nothing, so that the refit may learn the rarest exception too.
    """
    best = rounds[cheapest(burdens(rounds))]
    if best.outcome.accuracy == 1 if best.losses is None else not best.losses.any():
        return next(one for one in reversed(rounds) if not clearly_better(best, one, 0))
    close = [one for one in rounds if not clearly_better(best, one, noise)]
    best = min(close, key=lambda one: (one.size, -round(one.score / (abs(best.score) or 1), 9)))
    equals = [one for one in close if one.size == best.size and not clearly_better(best, one, 0)]
    return equals[(len(equals) - 1) // 2 if equals[0].step else 0]
