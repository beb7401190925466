"""The `flowchart` policy and its settings."""

from typing import Any, ClassVar

import attrs
import numpy as np

from evaluators import Learned, Problem, Tradeoff
from evaluators.scores import Score
from policies.auto.policy import learned_by
from policies.loop.critics.validation import CrossValidation
from policies.loop.guarantees import Guarantees, Trends, as_trends
from policies.loop.loop import Loop, function
from policies.loop.revisions.gaps import GAPS
from policies.loop.rounds import Steering, Stopping
from policies.loop.steering.stopping import Limits
from policies.loop.training import Critic
from policies.testcost.flowchart import learner
from policies.testcost.flowchart.learner import SIZE, VOCABULARY, ChartBias, ChartSearch
from policies.testcost.flowchart.steering import best_chart, shrinking_charts
from rulelearn import InputError, Vocabulary
from rulelearn.base import checks

_MOST_ROWS = 20_000


def _no_trends(_: Any, __: Any, trends: Trends) -> None:
    if trends:
        raise InputError("flowchart cannot honour monotone; use the policy auto or points")


@attrs.frozen(kw_only=True)
class Flowchart:
    """The policy `flowchart`: a small tree of tests, of least test plus error cost.

    It is a preset of `Loop`, which `loop` gives. It plans with group discounts, delays and prices
    that depend on the case. An attribute without a price is taken to be known from the start.

    Parameters
    ----------
    size
        The most questions. Each counts as one, however many answers it has. None allows 100.
    min_cases
        The fewest training cases that a leaf may decide.
    budget
        The most that any path may spend on tests.
    hidden
        The share of the priced values that a new case will have to buy.
    vocabulary
        The attributes and thresholds to use, with at most 61 cuts.
    gaps
        With `"least-risk"`, a case whose result cannot be had goes on as for some answer, where
        that is cheaper than deciding at once. With `"fail"`, it always stops there.
    monotone
        Not available: a flowchart refuses it.
    steer
        As for a `Loop`. The biases are `ChartBias` objects.
    score
        As for a `Loop`. The search minimises the costs that it implies.
    critic
        As for a `Loop`.
    stop
        As for a `Loop`.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import Flowchart, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Flowchart(size=3), Costs(tests={"odor": 0.1})).fit(X, y)
    >>> model.size_, model.consultation().advice.order
    (1, ('odor',))
    """

    by_name: ClassVar = True
    size: int | None = attrs.field(default=SIZE, validator=learner.valid_size)
    min_cases: int | None = attrs.field(default=None, validator=learner.valid_cases)
    budget: float | None = attrs.field(default=None, validator=learner.valid_budget)
    hidden: float = attrs.field(default=1.0, validator=checks.number(0, 1))
    vocabulary: Vocabulary = attrs.field(default=VOCABULARY, validator=learner.valid_questions)
    gaps: str = attrs.field(default="least-risk", validator=checks.one_of(*GAPS))
    monotone: Trends = attrs.field(default=(), converter=as_trends, validator=_no_trends)
    steer: Steering = attrs.field(default=shrinking_charts, validator=function)
    score: Score = attrs.field(factory=Tradeoff, validator=function)
    critic: Critic = attrs.field(factory=CrossValidation, validator=function)
    stop: Stopping = attrs.field(default=Limits(perfect=False), validator=function)

    @property
    def loop(self) -> Loop:
        """The `Loop` that these settings stand for. It learns the same model."""
        return Loop(
            learner=ChartSearch(),
            bias=ChartBias(
                method="imitation",
                size=self.size,
                min_cases=self.min_cases,
                budget=self.budget,
                vocabulary=self.vocabulary,
                or_missing=self.gaps != "fail",
            ),
            steer=self.steer,
            score=self.score,
            critic=self.critic,
            stop=self.stop,
            choose=best_chart,
            hidden=self.hidden,
            merge=False,
            margin=0,
            max_rows=None if self.min_cases else _MOST_ROWS,  # a sample only estimates the cases
        )

    @property
    def guarantees(self) -> Guarantees:
        """`size` and `min_cases`, for whatever changes the flowchart later."""
        return self.loop.bias.guarantees

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes. A validated constant leads the history."""
        constant = {"method": "constant", "limit": 0, "questions": 0}
        return learned_by(self.loop, problem, rng, CrossValidation(), constant)
