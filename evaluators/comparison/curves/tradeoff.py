"""The function `tradeoff`."""

from collections.abc import Collection, Iterable
from typing import Any

import attrs

from evaluators.comparison.curves.sweep import Sweep
from evaluators.comparison.resampling import Resampling
from evaluators.costs import Costs
from rulelearn.base import Label, StrPath, suggest
from rulelearn.data import Prevalence
from rulelearn.io.cells.ordinal import Types


def tradeoff(
    policy: Any,
    X: Any,
    y: Any,
    costs: Costs | None = None,
    *,
    over: str = "accuracy",
    at: Any = None,
    positive: Label | None = None,
    weights: Iterable[float] | None = None,
    hide: float | None = None,
    budget: float | None = None,
    batch: bool = False,
    types: Types | None = None,
    ignore: Collection[str] = (),
    prevalence: Prevalence | None = None,
    weight_column: str | None = None,
    weights_as: str | None = None,
    group_column: str | None = None,
    time_column: str | None = None,
    confidence: float = 0.95,
    checkpoint: StrPath | None = None,
    n_jobs: int | None = None,
    scheduler: Any = None,
    verbose: bool = False,
    **splitting: Any,
) -> Any:
    """Measure cost on held-out rows against accuracy, size, the ratio of error costs, or rows.

    All points and policies have the same splits. One policy over accuracy gives a `Frontier`. A
    curve over costs is a `CostCurve`, and any other a `Curve`.

    Parameters
    ----------
    policy
        A policy, its name or a scikit-learn classifier; or several, as a list or a dict by label.
    X, y, costs
        The table, the class of each row, and the error costs and test prices, as for `compare`.
    over
        What to vary. `"accuracy"`: each point maximises weight x accuracy - cost. `"size"`: the
        policy's `size`. `"costs"`: the cost of a miss over that of a false alarm, for two classes.
        `"rows"`: how many of each split's training rows are learned from.
    at
        The values to measure at, in place of the usual ones: weights, sizes, ratios such as `5` or
        `"1:5"`, or numbers and shares of rows, such as `200` or `"10%"`.
    positive
        Over costs, the class that a miss is of. By default the costlier to miss, or else the rarer.
    weights
        Over accuracy, another name for `at`. Provost's A over B: what turning one wrong decision
        right is worth, beyond its cost. By default seven weights run from 0, cost alone, to
        infinity, accuracy alone.
    hide, budget, batch
        What is hidden from the test rows, and the terms of buying it back, as for `compare`.
    types, ignore, prevalence, weight_column, weights_as, group_column, time_column
        What the columns are, and how the rows are weighted and kept apart, as for `compare`.
    confidence
        The level of the intervals.
    checkpoint, n_jobs, scheduler, verbose
        As for `compare`. One checkpoint and one pool of workers serve all the points.
    **splitting
        `folds`, `repeats`, `train_size`, `test_size`, `cv`, `groups` and `random_state`, as for
        `compare`.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import tradeoff
    >>> X, y = pd.DataFrame({"x": ["same"] * 20}), ["ok"] * 16 + ["bad"] * 4
    >>> curve = tradeoff("cs-bayes", X, y, over="costs", at=["1:2", 10], folds=2, repeats=1)
    >>> curve.summary[["ratio", "accuracy", "cost"]]
       ratio  accuracy  cost
    0    0.5       0.8   0.1
    1   10.0       0.2   0.8
    """
    arguments = dict(locals())
    for name in splitting.keys() - (known := attrs.fields_dict(Resampling)):
        raise TypeError(f"tradeoff() has no option {name!r}; {suggest(name, [*arguments, *known])}")
    return Sweep.of(**arguments.pop("splitting"), **arguments).run()
