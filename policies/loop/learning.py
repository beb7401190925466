"""Learn: what a loop's learner is told, and what it gives back."""

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from evaluators import Problem
from evaluators.scores import Score
from evaluators.weighting import Stakes
from rulelearn import Rule
from rulelearn.base import Codes

Learner = Callable[..., Any]  # (problem, bias, held, rng) -> a model or a Fit


@attrs.frozen(eq=False)
class Fit:
    """A model with facts about it. A loop's learner may return one in place of the bare model.

    Parameters
    ----------
    model
        The model.
    figures
        Plain values by name, which become columns of `history_`.
    notes
        Anything that the critic or a later call of the learner needs.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Fit, Loop, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 40}), ["edible", "poisonous"] * 40
    >>> def unpruned(problem, bias, held, rng):
    ...     return Fit(problem.search(bias), {"rows": len(problem)})
    >>> PolicyClassifier(Loop(learner=unpruned)).fit(X, y).history_["rows"].tolist()
    [60]
    """

    model: Any
    figures: Mapping[str, Any] = attrs.field(factory=dict)
    notes: Any = None


@attrs.frozen(eq=False, kw_only=True)
class Context:
    """The setting of one call. A learner or a steering function gets it by naming `context`.

    Parameters
    ----------
    whole
        The loop's whole training problem. Learning from its other rows would flatter the score.
    score
        The loop's score.
    stakes
        That score as costs: `stakes.problem` is `whole` with the costs that the score implies.
    hidden
        The share of priced values that a new case has to buy; 0 if nothing has a price.
    start
        The loop's rules to begin from.
    rows
        The positions in `whole` of the rows to learn from; None for all.
    pruning_rows
        The positions of rows that the critic sets aside for pruning, if it does.
    final
        Whether the model may be the loop's answer, and not only a trial on a fold.
    judged
        When the winner is learned again on all rows, the `Fit` that the critic judged first.
    cache
        A dict for work that can be reused on these rows. It may come back empty.
    shared
        The same, for work that holds for any rows of `whole`.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Loop, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 40}), ["edible", "poisonous"] * 40
    >>> def telling(problem, bias, held, rng, context):
    ...     if context.final:
    ...         print(len(problem), "of", len(context.whole), "rows")
    ...     return problem.search(bias)
    >>> _ = PolicyClassifier(Loop(learner=telling)).fit(X, y)
    80 of 80 rows
    """

    whole: Problem
    score: Score
    stakes: Stakes
    hidden: float = 0.0
    start: tuple[Rule, ...] = ()
    rows: Codes | None = None
    pruning_rows: Codes | None = None
    final: bool = False
    judged: Fit | None = None
    cache: dict[Any, Any] = attrs.field(factory=dict)
    shared: dict[Any, Any] = attrs.field(factory=dict)
