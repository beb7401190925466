"""Turning rules on and off, one at a time, for the least cost on rows with a column blank."""

import attrs
import numpy as np

from policies.loop.revisions.blanking.rows import Blanked
from rulelearn import RuleSet
from rulelearn.base import Codes, Floats, Mask
from rulelearn.base.calling import call
from rulelearn.search.coverage import unpack

_MOST_SWEEPS = 8


@attrs.frozen(eq=False)
class Settled:
    """Which rules are `on`, the `cost` then, and the `extra` cost of each free rule's being on."""

    on: Mask
    cost: float
    extra: Floats


def descend(rules: RuleSet, rows: Blanked, on: Mask, free: Mask, limits: Floats) -> Settled:
    """Sweep until nothing changes. A free rule is on if that adds less cost than its limit."""
    on, extra = on.copy(), np.zeros(len(on))
    poll = None if rules.in_order else _Poll(rules, rows, on)
    for _ in range(_MOST_SWEEPS):
        before = on.copy()
        if poll:
            paid = poll.sweep(free, limits, extra)
        else:
            paid = _sweep(rules, rows, on, free, limits, extra)
        if (on == before).all():
            break
    return Settled(on, float((paid * rows.scale).sum()), extra)


def _sweep(
    rules: RuleSet, rows: Blanked, on: Mask, free: Mask, limits: Floats, extra: Floats
) -> Floats:
    from policies.loop.revisions.blanking.kernels import sweep

    paid = np.resize(rows.losses[rules.verdicts[-1]], len(rows.scale))
    sweep(rows.fires, rows.losses, rows.scale, rules.verdicts, on, free, limits, extra, paid)
    return paid


class _Poll:
    """Each action's support in each slot, from a vote or an evidence function. It changes `on`."""

    def __init__(self, rules: RuleSet, rows: Blanked, on: Mask) -> None:
        self.rules, self.rows, self.on = rules, rows, on
        # The default leads with a support of 0, so that it wins where no action has more.
        self.order = np.array([rules.verdicts[-1], *map(rules.actions.index, rules.caution)])
        self.lines = np.array([1 + rules.caution.index(rule.action) for rule in rules.rules])
        self.support = np.zeros((len(rows.scale), len(self.order)))
        if callable(rules.evidence):
            for line in np.unique(self.lines):
                self.support[:, line] = self._weighed(line, np.arange(len(rows.scale)))
        else:
            for place in np.flatnonzero(on).tolist():
                self.support[self._slots(place), self.lines[place]] += rules.rules[place].votes
        self.paid = self._paid(self.support, np.arange(len(rows.scale)))

    def sweep(self, free: Mask, limits: Floats, extra: Floats) -> Floats:
        on = self.on
        for place in np.flatnonzero(free)[::-1]:
            slots, line = self._slots(place), self.lines[place]
            on[place] = turned = not on[place]
            support, sign = self.support[slots], 1 if turned else -1
            if not callable(self.rules.evidence):
                support[:, line] += sign * self.rules.rules[place].votes
            elif len(slots):
                support[:, line] = self._weighed(line, slots)
            paid = self._paid(support, slots)
            extra[place] = sign * (self.rows.scale[slots] * (paid - self.paid[slots])).sum()
            on[place] = extra[place] < limits[place]
            if on[place] == turned:
                self.support[slots], self.paid[slots] = support, paid
        return self.paid

    def _paid(self, support: Floats, slots: Codes) -> Floats:
        losses = self.rows.losses
        return losses[self.order[support.argmax(axis=1)], slots % losses.shape[1]]

    def _slots(self, place: int) -> Codes:
        return np.flatnonzero(unpack(self.rows.fires[place]))

    def _weighed(self, line: int, slots: Codes) -> Floats:
        own, rules = np.flatnonzero(self.lines == line), self.rules
        fits = np.array([unpack(self.rows.fires[place])[slots] & self.on[place] for place in own])
        certainties = fits * np.array([[rules.rules[place].certainty] for place in own])
        support = call(rules.evidence, certainties, action=rules.caution[line - 1])  # type: ignore[arg-type]
        return np.where(fits.any(axis=0) & (support > 0), support, 0)
