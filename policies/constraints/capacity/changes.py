"""Small changes to a model, each with what it does to the cost and to the limited shares."""

from collections.abc import Callable, Iterator
from typing import Any

import attrs
import numpy as np

from policies.auto.search.features import FIRST
from policies.constraints.capacity.rows import ShareRows
from rulelearn import Cases, Condition, RuleSet, Scorecard
from rulelearn.base import Array, Codes, Floats, Mask
from rulelearn.data.bins import cut_between, in_units
from rulelearn.rules.conditions import ORDERED
from rulelearn.rules.rule import all_hold

Build = Callable[[Condition], Any]


@attrs.frozen(eq=False)
class Changes:
    """Alternatives, each a row of `effects` on `ShareRows.figures`. `made` gives one's model.

    Each adds `size` conditions.
    """

    effects: Floats
    made: Callable[[int], Any]
    size: int = 0


@attrs.frozen(eq=False)
class Scanner:
    """Measures changes against the actions that a model takes `now`.

    Where a condition is to be chosen, `yes` has each row's action if it holds and `no` if it fails.
    So one pass over the rows where they differ measures every choice.
    """

    rows: ShareRows
    now: Codes
    _covered: dict[tuple[Condition, ...], Mask] = attrs.field(factory=dict, init=False)

    @property
    def cases(self) -> Cases:
        return self.rows.problem.cases

    def decided(self, model: Any) -> Codes:
        """As its `predict`, but each premise is tested only once."""
        if isinstance(model, RuleSet):
            covers = [self._covers(rule.conditions) for rule in model.rules]
            return model.verdicts[model.decide_by(covers.__getitem__, len(self.now))]
        if isinstance(model, Scorecard) and model.lines and not model.amounts:
            holds = np.array([self._covers(line.conditions) for line in model.lines], np.float32)
            return model.decide((holds.T @ model.points.astype(np.float32)).astype(int))
        return model.predict(self.cases)

    def _covers(self, conditions: tuple[Condition, ...]) -> Mask:
        if conditions not in self._covered:
            self._covered[conditions] = all_hold(conditions, self.cases)
        return self._covered[conditions]

    def grouped(self, groups: Codes, size: int, action: int, made: Callable[[int], Any]) -> Changes:
        """One action for all the rows of a group, for each group."""
        at, gains, _ = self._parted(np.full_like(self.now, action), self.now)
        return Changes(_sums(groups[at], gains, size), made)

    def whole(self, model: Any, size: int = 0, actions: Codes | None = None) -> Changes:
        """One other model."""
        actions = self.decided(model) if actions is None else actions
        gains = self._parted(actions, self.now)[1]
        return Changes(gains.sum(axis=0, keepdims=True), lambda _: model, size)

    def _parted(self, yes: Codes, no: Codes) -> tuple[Codes, Floats, Floats]:
        """The rows that differ, each one's effect if it holds, and the effect of none holding."""
        at, table = np.flatnonzero(yes != no), self.rows.table
        gains = table[at, yes[at]] - table[at, no[at]]
        return at, gains, -gains[self.now[at] == yes[at]].sum(axis=0)

    def revised(self, test: Condition, yes: Codes, no: Codes, build: Build) -> Iterator[Changes]:
        """A condition with its threshold anywhere else, or with one value more or fewer."""
        attribute, (at, gains, none) = self.cases.schema[test.attribute], self._parted(yes, no)
        column = self.cases.column(test.attribute)[at]
        holds = test.test(attribute, column)
        if test.op in ORDERED:
            known = np.isfinite(column)
            values, places = np.unique(column[known], return_inverse=True)
            sums = _sums(places, gains[known], len(values)).cumsum(axis=0)
            inside = sums[:-1] if test.op[0] == "<" else sums[-1:] - sums[:-1]

            def moved(place: int) -> Any:
                cut = in_units(attribute, cut_between(attribute, *values[place : place + 2]))
                return build(attrs.evolve(test, op="<=" if test.op[0] == "<" else ">", value=cut))

            yield Changes(none + gains[holds & ~known].sum(axis=0) + inside, moved)
        elif attribute.kind == "categorical" and test.op != "is missing" and not test.group:
            signed = np.where(holds[:, None], -gains, gains)[column >= 0]
            effects = _sums(column[column >= 0], signed, len(attribute.values))
            others = [n for n, value in enumerate(attribute.values) if (value,) != test.members]
            yield Changes(
                effects[others], lambda n: build(_toggled(test, attribute.values[others[n]]))
            )

    def added(self, yes: Codes, no: Codes, build: Build, size: int = 1) -> Iterator[Changes]:
        """A new condition, on any attribute that is not for sale. It adds `size` to the model."""
        (at, gains, none), problem = self._parted(yes, no), self.rows.problem
        bins = self.rows.bins[at]
        for place, feature in enumerate(self.rows.features.features if len(at) else ()):
            if problem.tariff.for_sale[feature.place]:
                continue
            sums = _sums(bins[:, place], gains, feature.size)[FIRST:]
            masks = [1 << bin_ for bin_ in range(FIRST, feature.size)]
            if feature.attribute.ordered:
                below, sums = [2 * mask - (1 << FIRST) for mask in masks], sums.cumsum(axis=0)
                masks = [*below[:-1], *(below[-1] ^ mask for mask in below[:-1])]
                sums = np.vstack([sums[:-1], sums[-1] - sums[:-1]])

            def made(n: int, feature: Any = feature, masks: list[int] = masks) -> Any:
                return build(feature.conditions(masks[n])[0])

            yield Changes(none + sums, made, size)


def _sums(groups: Array, values: Floats, size: int) -> Floats:
    return np.column_stack([np.bincount(groups, column, size) for column in values.T])


def _toggled(test: Condition, value: str) -> Condition:
    members, negated = sorted({*test.members} ^ {value}), test.op in ("!=", "not in")
    if len(members) == 1:
        return attrs.evolve(test, op="!=" if negated else "=", value=members[0])
    return attrs.evolve(test, op="not in" if negated else "in", value=members)
