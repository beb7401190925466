"""Local search for the first-match list with the least cost plus a charge for its size."""

import copy
from collections.abc import Iterator, Sequence
from functools import cached_property

import attrs
import numpy as np

from evaluators.outcome import cheapest
from policies.auto.search import kernels
from policies.auto.search.billing import Billing
from policies.auto.search.boxes import Box, BoxSearch, BoxSpace, as_arrays
from policies.auto.search.features import Binned
from rulelearn.base import Codes, Floats

BoxRule = tuple[Box, int]  # a rule: its box and its action
_SWEEPS = 3
_PER_RULE = 0.25  # of a condition, so that of two lists with as many conditions the shorter wins


@attrs.frozen(eq=False)
class BinnedRows:
    """Binned rows with their weights, and the weighted cost of each action (actions by rows)."""

    bins: Binned
    weights: Floats
    losses: Floats
    billing: Billing | None = None
    _members: dict[Box, Codes] = attrs.field(factory=dict, init=False)

    def take(self, rows: Codes) -> "BinnedRows":
        losses = np.ascontiguousarray(self.losses[:, rows])
        return BinnedRows(self.bins[rows], self.weights[rows], losses, self.billing)

    @cached_property
    def everyone(self) -> Codes:
        return np.arange(len(self.bins))

    @cached_property
    def regret(self) -> float:
        """How much the best constant action loses to the best action for each row."""
        return float(self.losses.sum(axis=1).min() - self.losses.min(axis=0).sum())

    @cached_property
    def usual(self) -> int:
        """The action that is best for the most rows."""
        return int(np.bincount(cheapest(self.losses.T), self.weights, 1).argmax())

    def members(self, box: Box) -> Codes:
        if box not in self._members:
            if len(self._members) > 128:
                self._members.clear()
            features, masks = as_arrays([box])
            self._members[box] = kernels.inside(self.bins, self.everyone, features[0], masks[0])
        return self._members[box]

    def deciders(self, rules: Sequence[BoxRule]) -> Codes:
        deciders = np.full(len(self.bins), len(rules), dtype=np.int16)
        for place in reversed(range(len(rules))):
            kernels.assign(deciders, self.members(rules[place][0]), place)
        return deciders

    def paid(self, rules: Sequence[BoxRule], default: int, deciders: Codes) -> Floats:
        """Each row's weighted cost of errors."""
        return kernels.paid(self.losses, _actions(rules, default), deciders)

    def costs(self, rules: Sequence[BoxRule], default: int) -> Floats:
        """Each row's weighted cost of errors and tests."""
        costs = self.paid(rules, default, self.deciders(rules))
        if self.billing is not None:
            costs += self.weights * self.billing.bills(self.bins, [box for box, _ in rules])
        return costs


def _actions(rules: Sequence[BoxRule], default: int) -> Codes:
    return np.array([*(action for _, action in rules), default])


@attrs.frozen(eq=False)
class SearchSettings:
    """A list of at `most` rules from `space`, sought from `start` with beams of `widths`."""

    space: BoxSpace
    most: int
    widths: tuple[int, ...]
    start: tuple[BoxRule, ...] = ()


class ListSearch:
    """A rule list that only ever changes for the better.

    It adds the rule that saves most, at its best position, and refits each rule's conditions
    given all the others, which mends the greedy choices made before those others existed.

    No such step can turn a list inside out. So when the cheapest default is not the action that
    suits most rows, a rival list is grown with that one `pinned`, and takes over if it is better.
    """

    def __init__(
        self, settings: SearchSettings, sample: BinnedRows, *, pinned: int | None = None
    ) -> None:
        self.space, self.most, self.widths = settings.space, settings.most, settings.widths
        self.sample = sample
        self.rules = list(settings.start[: settings.most])
        left = sample.deciders(self.rules) == len(self.rules)
        self.default = int(cheapest(sample.losses[:, left].sum(axis=1)))
        self._pinned, self._rival = pinned, None
        if pinned is not None:
            self.default = pinned
        elif self.default != sample.usual:
            self._rival = ListSearch(attrs.evolve(settings, start=()), sample, pinned=sample.usual)
        self._start = self.rules, self.default
        self.charge, self.value = 0.0, 0.0
        self._noise = 1e-11 * np.abs(sample.losses).max(axis=0, initial=0.0).sum()

    def __copy__(self) -> "ListSearch":
        twin = object.__new__(ListSearch)
        vars(twin).update(vars(self), _rival=copy.copy(self._rival))
        return twin

    def settle(self, charge: float) -> None:
        """Improve the list until no rule is worth its size at `charge` a condition."""
        self.charge = charge
        self.value = self._value(self.rules, self.default)
        if not self.space.feature_set.features:
            return
        self._try(*self._start)  # a first guess that a higher charge wiped out may pay now
        if self.rules:
            self._sweep()
        for _ in range(_SWEEPS):
            if not (self._grow(self.most) and self._sweep()):
                break
        for _ in range(_SWEEPS):
            if not (0 < self.most == len(self.rules) and self._exchange()):
                break
        if self._rival is not None:
            self._rival.settle(charge)
            if self._try(self._rival.rules, self._rival.default):
                self._relabel()

    def _exchange(self) -> bool:
        """In a full list, try two more rules and then give up the two that are missed least."""
        before = self.rules, self.default, self.value
        self._grow(self.most + 2)
        while len(self.rules) > self.most:
            shorter = [self.rules[:n] + self.rules[n + 1 :] for n in range(len(self.rules))]
            values = np.array([self._value(rules, self.default) for rules in shorter])
            self.rules, self.value = shorter[cheapest(values)], values[cheapest(values)]
        if self.rules != before[0]:
            self._sweep()
        if self.value < before[2] - self._noise:
            return True
        self.rules, self.default, self.value = before
        return False

    def _value(self, rules: Sequence[BoxRule], default: int) -> float:
        size = sum(self.space.measures(box)[1] + _PER_RULE for box, _ in rules)
        return float(self.sample.costs(rules, default).sum()) + self.charge * size

    def _try(self, rules: list[BoxRule], default: int) -> bool:
        value = self._value(rules, default)
        better = value < self.value - self._noise
        if better:
            self.rules, self.default, self.value = rules, default, value
        return better

    def _box_search(self, rules: Sequence[BoxRule], position: int, action: int) -> BoxSearch | None:
        """The search for a rule to put at `position`, on the rows where it would matter."""
        sample, actions = self.sample, _actions(rules, self.default)
        deciders = sample.deciders(rules)
        rows, gains, hope = kernels.at_stake(sample.losses, actions, deciders, position, action)
        if hope <= self.charge:
            return None
        search = BoxSearch(self.space, sample.bins, rows, gains, sample.weights[rows], self.charge)
        if sample.billing is None:
            return search
        waiting, boxes = sample.weights * (deciders >= position), [box for box, _ in rules]
        bills = sample.billing.test_costs(sample.bins, waiting, boxes)
        return attrs.evolve(search, test_costs=bills)

    def _grow(self, most: int) -> bool:
        """Add rules while any pays. A move is searched again only if its last saving leads."""
        actions = range(len(self.sample.losses))
        hopes = {(first, action): np.inf for first in (False, True) for action in actions}
        grown = False
        while len(self.rules) < most:
            best, top, tried = None, self._noise, set()
            for move in sorted(hopes, key=lambda move: -hopes[move]):
                key = (len(self.rules) * (not move[0]), move[1])
                if hopes[move] > top and key not in tried:
                    tried.add(key)
                    options = [(self._value(r, self.default), r) for r in self._additions(*key)]
                    hopes[move] = max((self.value - value for value, _ in options), default=0.0)
                    for value, rules in options:
                        if self.value - value > top + self._noise:
                            best, top = rules, self.value - value
            if best is None or not self._try(best, self.default):
                break
            grown = True
            self._relabel()
        return grown

    def _additions(self, position: int, action: int) -> Iterator[list[BoxRule]]:
        box_search = self._box_search(self.rules, position, action)
        boxes = box_search.best([()], self.widths) if box_search else []
        for box in boxes if self.sample.billing else boxes[-1:]:
            yield self._placed(self.rules, (box, action))
            if self.sample.billing:
                yield [*self.rules[:position], (box, action), *self.rules[position:]]

    def _placed(self, rules: Sequence[BoxRule], rule: BoxRule) -> list[BoxRule]:
        """The list with a rule put where it saves most; the later of equal positions."""
        deciders, rows = self.sample.deciders(rules), self.sample.members(rule[0])
        paid = self.sample.paid(rules, self.default, deciders)
        gains = paid[rows] - self.sample.losses[rule[1], rows]
        savings = np.cumsum(np.bincount(deciders[rows], gains, len(rules) + 1)[::-1])
        position = len(rules) - int((savings >= savings.max() - self._noise).argmax())
        return [*rules[:position], rule, *rules[position:]]

    def _sweep(self) -> bool:
        """Drop, move or refit each rule in turn, until nothing changes."""
        start = self.value
        for _ in range(_SWEEPS):
            before = self.value
            for rule in list(self.rules):
                if rule in self.rules:
                    self._revise(self.rules.index(rule))
            self._relabel()
            if self.value > before - self.charge / 10:
                break
        return self.value < start

    def _revise(self, position: int) -> None:
        box, action = self.rules[position]
        others = self.rules[:position] + self.rules[position + 1 :]
        box_search = self._box_search(others, position, action)
        seeds = [box, *self.space.loosened(box)]
        for other in box_search.best(seeds, [2]) if box_search else ():
            if other != box:
                self._try([*others[:position], (other, action), *others[position:]], self.default)
        rule = self.rules[position]
        self._try(self._placed(others, rule), self.default)
        if self.sample.billing and position:
            self._try([*others[: position - 1], rule, *others[position - 1 :]], self.default)
        self._try(others, self.default)

    def _relabel(self) -> None:
        deciders = self.sample.deciders(self.rules)
        size = len(self.rules) + 1
        totals = np.column_stack([np.bincount(deciders, loss, size) for loss in self.sample.losses])
        *actions, default = cheapest(totals.astype(float)).tolist()
        default = default if self._pinned is None else self._pinned
        self._try([(box, a) for (box, _), a in zip(self.rules, actions, strict=True)], default)
