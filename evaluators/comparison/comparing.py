"""Any policies and classifiers, measured on the same splits and the same hidden values."""

from collections.abc import Collection
from typing import Any

from evaluators.comparison.comparison import Comparison
from evaluators.comparison.contenders.adapters import contenders
from evaluators.comparison.options import Options
from evaluators.costs import Costs
from rulelearn.base import StrPath
from rulelearn.data import Prevalence
from rulelearn.io.cells.ordinal import Types

_TABLE = ("policies", "X", "y", "costs")  # the arguments that are no options


def compare(
    policies: Any,
    X: Any,
    y: Any,
    costs: Costs | None = None,
    *,
    folds: int | None = None,
    repeats: int | None = None,
    train_size: float | None = None,
    test_size: float | None = None,
    cv: Any = None,
    groups: Any = None,
    group_column: str | None = None,
    time_column: str | None = None,
    hide: float | None = None,
    budget: float | None = None,
    batch: bool = False,
    types: Types | None = None,
    ignore: Collection[str] = (),
    prevalence: Prevalence | None = None,
    weight_column: str | None = None,
    weights_as: str | None = None,
    confidence: float = 0.95,
    random_state: int = 0,
    checkpoint: StrPath | None = None,
    n_jobs: int | None = None,
    scheduler: Any = None,
    verbose: bool = False,
) -> Comparison:
    """Measure policies and classifiers on the same splits and the same hidden values.

    The splits are stratified folds; or stratified samples, if a size is given; or those of `cv`.

    Parameters
    ----------
    policies
        Policy names, policies and scikit-learn classifiers: a list, or a dict by label.
    X
        A table, in any form that `rulelearn.encode` takes.
    y
        The class of each row: text, whole numbers or booleans.
    costs
        The error costs and test prices. Without them, every error costs 1.
    folds
        The number of folds; 5 unless given.
    repeats
        How many times to split; 2 for folds and 10 for samples, unless given.
    train_size, test_size
        The size of each side of a sample, in rows or as a share.
    cv
        A scikit-learn splitter, or `(train, test)` pairs of row positions.
    groups
        Each row's group, in place of `group_column`.
    group_column
        The column of `X` with each row's group, such as its patient. No group is then on both
        sides of a split, or of one that a policy makes. No model tests it.
    time_column
        Likewise, the column with each row's date or number in time. Every test row is then later
        than every training row. Folds cannot be repeated, and a sample is repeated only if asked.
    hide
        The share of the test rows' priced values to hide. Policies may buy them back. If nothing
        has a price, that share of all values is hidden.
    budget
        The most to spend on tests for one case.
    batch
        Whether a case's tests are ordered at once, rather than one by one.
    types
        Column name to `"categorical"`, `"numeric"`, `"boolean"` or `"date"`, where the inferred
        kind is wrong, or to a list of its categories in rising order.
    ignore
        Columns that no model may test.
    prevalence
        `{class: share}` to weight the rows to, in learning and in measuring.
    weight_column
        The column of `X` with each row's weight, likewise. No model tests it.
    weights_as
        `"repeats"` or `"relative"`, as for `PolicyClassifier`.
    confidence
        The level of the intervals.
    random_state
        The seed of the splits, the hidden values and the policies.
    checkpoint
        A file that keeps finished runs. Runs found in it are not repeated.
    n_jobs
        The number of local processes; -1 is one per core. The result does not depend on it.
    scheduler
        The address of a Dask scheduler, or a client, in place of `n_jobs`.
    verbose
        Whether to count the runs on stderr.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import compare
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> compare(["cs-bayes"], X, y).summary[["policy", "cost", "baseline_cost"]]
         policy  cost  baseline_cost
    0  cs-bayes   0.0            0.5
    """
    given = {name: value for name, value in locals().items() if name not in _TABLE}
    entrants, options = contenders(policies), Options.of(**given)
    return options.comparison(options.trial(X, y, costs), entrants)
