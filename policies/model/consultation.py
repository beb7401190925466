"""One case, step by step: what to decide now, what to order next, and why to stop."""

from functools import cached_property
from typing import Any

import attrs
import numpy as np

from evaluators.costs import Tariff
from policies.model import stopping
from policies.model.account import Account
from policies.model.advice import Advice, Alternative
from policies.model.answers import Answer, as_case, column_named, read_answers
from policies.model.appraisal import Appraisal
from policies.model.fitted import Fitted
from rulelearn import released
from rulelearn.base import Mask, checks


@released.with_later_fields
@attrs.frozen(eq=False)
class Consultation:
    """One case, step by step. `PolicyClassifier.consultation` starts one.

    Each `with...` method gives the next state, and leaves this one as it was.

    Parameters
    ----------
    fitted
        A classifier's `fitted_`.
    budget
        The most to spend on this case.
    batch
        Whether all its tests are ordered at once.
    values
        What is known so far, by attribute.
    unavailable
        The tests that cannot be had.
    rounds, pending, closed, known_at
        The orders so far. The methods keep them up to date.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier("cs-bayes", Costs(tests={"odor": 0.1})).fit(X, y)
    >>> case = model.consultation(budget=1).with_results({"odor": "foul"})
    >>> case.advice.prediction, case.advice.spent, case.advice.stop_reason
    ('poisonous', 0.1, 'no test is left to buy')
    """

    _fitted: Fitted = attrs.field(repr=False)
    budget: float | None = None
    batch: bool = attrs.field(default=False, validator=checks.flag)
    values: dict[str, Answer] = attrs.field(factory=dict)
    unavailable: frozenset[str] = frozenset()
    _rounds: tuple[tuple[str, ...], ...] = ()  # what was paid for together
    _pending: tuple[str, ...] = ()  # ordered with the last round, and still awaited
    _closed: bool = False  # a final order has been placed
    _known_at: dict[str, Mask] = attrs.field(factory=dict, repr=False)  # as each test was paid for

    def __attrs_post_init__(self) -> None:
        self._tariff.purse(self.budget)  # refuses a bad budget now

    def with_known(self, values: Any) -> "Consultation":
        """With values that cost nothing, such as old records, or corrections of earlier ones.

        Parameters
        ----------
        values
            `{attribute: value}`, or one row of a table.
        """
        return attrs.evolve(self, values=self.values | read_answers(self._fitted, values))

    def with_results(self, results: Any) -> "Consultation":
        """With the results of tests, asked for or not, each charged once at its price.

        A result of None is inconclusive: it is paid for, stays unknown and is not asked again.
        A price that depends on the case is set by what was known when its order was placed.

        Parameters
        ----------
        results
            `{attribute: result}`.
        """
        state, left = self, read_answers(self._fitted, results)
        while left:
            name = next(
                (test for test in state._account.order[0] if test in left), next(iter(left))
            )
            state = attrs.evolve(state._paying(name), values=state.values | {name: left.pop(name)})
        return state

    def without(self, *tests: str) -> "Consultation":
        """With tests that cannot be had. They cost nothing, and are not asked for again.

        Parameters
        ----------
        *tests
            The attributes' names.
        """
        names = {column_named(self._fitted, test) for test in tests}
        return attrs.evolve(self, unavailable=self.unavailable | names)

    @cached_property
    def advice(self) -> Advice:
        """The decision now, and what to order next."""
        fitted, account = self._fitted, self._account
        (order, final), (price, spent, left) = account.order, account.money()
        untried = ~account.mask({*self.values, *self.unavailable}) | account.offer.wanting
        amounts = [self.values.get(name) for name in fitted.matrix().columns]
        appraisal = Appraisal(fitted, account.case, untried, np.array([amounts], dtype=float))
        alternatives, unpriced = self._alternatives(appraisal), stopping.unpriced(account)
        undecided = bool(order or stopping.open_gaps(account))
        return Advice(
            prediction=fitted.actions[appraisal.action],
            risk=appraisal.risk,
            probabilities=appraisal.probabilities,
            rule=stopping.rule(account),
            order=order,
            price=price,
            final=final and bool(order),
            stop_reason=None if order else stopping.reason(account, unpriced, alternatives),
            alternatives=alternatives,
            unpriced=unpriced,
            tests=account.paid,
            spent=spent,
            left=left,
            cheaper=appraisal.cheaper if undecided else None,
        )

    @cached_property
    def _tariff(self) -> Tariff:
        return self._fitted.tariff()

    @cached_property
    def _account(self) -> Account:
        case = as_case(self._fitted, self.values)
        terms = self.budget, self.batch, self.unavailable
        orders = self._rounds, self._pending, self._closed
        return Account(self._fitted, self._tariff, case, *(terms + orders), self._known_at)

    def _paying(self, test: str) -> "Consultation":
        account = self._account
        (order, final), known_at = account.order, {test: account.possible} | self._known_at
        if test in order:
            rounds = account.joined((test,))
            return attrs.evolve(self, rounds=rounds, pending=order, closed=final, known_at=known_at)
        if test in account.paid:
            return self
        if not (account.mask([test]) & self._tariff.for_sale).any():
            return self.without(test)  # free, and not to be asked for again
        place = len(self._rounds) - bool(account.awaited)
        rounds = (*self._rounds[:place], (test,), *self._rounds[place:])
        return attrs.evolve(self, rounds=rounds, known_at=known_at)

    def _alternatives(self, appraisal: Appraisal) -> tuple[Alternative, ...]:
        """By expected saving less price where the model can tell, and then by price."""
        offer = self._account.offer
        if self._closed or not offer.wanting.any():
            return ()
        savings, prices = appraisal.savings(offer), self._account.prices()
        known = [None if np.isnan(saving) else saving for saving in savings.tolist()]
        columns = self._fitted.schema.names, prices.tolist(), known, offer.available[0].tolist()
        options = list(map(Alternative, *columns))
        ranking = np.lexsort((prices, prices - savings))
        return tuple(options[place] for place in ranking if offer.wanting[0, place])
