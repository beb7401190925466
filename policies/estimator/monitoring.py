"""The classifier's methods that check it on other rows."""

from typing import Any

from evaluators import Costs, Outcome
from policies.drift.comparison import find_drift
from policies.drift.result import Drift
from policies.estimator import terms
from policies.estimator.base import HasFitted
from policies.model.inputs import labelled
from rulelearn.data import Prevalence


class MonitoringMixin(HasFitted):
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
        """How `predict` fares on labelled rows.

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
        return problem.outcome(self.fitted_.model.predict(problem.cases))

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
