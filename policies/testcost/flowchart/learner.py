"""`flowchart`'s learner and its bias, as parts for any `Loop`."""

from typing import TYPE_CHECKING, Any, ClassVar

import attrs
import numpy as np

from evaluators import Problem
from policies.auto.learner import valid_vocabulary
from policies.loop.guarantees import Guarantees
from policies.loop.learning import Context, Fit
from policies.testcost.trees.tree import Tree, constant_tree
from rulelearn import RuleSet, Vocabulary
from rulelearn.base import InputError, Label, checks

if TYPE_CHECKING:
    from policies.testcost.planning.graph import Graph

SIZE = 15
VOCABULARY = Vocabulary(negation=True, cuts=15)
_UNLIMITED = 100  # questions, where no size is given
_CHARGE = 0.002  # the share of the cost that a question must save
_CHANCE = 2  # on labels alone it must also save this many cases' part of the constant's
_TRUST = 20  # cases that the smooth models' probabilities count for, in a node's chances

valid_size = checks.whole(0, optional=True)
valid_cases = checks.whole(1, optional=True)
valid_budget = checks.such_that(lambda value: value >= 0, "an amount of 0 or more", optional=True)


def valid_questions(owner: Any, field: Any, vocabulary: Vocabulary) -> None:
    valid_vocabulary(owner, field, vocabulary)
    if vocabulary.missing:
        raise InputError("a flowchart never asks `is missing`; leave vocabulary.missing false")


@attrs.frozen(kw_only=True)
class ChartBias:
    """The bias of `ChartSearch`: what a flowchart is fitted to, and what it may hold.

    Parameters
    ----------
    method
        `"labels"` fits the rows' own classes. `"imitation"` adds cases that smooth models simulate;
        where none can be fitted, it is `"labels"`.
    limit
        The most questions for this round, within `size`. Rounds that differ in nothing else share
        one search.
    size, min_cases, budget, vocabulary
        As for `Flowchart`.
    or_missing
        Whether a case without a result may go on as for some answer.

    Examples
    --------
    >>> import attrs
    >>> import pandas as pd
    >>> from policies import Flowchart, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> def also_one_question(history):
    ...     if len(history) == 1:
    ...         yield attrs.evolve(history[0].bias, limit=1)
    >>> PolicyClassifier(Flowchart(steer=also_one_question)).fit(X, y).history_["limit"].tolist()
    [15, 1]
    """

    method: str = attrs.field(default="labels", validator=checks.one_of("labels", "imitation"))
    limit: int | None = attrs.field(default=None, validator=valid_size)
    size: int | None = attrs.field(default=SIZE, validator=valid_size)
    min_cases: int | None = attrs.field(default=None, validator=valid_cases)
    budget: float | None = attrs.field(default=None, validator=valid_budget)
    vocabulary: Vocabulary = attrs.field(default=VOCABULARY, validator=valid_questions)
    or_missing: bool = attrs.field(default=True, validator=checks.flag)

    @property
    def guarantees(self) -> Guarantees:
        """`size` and `min_cases`, for whatever changes the flowchart later."""
        return Guarantees(self.size, self.min_cases)


@attrs.frozen
class ChartSearch:
    """`flowchart`'s learner: the tree of least test plus error cost, within a number of questions.

    Its bias is a `ChartBias`, and its costs are those that the loop's score implies. It does not
    build on a held tree.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import ChartBias, ChartSearch, Loop, PolicyClassifier
    >>> from policies.loop.steering import once
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 40}), ["edible", "poisonous"] * 40
    >>> loop = Loop(learner=ChartSearch(), bias=ChartBias(size=4), steer=once)
    >>> PolicyClassifier(loop).fit(X, y).size_
    1
    """

    by_name: ClassVar = True  # so the loop may reorder the attributes

    def prepare(self, bias: ChartBias, context: Context) -> ChartBias:
        """The bias with its `limit` and `method` settled. The loop calls it on each new bias.

        Parameters
        ----------
        bias
            A bias.
        context
            The loop's `Context`.
        """
        from policies.testcost.flowchart.teachers import teachable  # loads numba

        if not isinstance(bias, ChartBias):
            raise InputError(f"ChartSearch takes a ChartBias, not a {type(bias).__name__}")
        if context.start:
            raise InputError("a flowchart cannot start from rules; leave start out")
        if bias.budget is not None and not context.whole.tariff.for_sale.any():
            raise InputError("budget limits what tests may cost, but no test has a price")
        actions = context.whole.actions
        bias.guarantees.check(RuleSet([], actions[0], actions), context.whole)
        limit = _room(bias) if bias.limit is None else min(bias.limit, _room(bias))
        method = bias.method if limit and teachable(context.whole) else "labels"
        return attrs.evolve(bias, method=method, limit=int(limit))

    def constant(self, bias: ChartBias, context: Context, action: Label) -> Tree:
        """The flowchart that the loop's rounds have to beat: one with no question.

        Parameters
        ----------
        bias
            The loop's first bias.
        context
            The loop's `Context`.
        action
            The best constant action.
        """
        return constant_tree(context.whole.actions.index(action), context.whole)

    def __call__(
        self,
        problem: Problem,
        bias: ChartBias,
        held: Any,
        rng: np.random.Generator,
        context: Context,
    ) -> Fit:
        from policies.testcost.planning.writing import tree_of

        if (key := attrs.evolve(bias, limit=None)) not in context.cache:
            context.cache[key] = _graph(bias, rng, context)
        graph, trust = context.cache[key], _TRUST * (bias.method == "imitation")
        room = graph.size if bias.limit is None else bias.limit
        tree = tree_of(graph, room, detours=bias.or_missing, trust=trust)
        return Fit(tree, {"questions": tree.size})


def _room(bias: ChartBias) -> int:
    return _UNLIMITED if bias.size is None else int(bias.size)


def _graph(bias: ChartBias, rng: np.random.Generator, context: Context) -> "Graph":
    from policies.testcost.flowchart.teachers import FEW, rows_to_fit
    from policies.testcost.planning.bills import Bills
    from policies.testcost.planning.search import searched

    whole, imitating = context.stakes.problem, bias.method == "imitation"
    problem = whole if context.rows is None else whole.take(context.rows)
    rows = rows_to_fit(problem, bias.vocabulary, imitating, rng, context)
    bills = Bills(rows, context.hidden * context.stakes.tests, whole.tariff.purse(bias.budget))
    cases, noisy = problem.observed.sum(), len(whole) >= FEW
    least = (1 + noisy) * min(problem.observed.min(), 1)
    if bias.min_cases:
        least = bias.min_cases * cases / whole.observed.sum()
    luck = _CHANCE * (noisy and not imitating) / cases
    return searched(bills, min(_room(bias), len(rows.bins)), float(least), _CHARGE, float(luck))
