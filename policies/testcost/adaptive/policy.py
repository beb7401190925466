"""`adaptive`: fit several models of how tests and classes go together, and weigh them."""

import attrs
import numpy as np

from evaluators import Learned, Problem
from policies.testcost.adaptive.fitting import weighed
from policies.testcost.adaptive.model.mixture import MAX_DEPTH
from policies.testcost.bayes.policy import Bayes
from rulelearn.base import checks


@attrs.frozen(kw_only=True)
class Adaptive:
    """A test buyer that allows for correlated tests, and plans several tests ahead.

    It fits naive Bayes models, clusters within each class and forests. Each is weighed by how it
    predicts held-out rows that have values hidden at random.

    Parameters
    ----------
    depth
        The most tests in a plan, from 1 to 12.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import Adaptive, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Adaptive(depth=2), Costs(tests={"odor": 0.1})).fit(X, y)
    >>> model.consultation().advice.order
    ('odor',)
    """

    depth: int = attrs.field(default=4, validator=[checks.whole(1), checks.number(1, MAX_DEPTH)])

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        problem.refuse_row_costs("adaptive")
        if (found := weighed(problem, self.depth, rng)) is None:
            return attrs.evolve(Bayes().learn(problem, rng), reason="nothing tells cases apart")
        return Learned(found.mixture, found.history, "every model was weighed")
