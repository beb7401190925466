"""The default critic: judge the whole procedure on rows that it never saw."""

from typing import ClassVar

import attrs
import numpy as np

from evaluators import Outcome, Problem, splits
from evaluators.splits import Split
from policies.loop.critics.holdout import TrainingRows
from policies.loop.training import Critique, Trainer
from rulelearn.base import checks

TOO_FEW = 50  # cases; below this, validation says nothing
SMALL = 5_000  # rows, up to which there are four folds
_LARGE = 20_000  # rows, from which one held-out part does as well as folds
_MANY_GROUPS = 1_000  # with fewer, a held-out part has too few, however many rows
_ENOUGH = 400_000  # rows; more would slow the judging, and not change it


def too_few(problem: Problem) -> bool:
    return problem.totals.sum() < TOO_FEW or len(problem) < TOO_FEW // 2


@attrs.frozen
class CrossValidation:
    """The default critic: learn and prune in each fold, and score on the rows left out.

    The winning bias is then learned again on all rows. Every round has the same folds. They keep
    a problem's groups whole, and with times each tests the period after those that it trains on.

    Parameters
    ----------
    folds
        The number of stratified folds. By default there are 4, or 3 above 5,000 rows. From 20,000
        rows one held-out quarter serves, unless one of up to four classes has under 1,000 rows,
        or there are under 1,000 groups. Under 50 cases the training rows judge.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import CrossValidation, Loop, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> PolicyClassifier(Loop(critic=CrossValidation(5))).fit(X, y).history_["accuracy"].tolist()
    [1.0]
    """

    any_order: ClassVar = True
    folds: int | None = attrs.field(default=None, validator=checks.whole(2, optional=True))

    def __call__(
        self, trainer: Trainer, problem: Problem, rng: np.random.Generator
    ) -> Critique | Outcome:
        folds = self.splits(problem, rng)
        return trainer.validate(folds) if folds else TrainingRows()(trainer, problem, rng)

    def splits(self, problem: Problem, rng: np.random.Generator) -> list[Split]:
        """The training and test positions of each fold; none if the rows are too few.

        They keep to the problem's `groups` and `times`.

        Parameters
        ----------
        problem
            The rows to split.
        rng
            The source of randomness.
        """
        labels, size = problem.labels, len(problem)
        if self.folds is not None:
            return splits.folds(problem, self.folds, rng) if size > 1 else []
        if too_few(problem):
            return []
        rarest = np.bincount(labels)[problem.totals[: labels.max() + 1] > 0].min()
        lumpy = problem.groups is not None and len(np.unique(problem.groups)) < _MANY_GROUPS
        if size < _LARGE or lumpy or (rarest < 1_000 and len(problem.classes) <= 4):
            return splits.folds(problem, 4 if size <= SMALL else 3, rng)
        if size > _ENOUGH and rarest * _ENOUGH >= 1_000 * size:
            return [splits.sample(problem, _ENOUGH * 3 // 4, _ENOUGH // 4, rng)]
        return [splits.holdout(problem, 0.25, rng)]
