"""Everything that a policy is given: labelled cases, their costs and the test prices."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators.costs import CostMatrix, Costs, Tariff
from evaluators.costs.expected import ExpectedPrices
from evaluators.costs.folds import FoldCosts
from evaluators.costs.needs import Spread
from evaluators.costs.rows import refuse_unmatched
from evaluators.outcome import Outcome, regrets
from rulelearn import Bias, Cases, InputError, Rule, RuleSet, released
from rulelearn.base import Codes, Floats, Label, Mask
from rulelearn.data import Prevalence, Sampling, Schema, effective_cases, encode_labelled
from rulelearn.data.order import column_order, row_order
from rulelearn.data.splitting import SplitColumns, Splitting, encode_splitting
from rulelearn.io.cells.ordinal import Types
from rulelearn.search import Coverage, search


@released.with_later_fields
@attrs.frozen(eq=False)
class Problem:
    """All that a policy is given: encoded cases, their labels and the costs. `of` makes one.

    Classes run from the most frequent. Break ties towards the lower position, and renaming a class
    will change nothing.

    Parameters
    ----------
    cases
        The encoded cases.
    labels
        Each case's position in `classes`.
    weights
        Each case's weight in every total, any prevalence included. None means that all are 1.
    costs
        The error costs. `costs.losses(labels, amounts)` gives each row's cost of each action.
    tariff
        The test prices. `tariff.prices` and `tariff.for_sale` have an entry for each attribute.
        A price that depends on the case stands there at its dearest: see `expected_prices`.
    amounts
        Rows by columns: the values that per-row costs multiply.
    positions
        Each case's row in the user's table.
    importance
        The weight of one observed case of each row, under relative weights or a prevalence. None
        means that the weights are numbers of repeats. `observed` and `effective` follow from it.
    sampling
        The record of the whole table's weights and prevalence, if it has any.
    groups
        A code for each case's group, or None. No split may have a group on both sides.
    times
        Each case's rank in time, or None. A split must test on later cases than it trains on.
        `CrossValidation.splits` and `Holdout.split` keep to both.
    split_columns
        Where the groups and times came from, for `splitting`.
    column_order
        The attributes' positions in the standard order, once `in_order` has sorted the rows.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs, Problem
    >>> costs = Costs({("bad", "ok"): 10, ("ok", "bad"): 1})
    >>> problem = Problem.of(pd.DataFrame({"age": [30, 45, 60]}), ["ok", "ok", "bad"], costs)
    >>> problem.classes, problem.labels.tolist(), problem.matrix.tolist()
    (('ok', 'bad'), [0, 0, 1], [[0.0, 1.0], [10.0, 0.0]])
    """

    cases: Cases
    labels: Codes
    weights: Floats | None
    costs: CostMatrix
    tariff: Tariff
    amounts: Floats
    positions: Codes
    importance: Floats | None = None
    sampling: Sampling | None = None
    groups: Codes | None = None
    times: Codes | None = None
    split_columns: SplitColumns = attrs.field(factory=SplitColumns)
    column_order: Codes | None = None

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any,
        costs: Costs | None = None,
        *,
        sample_weight: Any = None,
        types: Types | None = None,
        ignore: Collection[str] = (),
        prevalence: Prevalence | None = None,
        weights_as: str | None = None,
        groups: Any = None,
        times: Any = None,
    ) -> "Problem":
        """Check and encode a labelled table.

        Parameters
        ----------
        X
            A pandas DataFrame, a 2-d array or a list of rows. Columns may hold text, numbers,
            booleans, dates and gaps.
        y
            The class of each row: text, whole numbers or booleans.
        costs
            The error costs and test prices. Without them, every error costs 1.
        sample_weight
            A weight for each row.
        types
            Column name to `"categorical"`, `"numeric"`, `"boolean"` or `"date"`, where the inferred
            kind is wrong, or to a list of its categories in rising order.
        ignore
            Columns that no model may test.
        prevalence
            `{class: share}` where the model will be used. The other classes share the rest in
            their proportions in the table.
        weights_as
            `"repeats"` if a weight counts identical cases, or `"relative"` if each row is one case.
            By default whole weights are repeats, and others are relative.
        groups, times
            Each row's group, and its date or number in time, for validation to keep to. If they are
            columns of `X`, list those in `ignore` too.
        """
        costs = Costs() if costs is None else costs
        fold = costs if isinstance(costs, FoldCosts) else None
        if fold:
            types = {
                **{attribute.name: attribute.kind for attribute in fold.whole},
                **(types or {}),
            }
        weighing: dict[str, Any] = {"prevalence": prevalence, "weights_as": weights_as}
        data = encode_labelled(X, y, sample_weight, types=types, ignore=ignore, **weighing)
        cases = fold.widened(data.cases) if fold else data.cases
        columns = (*cases.schema.names, *cases.schema.ignored)
        matrix = CostMatrix.of(costs, data.classes).spelled_as(columns)
        target = getattr(y, "name", None)
        tariff = Tariff.of(costs.tests, cases.schema, delays=costs.delays, target=target)
        if tariff.conditional and not fold:
            refuse_unmatched(costs.tests, cases)
        needs = tariff.needed.values()
        tariff = tariff.expecting(Spread.of(need.cells, cases, data.weights) for need in needs)
        amounts = matrix.amounts(X, reading=cases.schema.reading)[data.kept]
        schema = cases.schema.carrying(matrix.columns)
        carried = {name: amounts[:, matrix.columns.index(name)] for name in schema.amounts}
        cases = attrs.evolve(cases, schema=schema, amounts=carried)
        rows = amounts, data.kept, data.importance, data.sampling
        apart = encode_splitting(groups, times, data.kept, X)
        return cls(cases, data.labels, data.weights, matrix, tariff, *rows, *apart)

    def __len__(self) -> int:
        return len(self.cases)

    @property
    def schema(self) -> Schema:
        """The attributes."""
        return self.cases.schema

    @property
    def classes(self) -> tuple[Label, ...]:
        """The classes, the most frequent first."""
        return self.costs.classes

    @property
    def actions(self) -> tuple[Label, ...]:
        """The right action for each class, and then any others, such as "review"."""
        return self.costs.actions

    @cached_property
    def matrix(self) -> Floats:
        """Classes by actions: what each costs. Per-row costs stand at their average."""
        return self.costs.typical(self.amounts, self.weights)

    @cached_property
    def totals(self) -> Floats:
        """The weight of each class."""
        return np.bincount(self.labels, self.weights, len(self.classes)).astype(float)

    @property
    def mass(self) -> Floats:
        """Each case's weight, as an array even when all are 1."""
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def observed(self) -> Floats:
        """The observed cases that each row stands for: its repeats, or else 1."""
        return self.mass if self.importance is None else self.mass / self.importance

    @property
    def effective(self) -> float:
        """Kish's effective number of cases: so many of equal weight give as precise a mean."""
        return effective_cases(self.mass, self.importance)

    @property
    def splitting(self) -> Splitting | None:
        """The record of these cases' number of groups and their period, if they have either."""
        return self.split_columns.record(self.groups, self.times)

    @cached_property
    def case_weights(self) -> Floats:
        """For each class, the mean weight of one observed case. It is 1 for repeats."""
        cases = np.bincount(self.labels, self.observed, len(self.classes))
        return np.divide(self.totals, cases, out=np.ones(len(cases)), where=cases > 0)

    @cached_property
    def caution(self) -> tuple[Label, ...]:
        """The actions from the safest: by the most that each can cost beyond the best one."""
        regret = regrets(self.matrix).max(axis=0)
        return tuple(self.actions[code] for code in np.argsort(regret, kind="stable"))

    def expected_prices(self, hidden: float = 1.0) -> ExpectedPrices:
        """What the tests will cost on these rows, where prices depend on the case.

        Its `mean` is a tariff of the averages, to search with. Without conditions it is `tariff`.

        Parameters
        ----------
        hidden
            The share of priced values that will have to be bought.
        """
        if hidden not in self._expected:
            prices = ExpectedPrices.of(self.tariff, self.cases, self.weights, hidden)
            self._expected[hidden] = prices
        return self._expected[hidden]

    @cached_property
    def _expected(self) -> dict[float, ExpectedPrices]:
        return {}

    def take(self, rows: Codes | Mask) -> "Problem":
        """Some of the rows, with the same schema, classes and costs.

        Parameters
        ----------
        rows
            An array of positions, or a boolean mask.
        """
        names = "labels", "weights", "amounts", "positions", "importance", "groups", "times"
        arrays = {name: own[rows] for name in names if (own := getattr(self, name)) is not None}
        return attrs.evolve(self, cases=self.cases.take(rows), **arrays)

    def in_order(self, *, columns: bool = True) -> "Problem":
        """The same problem, with its rows and attributes in an order that their values set.

        Learn from this, as the built-in policies do, and the order of the user's table will not
        matter. `positions` still gives each case's row there.

        Parameters
        ----------
        columns
            Whether to reorder the attributes too. Give False unless your model finds them by
            name, as rules, scorecards and trees do.
        """
        problem = self if self.column_order is not None else self._sorted()
        order, kept = problem.column_order, np.arange(len(self.schema))
        if not columns or order is None or np.array_equal(order, kept):
            return problem
        cases, tariff = problem.cases.select(order), problem.tariff.take(order)
        return attrs.evolve(problem, cases=cases, tariff=tariff, column_order=kept)

    def as_given(self) -> "Problem":
        """The same problem with its rows in the table's order, to hand on to another policy."""
        return attrs.evolve(self.take(np.argsort(self.positions)), column_order=None)

    def _sorted(self) -> "Problem":
        """Money and weights only break ties, so that their unit cannot matter."""
        money = self.costs.columns
        repeats = None if self.weights is None else self.observed
        order = column_order(self.cases, self.labels, repeats, last=money)
        values = [self.cases.columns[n] for n in order if self.schema.names[n] not in money]
        ties = [own for own in (self.times, self.weights, self.importance) if own is not None]
        amounts = self.amounts.T[np.argsort(money)]
        rows = self.take(row_order([*values, self.labels], [*amounts, *ties], self.groups))
        groups = None if rows.groups is None else pd.factorize(rows.groups)[0]
        return attrs.evolve(rows, groups=groups, column_order=order)

    def coverage(self, rows: Codes | None = None) -> Coverage:
        """The rows as bitsets to search or prune on, as a `Workbench` takes them.

        Rules found there name each class's right action.

        Parameters
        ----------
        rows
            The positions of the rows to use. It defaults to all.
        """
        right = self.actions[: len(self.classes)]
        return Coverage(self.cases, self.labels, right, self.weights, rows)

    def search(self, bias: Bias | None = None, *, held: Sequence[Rule] = ()) -> RuleSet:
        """Run the beam search once. The rules go from the most certain, and none is pruned.

        The default is the cheapest constant action, and limits are used as they are given.

        Parameters
        ----------
        bias
            What counts as a good rule. It defaults to `Bias()`.
        held
            Rules that are already known. A new rule must cover `bias.min_new` cases that they do
            not.
        """
        rules = search(
            self.coverage(), bias or Bias(), held, prices=self.expected_prices().mean.prices
        )
        default = self.outcome(self.labels).baseline_action
        return RuleSet(rules, default, self.actions, caution=self.caution)

    def counted(self, rules: RuleSet) -> RuleSet:
        """The rule set with counts from these rows, so that its `proba` works.

        Parameters
        ----------
        rules
            A rule set with this problem's `actions`.
        """
        return rules.with_counts(self.tally(rules.decide(self.cases), len(rules.verdicts)))

    def outcome(self, predictions: Codes, spent: Floats | None = None) -> Outcome:
        """How some decisions for these cases turn out.

        Parameters
        ----------
        predictions
            Each case's position in `actions`.
        spent
            Each case's bill for tests.
        """
        return Outcome.of(self.costs, self.labels, predictions, self.weights, self.amounts, spent)

    def tally(self, groups: Codes, size: int, values: Floats | None = None) -> Floats:
        """Groups by classes: the weight of the cases in each.

        Parameters
        ----------
        groups
            Each case's group, from 0.
        size
            The number of groups.
        values
            A number for each case, to multiply its weight by.
        """
        weights = self.weights if values is None else values * self.mass
        cells = groups.astype(np.intp) * len(self.classes) + self.labels
        counts = np.bincount(cells, weights, size * len(self.classes))
        return counts.reshape(size, len(self.classes)).astype(float)

    def weigh(self, rows: Mask) -> float:
        """The total weight of some cases.

        Parameters
        ----------
        rows
            A boolean mask.
        """
        return float(np.count_nonzero(rows) if self.weights is None else self.weights @ rows)

    def refuse_row_costs(self, policy: str) -> None:
        """Raise an `InputError` if a cost differs by row. Call it if you work from `matrix` alone.

        Parameters
        ----------
        policy
            The policy's name, for the message.
        """
        if self.costs.columns:
            raise InputError(
                f"{policy} cannot honour costs per {self.costs.columns[0]!r}; "
                "use the policy auto, or give fixed costs"
            )
