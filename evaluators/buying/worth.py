"""What a model's buying is worth, beside buying nothing and buying everything."""

from typing import Any

import attrs
import numpy as np

from evaluators.buying.hiding import NO_PRICES, buy_back, hidden_mask
from evaluators.outcome import Outcome
from evaluators.problem import Problem
from evaluators.protocols import Model
from rulelearn.base import warn


@attrs.frozen(eq=False)
class Buying:
    """One model on the same rows and hidden values, buying as it chooses and in two fixed ways.

    `everything` pays for every gap that has a price, whatever the budget. `ordered` is the share
    of cases for which the model bought each test, and `most_spent` the largest bill.
    """

    model: Outcome
    nothing: Outcome
    everything: Outcome
    ordered: dict[str, float]
    most_spent: float

    def as_dict(self) -> dict[str, Any]:
        return {
            **self.model.as_dict(),
            "most_spent": self.most_spent,
            "ordered": self.ordered,
            "buy_nothing": self.nothing.as_dict(),
            "buy_everything": self.everything.as_dict(),
        }


def measure_buying(
    model: Model,
    problem: Problem,
    rng: np.random.Generator,
    *,
    hide: float,
    budget: float | None = None,
    batch: bool = False,
) -> Buying:
    """Hide a share of the priced values, and let the model buy them back."""
    cases, tariff = problem.cases, problem.tariff
    hidden = hidden_mask(len(cases), tariff.for_sale, hide, rng)
    if not tariff.for_sale.any():
        warn(NO_PRICES)
    known = cases.hide(hidden)
    chosen = buy_back(model, cases, hidden, tariff, budget, batch)
    gaps = ~known.known & tariff.for_sale
    full_bill = tariff.money(tariff.bill(gaps, np.zeros_like(gaps)))
    shares = np.average(chosen.rounds > 0, axis=0, weights=problem.mass)
    busiest = np.argsort(-shares, kind="stable")
    return Buying(
        model=problem.outcome(chosen.predictions, chosen.spent),
        nothing=problem.outcome(model.predict(known)),
        everything=problem.outcome(model.predict(cases.hide(hidden & ~gaps)), full_bill),
        ordered={cases.schema.names[n]: float(shares[n]) for n in busiest if shares[n]},
        most_spent=float(chosen.spent.max()),
    )
