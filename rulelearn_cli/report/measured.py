"""What is known of a model on one set of rows, whether from the rows or from its file."""

import attrs
import numpy as np

from evaluators import Outcome, Problem
from evaluators.costs import CostMatrix
from policies.model.fitted import Fitted, Summary, summarise
from rulelearn.base import Floats


@attrs.frozen(eq=False)
class Measured:
    """`summary` has each rule's figures, with every value known. `outcome` may include buying.

    `money` is classes by actions: what the cases of each kind cost in all. Either of the last two
    is None where it cannot be worked out exactly.
    """

    prices: CostMatrix
    summary: Summary | None
    outcome: Outcome | None = None
    money: Floats | None = None

    @classmethod
    def on(cls, fitted: Fitted, problem: Problem, buying: Outcome | None = None) -> "Measured":
        prices, summary = problem.costs, summarise(fitted.model, problem)[1]
        if buying is not None:
            money = None if prices.columns else buying.confusion * prices.fixed
            return cls(prices, summary, buying, money)
        predictions = fitted.model.predict(problem.cases)
        losses = prices.losses(problem.labels, problem.amounts)[
            np.arange(len(problem)), predictions
        ]
        money = problem.tally(predictions, len(problem.actions), losses).T
        return cls(prices, summary, problem.outcome(predictions), money)

    @classmethod
    def stored(cls, fitted: Fitted) -> "Measured":
        """A model file has no rows, but its rules have counted the classes that they decided."""
        prices, summary = fitted.matrix(), fitted.training
        rules = fitted.rule_set
        if summary is None or rules is None or not rules.counts or prices.columns:
            return cls(prices, summary)
        confusion = np.array(rules.counts).T @ np.eye(len(rules.actions))[rules.verdicts]
        money, constants = confusion * prices.fixed, confusion.sum(axis=1) @ prices.fixed
        outcome = Outcome(
            prices.classes, prices.actions, confusion, prices.fixed, constants, money.sum()
        )
        # A tree's counts may be of the rows that it was grown on, rather than of all.
        agrees = np.allclose([outcome.cases, outcome.cost], [summary.cases, summary.cost])
        return cls(prices, summary, outcome, money) if agrees else cls(prices, summary)

    @property
    def result(self) -> Outcome | Summary | None:
        return self.outcome or self.summary
