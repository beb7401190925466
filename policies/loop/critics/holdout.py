"""Provost's critic: rules are learned on some training rows, and judged on the others."""

from typing import Any

import numpy as np

from evaluators import Problem, splits
from evaluators.scores import Score
from policies.loop.critics.workbench import Workbench
from rulelearn.base import InputError, checks
from rulelearn.search import Coverage

Holdout = float | tuple[int, ...] | None  # a share of the rows, or their positions
_SPLIT_FROM = 150  # rows; with fewer, learning and judging both need them all


def as_holdout(value: Any) -> Any:
    if value is None or np.isscalar(value):
        return value
    rows = np.asarray(value)
    return tuple((np.flatnonzero(rows) if rows.dtype == bool else rows).tolist())


valid_holdout = checks.require(
    lambda value: isinstance(value, tuple) or (checks.is_number(value) and 0 <= value < 1),
    "a share from 0 to below 1, or the positions of rows",
    optional=True,
)


def split(
    problem: Problem, holdout: Holdout, score: Score, rng: np.random.Generator
) -> tuple[Coverage, Workbench]:
    """The rows to learn on, and the workbench on which their rules are judged."""
    if isinstance(holdout, tuple):
        train, test = splits.predefined(np.isin(problem.positions, holdout) - 1)[0]
        if not len(train) or (problem.weights is None and len(test) < len(set(holdout))):
            raise InputError(
                f"holdout must list some, not all, of the rows 0 to {len(problem) - 1}"
            )
    else:
        share = (len(problem) >= _SPLIT_FROM) / 3 if holdout is None else holdout
        train, test = splits.holdout(problem.labels, share, rng)
    coverage = problem.coverage(train)
    return coverage, Workbench(problem, problem.coverage(test) if len(test) else coverage, score)
