"""`adaptive`: fit several models of how tests and classes go together, and weigh them."""

import attrs
import numpy as np

from evaluators import Learned, Problem
from policies.testcost.adaptive.fitting import moved, weighed
from policies.testcost.adaptive.model.mixture import MAX_DEPTH
from policies.testcost.bayes.policy import Bayes
from rulelearn import released
from rulelearn.base import checks

_WEIGHED = "every model was weighed"


@released.with_later_fields
@attrs.frozen(kw_only=True)
class Adaptive:
    """A test buyer that allows for correlated tests, and plans several tests ahead.

    It fits naive Bayes models, clusters within each class and forests. Each is weighed by how it
    predicts held-out rows that have values hidden at random.

    Parameters
    ----------
    depth
        The most tests that it looks ahead, from 1 to 12.
    opening
        Whether to search a tree of first tests, for cases that have had none, and to follow it if
        that is cheaper. With a `depth` of 1 there is no such tree.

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
    opening: bool = attrs.field(default=True, validator=checks.flag)

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        problem.refuse_row_costs("adaptive")
        ordered = problem.in_order()
        if (found := weighed(ordered, self.depth, rng)) is None:
            return attrs.evolve(Bayes().learn(problem, rng), reason="nothing tells cases apart")
        mixture, gain = found.mixture, ""
        if self.opening and self.depth > 1 and problem.tariff.for_sale.any():
            from policies.testcost.adaptive.openings import with_opening  # loads numba

            mixture, saved = with_opening(mixture, ordered, rng)
            gain = f", and a tree of first tests saves {saved:.1%}" if mixture.opening else ""
        return Learned(moved(mixture, ordered, problem), found.history, _WEIGHED + gain)
