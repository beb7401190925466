"""Learning naive Bayes by counting: Yang's csNB, and his lazy and exacting baselines."""

import attrs
import numpy as np

from evaluators import Learned, Problem
from evaluators.sampled import as_sampled
from policies.testcost.bayes.naive import BUYING, NaiveBayes
from rulelearn.base import Codes, Floats, checks
from rulelearn.data.bins import UNKNOWN, all_entropy_cuts, bin_count, binned


@attrs.frozen(kw_only=True)
class Bayes:
    """Naive Bayes that buys tests, from Yang et al. (2006).

    Parameters
    ----------
    buy
        `"useful"` buys a test whose expected saving is above its price (csNB). `"nothing"` never
        buys (LNB), and `"everything"` buys all that it can (ENB).
    smoothing
        What is added to the count of every value in every class. 1 is Laplace's rule.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import Bayes, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Bayes(), Costs(tests={"odor": 0.1})).fit(X, y)
    >>> model.consultation().advice.order
    ('odor',)
    """

    buy: str = attrs.field(default="useful", validator=checks.one_of(*BUYING))
    smoothing: float = attrs.field(default=1.0, validator=checks.number(0))

    @property
    def skip_checks(self) -> tuple[str, ...]:
        """The checks of `check_policy` that it is not meant to pass."""
        return ("heeds_prices",) if self.buy == "everything" else ()

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        problem.refuse_row_costs("naive Bayes")
        sampled = as_sampled(problem)
        cuts = all_entropy_cuts(problem.cases, problem.labels, sampled.weights)
        bins = binned(problem.cases, cuts)
        sizes = map(bin_count, problem.schema, cuts)
        tables = [self._table(sampled, bins[:, place], size) for place, size in enumerate(sizes)]
        priors = (problem.totals / problem.totals.sum()).tolist()
        model = NaiveBayes(priors, cuts, tables, problem.matrix, self.buy)
        return Learned(model, reason="every value was counted")

    def _table(self, problem: Problem, bins: Codes, size: int) -> Floats:
        """A class in which the attribute was never seen gets equal chances."""
        counts = problem.tally(bins - UNKNOWN, size + 1)[1:] + self.smoothing
        counts[:, ~counts.any(axis=0)] = 1
        return counts / counts.sum(axis=0)
