"""The classifier's methods that buy tests."""

from typing import Any

import attrs
import pandas as pd

from evaluators import Costs
from evaluators.buying import Buying, consult, measure_buying
from policies.estimator import terms, training
from policies.estimator.base import HasFitted
from policies.model.consultation import Consultation
from policies.model.inputs import aligned, as_labels, encoded, lab_cases, labelled
from rulelearn.data import Prevalence


class BuyingMixin(HasFitted):
    def consult(
        self, known: Any, lab: Any, *, budget: float | None = None, rounds: int | None = None
    ) -> pd.DataFrame:
        """Buy the gaps that are worth their price, and then decide.

        It gives each case's `prediction`, its `tests` in the order bought, and what it `spent`.

        Parameters
        ----------
        known
            The cases, with gaps for what is not yet known.
        lab
            The same rows with their test results.
        budget
            The most to spend on tests for one case.
        rounds
            The most rounds of orders. 1 orders a single batch.
        """
        fitted, frame = self.fitted_, aligned(self.fitted_, known)
        answers = lab_cases(fitted, frame, lab)
        tariff = fitted.tariff()
        cases = encoded(fitted, frame, also=tariff.needed)
        result = consult(fitted.model, cases, answers, tariff, budget=budget, rounds=rounds)
        hidden = terms.share_hidden(fitted, cases, answers)
        terms.warn_of_other_terms(fitted, budget, in_turn=rounds is None, hidden=hidden)
        columns = {
            "prediction": as_labels(fitted.actions, used=result.predictions),
            "tests": result.tests(fitted.schema.names),
            "spent": result.spent,
        }
        return pd.DataFrame(columns, index=frame.index)

    def consultation(
        self, known: Any = (), *, budget: float | None = None, batch: bool = False
    ) -> Consultation:
        """Start advising on one case. Its `advice` says what to do next.

        Parameters
        ----------
        known
            `{attribute: value}` for what is in hand, which is not charged.
        budget
            The most to spend on tests for one case.
        batch
            Whether a case's tests are ordered at once, rather than one by one.
        """
        terms.warn_of_other_terms(self.fitted_, budget, in_turn=not batch)
        return Consultation(self.fitted_, budget, batch).with_known(known)

    def evaluate_buying(
        self,
        X: Any,
        y: Any,
        *,
        hide: float = 1.0,
        budget: float | None = None,
        batch: bool = False,
        costs: Costs | None = None,
        random_state: Any = 0,
        sample_weight: Any = None,
        prevalence: Prevalence | None = None,
        weights_as: str | None = None,
    ) -> Buying:
        """Hide a share of the priced values, and measure the model as it buys them back.

        Parameters
        ----------
        X
            The cases. Columns are matched by name, or by position if either table has no names.
        y
            Their true classes.
        hide
            The share of the priced values to hide.
        budget
            The most to spend on tests for one case.
        batch
            Whether a case's tests are ordered at once, rather than one by one.
        costs
            Costs to use in place of the model's own.
        random_state
            The seed that picks the hidden values.
        sample_weight
            A weight for each row.
        prevalence
            `{class: share}` to weight the rows to. Without it they are taken as they come, whatever
            the model's own.
        weights_as
            `"repeats"` or `"relative"`. By default, whole weights are taken as the model's were.
        """
        weighing = {"sample_weight": sample_weight, "weights_as": weights_as, "whole": True}
        problem = labelled(self.fitted_, X, y, costs=costs, prevalence=prevalence, **weighing)
        rng = training.generator(random_state)
        buying = measure_buying(self.fitted_.model, problem, rng, hide, budget=budget, batch=batch)
        fitted, turns = self.fitted_, not batch
        buying = attrs.evolve(buying, model=terms.with_cap_checks(fitted, buying.model, problem))
        if not terms.warn_of_other_terms(fitted, budget, in_turn=turns, hidden=hide, costs=costs):
            terms.warn_of_broken_caps(fitted, buying.model)
        return buying
