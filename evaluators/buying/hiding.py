"""Hiding values at random, letting a model buy them back, and what that is worth."""

from typing import Any

import attrs
import numpy as np

from evaluators.audit.judging import judged
from evaluators.buying.driver import Consulted, consult
from evaluators.costs import Tariff
from evaluators.outcome import Outcome
from evaluators.problem import Problem
from evaluators.protocols import Model
from rulelearn import Cases, InputError
from rulelearn.base import Mask, checks, warn

NO_PRICES = "no test has a price, so hidden values cannot be bought; give prices (--test-costs)"


def hidden_mask(rows: int, priced: Mask, share: float, rng: np.random.Generator) -> Mask:
    """Rows by columns: each value of a `priced` column is hidden with probability `share`.

    The other values are free, so they stay in view; but if nothing has a price, any is hidden.
    From the same state of `rng`, a higher share hides all that a lower one does, so that a sweep
    over shares compares like with like.
    """
    if not checks.is_number(share) or not 0 <= share <= 1:
        raise InputError(f"the share of values to hide must be from 0 to 1, not {share!r}")
    return (rng.random((rows, len(priced))) < share) & (priced | ~priced.any())


def buy_back(
    model: Model,
    cases: Cases,
    hidden: Mask,
    tariff: Tariff,
    budget: float | None = None,
    batch: bool = False,
) -> Consulted:
    """Consult on `cases` with the `hidden` values for sale, one by one or in a `batch`."""
    rounds = 1 if batch else None
    return consult(model, cases.hide(hidden), cases, tariff, budget=budget, rounds=rounds)


@attrs.frozen(eq=False)
class Buying:
    """What a model's buying is worth, beside buying nothing and buying everything.

    `PolicyClassifier.evaluate_buying` gives one. All three have the same rows and hidden values.

    Parameters
    ----------
    model
        The outcome when the model chooses its tests.
    nothing
        The outcome when nothing is bought.
    everything
        The outcome when every gap that has a price is bought in one order, whatever the budget.
    ordered
        For each test that the model bought, the share of cases that had it.
    most_spent
        The largest bill for one case.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier("cs-bayes", Costs(tests={"odor": 0.1})).fit(X, y)
    >>> buying = model.evaluate_buying(X, y)
    >>> round(buying.model.cost, 2), buying.nothing.cost, buying.ordered
    (0.1, 0.5, {'odor': 1.0})
    """

    model: Outcome
    nothing: Outcome
    everything: Outcome
    ordered: dict[str, float]
    most_spent: float

    def as_dict(self) -> dict[str, Any]:
        """The figures as plain data, ready for `json.dumps`."""
        figures = {**self.model.as_dict(), "most_spent": self.most_spent, "ordered": self.ordered}
        rivals = {"buy_nothing": self.nothing, "buy_everything": self.everything}
        return figures | {name: outcome.as_dict() for name, outcome in rivals.items()}


def measure_buying(
    model: Model, problem: Problem, rng: np.random.Generator, hide: float, **terms: Any
) -> Buying:
    """Hide a share of the priced values, and let the model `buy_back` on the `terms`."""
    cases, tariff = problem.cases, problem.tariff
    hidden = hidden_mask(len(cases), tariff.for_sale, hide, rng)
    if not tariff.for_sale.any():
        warn(NO_PRICES)
    known = cases.hide(hidden)
    chosen = buy_back(model, cases, hidden, tariff, **terms)
    gaps = ~known.known & tariff.for_sale
    full_bill = tariff.money(tariff.bill(gaps, np.zeros_like(gaps), known))
    shares = np.average(chosen.rounds > 0, axis=0, weights=problem.mass)
    busiest = np.argsort(-shares, kind="stable")
    return Buying(
        model=judged(problem, chosen.predictions, chosen.spent),
        nothing=judged(problem, model.predict(known), np.zeros(len(cases))),
        everything=judged(problem, model.predict(cases.hide(hidden & ~gaps)), full_bill),
        ordered={cases.schema.names[n]: float(shares[n]) for n in busiest if shares[n]},
        most_spent=float(chosen.spent.max()),
    )
