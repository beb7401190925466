"""`points`' critic, which spares refitting the smooth model in every fold."""

from typing import Any, ClassVar

import attrs
import numpy as np

from evaluators import Outcome, Problem
from evaluators.outcome import cheapest
from evaluators.sampled import expected_mass
from policies.auto.critic import inferred
from policies.loop.critics.validation import CrossValidation
from policies.loop.training import Critique, Trainer
from rulelearn.base import Codes, Floats


@attrs.frozen
class CardCritic:
    """`points`' critic: `CrossValidation()`, with a short cut for an imitation.

    An imitation is fitted once, on all rows. As in `ListCritic`, its cost is the smooth model's out
    of sample, plus what that model thinks the card loses. The nearer the card is to the constant,
    the more its cost is reckoned from the constant's instead, which is known. With times there is
    no short cut.

    Examples
    --------
    >>> from policies import CardCritic, Points
    >>> Points().loop.critic == CardCritic()
    True
    """

    any_order: ClassVar = True

    def __call__(
        self, trainer: Trainer, problem: Problem, rng: np.random.Generator
    ) -> Critique | Outcome:
        if getattr(trainer.bias, "method", None) == "imitation" and problem.times is None:
            fit = trainer.learn(final=True)
            if (chances := getattr(fit.notes, "unseen", None)) is not None:
                return _estimated(trainer, *trainer.decide(fit, np.arange(len(problem))), chances)
        return CrossValidation()(trainer, problem, rng)


def _estimated(trainer: Trainer, followed: Codes, spent: Floats, chances: Floats) -> Critique:
    whole = trainer.context.stakes.problem
    risks, rows = whole.costs.risks(chances, whole.amounts), np.arange(len(whole))
    mass = expected_mass(whole, chances)
    anchors = cheapest(risks), np.full(len(whole), cheapest(mass @ risks))
    own, best, worst = (mass @ risks[rows, actions] for actions in (followed, *anchors))
    share = min((own - best) / (worst - best), 1) ** 2 if worst > best else 1
    smooth, constant = (inferred(trainer, followed, spent, chances, one) for one in anchors)

    def mixed(first: Any, second: Any, *names: str) -> Any:
        blend = {n: (1 - share) * getattr(first, n) + share * getattr(second, n) for n in names}
        return attrs.evolve(first, **blend)

    outcome = mixed(smooth.outcome, constant.outcome, "confusion", "error_total")
    return attrs.evolve(mixed(smooth, constant, "losses", "costs", "doubt"), outcome=outcome)
