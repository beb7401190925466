"""The `auto` policy and its settings."""

import attrs
import numpy as np

from evaluators import Learned, Problem, Tradeoff
from evaluators.scores import Score
from policies.auto.critic import ListCritic
from policies.auto.learner import VOCABULARY, CostSearch, ListBias, valid_vocabulary
from policies.auto.steering import falling_charges, steadiest
from policies.loop.loop import Loop, function
from policies.loop.rounds import Steering, Stopping
from policies.loop.steering.stopping import Limits
from policies.loop.training import Critic
from rulelearn import Rule, Vocabulary, released
from rulelearn.base import checks
from rulelearn.rules import given_rules

_MOST_ROWS = 300_000


@released.with_later_fields
@attrs.frozen(kw_only=True)
class Auto:
    """The default policy, `auto`: a short first-match rule list of least expected cost.

    It is a preset of `Loop`, which `loop` gives. With test prices, the cost includes the tests that
    checking the rules would buy, and `is missing` is never used.

    Parameters
    ----------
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
    >>> model = PolicyClassifier(Auto(max_rules=3)).fit(X, y)
    >>> model.predict(X[:2]).tolist()
    ['edible', 'poisonous']
    """

    max_rules: int = attrs.field(default=19, validator=checks.whole(0))
    max_conditions: int = attrs.field(default=8, validator=checks.whole(1))
    hidden: float = attrs.field(default=1.0, validator=checks.number(0, 1))
    vocabulary: Vocabulary = attrs.field(default=VOCABULARY, validator=valid_vocabulary)
    start: tuple[Rule, ...] = attrs.field(default=(), converter=given_rules)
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
            max_rows=_MOST_ROWS,
        )

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes. A validated constant leads the history."""
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1):
            run = self.loop.run(problem, rng)
        learned, first = run.learned(), run.rounds[0]
        if run.constant is None or (first.bias.method == "direct" and first.final):
            return learned
        constant = run.record(run.constant, 0) | {"method": "constant", "charge": np.inf}
        return attrs.evolve(learned, history=[constant, *learned.history])
