"""What a comparison asks of each contender, and what it gives them."""

from typing import Any, Protocol, runtime_checkable

import attrs
import pandas as pd

from evaluators.costs import Costs
from rulelearn import released
from rulelearn.base import Codes, Floats, InputError, checks
from rulelearn.data import Prevalence, Schema, factorize_labels
from rulelearn.data.sampling import at_prevalence
from rulelearn.data.weights import Weights
from rulelearn.io.cells.ordinal import Types


@released.with_later_fields
@attrs.frozen(kw_only=True, eq=False)
class TrialTerms:
    """What is the same for every contender. `budget` is per case.

    `groups` has a code for each row to learn from, if the groups are in no column.
    """

    costs: Costs
    hide: float | None = attrs.field(default=None, validator=checks.number(0, 1, optional=True))
    budget: float | None = attrs.field(default=None, validator=checks.number(0, optional=True))
    batch: bool = attrs.field(default=False, validator=checks.flag)
    types: Types = attrs.field(factory=dict)
    ignore: tuple[str, ...] = ()
    seed: int = 0
    schema: Schema | None = None  # of the whole table
    prevalence: Prevalence | None = None
    weight_column: str | None = None
    weights_as: str | None = None
    group_column: str | None = None
    time_column: str | None = None
    groups: Codes | None = None

    def __attrs_post_init__(self) -> None:
        if (self.budget is not None or self.batch) and (self.hide is None or not self.costs.tests):
            lacking = ["test prices"] * (not self.costs.tests)
            lacking += ["a share of values to hide (hide, or --hide)"] * (self.hide is None)
            raise InputError(
                f"a budget or a batch needs something to buy: give {', and '.join(lacking)}"
            )

    @property
    def weighting(self) -> dict[str, Any]:
        """Those of `prevalence`, `weight_column` and `weights_as` that are set."""
        names = "prevalence", "weight_column", "weights_as"
        return {name: value for name in names if (value := getattr(self, name))}

    def take(self, rows: Codes) -> "TrialTerms":
        """The terms for learning from some of the table's rows."""
        return self if self.groups is None else attrs.evolve(self, groups=self.groups[rows])

    def sample_weight(self, X: pd.DataFrame, y: pd.Series) -> Floats | None:
        """The weights to learn from these rows with, or None. They average 1, but for repeats."""
        column = None if self.weight_column is None else X[self.weight_column]
        given = Weights.of(column, len(X), self.weights_as)
        used = at_prevalence(given, *factorize_labels(y, len(X)), self.prevalence)[0]
        if used.values is None:
            return None
        return used.values * (used.observed(len(X)).sum() / used.values.sum())


@attrs.frozen(eq=False)
class Decisions:
    """Predictions in the user's labels, each case's bill, and the size of a readable model.

    `size` is what the setting of that name limits. It differs from `conditions` for a tree, whose
    questions count once, not on each path through them.
    """

    predictions: Any
    spent: Floats | None = None
    rules: int | None = None
    conditions: int | None = None
    size: int | None = None


class Contender(Protocol):
    @property
    def name(self) -> str:
        """Its label, when the user gave none."""

    def fit(self, X: pd.DataFrame, y: pd.Series, terms: TrialTerms) -> Any:
        """A new model. The contender itself stays as it is."""

    def decide(
        self, model: Any, known: pd.DataFrame, lab: pd.DataFrame, terms: TrialTerms
    ) -> Decisions:
        """Decide the `known` cases. A value that they lack may be taken from `lab` at its price."""


@runtime_checkable
class Weighable(Contender, Protocol):
    def weighing(self, weight: float) -> Contender | None:
        """Itself, but maximising weight x accuracy - cost; None if it ignores costs."""


@runtime_checkable
class Sizable(Contender, Protocol):
    def sized(self, size: int) -> Contender | None:
        """Itself, but with at most so many conditions; None if it has no such limit."""
