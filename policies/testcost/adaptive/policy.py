"""`adaptive`: fit several models of how tests and classes go together, and weigh them."""

import attrs
import numpy as np

from evaluators import Learned, Problem
from policies.testcost.adaptive.model.mixture import MAX_DEPTH
from policies.testcost.adaptive.sample import sample_of, subsample
from policies.testcost.adaptive.weighing import Weighing
from policies.testcost.bayes.policy import Bayes
from rulelearn.base import checks

_CELLS, _LEAST_ROWS, _MOST_ROWS = 2_000_000, 2000, 20_000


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
        priors = problem.totals / problem.totals.sum()
        most = int(np.clip(_CELLS // max(len(problem.schema), 1), _LEAST_ROWS, _MOST_ROWS))
        rows = subsample(problem, most, rng)
        if not len(sample_of(rows, priors)[1].places) or np.count_nonzero(priors) < 2:
            return attrs.evolve(Bayes().learn(problem, rng), reason="nothing tells cases apart")
        weighing = Weighing(priors, self.depth, rng)
        run = weighing.loop.run(rows, np.random.default_rng(0))  # its parts draw from `rng`
        history = [
            {"model": m.name, "states": len(m.labels), "log_loss": r.outcome.cost, "weight": weight}
            for m, r, weight in zip(weighing.members, run.rounds, run.chosen.bias, strict=False)
        ]
        return Learned(run.model, history, "every model was weighed")
