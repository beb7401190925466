"""`auto`'s steering: which charge to try next, and when to stop."""

import math
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING

import attrs

from evaluators.outcome import regrets
from policies.auto.choice import CRISP, burdens, imitates, steadiest, worth
from policies.auto.learner import ListBias
from policies.loop.learning import Context
from policies.loop.rounds import Round, clearly_better

if TYPE_CHECKING:
    from policies.auto.table import Table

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
    # Worse lists say nothing of a first guess, until its conditions are cheap enough to pay.
    untried = 2 * last.charge * sum(len(box) for box, _ in table.settings.start) > lost
    past = _past_best(path, history, noisy=last.charge < chance and not untried)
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
    if not any(map(imitates, history)):
        return worth(best) * lost
    regret = table.sample.regret
    if imitates(best) and best.rules.size and not imitates(history[-1]) and lost > CRISP * regret:
        whole = context.stakes.problem
        taken = best.rules.predict(whole.cases)
        if whole.mass @ regrets(whole.matrix)[whole.labels, taken] > CRISP * lost:
            return math.sqrt(table.unit * lost)
    return 1.3 * worth(best) * math.sqrt(max(lost * regret, 0.0))


def _past_best(path: Sequence[Round], history: Sequence[Round], *, noisy: bool) -> bool:
    """Whether longer lists are unlikely to win: the last two stayed at the size limit, or are well
    behind a shorter imitation, or each did worse at charges so low as to be `noisy`.
    """
    if len(path) < 3 or (imitates(path[-1]) and path[-1].bias.size is None):
        return False
    loads, limit = burdens(path), path[-1].bias.size
    if limit is not None and all(one.rules.size >= limit for one in path[-3:]):
        return True
    rivals = [
        one for one in history if one not in path and 0 < one.rules.size <= path[-2].rules.size
    ]
    if all(any(clearly_better(one, late, 2) for one in rivals) for late in path[-2:]):
        return True
    return noisy and bool(min(loads) + 1e-9 < loads[-2] < loads[-1] - 1e-9)


def _lost(round_: Round, context: Context) -> float:
    """What a round lost to a perfect model on all rows, in the costs that the score implies."""
    stakes, outcome = context.stakes, round_.outcome
    if round_.losses is not None and stakes.unit:
        lost = round_.losses.sum() / stakes.unit
    else:
        errors = (outcome.confusion * regrets(stakes.problem.matrix)).sum()
        lost = errors + stakes.tests * outcome.test_total
    return float(lost * context.whole.totals.sum() / outcome.cases)
