"""The `points` policy and its settings."""

from typing import ClassVar

import attrs
import numpy as np

from evaluators import Learned, Problem, Tradeoff
from evaluators.scores import Score
from policies.auto.learner import VOCABULARY, valid_vocabulary
from policies.auto.policy import learned_by
from policies.loop.guarantees import Guarantees, Trends, as_trends
from policies.loop.loop import Loop, function
from policies.loop.revisions.gaps import GAPS
from policies.loop.rounds import Steering, Stopping
from policies.loop.steering.stopping import Limits
from policies.loop.training import Critic
from policies.points.critic import CardCritic
from policies.points.learner import CardBias, PointSearch, valid_length
from policies.points.start import Given, given_lines
from policies.points.steering import best_card, growing_cards
from rulelearn import Rule, Vocabulary
from rulelearn.base import Label, checks, plain, warn
from rulelearn.scorecards import MOST_CONDITIONS

_MOST_ROWS = 50_000


@attrs.frozen(kw_only=True)
class Points:
    """The policy `points`: a `Scorecard` of least expected cost.

    It is a preset of `Loop`, which `loop` gives. With test prices, the cost includes the tests that
    a consultation would buy, and `is missing` is never used.

    Parameters
    ----------
    size
        The most conditions on the whole card. A set of values is one, and an interval two. Without
        it, the card grows while that pays, up to 30, or with many classes three for each.
    min_cases
        The fewest training cases that a line may hold for.
    monotone
        `{attribute: class}`, for two classes. Raising that number, date or boolean, all else equal,
        never moves any case's total or decision away from that class.
    max_conditions
        The most conditions in a line: 1, 2 or 3.
    toward
        With two classes, the one that more points lead to. It defaults to that of a `Scorecard`
        given as `start`, or else to the class that is costlier to miss, or else to the rarer.
    hidden
        The share of the priced values that a new case will have to buy.
    vocabulary
        The conditions to use, with at most 61 cuts.
    start
        Lines to begin from, or a `Scorecard`. Locked ones stay unchanged; the others are a first
        guess. A `Rule` counts as a line for its class, whose points are learned.
    gaps
        With `"least-risk"`, conditions say `or missing` where that is safer. With `"fail"`, a gap
        fails every condition but `is missing`.
    steer
        As for a `Loop`. The biases are `CardBias` objects.
    score
        As for a `Loop`. The lines and the cut-offs follow the costs that it implies.
    critic
        As for a `Loop`.
    stop
        As for a `Loop`.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Points, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Points(size=3)).fit(X, y)
    >>> model.predict(X[:2]).tolist()
    ['edible', 'poisonous']
    """

    by_name: ClassVar = True
    size: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))
    min_cases: int | None = attrs.field(default=None, validator=checks.whole(1, optional=True))
    monotone: Trends = attrs.field(default=(), converter=as_trends)
    max_conditions: int = attrs.field(default=MOST_CONDITIONS, validator=valid_length)
    toward: Label | None = attrs.field(default=None, converter=plain)
    hidden: float = attrs.field(default=1.0, validator=checks.number(0, 1))
    vocabulary: Vocabulary = attrs.field(default=VOCABULARY, validator=valid_vocabulary)
    start: Given = attrs.field(default=(), converter=given_lines)
    gaps: str = attrs.field(default="least-risk", validator=checks.one_of(*GAPS))
    steer: Steering = attrs.field(default=growing_cards, validator=function)
    score: Score = attrs.field(factory=Tradeoff, validator=function)
    critic: Critic = attrs.field(factory=CardCritic, validator=function)
    stop: Stopping = attrs.field(default=Limits(perfect=False), validator=function)

    @property
    def loop(self) -> Loop:
        """The `Loop` that these settings stand for. It learns the same model."""
        return Loop(
            learner=PointSearch(),
            bias=CardBias(
                method="imitation",
                size=self.size,
                min_cases=self.min_cases,
                monotone=self.monotone,
                max_conditions=self.max_conditions,
                vocabulary=self.vocabulary,
                start=self.start,
                toward=self.toward,
                or_missing=self.gaps != "fail",
            ),
            steer=self.steer,
            score=self.score,
            critic=self.critic,
            stop=self.stop,
            choose=best_card,
            hidden=self.hidden,
            merge=False,
            margin=0,
            max_rows=None if self.min_cases else _MOST_ROWS,  # a sample only estimates the cases
        )

    @property
    def guarantees(self) -> Guarantees:
        """`size`, `min_cases` and `monotone`, for whatever changes the card later."""
        return self.loop.bias.guarantees

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes. A validated constant leads the history."""
        given = self.start if isinstance(self.start, tuple) else ()
        for rule in (one for one in given if isinstance(one, Rule) and one.locked):
            warn(f"`{rule}` stays as a line of points, which other lines can outweigh")
        return learned_by(self.loop, problem, rng, CardCritic(), {"method": "constant", "limit": 0})
