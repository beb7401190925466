"""The outcome of any model's predictions, given as labels."""

from typing import Any

import numpy as np

from evaluators.costs import CostMatrix, Costs
from evaluators.outcome import ACTION, Outcome, encode_labels
from evaluators.uncertainty import Decisions
from rulelearn.base import InputError
from rulelearn.data import Prevalence, Sampling, factorize_labels
from rulelearn.data.sampling import at_prevalence
from rulelearn.data.weights import Weights


def measure(
    y: Any,
    predicted: Any,
    costs: Costs | None = None,
    *,
    X: Any = None,
    spent: Any = None,
    sample_weight: Any = None,
    prevalence: Prevalence | None = None,
    weights_as: str | None = None,
) -> Outcome:
    """The `Outcome` of any model's predictions.

    Parameters
    ----------
    y
        The true class of each case.
    predicted
        The class or action chosen for each case.
    costs
        The error costs. Without them, every error costs 1.
    X
        The table, if some cost is `Per` a column.
    spent
        Each case's bill for tests.
    sample_weight
        A weight for each case.
    prevalence
        `{class: share}` to weight the cases to, if they were sampled by class.
    weights_as
        `"repeats"` or `"relative"`. By default whole weights are repeats, and others are relative.

    Examples
    --------
    >>> outcome = measure(["ok", "bad"], ["ok", "ok"], Costs({("bad", "ok"): 10, ("ok", "bad"): 1}))
    >>> outcome.accuracy, outcome.cost, outcome.baseline_action, outcome.baseline_cost
    (0.5, 5.0, 'bad', 0.5)
    """
    rows, costs = len(y), costs or Costs()
    if rows == 0:
        raise InputError("there are no rows to measure on")
    matrix = CostMatrix.covering(costs, *(factorize_labels(v, rows)[1] for v in (y, predicted)))
    labels = encode_labels(y, rows, matrix.classes)
    given = Weights.of(sample_weight, rows, weights_as)
    used, stated = at_prevalence(given, labels, matrix.classes, prevalence)
    decisions = Decisions.of(
        matrix,
        labels,
        encode_labels(predicted, rows, matrix.actions, ACTION),
        used.values,
        matrix.amounts(np.empty((rows, 0)) if X is None else X),
        None if spent is None else np.asarray(spent, dtype=float),
        used.importance,
        Sampling.of(labels, matrix.classes, given, used, stated),
    )
    return Outcome.with_rows(decisions, None if spent is None else True)
