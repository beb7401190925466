"""The classifier's methods that check it on other rows."""

from typing import Any

from evaluators import Costs, Outcome
from policies.estimator import terms
from policies.estimator.base import HasFitted
from policies.model.inputs import labelled


class MonitoringMixin(HasFitted):
    def evaluate(
        self, X: Any, y: Any, *, costs: Costs | None = None, sample_weight: Any = None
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
        """
        problem = labelled(self.fitted_, X, y, costs=costs, sample_weight=sample_weight)
        terms.warn_of_blanks(self.fitted_, problem.cases)
        return problem.outcome(self.fitted_.model.predict(problem.cases))
