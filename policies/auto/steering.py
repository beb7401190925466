"""`auto`'s steering, and its choice among the rounds."""

from collections.abc import Generator, Sequence

import attrs
import numpy as np

from evaluators.outcome import regrets
from evaluators.scores import beats
from policies.auto.learner import ListBias
from policies.loop.learning import Context
from policies.loop.rounds import Round, clearly_better

_REASONS = {
    "constant": "no rule list validated better than a constant",
    "labels": "the size with the least validated cost",
    "imitation": "no further rule follows the smooth model closer",
    "direct": "no further rule pays; too few cases to validate",
}


def falling_charges(
    history: Sequence[Round], context: Context, constant: Round | None = None
) -> Generator[ListBias, None, str | None]:
    """`auto`'s steering: halve the charge until the score has twice got worse, then imitate.

    The imitation is tried on up to 5,000 rows, unless the best list is nearly perfect.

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
    >>> def no_imitation(history, context, constant):
    ...     biases = falling_charges(history, context, constant)
    ...     return [bias for bias in biases if bias.method == "labels"]
    >>> PolicyClassifier(Auto(steer=no_imitation)).fit(X, y).history_["charge"].tolist()[1:4]
    [5.0, 2.5, 1.25]
    """
    from policies.auto.table import table_of

    last, best = history[-1].bias, steadiest(history, constant)
    table = table_of(last, context)
    if not len(table.rows):
        return "the locked rules decide every case"
    if last.method == "labels":
        scores = [round_.score for round_ in (constant, *history) if round_]
        lower = [charge for charge in table.charges if charge < last.charge]
        worse = len(scores) > 3 and beats(max(scores), scores[-2]) and beats(*scores[-2:])
        if lower and not worse:
            yield attrs.evolve(last, charge=lower[0])
        elif table.teachable and _lost(best, context) > 0.01 * table.sample.regret > 0:
            yield attrs.evolve(last, method="imitation")
    return _REASONS["constant" if best is constant else best.bias.method]


def _lost(round_: Round, context: Context) -> float:
    """What a round lost to a perfect model, in the costs that the score implies."""
    stakes, outcome = context.stakes, round_.outcome
    if round_.losses is not None and stakes.unit:
        return float(round_.losses.sum() / stakes.unit)
    errors = (outcome.confusion * regrets(stakes.problem.matrix)).sum()
    return (
        float(errors + stakes.tests * outcome.test_total)
        * context.whole.totals.sum()
        / outcome.cases
    )


def steadiest(rounds: Sequence[Round], constant: Round | None = None) -> Round:
    """`auto`'s `choose`: the best round, but an imitation unless that is clearly worse.

    An imitation varies least from sample to sample. Among equal scores the middle round wins, which
    is the least sensitive to refitting; but the last if they lose nothing, so that the refit may
    learn the rarest exception too.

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
    imitations = [round_ for round_ in rounds if round_.bias.method == "imitation"]
    path = [round_ for round_ in rounds if round_ not in imitations]
    if constant and not (rounds[0].bias.method == "direct" and rounds[0].final):
        path.insert(0, constant)
    if not (path and imitations):
        return _middle_best(path or imitations)
    best, imitation = _middle_best(path), _middle_best(imitations)
    tied = not beats(best.score, imitation.score) and not beats(imitation.score, best.score)
    return best if tied or clearly_better(best, imitation, 1) else imitation


def _middle_best(rounds: Sequence[Round]) -> Round:
    scores = np.array([round_.score for round_ in rounds])
    noise = 1e-9 * np.abs(scores[np.isfinite(scores)]).max(initial=0)
    equals = [round_ for round_ in rounds if round_.score >= scores.max() - noise]
    last = equals[-1]
    perfect = last.outcome.accuracy == 1 if last.losses is None else not last.losses.any()
    return last if perfect else equals[(len(equals) - 1) // 2]
