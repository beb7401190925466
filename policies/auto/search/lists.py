"""Local search for the first-match list with the least cost plus a charge for its size."""

import copy
import math
from collections.abc import Iterator, Sequence
from functools import reduce

import attrs
import numpy as np

from evaluators.outcome import cheapest
from policies.auto.search import beam, kernels
from policies.auto.search.billing import NO_TOLLS
from policies.auto.search.boxes import Box, BoxRule, BoxSpace, as_arrays, from_arrays
from policies.auto.search.rows import BinnedRows, BoxList

_EXCHANGES = 3
_OVERSHOOT = 4  # conditions past `size`, in an exchange


@attrs.frozen(eq=False)
class SearchSettings:
    """A list from `space` of at most `most` rules and `size` conditions, each rule deciding at
    least `least` cases. It is sought from `start`, with beams of `width`, and of `wide` when stuck.
    The beam goes by weight, of which a case of the `lightest` class has so much.
    """

    space: BoxSpace
    most: float = math.inf
    size: float = math.inf
    least: float = 0.0
    width: int = 4
    wide: int = 4
    start: tuple[BoxRule, ...] = ()
    lightest: float = 1.0


class ListSearch:
    """A rule list that only ever changes for the better, and always keeps to its limits.

    It adds the rule that saves most, at its best position, and refits each rule's conditions
    given all the others, which mends the greedy choices made before those others existed.

    No such step can turn a list inside out. So when the cheapest default is not the action that
    suits most rows, a rival list is grown with that one `pinned`, and takes over if it is better.
    """

    def __init__(
        self, settings: SearchSettings, sample: BinnedRows, *, pinned: int | None = None
    ) -> None:
        self.settings, self.space, self.sample = settings, settings.space, sample
        self.charge, self._pinned, self._rival = 0.0, pinned, None
        constant = int(cheapest(sample.losses.sum(axis=1))) if pinned is None else pinned
        self.list = BoxList.of(self.space, sample, (), constant)
        start = BoxList.of(self.space, sample, settings.start, constant)
        self._start = self._relabelled(start, default_only=True)
        if pinned is None and self._start.default != sample.usual:
            self._rival = ListSearch(attrs.evolve(settings, start=()), sample, pinned=sample.usual)

    def __copy__(self) -> "ListSearch":
        twin = object.__new__(ListSearch)
        vars(twin).update(vars(self), _rival=copy.copy(self._rival))
        return twin

    def settle(self, charge: float) -> None:
        """Improve the list until no rule is worth its size at `charge` a condition."""
        self.charge = charge
        if not self.space.feature_set.features:
            return
        if len(self._start):  # a first guess that a higher charge wiped out may pay now
            self._try(self._trimmed(self._start))
        self._sweep()
        if self._grow():
            self._sweep()
        for _ in range(_EXCHANGES):
            if not (self._cramped() and self._exchange()):
                break
        if self._rival is not None:
            self._rival.settle(charge)
            if self._try(self._rival.list):
                self._try(self._relabelled(self.list))

    def _value(self, rules: BoxList) -> float:
        return rules.cost + self.charge * rules.reading

    def _fits(self, rules: BoxList) -> bool:
        return len(rules) <= self.settings.most and rules.size <= self.settings.size

    def _supported(self, rules: BoxList) -> BoxList:
        """Without the rules that decide too few cases, or that leave the default too few."""
        while self.settings.least and len(rules):
            few = rules.decided[3] < self.settings.least
            if not few.any():
                break
            rules = rules.without(min(int(few.argmax()), len(rules) - 1))
        return rules

    def _try(self, rules: BoxList) -> bool:
        rules = self._supported(rules)
        better = self._value(rules) < self._value(self.list) - self.sample.noise
        if better := better and self._fits(rules):
            self.list = rules
        return better

    def _boxes(
        self, rules: BoxList, at: int, action: int, seeds: Sequence[Box], widths: Sequence[int]
    ) -> list[Box]:
        """Ever better boxes for a new rule at a position, sought on the rows where it matters."""
        sample, space, billing = self.sample, self.space, self.sample.billing
        longest = int(min(space.longest, self.settings.size - rules.size))
        among = reduce(np.bitwise_or, map(sample.cover, seeds))
        deciders, paid = rules.decided[:2]
        own, priced = sample.losses[action], billing is not None
        rows, stakes, hope = kernels.at_stake(
            among, deciders, at, paid, own, sample.weights, priced
        )
        if hope <= self.charge or longest < 1:
            return []
        least = self.settings.least * self.settings.lightest
        found = beam.search(
            (sample.bins, sample.columns, rows, stakes),
            space.feature_set.layout,
            as_arrays(seeds, space.longest),
            np.array([*widths, 0]),
            (float(self.charge), float(least), longest, space.needs[action]),
            billing.tolls(sample.columns, rules.boxes) if billing else NO_TOLLS,
        )
        return [box for box in from_arrays(*found) if box]

    def _grow(self) -> bool:
        """Add rules while any pays. A move is searched again only if its last saving leads."""
        settings, actions = self.settings, range(len(self.sample.losses))
        hopes = {(first, action): np.inf for first in (False, True) for action in actions}
        grown, width = False, settings.width
        while len(self.list) < settings.most:
            best, top, tried, now = None, self.sample.noise, set(), self._value(self.list)
            for move in sorted(hopes, key=lambda move: -hopes[move]):
                key = (len(self.list) * (not move[0]), move[1])
                if hopes[move] > top and key not in tried:
                    tried.add(key)
                    hopes[move] = 0.0
                    for rules in map(self._supported, self._additions(*key, width)):
                        hopes[move] = max(hopes[move], saving := now - self._value(rules))
                        if saving > top + self.sample.noise:
                            best, top = rules, saving
            if best is not None and self._try(best):
                grown = True
                self._try(self._relabelled(self.list))
            elif grown or width >= settings.wide:
                break
            else:
                hopes, width = dict.fromkeys(hopes, np.inf), settings.wide
        return grown

    def _additions(self, at: int, action: int, first_width: int) -> Iterator[BoxList]:
        rules, priced = self.list, self.sample.billing is not None
        widths = (first_width, *[self.settings.width] * self.space.longest)
        boxes = self._boxes(rules, at, action, [()], widths[: self.space.longest - 1])
        if seeds := self._bargains(action):
            boxes += self._boxes(rules, at, action, seeds, widths[: self.space.longest - 1])[1:]
        for box in boxes if priced else boxes[-1:]:
            best = rules.best_position(box, action)
            yield rules.with_rule(box, action, best)
            if priced and best != at:
                yield rules.with_rule(box, action, at)

    def _bargains(self, action: int) -> list[Box]:
        space, billing = self.space, self.sample.billing
        boxes = (space.box(space.conditions(box)) for box in billing.bargains) if billing else ()
        return [box for box in boxes if box and space.permits(box, action)]

    def _sweep(self) -> None:
        """Drop, move or refit each rule in turn."""
        for box in self.list.boxes:
            if box in self.list.boxes:
                self._revise(self.list.boxes.index(box))
        self._try(self._relabelled(self.list))

    def _revise(self, at: int) -> None:
        box, action = self.list.boxes[at], int(self.list.actions[at])
        others, priced = self.list.without(at), self.sample.billing is not None
        boxes = self._boxes(others, at, action, [box, *self.space.loosened(box)], [2])
        for other in boxes if priced or self.settings.least else boxes[-1:]:
            if other != box and self._try(others.with_rule(other, action, at)):
                box = other
        if (best := others.best_position(box, action)) != at:
            self._try(others.with_rule(box, action, best))
        if priced and at:
            self._try(others.with_rule(box, action, at - 1))
        self._try(others)

    def _relabelled(self, rules: BoxList, *, default_only: bool = False) -> BoxList:
        """With the cheapest action that is permitted for each rule, and for the default."""
        best, actions = cheapest(rules.totals()), rules.actions.copy()
        for at in () if default_only else np.flatnonzero(best[:-1] != actions[:-1]):
            if self.space.permits(rules.boxes[at], best[at]):
                actions[at] = best[at]
        actions[-1] = best[-1] if self._pinned is None else self._pinned
        return rules if (actions == rules.actions).all() else rules.with_actions(actions)

    def _cramped(self) -> bool:
        """Whether a limit may be what keeps the list from growing."""
        settings, rules = self.settings, self.list
        full = len(rules) >= settings.most or rules.size + _OVERSHOOT > settings.size
        return full and min(settings.most, settings.size) > 0

    def _exchange(self) -> bool:
        """Grow a little past the limits, and then give up what is missed least."""
        trial, settings = copy.copy(self), self.settings
        trial.settings = attrs.evolve(
            settings, most=settings.most + 2, size=settings.size + _OVERSHOOT
        )
        if not trial._grow():
            return False
        trial._sweep()
        trial.settings = settings
        trial.list = trial._trimmed(trial.list)
        if trial.list.boxes != self.list.boxes:
            trial._sweep()
            trial._grow()
        return self._try(trial.list)

    def _trimmed(self, rules: BoxList) -> BoxList:
        """Within the limits, by dropping the rules or conditions that save least for their size."""
        while not self._fits(rules):
            options = []
            for at, (box, action) in enumerate(rules.rules):
                options.append(others := rules.without(at))
                if len(rules) <= self.settings.most:
                    looser = filter(None, self.space.loosened(box))
                    options += [others.with_rule(one, action, at) for one in looser]
            excess = max(rules.size - self.settings.size, 1)
            losses = [
                (self._value(one) - self._value(rules)) / min(rules.size - one.size, excess)
                for one in options
            ]
            rules = options[cheapest(np.array(losses))]
        return self._supported(rules)
