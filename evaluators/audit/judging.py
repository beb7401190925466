"""An outcome that keeps its rows, and so has intervals."""

from evaluators.outcome import Outcome
from evaluators.problem import Problem
from evaluators.uncertainty import Decisions
from rulelearn.base import Codes, Floats


def judged(problem: Problem, predictions: Codes, spent: Floats | None = None) -> Outcome:
    """As `problem.outcome`, which keeps only totals because learners make very many."""
    rows = problem.labels, predictions, problem.weights, problem.amounts, spent
    sampled = problem.importance, problem.sampling
    includes_tests = spent is not None if problem.tariff.for_sale.any() else None
    return Outcome.with_rows(Decisions.of(problem.costs, *rows, *sampled), includes_tests)
