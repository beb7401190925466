"""How often each priced test has each result, for a model that cannot tell that itself."""

import attrs
import numpy as np

from evaluators import Model, Problem
from evaluators.protocols import Appraising, Probabilistic, forecasts
from rulelearn.base import Array, Codes

_MOST = 64  # results kept of an ordered attribute


@attrs.frozen
class ResultCounts:
    """Encoded `values` of one attribute, and values by classes: the cases with or near each."""

    name: str
    values: tuple[float, ...]
    counts: tuple[tuple[float, ...], ...]


def counted_results(model: Model, problem: Problem) -> tuple[ResultCounts, ...]:
    """Nothing for a model that has no use for them."""
    if forecasts(model) or isinstance(model, Appraising) or not isinstance(model, Probabilistic):
        return ()
    found = []
    for place in np.flatnonzero(problem.tariff.for_sale).tolist():
        attribute, known = problem.schema.attributes[place], ~problem.cases.gaps(place)
        column, groups = problem.cases.columns[place][known], np.zeros(len(problem), dtype=int)
        values, groups[known] = np.unique(column, return_inverse=True)
        if attribute.ordered and len(values) > _MOST:
            values, groups[known] = _quantiles(column)
        counts = problem.tally(groups, max(len(values), 1), known.astype(float))[: len(values)]
        table = tuple(map(tuple, counts.tolist()))
        found.append(ResultCounts(attribute.name, tuple(values.astype(float).tolist()), table))
    return tuple(found)


def _quantiles(column: Array) -> tuple[Array, Codes]:
    """The medians of groups of about equal size, and each value's group."""
    marks = np.quantile(column, np.arange(1, 2 * _MOST) / (2 * _MOST), method="inverted_cdf")
    return marks[::2], np.searchsorted(marks[1::2], column)
