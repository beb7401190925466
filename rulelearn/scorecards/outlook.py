"""How the values that some cases lack may turn out, and what their card would then do."""

from functools import cached_property
from typing import Any

import attrs
import numpy as np

from rulelearn.base import Array, Codes, Floats, Mask
from rulelearn.data import Cases
from rulelearn.rules.partition import tested
from rulelearn.scorecards.cells import failures

_DRAWS, _FEWEST_DRAWS = 256, 8  # simulated outcomes in all, and for each class
_EXTREME = 1e-4  # the chance given to the outcomes of the highest and of the lowest total
_DOUBT = 0.25  # imagined cases in each cell


@attrs.frozen(eq=False, slots=False)
class Tests:
    """The attributes that a card tests. Sets of its lines are packed as bits."""

    card: Any

    @cached_property
    def names(self) -> list[str]:
        return tested(self.card.lines)

    @cached_property
    def touches(self) -> Mask:
        """Tests by lines."""
        lines = [{test.attribute for test in line.conditions} for line in self.card.lines]
        table = [[name in own for own in lines] for name in self.names]
        return np.array(table, dtype=bool).reshape(len(self.names), len(lines))

    @cached_property
    def fails_on_gap(self) -> Mask:
        """Tests by lines."""
        table = np.zeros_like(self.touches)
        for place, line in enumerate(self.card.lines):
            for test in (test for test in line.conditions if not test.holds_on_gap):
                table[self.names.index(test.attribute), place] = True
        return table

    @property
    def _doubt(self) -> Floats:
        return _DOUBT * np.array(self.card.cells[0].case_weights or 1.0)

    @cached_property
    def cells(self) -> list[tuple[Array, Floats]]:
        """For each test: the lines that each of its cells lets pass, and its chance by class."""
        found, lines = [], np.arange(len(self.card.lines))
        for name in self.names:
            own = [cell for cell in self.card.cells if cell.attribute == name]
            counts = np.array([cell.counts for cell in own]) + self._doubt
            passes = np.array([~np.isin(lines, cell.fails) for cell in own])
            found.append((np.packbits(passes, axis=1), counts / counts.sum(axis=0)))
        return found

    @cached_property
    def prior(self) -> Floats:
        counts = np.sum([cell.counts for cell in self.card.cells], axis=0) / len(self.names)
        return (counts + self._doubt) / (counts + self._doubt).sum()

    @cached_property
    def draws(self) -> tuple[Codes, Floats]:
        """Simulated outcomes by tests: the cell. And outcomes by classes: the chance of each.

        Within a class, every cell comes up as often as it should. The last two outcomes favour the
        highest and the lowest total, so that a rare one that would change the action is not missed.
        """
        rng, classes = np.random.default_rng(0), len(self.prior)
        each = max(_DRAWS // classes, _FEWEST_DRAWS)
        levels, columns = (np.arange(each) + 0.5) / each, []
        for passes, chances in self.cells:
            drawn = [np.searchsorted(own.cumsum(), rng.permutation(levels)) for own in chances.T]
            points = self.totals(passes)[:, 0]
            columns.append([*np.concatenate(drawn), points.argmax(), points.argmin()])
        chances = np.repeat(np.eye(classes), each, axis=0) / each
        return np.array(columns).T, np.vstack([chances, np.full((2, classes), _EXTREME)])

    @cached_property
    def _sums(self) -> Codes:
        """All points, and those below zero; by bytes, by the byte's value, by columns."""
        points = np.pad(self.card.points, ((0, -len(self.card.lines) % 8), (0, 0)))
        bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
        both = np.array([points, points.clip(max=0)]).reshape(2, -1, 8, self.card.width)
        return (bits @ both).astype(np.int32)

    def totals(self, lines: Array, *, negative: bool = False) -> Codes:
        """The sum of the points of some lines, or of their negative points alone."""
        sums = self._sums[int(negative)]
        return sum(table[lines[..., byte]] for byte, table in enumerate(sums))  # type: ignore[return-value]

    def bounds(self, alive: Array, undecided: Array) -> tuple[Codes, Codes]:
        """The least and the greatest totals, if the `undecided` of the lines may go either way."""
        lost = self.totals(alive & undecided, negative=True)
        return self.totals(alive & ~undecided) + lost, self.totals(alive) - lost


@attrs.frozen(eq=False, slots=False)
class Outlook:
    """Some cases, with the lines that are `alive` on what they know, and their `unknown` tests.

    `beliefs` are their class probabilities by naive Bayes. They only weigh the outcomes.
    """

    tests: Tests
    alive: Array
    unknown: Mask
    beliefs: Floats
    amounts: Floats

    @classmethod
    def of(cls, tests: Tests, cases: Cases, unknown: Mask) -> "Outlook":
        """`unknown` is cases by tests. Any other gap scores as the card says."""
        card = tests.card
        alive = np.packbits(np.ones((len(cases), len(card.lines)), dtype=bool), axis=1)
        beliefs = np.tile(tests.prior if card.cells else 1.0, (len(cases), 1))
        for place, name in enumerate(tests.names):
            own = np.packbits(~failures(card.lines, name, cases), axis=1)
            alive &= np.where(unknown[:, [place]], np.uint8(255), own)
            seen = ~cases.gaps(cases.schema.index(name))
            for passes, chances in zip(*tests.cells[place], strict=True) if card.cells else ():
                beliefs[seen & (own == passes).all(axis=1)] *= chances
            beliefs /= beliefs.sum(axis=1, keepdims=True)
        amounts = card.losses.amounts(cases) if card.losses else np.empty((len(cases), 0))
        return cls(tests, alive, unknown, beliefs, amounts)

    def take(self, rows: Codes) -> "Outlook":
        own = self.alive[rows], self.unknown[rows], self.beliefs[rows], self.amounts[rows]
        return Outlook(self.tests, *own)

    @cached_property
    def spreads(self) -> Floats:
        """Cases by tests: the points of the live lines that wait on each unknown test."""
        points, touches = self.tests.card.points, self.tests.touches
        sizes = np.ptp(points, axis=1) if points.shape[1] > 1 else np.abs(points[:, 0])
        alive = np.unpackbits(self.alive, axis=1, count=len(points))
        return (alive * sizes.astype(float)) @ touches.T * self.unknown

    @cached_property
    def combinations(self) -> Floats:
        """Cases by tests: the number of ways in which the tests up to each can come out."""
        sizes = np.array([len(passes) for passes, _ in self.tests.cells], dtype=float)
        return np.where(self.spreads > 0, sizes, 1.0).cumprod(axis=1)

    def outcomes(self) -> tuple[Array, Floats]:
        """Tests by cases by outcomes: the lines that pass. And the chance of each outcome.

        A case gets every outcome if there are few enough, and otherwise the simulated ones.
        """
        (drawn, shares), counts = self.tests.draws, self.combinations
        listed = counts[:, -1] <= len(drawn)
        size = int(counts[:, -1].max()) if listed.all() else len(drawn)
        numbers, passing = np.arange(size), []
        chances = self.beliefs[:, None] * (numbers < counts[:, -1:])[:, :, None]
        for place, (passes, own) in enumerate(self.tests.cells):
            matters = self.spreads[:, [place]] > 0
            strides = np.clip(counts[:, [place]] / len(passes), 1, size).astype(int)
            cells = np.where(listed[:, None], numbers // strides % len(passes), drawn[:size, place])
            if listed.any():
                chances *= np.where(matters[:, :, None], own[cells], 1)
            passing.append(np.where(matters[:, :, None], passes[cells], np.uint8(255)))
        simulated = (self.beliefs[:, None] * shares[:size]).sum(axis=2)
        return np.array(passing), np.where(listed[:, None], chances.sum(axis=2), simulated)

    def settled(self, alive: Array, unknown: Mask) -> Mask:
        """Whether the bounds of the totals leave only one action. `alive` is cases by outcomes."""
        card, undecided = self.tests.card, np.packbits(unknown @ self.tests.touches, axis=1)
        low, high = self.tests.bounds(alive, undecided[:, None])
        if card.cutoffs:
            return card.cutoffs.places(low[..., 0]) == card.cutoffs.places(high[..., 0])
        if not card.by_class:  # as the risk rises, no action comes back
            return self.actions(low) == self.actions(high)
        if not card.highest_wins:
            return np.asarray((low == high).all(axis=2))
        leaders = low.argmax(axis=2)[..., None]
        worst = np.where(np.arange(card.width) == leaders, low, high)
        return worst.argmax(axis=2) == leaders[..., 0]

    def actions(self, totals: Codes) -> Codes:
        """Cases by outcomes."""
        card, (cases, outcomes, width) = self.tests.card, totals.shape
        amounts = np.repeat(self.amounts, outcomes, axis=0) if card.amounts else None
        return card.decide(totals.reshape(-1, width), amounts).reshape(cases, outcomes)

    def actions_without(self, alive: Array, unknown: Mask) -> Codes:
        """Cases by outcomes: the action if the `unknown` tests stay gaps."""
        failed = np.packbits(unknown @ self.tests.fails_on_gap, axis=1)
        return self.actions(self.tests.totals(alive & ~failed[:, None]))

    def losses(self, alive: Array) -> Floats:
        """Cases by outcomes by actions: the expected loss once every test is known."""
        card, (cases, outcomes, _) = self.tests.card, alive.shape
        chances = card.chances(self.tests.totals(alive).reshape(cases * outcomes, -1))
        expected = card.losses.expected(chances, np.repeat(self.amounts, outcomes, axis=0))
        return expected.reshape(cases, outcomes, -1)
