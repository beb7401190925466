"""Which tests a scorecard buys.

Often no single test can carry a total over a cut-off, while several together can. So each test is
weighed alone, and also as the start of a series, which takes the most points for the money first.
"""

from collections.abc import Iterator
from typing import Any, Protocol

import attrs
import numpy as np

from rulelearn.base import Codes, Floats, Mask
from rulelearn.data import Cases
from rulelearn.rules.partition import distinct_rows
from rulelearn.scorecards.outlook import Outlook, Tests

_CELLS = 2_000_000  # cases times outcomes times columns at a time, which bounds the memory
_DIGITS = 9  # of what is at stake; beyond them, plans tie


class Selling(Protocol):
    """The part of `evaluators.Offer` that a card uses."""

    @property
    def available(self) -> Mask: ...
    @property
    def wanting(self) -> Mask: ...
    @property
    def prices(self) -> Floats: ...
    @property
    def bought(self) -> Mask: ...
    @property
    def purse(self) -> Codes: ...
    @property
    def batch(self) -> bool: ...
    @property
    def tariff(self) -> Any: ...
    @property
    def possible(self) -> Mask | None: ...
    @property
    def can_prepare(self) -> bool: ...
    def prepared(self, order: Mask, *, savings: Floats, wanted: Mask) -> Mask: ...
    def rows(self, rows: Any) -> "Selling": ...
    def take(self, rank: Floats) -> Mask: ...


def could_change(card: Any, cases: Cases, unknown: Mask) -> Mask:
    if not (tests := Tests(card)).names:
        return np.zeros(len(cases), dtype=bool)
    outlook = Outlook.of(tests, cases, unknown[:, _places(tests, cases)])
    changes = ~outlook.settled(outlook.alive[:, None], outlook.unknown)[:, 0]
    for rows in _blocks(outlook, np.flatnonzero(changes)) if card.cells else ():
        own = outlook.take(rows)
        passing, chances = own.outcomes()
        alive = own.alive[:, None]
        after = own.actions(tests.totals(alive & np.bitwise_and.reduce(passing)))
        other = (after != own.actions_without(alive, own.unknown)) & (chances > 0)
        changes[rows] = other.any(axis=1) | (own.combinations[:, -1] > chances.shape[1])
    return changes


def request(card: Any, cases: Cases, offer: Selling) -> Mask:
    rank = np.full(offer.available.shape, np.inf)
    if (tests := Tests(card)).names:
        places = _places(tests, cases)
        outlook = Outlook.of(tests, cases, offer.available[:, places])
        if _appraises(card):
            rank[:, places] = _appraised(outlook, offer, places)[0]
        else:
            wanted = ~outlook.settled(outlook.alive[:, None], outlook.unknown) & (
                outlook.spreads > 0
            )
            dearness = offer.prices[:, places] / np.maximum(outlook.spreads, 1)
            rank[:, places] = np.where(wanted, dearness, np.inf)
    if not offer.can_prepare:
        return offer.take(rank)
    saved = savings(card, cases, offer)
    return offer.prepared(offer.take(rank), savings=saved, wanted=np.isfinite(rank))


def savings(card: Any, cases: Cases, offer: Selling) -> Floats:
    saved, tests = np.zeros(offer.available.shape), Tests(card)
    if tests.names:
        places = _places(tests, cases)
        outlook = Outlook.of(tests, cases, offer.wanting[:, places])
        saved[:, places] = _appraised(outlook, offer, places)[1] if _appraises(card) else np.nan
    return saved


def _appraises(card: Any) -> bool:
    return bool(card.cells and card.losses and card.calibrated)


def _places(tests: Tests, cases: Cases) -> Codes:
    return np.array(list(map(cases.schema.index, tests.names)))


def _blocks(outlook: Outlook, rows: Codes) -> Iterator[Codes]:
    """Cases with about as many outcomes go together."""
    most = len(outlook.tests.draws[0])
    kinds = np.searchsorted([8, 48, most], outlook.combinations[rows, -1])
    size = max(_CELLS // (most * (len(outlook.tests.card.actions) + len(outlook.tests.names))), 1)
    for kind in np.unique(kinds):
        own = rows[kinds == kind]
        yield from np.split(own, range(size, len(own), size))


def _appraised(outlook: Outlook, offer: Selling, places: Codes) -> tuple[Floats, Floats]:
    """Cases by tests: the rank in the best plan, or infinity; and the saving of each alone."""
    parts = outlook.alive, outlook.unknown, outlook.beliefs, outlook.amounts
    known = offer.bought if offer.possible is None else np.hstack([offer.bought, offer.possible])
    terms = np.packbits(known, axis=1), offer.purse.astype(float)
    firsts, kinds = distinct_rows(np.column_stack([*parts, *terms]))
    outlook, offer = outlook.take(firsts), offer.rows(firsts)
    ranks, saved = np.full(outlook.unknown.shape, np.inf), np.zeros(outlook.unknown.shape)
    unsettled = ~outlook.settled(outlook.alive[:, None], outlook.unknown)[:, 0]
    for rows in _blocks(outlook, np.flatnonzero(unsettled)):
        plans = _Plans.of(outlook.take(rows), offer.rows(rows), places)
        saved[rows] = plans.singles()
        ranks[rows] = plans.best(saved[rows])
    return ranks[kinds], saved[kinds]


@attrs.frozen(eq=False)
class _Plans:
    """`gains` is cases by outcomes by actions: the saving on the present one, times the chance."""

    outlook: Outlook
    offer: Selling
    places: Codes
    passing: np.ndarray
    chances: Floats
    gains: Floats

    @classmethod
    def of(cls, outlook: Outlook, offer: Selling, places: Codes) -> "_Plans":
        (passing, chances), alive = outlook.outcomes(), outlook.alive[:, None]
        losses = outlook.losses(alive & np.bitwise_and.reduce(passing))
        now = outlook.actions_without(alive, outlook.unknown)[:, :, None]
        gains = (np.take_along_axis(losses, now, axis=2) - losses) * chances[:, :, None]
        return cls(outlook, offer, places, passing, chances, gains)

    def _saving(self, alive: np.ndarray, unknown: Mask) -> Floats:
        actions = self.outlook.actions_without(alive, unknown)
        return np.take_along_axis(self.gains, actions[:, :, None], axis=2).sum(axis=(1, 2))

    def singles(self) -> Floats:
        outlook = self.outlook
        saved, tests = np.zeros(outlook.unknown.shape), np.arange(len(self.places))
        for test in np.flatnonzero(outlook.spreads.any(axis=0)):
            alive = outlook.alive[:, None] & self.passing[test]
            saved[:, test] = self._saving(alive, outlook.unknown & (tests != test))
        return saved * (outlook.spreads > 0)

    def _series(self) -> Iterator[tuple[Codes, Floats]]:
        """Each step's test, and what the series nets if it ends there; minus infinity if it cannot
        get there. A case pays for no test after its action is settled, except in a batch.
        """
        outlook, offer, tariff = self.outlook, self.offer, self.offer.tariff
        alive, unknown, rows = (
            outlook.alive[:, None],
            outlook.unknown.copy(),
            np.arange(len(self.gains)),
        )
        bought, purse, paid = offer.bought.copy(), offer.purse.copy(), np.zeros(len(rows))
        for step in range(len(self.places)):
            units = tariff.quote(bought, offer.possible)[:, self.places]
            possible = unknown & (outlook.spreads > 0) & (units <= purse[:, None])
            if not (going := possible.any(axis=1)).any():
                return
            dearness = np.where(possible, (units + 1) / np.maximum(outlook.spreads, 1), np.inf)
            tests, paying = dearness.argmin(axis=1), 1.0
            if step and not offer.batch:
                paying = (self.chances * ~outlook.settled(alive, unknown)).sum(axis=1)
            paid += paying * tariff.money(units[rows, tests])
            purse -= units[rows, tests] * going
            bought[rows, self.places[tests]], unknown[rows, tests] = True, False
            alive = alive & self.passing[tests, rows]
            yield tests, np.where(going, self._saving(alive, unknown) - paid, -np.inf)

    def best(self, saved: Floats) -> Floats:
        """Each test's rank in the plan that nets most. Doing nothing wins a tie, then one test."""
        series, count = list(self._series()), len(self.places)
        singles = np.where(
            self.outlook.spreads > 0, saved - self.offer.prices[:, self.places], -np.inf
        )
        nets = np.column_stack([np.zeros(len(saved)), singles, *(net for _, net in series)])
        stakes = np.abs(self.gains).sum(axis=(1, 2))[:, None]
        plans = np.round(nets / np.where(stakes, stakes, 1), _DIGITS).argmax(axis=1) - 1
        ranks = np.where(plans[:, None] == np.arange(count), 0, np.inf)
        for step, (tests, _) in enumerate(series):
            rows = np.flatnonzero(plans - count >= step)
            ranks[rows, tests[rows]] = step
        return ranks
