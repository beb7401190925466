"""Everything that a policy is given: labelled cases, their costs and the test prices."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from evaluators.costs import CostMatrix, Costs, Tariff
from evaluators.outcome import Outcome, regrets
from rulelearn import Cases, InputError
from rulelearn.base import Codes, Floats, Label, Mask
from rulelearn.data import Schema, encode_labelled
from rulelearn.search import Coverage


@attrs.frozen(eq=False)
class Problem:
    """Labelled cases, encoded once.

    `labels` are positions in `classes`, which run from the most frequent; break ties towards the
    lower code, and renaming a class changes nothing. `weights` count as repeated cases, and None
    means all 1. `amounts` holds what per-row costs multiply, and `positions` each case's row in
    the user's table.
    """

    cases: Cases
    labels: Codes
    weights: Floats | None
    costs: CostMatrix
    tariff: Tariff
    amounts: Floats
    positions: Codes

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any,
        costs: Costs | None = None,
        *,
        sample_weight: Any = None,
        types: Mapping[str, str] | None = None,
        ignore: Collection[str] = (),
    ) -> "Problem":
        costs = Costs() if costs is None else costs
        data = encode_labelled(X, y, sample_weight, types=types, ignore=ignore)
        matrix = CostMatrix.of(costs, data.classes)
        tariff = Tariff.of(costs.tests, data.cases.schema, delays=costs.delays)
        amounts = matrix.amounts(X)[data.kept]
        return cls(data.cases, data.labels, data.weights, matrix, tariff, amounts, data.kept)

    def __len__(self) -> int:
        return len(self.cases)

    @property
    def schema(self) -> Schema:
        return self.cases.schema

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.costs.classes

    @property
    def actions(self) -> tuple[Label, ...]:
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

    @cached_property
    def caution(self) -> tuple[Label, ...]:
        """The actions from the safest: by the most that each can cost beyond the best one."""
        regret = regrets(self.matrix).max(axis=0)
        return tuple(self.actions[code] for code in np.argsort(regret, kind="stable"))

    def take(self, rows: Codes | Mask) -> "Problem":
        """Some of the rows, with the same schema, classes and costs."""
        weights = None if self.weights is None else self.weights[rows]
        arrays = {name: getattr(self, name)[rows] for name in ("labels", "amounts", "positions")}
        return attrs.evolve(self, cases=self.cases.take(rows), weights=weights, **arrays)

    def coverage(self, rows: Codes | None = None) -> Coverage:
        """Bitsets to search or prune on. Rules found there name each class's right action."""
        right = self.actions[: len(self.classes)]
        return Coverage(self.cases, self.labels, right, self.weights, rows)

    def outcome(self, predictions: Codes, spent: Floats | None = None) -> Outcome:
        """How action codes for these cases fare, with what each case spent on tests."""
        return Outcome.of(self.costs, self.labels, predictions, self.weights, self.amounts, spent)

    def tally(self, groups: Codes, size: int, values: Floats | None = None) -> Floats:
        """Groups by classes: the weight of the cases in each, or their weighted `values`."""
        weights = self.weights if values is None else values * self.mass
        cells = groups.astype(np.intp) * len(self.classes) + self.labels
        counts = np.bincount(cells, weights, size * len(self.classes))
        return counts.reshape(size, len(self.classes)).astype(float)

    def weigh(self, rows: Mask) -> float:
        return float(np.count_nonzero(rows) if self.weights is None else self.weights @ rows)

    def refuse_row_costs(self, policy: str) -> None:
        """For a policy that works from `matrix` alone."""
        if self.costs.columns:
            raise InputError(
                f"{policy} cannot honour costs per {self.costs.columns[0]!r}; "
                "use the policy auto, or give fixed costs"
            )
