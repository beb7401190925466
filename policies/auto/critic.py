"""`auto`'s critic, which spares refitting the smooth model in every fold."""

from typing import ClassVar

import attrs
import numpy as np

from evaluators import Outcome, Problem
from evaluators.outcome import cheapest, regrets
from evaluators.sampled import expected_mass
from policies.loop.critics.validation import CrossValidation
from policies.loop.learning import Fit
from policies.loop.training import Critique, Trainer
from rulelearn.base import Codes, Floats

_UNDERRATED = 1.25  # a smooth model underrates what a list loses by departing from it


@attrs.frozen
class ListCritic:
    """`auto`'s critic: `CrossValidation()`, with a short cut for an imitation.

    With two classes, an imitation is fitted once, on all rows. It is expected to do as its smooth
    model did out of sample, plus what that model thinks is lost by following the list in its place.
    That model's folds keep groups whole. With times there is no short cut, as it saw later rows.

    Examples
    --------
    >>> from policies import Auto, ListCritic
    >>> Auto().loop.critic == ListCritic()
    True
    """

    any_order: ClassVar = True

    def __call__(
        self, trainer: Trainer, problem: Problem, rng: np.random.Generator
    ) -> Critique | Outcome:
        from policies.auto.table import table_of

        imitating = getattr(trainer.bias, "method", None) == "imitation"
        if (
            imitating
            and problem.times is None
            and len(problem.classes) == 2
            and (table := table_of(trainer.bias, trainer.context)).teachable
        ):
            fit = trainer.learn(final=True)
            if fit.notes is not None:  # the constant has none
                return _estimated(trainer, fit, table.rows)
        return CrossValidation()(trainer, problem, rng)


def _estimated(trainer: Trainer, fit: Fit, rows: np.ndarray) -> Critique:
    """`rows` are those that the teacher saw. Locked rules decide the others, and count as seen."""
    whole, stakes = trainer.context.whole, trainer.context.stakes
    followed, spent = trainer.decide(fit, np.arange(len(whole)))
    chances, taught = np.eye(len(whole.classes))[whole.labels], followed.copy()
    chances[rows] = fit.notes.unseen
    taught[rows] = cheapest(stakes.problem.costs.risks(chances, whole.amounts)[rows])
    return inferred(trainer, followed, spent, chances, taught)


def inferred(
    trainer: Trainer, followed: Codes, spent: Floats, chances: Floats, taught: Codes
) -> Critique:
    """The actions that were `followed`, judged from others that never saw their rows.

    Those `taught` count at their real cost, and the difference at what `chances` expect of it.
    """
    whole, stakes = trainer.context.whole, trainer.context.stakes
    everyone, costs = np.arange(len(whole)), stakes.problem.costs
    risks = costs.risks(chances, whole.amounts)
    lost = regrets(costs.losses(whole.labels, whole.amounts))[everyone, taught]
    mass = expected_mass(whole, chances)
    departures = risks[everyone, followed] - risks[everyone, taught]
    lost += _UNDERRATED * departures * (mass / whole.mass)
    lost += stakes.tests * spent
    outcome, actions = whole.outcome(taught, spent), np.eye(len(whole.actions))
    changes = actions[followed] - actions[taught]
    extra = _UNDERRATED * (whole.costs.risks(chances, whole.amounts) * changes).sum(axis=1) * mass
    paid = whole.costs.losses(whole.labels, whole.amounts)[everyone, taught] + spent
    outcome = attrs.evolve(
        outcome,
        confusion=outcome.confusion + chances.T @ (changes * mass[:, None]),
        error_total=outcome.error_total + extra.sum(),
    )
    doubt = abs(extra.sum()) / outcome.cases / 2
    return Critique(outcome, stakes.unit * lost * whole.mass, paid * whole.mass + extra, doubt)
