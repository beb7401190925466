"""Learning naive Bayes by counting: Yang's csNB, and his lazy and exacting baselines."""

import attrs
import numpy as np

from evaluators import Learned, Problem
from policies.testcost.bayes.naive import BUYING, NaiveBayes
from rulelearn.base import Codes, Floats, checks
from rulelearn.data.bins import UNKNOWN, all_entropy_cuts, bin_count, binned


@attrs.frozen(kw_only=True)
class Bayes:
    """Naive Bayes that will `buy` the "useful" tests (csNB), "nothing" (LNB) or "everything" (ENB).

    `smoothing` is added to the count of every value in every class; 1 is Laplace's rule.
    """

    buy: str = attrs.field(default="useful", validator=checks.one_of(*BUYING))
    smoothing: float = attrs.field(default=1.0, validator=checks.number(0))

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        problem.refuse_row_costs("naive Bayes")
        cuts = all_entropy_cuts(problem.cases, problem.labels, problem.weights)
        bins = binned(problem.cases, cuts)
        sizes = map(bin_count, problem.schema, cuts)
        tables = [self._table(problem, bins[:, place], size) for place, size in enumerate(sizes)]
        priors = (problem.totals / problem.totals.sum()).tolist()
        model = NaiveBayes(priors, cuts, tables, problem.matrix, self.buy)
        return Learned(model, reason="every value was counted")

    def _table(self, problem: Problem, bins: Codes, size: int) -> Floats:
        """A class in which the attribute was never seen gets equal chances."""
        counts = problem.tally(bins - UNKNOWN, size + 1)[1:] + self.smoothing
        counts[:, ~counts.any(axis=0)] = 1
        return counts / counts.sum(axis=0)
