"""`auto`'s steering, and its choice among the rounds."""

import math
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING

import attrs
import numpy as np

from evaluators.outcome import cheapest, regrets
from policies.auto.learner import ListBias
from policies.loop.learning import Context
from policies.loop.rounds import Round, clearly_better

if TYPE_CHECKING:
    from policies.auto.table import Table

_WORTH = 0.001  # the share of the cost that a condition must save, with two classes
_NOISE, _UPSET = 0.5, 1.5  # standard errors: to justify a longer list, and to beat an imitation
_CRISP = 0.1  # a list that loses less than this share of the constant's loss has found a concept
_REASONS = {
    "constant": "no rule list validated better than a constant",
    "labels": "no longer list validated clearly cheaper",
    "imitation": "no further rule follows the smooth model clearly closer",
    "direct": "no further rule pays; too few cases to validate",
}


def falling_charges(
    history: Sequence[Round], context: Context, constant: Round | None = None
) -> Generator[ListBias, None, str | None]:
    """`auto`'s steering: halve the charge while longer lists pay, imitating and then on the labels.

    Parameters
    ----------
    history
        The rounds so far, each with a `ListBias`.
    context
        The loop's `Context`.
    constant
        The round of the constant action.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Auto, PolicyClassifier, falling_charges
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 40}), ["edible", "poisonous"] * 40
    >>> def only_imitation(history, context, constant):
    ...     biases = falling_charges(history, context, constant)
    ...     return [bias for bias in biases if bias.method == "imitation"]
    >>> PolicyClassifier(Auto(steer=only_imitation)).fit(X, y).history_["charge"].tolist()[1:3]
    [0.625, 0.3125]
    """
    from policies.auto.table import table_of

    last, best = history[-1].bias, steadiest(history, constant)
    table = table_of(last, context)
    if not len(table.rows):
        return "the locked rules decide every case"
    path = [round_ for round_ in history if round_.bias.method == last.method]
    lost = _lost(max(history, key=lambda round_: round_.score), context)
    chance = math.sqrt(table.unit * lost)  # about what a condition can gain by luck
    lowest, lower = _lowest(history, best, table, lost, context), None
    past = _past_best(path, history, noisy=last.charge < chance)
    if last.method != "direct" and last.charge > 1.1 * lowest and not past:
        lower = next((one for one in table.charges(last.method) if one < last.charge), None)
    if lower is not None:
        yield attrs.evolve(last, charge=max(lower, lowest))
    elif last.method == "imitation":
        yield attrs.evolve(last, method="labels", charge=None)
    return _REASONS["constant" if best is constant else best.bias.method]


def _lowest(
    history: Sequence[Round], best: Round, table: "Table", lost: float, context: Context
) -> float:
    """The charge below which conditions would not be worth reading, or would follow noise.

    On noisy labels a good imitation is hard to beat, so they get only the charges above chance.
    """
    if table.many_values:
        return 0.0
    if not any(map(_imitates, history)):
        return _worth(best) * lost
    regret = table.sample.regret
    if _imitates(best) and _size(best) and not _imitates(history[-1]) and lost > _CRISP * regret:
        whole = context.stakes.problem
        taken = best.rules.verdicts[best.rules.decide(whole.cases)]
        if whole.mass @ regrets(whole.matrix)[whole.labels, taken] > _CRISP * lost:
            return math.sqrt(table.unit * lost)
    return 1.3 * _worth(best) * math.sqrt(max(lost * regret, 0.0))


def _past_best(path: Sequence[Round], history: Sequence[Round], *, noisy: bool) -> bool:
    """Whether longer lists are unlikely to win: the last two stayed at the size limit, or are well
    behind a shorter imitation, or each did worse at charges so low as to be `noisy`.
    """
    if len(path) < 3 or (_imitates(path[-1]) and path[-1].bias.size is None):
        return False
    burdens, limit = _burdens(path), path[-1].bias.size
    if limit is not None and all(_size(one) >= limit for one in path[-3:]):
        return True
    rivals = [one for one in history if one not in path and 0 < _size(one) <= _size(path[-2])]
    if all(any(clearly_better(one, late, 2) for one in rivals) for late in path[-2:]):
        return True
    return noisy and bool(min(burdens) + 1e-9 < burdens[-2] < burdens[-1] - 1e-9)


def _lost(round_: Round, context: Context) -> float:
    """What a round lost to a perfect model on all rows, in the costs that the score implies."""
    stakes, outcome = context.stakes, round_.outcome
    if round_.losses is not None and stakes.unit:
        lost = round_.losses.sum() / stakes.unit
    else:
        errors = (outcome.confusion * regrets(stakes.problem.matrix)).sum()
        lost = errors + stakes.tests * outcome.test_total
    return float(lost * context.whole.totals.sum() / outcome.cases)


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
    imitations = [round_ for round_ in rounds if _imitates(round_)]
    path = [round_ for round_ in rounds if not _imitates(round_)]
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
    if constant and _loss(own) < _CRISP * _loss(constant):
        return [own, *imitations][cheapest(_burdens([own, *imitations]))]
    return own if clearly_better(own, imitation, _UPSET) else imitation


def _imitates(round_: Round) -> bool:
    return round_.bias.method == "imitation"


def _loss(round_: Round) -> float:
    return math.inf if round_.losses is None else float(round_.losses.sum())


def _size(round_: Round) -> int:
    return sum(len(rule.conditions) for rule in round_.rules.rules)


def _worth(round_: Round) -> float:
    """The share of the cost that a condition must save."""
    classes = len(round_.outcome.classes)
    return _WORTH / max(classes - 1, 1) if round_.bias.size is None else 0.0


def _burdens(rounds: Sequence[Round]) -> np.ndarray:
    """The log of each round's loss, plus what its conditions must be worth.

    A loss is counted from the best round's, if the critic gave no losses by row.
    """
    top = max(rounds, key=lambda round_: round_.score)
    if top.losses is None:
        return -np.array([round_.score for round_ in rounds])
    least = max(top.losses.sum() / top.outcome.cases, 0.0)
    losses = np.array([least + top.score - round_.score for round_ in rounds])
    logs = np.log(losses + (1e-6 * losses[np.isfinite(losses)].max(initial=0) or math.ulp(1)))
    return logs + [_worth(round_) * _size(round_) for round_ in rounds]


def _shortest(rounds: Sequence[Round], noise: float) -> Round:
    """The shortest that the lightest round does not beat by more than noise.

    Among equals the middle one wins, which is the least sensitive to refitting; but the last if
    they lose nothing, so that the refit may learn the rarest exception too.
    """
    best = rounds[cheapest(_burdens(rounds))]
    if best.outcome.accuracy == 1 if best.losses is None else not best.losses.any():
        return next(one for one in reversed(rounds) if not clearly_better(best, one, 0))
    close = [one for one in rounds if not clearly_better(best, one, noise)]
    best = min(close, key=lambda one: (_size(one), -round(one.score / (abs(best.score) or 1), 9)))
    equals = [
        one for one in close if _size(one) == _size(best) and not clearly_better(best, one, 0)
    ]
    return equals[(len(equals) - 1) // 2 if equals[0].step else 0]
