"""The `auto` policy and its settings."""

from typing import Any, ClassVar

import attrs
import numpy as np

from evaluators import ExpectedCost, Learned, Problem, Tradeoff
from evaluators.scores import Score
from policies.auto.choice import steadiest
from policies.auto.critic import ListCritic
from policies.auto.learner import VOCABULARY, CostSearch, ListBias, valid_vocabulary
from policies.auto.steering import falling_charges
from policies.loop.critics.validation import CrossValidation, too_few
from policies.loop.guarantees import Guarantees, Trends, as_trends
from policies.loop.loop import Loop, function
from policies.loop.revisions.gaps import GAPS
from policies.loop.rounds import Steering, Stopping
from policies.loop.steering.stopping import Limits
from policies.loop.steering.strategies import once
from policies.loop.training import Critic
from rulelearn import Rule, Vocabulary, released
from rulelearn.base import checks
from rulelearn.rules import given_rules

_MOST_ROWS = 300_000
_TINY_FOLDS = 4


@released.with_later_fields
@attrs.frozen(kw_only=True)
class Auto:
    """The default policy, `auto`: a short first-match rule list of least expected cost.

    It is a preset of `Loop`, which `loop` gives. With test prices, the cost includes the tests that
    checking the rules would buy, and `is missing` is never used.

    Parameters
    ----------
    size
        The most conditions in the whole list. A set of values is one, and an interval two. Without
        it, the list is the shortest within noise of the cheapest.
    min_cases
        The fewest training cases that a rule, or the default, may decide.
    monotone
        `{attribute: class}`, for two classes. Raising that number, date or boolean, all else equal,
        never moves any case's decision away from that class.
    max_rules
        The most rules, not counting the default.
    max_conditions
        The most conditions in a rule.
    hidden
        The share of the priced values that a new case will have to buy.
    vocabulary
        The conditions to use, with at most 61 cuts.
    start
        Rules to begin from. Locked ones lead the list unchanged; the others are a first guess.
    gaps
        As for a `Loop`.
    steer
        As for a `Loop`. The biases are `ListBias` objects.
    score
        As for a `Loop`. The search minimises the costs that it implies.
    critic
        As for a `Loop`.
    stop
        As for a `Loop`.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Auto, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Auto(size=3)).fit(X, y)
    >>> model.predict(X[:2]).tolist()
    ['edible', 'poisonous']
    """

    by_name: ClassVar = True
    size: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))
    min_cases: int | None = attrs.field(default=None, validator=checks.whole(1, optional=True))
    monotone: Trends = attrs.field(default=(), converter=as_trends)
    max_rules: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))
    max_conditions: int = attrs.field(default=8, validator=checks.whole(1))
    hidden: float = attrs.field(default=1.0, validator=checks.number(0, 1))
    vocabulary: Vocabulary = attrs.field(default=VOCABULARY, validator=valid_vocabulary)
    start: tuple[Rule, ...] = attrs.field(default=(), converter=given_rules)
    gaps: str = attrs.field(default="least-risk", validator=checks.one_of(*GAPS))
    steer: Steering = attrs.field(default=falling_charges, validator=function)
    score: Score = attrs.field(factory=Tradeoff, validator=function)
    critic: Critic = attrs.field(factory=ListCritic, validator=function)
    stop: Stopping = attrs.field(default=Limits(perfect=False), validator=function)

    @property
    def loop(self) -> Loop:
        """The `Loop` that these settings stand for. It learns the same model."""
        return Loop(
            learner=CostSearch(),
            bias=ListBias(
                method="imitation",
                size=self.size,
                min_cases=self.min_cases,
                monotone=self.monotone,
                or_missing=self.gaps != "fail",
                max_rules=self.max_rules,
                max_conditions=self.max_conditions,
                vocabulary=self.vocabulary,
            ),
            steer=self.steer,
            score=self.score,
            critic=self.critic,
            stop=self.stop,
            choose=steadiest,
            start=self.start,
            hidden=self.hidden,
            merge=False,
            margin=0,
            gaps=self.gaps,
            max_rows=None if self.min_cases else _MOST_ROWS,  # a sample only estimates the cases
        )

    @property
    def guarantees(self) -> Guarantees:
        """`size`, `min_cases` and `monotone`, for whatever changes the list later."""
        return self.loop.bias.guarantees

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes. A validated constant leads the history."""
        constant = {"method": "constant", "charge": np.inf}
        return learned_by(self.loop, problem, rng, ListCritic(), constant)


def learned_by(
    loop: Loop, problem: Problem, rng: np.random.Generator, usual: Critic, constant: dict[str, Any]
) -> Learned:
    """The result of a preset whose critic is the `usual` one unless the user gave another.

    A validated constant is round 0, and `constant` overrides parts of its record.
    """
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        run = loop.run(problem, rng)
    learned, first = run.learned(), run.rounds[0]
    if first.final and first.costs is None and too_few(problem):
        estimate = _tiny_estimate(loop, problem, rng) if loop.critic == usual else None
        return attrs.evolve(learned, estimate=estimate)
    if run.constant is None:
        return learned
    return attrs.evolve(learned, history=[run.record(run.constant, 0) | constant, *learned.history])


def _tiny_estimate(loop: Loop, problem: Problem, rng: np.random.Generator) -> ExpectedCost | None:
    """Folds of a few cases are too noisy to choose by, but give an honest, wide interval."""
    if len(problem) < 2 * _TINY_FOLDS:
        return None
    plain: dict[str, Any] = {"steer": once, "choose": None, "constant": False, "gaps": "fail"}
    loop = attrs.evolve(loop, critic=CrossValidation(_TINY_FOLDS), **plain)
    return loop.run(problem, rng).estimate
