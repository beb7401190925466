"""What a model is told when it may buy values."""

from collections.abc import Callable, Mapping
from functools import cached_property

import attrs
import numpy as np

from evaluators.costs.preparing import buyable, first_steps
from evaluators.costs.tariff import UNLIMITED, Tariff
from rulelearn import Cases, released
from rulelearn.base import Codes, Floats, Mask


@released.with_later_fields
@attrs.frozen(eq=False)
class Offer:
    """The tests on sale to each case in one round, as a model's `request` receives them.

    Masks are cases by attributes. A request must lie within `available`, and `fits` must hold for
    it. `take` makes such a request from a ranking.

    Parameters
    ----------
    tariff
        The prices by attribute position, as in a problem's `tariff`.
    wanting
        The gaps that have a price and have not been tried.
    bought
        What each case has paid for.
    purse
        What each case has left to spend, in the tariff's whole units.
    batch
        Whether this is the last round, so that all tests must be ordered at once.
    possible
        What is known of the values that prices depend on, as `knowing` sets it. Without it, each
        such price is at its dearest.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs, Offer, Problem
    >>> X = pd.DataFrame({"scan": [None, 1], "blood": [None, 2]})
    >>> problem = Problem.of(X, ["ill", "well"], Costs(tests={"scan": 50, "blood": 5}))
    >>> offer = Offer.opening(problem.tariff, problem.cases, budget=20)
    >>> offer.available.tolist()
    [[False, True], [False, False]]
    """

    tariff: Tariff
    wanting: Mask
    bought: Mask
    purse: Codes
    batch: bool = False
    possible: Mask | None = None

    @classmethod
    def opening(
        cls, tariff: Tariff, cases: Cases, *, budget: float | None = None, batch: bool = False
    ) -> "Offer":
        """The first offer to cases that have bought nothing.

        Parameters
        ----------
        tariff
            The prices, as in a problem's `tariff`.
        cases
            The encoded cases.
        budget
            The most to spend on one case, in money.
        batch
            Whether there is only this one round.
        """
        wanting = ~cases.known & tariff.for_sale
        purse = np.full(len(cases), tariff.purse(budget))
        return cls(tariff, wanting, np.zeros_like(wanting), purse, batch).knowing(cases)

    def knowing(self, cases: Cases) -> "Offer":
        """The offer with the prices that depend on the case set by what is known.

        Parameters
        ----------
        cases
            The cases, with gaps for all that is hidden.
        """
        if not self.tariff.conditional:
            return self
        return attrs.evolve(self, possible=self.tariff.possible(cases, self.bought))

    @cached_property
    def units(self) -> Codes:
        """What each test would cost each case now, in the tariff's whole units."""
        return self.tariff.quote(self.bought, self.possible)

    @cached_property
    def prices(self) -> Floats:
        """What each test would cost each case now, in money."""
        return self.tariff.money(self.units)

    @cached_property
    def available(self) -> Mask:
        """The tests that a case wants and can afford singly."""
        return self.wanting & (self.units <= self.purse[:, None])

    def bill(self, order: Mask) -> Codes:
        """What each case would pay for its whole order, in the tariff's whole units.

        Parameters
        ----------
        order
            Cases by attributes: the tests to buy together.
        """
        return self.tariff.bill(order, self.bought, self.possible)

    def fits(self, order: Mask) -> Mask:
        """Whether each case can afford its whole order.

        Parameters
        ----------
        order
            Cases by attributes: the tests to buy together.
        """
        return self.bill(order) <= self.purse

    def rows(self, rows: Codes | Mask) -> "Offer":
        """The offer to some of the cases.

        Parameters
        ----------
        rows
            An array of positions, or a boolean mask.
        """
        own = self.wanting[rows], self.bought[rows], self.purse[rows]
        possible = None if self.possible is None else self.possible[rows]
        return Offer(self.tariff, *own, self.batch, possible)

    def take(self, rank: Floats) -> Mask:
        """A valid request from a ranking: one test a case, or in a batch each that still fits.

        Parameters
        ----------
        rank
            Cases by attributes. The lowest goes first, and of equals the cheapest. A test with an
            infinite rank is never taken.
        """
        rank = np.where(self.available, rank, np.inf)
        order = np.zeros(rank.shape, dtype=bool)
        rows = np.flatnonzero(np.isfinite(rank).any(axis=1))
        while len(rows):
            leading = rank[rows] == rank[rows].min(axis=1, keepdims=True)
            picks = np.where(leading, self.units[rows], np.iinfo(np.int64).max).argmin(axis=1)
            order[rows, picks] = True
            if not self.batch:
                break
            order[rows, picks] = self.rows(rows).fits(order[rows])
            rank[rows, picks] = np.inf
            rows = rows[np.isfinite(rank[rows]).any(axis=1)]
        return order

    @property
    def can_prepare(self) -> bool:
        """Whether a value bought now may lower the price of a test in a later round."""
        return not self.batch and self.possible is not None and bool(buyable(self.tariff))

    def prepared(
        self,
        order: Mask,
        *,
        savings: Floats | None = None,
        wanted: Mask | None = None,
        chances: Mapping[str, Floats] | None = None,
    ) -> Mask:
        """A request that first buys a value where that should lower a later price by more than
        it costs. Elsewhere, and in a batch, it is the `order`.

        Parameters
        ----------
        order
            A request of one test a case, or none. Each is taken to be worth at least its price.
        savings
            Cases by attributes: what each test is expected to save, so that one which is too dear
            now may be planned for.
        wanted
            Cases by attributes: the values that are likely to be bought in any event.
        chances
            By the name of a value, cases by its cells in `tariff.needed`: how it may turn out. The
            default is its shares in training.
        """
        if not self.can_prepare or self.possible is None:
            return order
        worth = np.fmax(self.prices * order, 0 if savings is None else savings)
        state = self.wanting, self.bought, self.purse, self.possible
        sunk = order if wanted is None else wanted
        steps = first_steps(self.tariff, state, worth, sunk, chances or {})
        return np.where(steps.any(axis=1, keepdims=True), steps, order)

    def planned(self, rank: Callable[["Offer"], Floats]) -> Mask:
        """As `take`, and then `prepared`, for a model that buys whatever its decision needs.

        Parameters
        ----------
        rank
            From an offer to a ranking as for `take`. Where the budget stops a case, it is asked
            again with none, since a lower price may bring the test within reach.
        """
        order = self.take(ranks := rank(self))
        if not self.can_prepare:
            return order
        wished, short = order, ~order.any(axis=1) & (self.wanting & ~self.available).any(axis=1)
        if short.any():
            rich = attrs.evolve(self, purse=np.full(len(order), UNLIMITED))
            wished = order | (rich.take(rank(rich)) & np.reshape(short, (-1, 1)))
        wanted = np.isfinite(ranks) & (ranks == ranks.min(axis=1, keepdims=True))
        return self.prepared(order, savings=self.prices * wished, wanted=wanted)
