"""One case, step by step: what to decide now, what to order next, and why to stop."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from evaluators import Offer
from evaluators.buying import next_order
from evaluators.costs import UNLIMITED, Tariff
from evaluators.protocols import savings_of
from policies.model.answers import Answer, as_case, column_named, read_answers
from policies.model.fitted import Fitted
from rulelearn import Cases, released
from rulelearn.base import Floats, Label, Mask, checks, listing
from rulelearn.notation.cards.reasons import totals_in_words
from rulelearn.notation.printer import print_rules
from rulelearn.notation.reasons import lacking
from rulelearn.scorecards.cells import tested


@attrs.frozen
class Alternative:
    """A test that is on sale now, as listed in `Advice.alternatives`.

    Parameters
    ----------
    test
        The attribute's name.
    price
        Its price now, after any discount earned.
    saving
        The fall in risk to expect of this test alone. None if the model cannot tell.
    affordable
        Whether the budget covers it.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier("cs-bayes", Costs(tests={"odor": 0.1})).fit(X, y)
    >>> [option] = model.consultation().advice.alternatives
    >>> option.test, option.price, round(option.saving, 2)
    ('odor', 0.1, 0.42)
    """

    test: str
    price: float
    saving: float | None
    affordable: bool


@attrs.frozen(kw_only=True)
class Advice:
    """Where a case stands: the decision now, and the tests to order next.

    Parameters
    ----------
    prediction
        The action to take if nothing more is learned.
    risk
        The expected cost of taking it. None if the model cannot tell.
    probabilities
        Each class's chance, if the model has probabilities.
    rule
        The rule that decides the case, if the model has rules. From a scorecard, its total.
    order
        The tests to run next. It is empty when the model stops.
    price
        What that order costs.
    final
        Whether no order will follow this one.
    stop_reason
        Why the order is empty.
    alternatives
        The tests on sale, the most worthwhile first.
    unpriced
        Gaps that would help, or may lower the order's price, but are not for sale.
    tests
        The tests paid for so far.
    spent
        What they cost.
    left
        The rest of the budget, or None without one.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier("cs-bayes", Costs(tests={"odor": 0.1})).fit(X, y)
    >>> advice = model.consultation().advice
    >>> advice.risk, advice.order, advice.price
    (0.5, ('odor',), 0.1)
    """

    prediction: Label
    risk: float | None
    probabilities: dict[Label, float] | None
    rule: str | None
    order: tuple[str, ...]
    price: float
    final: bool
    stop_reason: str | None
    alternatives: tuple[Alternative, ...]
    unpriced: tuple[str, ...]
    tests: tuple[str, ...]
    spent: float
    left: float | None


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
            name = next((test for test in state._next[0] if test in left), next(iter(left)))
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
        fitted, tariff, (order, final) = self._fitted, self._tariff, self._next
        case = self._case
        action, risk, probabilities = int(fitted.model.predict(case)[0]), None, None
        if (proba := fitted.proba_if_any(case)) is not None:
            risk = self._risk(proba, action)
            probabilities = dict(zip(fitted.classes, proba[0].tolist(), strict=True))
        total = self._bill(self._joined(order))
        spent = min(self._bill(self._rounds), total)  # the rest of an order may earn its discount
        left = max(tariff.purse(self.budget) - spent, 0)
        amounts = tariff.money(np.array([total - spent, spent, left])).tolist()
        unpriced = self._unpriced()
        return Advice(
            prediction=fitted.actions[action],
            risk=risk,
            probabilities=probabilities,
            rule=self._rule(bool(order)),
            order=order,
            price=amounts[0],
            final=final and bool(order),
            stop_reason=None if order else self._stop_reason(unpriced),
            alternatives=self._alternatives(),
            unpriced=unpriced,
            tests=self._paid,
            spent=amounts[1],
            left=None if tariff.purse(self.budget) == UNLIMITED else amounts[2],
        )

    @cached_property
    def _tariff(self) -> Tariff:
        return self._fitted.tariff()

    @cached_property
    def _case(self) -> Cases:
        return as_case(self._fitted, self.values)

    @property
    def _paid(self) -> tuple[str, ...]:
        return tuple(name for names in self._rounds for name in names)

    def _mask(self, names: Collection[str]) -> Mask:
        return np.array([[name in names for name in self._fitted.schema.names]], dtype=bool)

    def _names(self, mask: Mask) -> tuple[str, ...]:
        return tuple(self._fitted.schema.names[place] for place in np.flatnonzero(mask))

    @cached_property
    def _possible(self) -> Mask:
        """What is known now of the values that prices depend on."""
        return self._tariff.possible(self._case, self._mask(self._paid))

    def _bill(self, rounds: Iterable[tuple[str, ...]]) -> int:
        units, bought = 0, self._mask(())
        for names in filter(None, rounds):
            order, possible = self._mask(names), self._known_at.get(names[0], self._possible)
            units += int(self._tariff.bill(order, bought, possible)[0])
            bought |= order
        return units

    @cached_property
    def _offer(self) -> Offer:
        """A test that nobody asked for may have passed the budget; then nothing is left."""
        tariff, bought = self._tariff, self._mask(self._paid)
        wanting = ~self._case.known & tariff.for_sale & ~bought & ~self._mask(self.unavailable)
        purse = max(tariff.purse(self.budget) - self._bill(self._rounds), 0)
        return Offer(tariff, wanting, bought, np.array([purse]), self.batch, self._possible)

    @cached_property
    def _outstanding(self) -> tuple[str, ...]:
        return self._names(self._mask(self._pending) & self._offer.wanting)

    @cached_property
    def _awaited(self) -> tuple[str, ...]:
        """The rest of the current order, less what other tests have since left no money for."""
        tests = self._outstanding
        most = max(self._tariff.purse(self.budget), self._bill(self._rounds))
        while tests and self._bill(self._extended(tests)) > most:
            dearest = max(tests, key=lambda test: self._bill(self._extended((test,))))
            tests = tuple(test for test in tests if test != dearest)
        return tests

    @cached_property
    def _next(self) -> tuple[tuple[str, ...], bool]:
        """The tests to run now, and whether they are the last."""
        if self._awaited or self._closed:
            return self._awaited, self._closed
        order, last = next_order(self._fitted.model, self._case, self._offer)
        return self._names(order), bool(last[0])

    def _joined(self, tests: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
        """The rounds with more of the current order. An order is billed as one."""
        return self._extended(tests) if self._awaited else (*self._rounds, tests)

    def _extended(self, tests: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
        return (*self._rounds[:-1], (*self._rounds[-1], *tests))

    def _paying(self, test: str) -> "Consultation":
        order, final = self._next
        known_at = {test: self._possible} | self._known_at
        if test in order:
            rounds = self._joined((test,))
            return attrs.evolve(self, rounds=rounds, pending=order, closed=final, known_at=known_at)
        if test in self._paid:
            return self
        if not (self._mask([test]) & self._tariff.for_sale).any():
            return self.without(test)  # free, and not to be asked for again
        place = len(self._rounds) - bool(self._awaited)
        rounds = (*self._rounds[:place], (test,), *self._rounds[place:])
        return attrs.evolve(self, rounds=rounds, known_at=known_at)

    def _rule(self, so_far: bool) -> str | None:
        if card := self._fitted.card:
            text = totals_in_words(card, card.totals(self._case)[0], so_far=so_far)
            blank = [name for name in tested(card.lines) if self.values.get(name) is None]
            return f"{text}; {lacking(blank)}, which scores as the card says" if blank else text
        rules = self._fitted.rule_set
        return print_rules(rules)[rules.decide(self._case)[0]].statement if rules else None

    def _risk(self, proba: Floats, action: int) -> float | None:
        matrix = self._fitted.matrix()
        amounts = [self.values.get(name) for name in matrix.columns]
        if None in amounts:
            return None
        return float(matrix.risks(proba, np.array([amounts], dtype=float))[0, action])

    def _alternatives(self) -> tuple[Alternative, ...]:
        """By expected saving less price where the model can tell, and then by price."""
        model, offer = self._fitted.model, self._offer
        if self._closed or not offer.wanting.any():
            return ()
        savings, prices = savings_of(model, self._case, offer)[0], offer.prices[0]
        if self._awaited:  # these keep the prices at which they were ordered
            then = attrs.evolve(offer, possible=self._known_at.get(self._rounds[-1][0]))
            prices = np.where(self._mask(self._awaited)[0], then.prices[0], prices)
        known = [None if np.isnan(saving) else saving for saving in savings.tolist()]
        columns = self._fitted.schema.names, prices.tolist(), known, offer.available[0].tolist()
        options = list(map(Alternative, *columns))
        ranking = np.lexsort((prices, prices - savings))
        return tuple(options[place] for place in ranking if offer.wanting[0, place])

    def _wish(self, extra: Mask, *, batch: bool) -> Mask:
        """What the model would ask for with no budget, if `extra` gaps were on offer too."""
        wanting = self._offer.wanting | (extra & ~self._case.known)
        tariff = attrs.evolve(self._tariff, for_sale=np.ones_like(self._tariff.for_sale))
        offer = Offer(
            tariff, wanting, self._offer.bought, np.array([UNLIMITED]), batch, self._possible
        )
        return np.array(self._fitted.model.request(self._case, offer), dtype=bool)

    def _unpriced(self) -> tuple[str, ...]:
        tried = self._mask(self.unavailable)
        free = ~self._tariff.for_sale & ~self._case.known & ~tried
        if not free.any():
            return ()
        first, all_told = (self._wish(free, batch=batch) & free for batch in (False, True))
        wished = self._mask(self._next[0]) & ~self._mask(self._awaited)
        first |= self._tariff.could_lower(wished, self._possible) & free
        return (*self._names(first), *self._names(all_told & ~first))

    def _stop_reason(self, unpriced: tuple[str, ...]) -> str:
        if self._closed and self._outstanding:
            return f"the budget does not cover {listing(self._outstanding)}"
        if self._closed:
            return "the one batch is done" if self.batch else "the order with a delay is done"
        if wished := self._names(self._wish(self._mask(()), batch=self.batch)):
            return f"the budget does not cover {listing(wished)}"
        tried = self._mask({*self.unavailable, *self._paid})
        if wished := self._names(self._wish(tried, batch=self.batch) & tried):
            return f"{listing(wished)} would help, but no result can be had"
        if unpriced:
            return f"{listing(unpriced)} would help, but cannot be bought without a price"
        if not self._offer.wanting.any():
            return "no test is left to buy"
        card = self._fitted.card
        if self._fitted.rule_set or (
            card and not card.could_change(self._case, self._offer.wanting)[0]
        ):
            return "no test on sale can change the decision"
        if any((option.saving or 0) > option.price for option in self._alternatives()):
            return "the model asks for no test, whatever it would save"
        return "the model finds no test worth its price"
