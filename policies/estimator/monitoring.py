"""The classifier's methods that check it on other rows."""

from typing import Any

import attrs
import pandas as pd

from evaluators import Costs, Outcome
from evaluators.audit.groups import grouping_values
from evaluators.audit.judging import judged
from evaluators.audit.table import Audit
from policies.drift.comparison import find_drift
from policies.drift.result import Drift
from policies.estimator import terms
from policies.estimator.buying import BuyingMixin
from policies.model.inputs import aligned, labelled
from rulelearn.data import Prevalence
from rulelearn.data.columns import training_columns
from rulelearn.io.formats.frames import as_column, reusable


class MonitoringMixin(BuyingMixin):
    def evaluate(
        self,
        X: Any,
        y: Any,
        *,
        costs: Costs | None = None,
        sample_weight: Any = None,
        prevalence: Prevalence | None = None,
        weights_as: str | None = None,
    ) -> Outcome:
        """How `predict` fares on labelled rows, with 95% intervals.

        No test is charged for: `evaluate_buying` gives the total. The outcome's `caps` say whether
        these rows bear out a certificate.

        Parameters
        ----------
        X
            The cases. Columns are matched by name, or by position if either table has no names.
        y
            Their true classes.
        costs
            Costs to use in place of the model's own.
        sample_weight
            A weight for each row.
        prevalence
            `{class: share}` to weight the rows to. Without it they are taken as they come, whatever
            the model's own.
        weights_as
            `"repeats"` or `"relative"`. By default, whole weights are taken as the model's were.
        """
        weighing = {"sample_weight": sample_weight, "weights_as": weights_as}
        problem = labelled(self.fitted_, X, y, costs=costs, prevalence=prevalence, **weighing)
        terms.warn_of_blanks(self.fitted_, problem.cases)
        outcome = judged(problem, self.fitted_.model.predict(problem.cases))
        if self.fitted_.priced:  # whether or not `costs` has the prices
            outcome = attrs.evolve(outcome, includes_tests=False)
        outcome = terms.with_cap_checks(self.fitted_, outcome, problem)
        terms.warn_of_broken_caps(self.fitted_, outcome)
        return outcome

    def audit(
        self, X: Any, y: Any, by: Any, *, max_groups: int | None = None, **options: Any
    ) -> pd.DataFrame:
        """A row for each group: its cost, action shares and error rates, with 95% intervals.

        `too_small` marks a group of under 30 cases, and `too_small(TRUE:PREDICTED)` a rate whose
        true class has under 30 there. Gaps are a group of their own.

        Parameters
        ----------
        X
            The cases. Columns are matched by name, or by position if either table has no names.
        y
            Their true classes.
        by
            The name of a column of `X`, which the model need not know, or a value for each row.
        max_groups
            The most groups, beside that of gaps. With more values than that, numbers and dates are
            cut into ranges, and the rarest categories are pooled.
        **options
            Those of `evaluate`. With `hide`, `budget` or `batch`, those of `evaluate_buying`.
        """
        X, y = reusable(X), as_column(y)
        values = grouping_values(as_column(by), aligned(self.fitted_, X), y)
        [values] = training_columns(values.to_frame(), {})[0].values()
        if options.keys() & {"hide", "budget", "batch"}:
            outcome = self.evaluate_buying(X, y, **options).model
        else:
            outcome = self.evaluate(X, y, **options)
        return Audit.of(outcome, values, max_groups).frame()

    def drift(
        self,
        X: Any,
        *,
        min_psi: float = 0.0,
        weight_column: str | None = None,
        weights_as: str | None = None,
    ) -> Drift:
        """Whether new rows differ from the training rows by more than chance. It needs no labels.

        Parameters
        ----------
        X
            The cases, as one table or as an iterable of tables, such as `read_chunks` gives.
        min_psi
            The least population stability index at which a change counts.
        weight_column
            The column of `X` that has each row's weight.
        weights_as
            `"repeats"` or `"relative"`. By default whole weights are repeats.
        """
        return find_drift(self.fitted_, X, min_psi, weight_column, weights_as)
