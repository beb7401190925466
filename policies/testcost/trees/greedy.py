"""Greedy trees that mind test prices: Yang's csDT, and the three that he compares it with."""

from typing import ClassVar

import attrs
import numpy as np

from evaluators import Learned, Problem
from policies.testcost.trees.growing import Grower
from rulelearn.base import Floats, checks

_NEARLY_FREE = 1e-30  # of the dearest price: any gain at this price beats every paid test

_fraction = checks.such_that(lambda value: 0 < value < 1, "above 0 and below 1", optional=True)
_positive = checks.such_that(lambda value: value > 0, "a number above 0", optional=True)


@attrs.frozen(kw_only=True)
class CostTree:
    """Yang's csDT: a tree that splits while a test lowers the cost of errors plus tests.

    Parameters
    ----------
    min_cases
        A split needs two branches with at least this many cases.
    max_depth
        The most tests on a path, or None for no limit.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import CostTree, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(CostTree()).fit(X, y)
    >>> print(model.model_)
    start: poisonous
      odor = foul: poisonous
      odor = none: edible
    """

    by_name: ClassVar = True
    min_cases: float = attrs.field(default=1, validator=checks.number(0))
    max_depth: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        problem.refuse_row_costs("cs-tree")
        grower = Grower.of(problem.in_order(), self.min_cases, self.max_depth)
        flat = grower.grow("total-cost", grower.prices)
        return Learned(grower.tree(flat))


@attrs.frozen(kw_only=True)
class _GainTree:
    """Split by information gain for the price, then prune as C4.5 does.

    A lower `confidence` prunes harder, and None does not prune. Error costs choose each node's
    action, but not the splits.
    """

    by_name: ClassVar = True
    _criterion: ClassVar[str]
    skip_checks: ClassVar = ("heeds_prices",)  # as published, it never weighs a test against errors
    confidence: float | None = attrs.field(default=0.25, validator=_fraction)
    min_cases: float = attrs.field(default=2, validator=checks.number(0))
    max_depth: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        problem.refuse_row_costs(self._criterion)
        grower = Grower.of(problem.in_order(), self.min_cases, self.max_depth)
        flat = grower.grow(self._criterion, self._divisors(grower.prices))
        return Learned(grower.tree(flat.pruned(self.confidence)))

    def _divisors(self, prices: Floats) -> Floats:
        return np.maximum(prices / (prices.max(initial=0) or 1), _NEARLY_FREE)


@attrs.frozen(kw_only=True)
class Eg2(_GainTree):
    """EG2: a tree that splits by (2 ** gain - 1) / (price / unit + 1) ** exponent.

    Error costs choose each node's action, but not the splits.

    Parameters
    ----------
    confidence
        C4.5's pruning confidence. Lower prunes harder, and None does not prune.
    min_cases
        A split needs two branches with at least this many cases.
    max_depth
        The most tests on a path, or None for no limit.
    exponent
        How much prices matter. With 0 they do not.
    unit
        An amount of money. It defaults to a hundredth of the dearest price, so that the currency
        does not change the tree. 1 gives the formula as published.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import Eg2, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Eg2(exponent=0.5), Costs(tests={"odor": 0.1})).fit(X, y)
    >>> model.consultation().advice.order
    ('odor',)
    """

    _criterion = "eg2"
    exponent: float = attrs.field(default=1.0, validator=checks.number(0, 10))
    unit: float | None = attrs.field(default=None, validator=_positive)

    def _divisors(self, prices: Floats) -> Floats:
        return (prices / (self.unit or prices.max(initial=0) / 100 or 1) + 1) ** self.exponent


@attrs.frozen(kw_only=True)
class CsId3(_GainTree):
    """CS-ID3: a tree that splits by gain ** 2 / price. Free tests that gain anything go first.

    Error costs choose each node's action, but not the splits.

    Parameters
    ----------
    confidence
        C4.5's pruning confidence. Lower prunes harder, and None does not prune.
    min_cases
        A split needs two branches with at least this many cases.
    max_depth
        The most tests on a path, or None for no limit.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import CsId3, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(CsId3(), Costs(tests={"odor": 0.1})).fit(X, y)
    >>> model.consultation().advice.order
    ('odor',)
    """

    _criterion = "cs-id3"


@attrs.frozen(kw_only=True)
class Idx(_GainTree):
    """IDX: a tree that splits by gain / price. Free tests that gain anything go first.

    Error costs choose each node's action, but not the splits.

    Parameters
    ----------
    confidence
        C4.5's pruning confidence. Lower prunes harder, and None does not prune.
    min_cases
        A split needs two branches with at least this many cases.
    max_depth
        The most tests on a path, or None for no limit.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import Idx, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Idx(), Costs(tests={"odor": 0.1})).fit(X, y)
    >>> model.consultation().advice.order
    ('odor',)
    """

    _criterion = "idx"
