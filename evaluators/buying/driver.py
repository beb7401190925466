"""The one driver that owns hidden values, the budget and the bill."""

from typing import Any

import attrs
import numpy as np

from evaluators.costs import Offer, Tariff
from evaluators.protocols import Model
from rulelearn import Cases, InputError
from rulelearn.base import Codes, Floats, Mask, checks

_CELLS = 250_000  # values consulted at a time, which bounds the memory that any model needs


@attrs.frozen(eq=False)
class Consulted:
    """For each case: its action code, the round (from 1) that bought each value, and its bill."""

    predictions: Codes
    rounds: Codes
    spent: Floats

    def tests(self, names: tuple[str, ...]) -> list[tuple[str, ...]]:
        """Each case's tests in the order bought; within a round, in the order of `names`."""
        order = np.argsort(self.rounds, axis=1, kind="stable").tolist()
        skipped = (self.rounds == 0).sum(axis=1).tolist()
        return [tuple(names[n] for n in row[skipped[case] :]) for case, row in enumerate(order)]


def consult(
    model: Model,
    known: Cases,
    lab: Cases,
    tariff: Tariff,
    *,
    budget: float | None = None,
    rounds: int | None = None,
) -> Consulted:
    """Let a model buy the values that it lacks, and then decide.

    The model sees a value only after paying for it. The result has, for each case, the action code
    in `predictions`, the bill in `spent`, and in `rounds` the round that bought each value, or 0.
    An order is priced by what was known when it was placed.

    Parameters
    ----------
    model
        The model that asks and decides.
    known
        The cases, with gaps for what is not yet known.
    lab
        The same cases with their test results. A gap here is paid for once and stays unknown.
    tariff
        The prices, as in a problem's `tariff`.
    budget
        The most to spend on one case.
    rounds
        The most rounds of orders. The last is a batch, so 1 orders everything at once.

    Examples
    --------
    >>> import pandas as pd
    >>> import numpy as np
    >>> from evaluators import Costs, Problem
    >>> from policies import Bayes
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> problem = Problem.of(X, y, Costs(tests={"odor": 0.1}))
    >>> model = Bayes().learn(problem, np.random.default_rng(0)).model
    >>> blank = problem.cases.hide(problem.cases.known)
    >>> consult(model, blank, problem.cases, problem.tariff).spent[:2].tolist()
    [0.1, 0.1]
    """
    if len(lab) != len(known):
        raise InputError(
            f"the lab table has {len(lab)} rows but there are {len(known)} cases; "
            "it must hold their answers row for row"
        )
    if rounds is not None and not (checks.is_number(rounds) and rounds >= 0 and rounds % 1 == 0):
        raise InputError(f"rounds must be a whole number of at least 0, or None, not {rounds!r}")
    size = max(_CELLS // max(len(known.schema), 1), 1)
    blocks = np.split(np.arange(len(known)), range(size, len(known), size))
    parts = [_run(model, known.take(at), lab.take(at), tariff, budget, rounds) for at in blocks]
    return Consulted(*map(np.concatenate, zip(*parts, strict=True)))


def next_order(model: Model, cases: Cases, offer: Offer) -> tuple[Mask, Mask]:
    """A model's checked request, and the cases for which it has to be the last.

    Under delay accounting, a case that orders a delayed test cannot wait for the result: it is
    asked again for everything it may need, as a batch.
    """
    order = _checked(model.request(cases, offer), offer)
    last = np.full(len(cases), offer.batch)
    waits = np.flatnonzero((order & offer.tariff.delayed).any(axis=1) & ~last)
    if len(waits):
        batch = attrs.evolve(offer.rows(waits), batch=True)
        order[waits] = _checked(model.request(cases.take(waits), batch), batch)
        last[waits] = True
    return order, last


def _checked(request: Any, offer: Offer) -> Mask:
    order = np.array(request, dtype=bool)
    if order.shape != offer.wanting.shape:
        raise InputError(f"the model's request has shape {order.shape}, not {offer.wanting.shape}")
    if (order & ~offer.wanting).any():
        raise InputError("the model asked for a value that is known, tried or not for sale")
    if not offer.fits(order).all():
        raise InputError("the model asked for more than the budget allows")
    return order


def _run(
    model: Model, known: Cases, lab: Cases, tariff: Tariff, budget: float | None, most: int | None
) -> tuple[Codes, Codes, Floats]:
    truth, hidden = known.fill(lab), ~known.known
    rounds = np.zeros(hidden.shape, dtype=np.int16)
    purse, spent = tariff.purse(budget), np.zeros(len(known), dtype=np.int64)
    rows, number = np.arange(len(known)), 0
    while len(rows) and number != most:
        number += 1
        wanting, bought = hidden[rows] & tariff.for_sale, rounds[rows] > 0
        cases = truth.take(rows).hide(hidden[rows])
        offer = Offer(tariff, wanting, bought, purse - spent[rows], number == most).knowing(cases)
        order, last = next_order(model, cases, offer)
        spent[rows] += offer.bill(order)
        hidden[rows] &= ~order
        rounds[rows] += order * np.int16(number)
        rows = rows[order.any(axis=1) & ~last]
    return model.predict(truth.hide(hidden)), rounds, tariff.money(spent)
