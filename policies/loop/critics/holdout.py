"""Provost's critics, which score rules on the very rows that pruned them."""

from typing import Any, ClassVar

import attrs
import numpy as np

from evaluators import Outcome, Problem, splits
from evaluators.splits import Keys, Split
from policies.loop.training import Trainer
from rulelearn.base import InputError, checks

Rows = float | tuple[int, ...]  # a share of the rows, or their positions


def as_rows(value: Any) -> Any:
    if value is None or np.isscalar(value):
        return value
    rows = np.asarray(value)
    return tuple((np.flatnonzero(rows) if rows.dtype == bool else rows).tolist())


valid_rows = checks.require(
    lambda value: isinstance(value, tuple) or (checks.is_number(value) and 0 <= value < 1),
    "a share from 0 to below 1, or the positions of rows",
)


@attrs.frozen
class Holdout:
    """Provost's critic: rules are found on some training rows, and pruned and scored on the others.

    The best round's model is the answer, with no refit. Its score is too hopeful, since those rows
    shaped it.

    Parameters
    ----------
    rows
        The rows to hold out: a share, row positions or a mask. A share is made of a problem's
        whole groups, or of its latest times. Positions that do not keep to those are refused.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Holdout, Loop, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 20}), ["edible", "poisonous"] * 20
    >>> PolicyClassifier(Loop(critic=Holdout(0.5))).fit(X, y).score(X, y)
    1.0
    """

    any_order: ClassVar = True
    rows: Rows = attrs.field(default=1 / 3, converter=as_rows, validator=valid_rows)

    def __call__(self, trainer: Trainer, problem: Problem, rng: np.random.Generator) -> Outcome:
        train, test = self.split(problem, rng)
        if not len(test):
            return TrainingRows()(trainer, problem, rng)
        return trainer.judge([(trainer.learn(train, pruning_rows=test, final=True), test)]).outcome

    def split(self, problem: Problem, rng: np.random.Generator) -> Split:
        """The training and test positions. They keep to the problem's `groups` and `times`.

        Parameters
        ----------
        problem
            The rows to split.
        rng
            The source of randomness.
        """
        if not isinstance(self.rows, tuple):
            return splits.holdout(problem, self.rows, rng)
        train, test = splits.predefined(np.isin(problem.positions, self.rows) - 1)[0]
        if not len(train) or (problem.weights is None and len(test) < len(set(self.rows))):
            raise InputError(
                f"holdout must list some, not all, of the rows 0 to {len(problem) - 1}"
            )
        if len(test) and (breach := Keys.of(problem).breach(train, test)):
            raise InputError(f"the split that holdout lists {breach}; give a share in its place")
        return train, test


@attrs.frozen
class TrainingRows:
    """A critic that scores a model on the rows that it was learned from. It cannot see overfitting.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Loop, PolicyClassifier, TrainingRows
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> PolicyClassifier(Loop(critic=TrainingRows())).fit(X, y).history_["cost"].tolist()
    [0.0]
    """

    any_order: ClassVar = True

    def __call__(self, trainer: Trainer, problem: Problem, rng: np.random.Generator) -> Outcome:
        return trainer.judge([(trainer.learn(final=True), np.arange(len(problem)))]).outcome
