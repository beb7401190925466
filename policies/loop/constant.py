"""The candidate that every learned model has to beat: one action for every case."""

from typing import Any

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import cheapest
from evaluators.scores import beats, scored
from policies.loop.learning import Context
from policies.loop.revisions import defaults
from rulelearn import RuleSet


def constant_model(learner: Any, bias: Any, context: Context) -> Any:
    rules, own = constant_rules(context, bias), getattr(learner, "constant", None)
    return own(bias, context, rules.default) if callable(own) else rules


def constant_rules(context: Context, bias: Any) -> RuleSet:
    """The locked rules, and the default that scores best after them or that the bias names."""
    whole = context.whole
    locked = [rule for rule in context.start if rule.locked]
    rules = RuleSet(locked, whole.actions[0], whole.actions, caution=whole.caution)
    if (named := defaults.named(getattr(bias, "default", None))) is not None:
        return rules.with_default(named)
    deciders = rules.decide(whole.cases)
    options = [rules.with_default(action) for action in whole.actions]
    outcomes = [whole.outcome(option.verdicts[deciders]) for option in options]
    scores = [scored(context.score, outcome) for outcome in outcomes]
    costs = np.array([outcome.total for outcome in outcomes])
    best = [place for place, score in enumerate(scores) if not beats(max(scores), score)]
    return options[best[cheapest(costs[best])]]


@attrs.frozen
class Given:
    """A learner that learns nothing."""

    model: Any

    def __call__(self, problem: Problem, bias: Any, held: Any, rng: np.random.Generator) -> Any:
        return self.model
