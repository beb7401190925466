"""Counting, grouping a feature's bins into answers, and sharing questions among branches.

`cells` has a row of sums for each bin: the real cases, the weight, and then the terms that costs
are linear in. Multiplied by `regret` a row gives each action's cost, and by `stakes` each class's
weight at stake. A grouping gives each bin the number of its answer, or -1.
"""

import math
from typing import Any

import numpy as np

from rulelearn.base import Array, Codes, Floats, Mask
from rulelearn.base.compiling import compiled

CASES, WEIGHT = 0, 1  # the first two sums
OTHER, FIRST = 1, 2  # bins: of categories without their own, and the first proper one. 0 is a gap
_TIE = 1e-9  # relative differences below this are rounding


@compiled
def count(bins: Array, sums: Floats, rows: Codes, starts: Codes) -> Floats:
    cells = np.zeros((starts[-1], sums.shape[1]))
    for row in rows:
        for feature in range(bins.shape[1]):
            cell = starts[feature] + bins[row, feature]
            for term in range(sums.shape[1]):
                cells[cell, term] += sums[row, term]
    return cells


@compiled
def _loss(parts: Floats, by_cost: bool) -> float:
    """The cost of the best action, or else the entropy times the weight."""
    if by_cost:
        return parts.min()
    total, loss = 0.0, 0.0
    for part in parts:
        if part > 1e-300:
            total += part
            loss -= part * math.log(part)
    return loss + total * math.log(total) if total else 0.0


@compiled
def _intervals(parts: Floats, cases: Floats, by_cost: bool, least: float, most: int) -> Any:
    """For each number of answers: the least loss of so many runs of bins, and their grouping."""
    size = len(parts)
    losses, begins = np.full((most + 1, size + 1), np.inf), np.zeros((most + 1, size + 1), np.int64)
    losses[0, 0], run = 0.0, np.zeros(parts.shape[1])
    noise = _TIE * abs(_loss(parts.sum(axis=0), by_cost))
    for begin in range(size):
        run[:], seen = 0.0, 0.0
        for end in range(begin + 1, size + 1):
            for part in range(len(run)):
                run[part] += parts[end - 1, part]
            seen += cases[end - 1]
            if seen >= least:
                loss = _loss(run, by_cost)
                for answers in range(1, most + 1):
                    if losses[answers - 1, begin] + loss < losses[answers, end] - noise:
                        losses[answers, end] = losses[answers - 1, begin] + loss
                        begins[answers, end] = begin
    groups = np.zeros((most + 1, size), np.int8)
    for answers in range(1, most + 1):
        end = size
        for answer in range(answers - 1, -1, -1):
            groups[answers, begins[answer + 1, end] : end] = answer
            end = begins[answer + 1, end]
    return losses[:, size].copy(), groups


@compiled
def _sets(parts: Floats, cases: Floats, by_cost: bool, least: float, most: int) -> Any:
    """As `_intervals`, for bins in no order: the two sets that lose least are joined, in turn.

    Sets of too few cases are joined first.
    """
    size, parts, cases = len(parts), parts.copy(), cases.copy()
    losses, groups = np.full(most + 1, np.inf), np.zeros((most + 1, size), np.int8)
    own, sets, alive = np.zeros(size), np.arange(size), np.ones(size, np.bool_)
    pairs, both = np.zeros((size, size)), np.zeros(parts.shape[1])
    noise = _TIE * abs(_loss(parts.sum(axis=0), by_cost))
    for one in range(size):
        own[one] = _loss(parts[one], by_cost)
    joined = -1
    for answers in range(size, 0, -1):
        lacking = (alive & (cases < least)).any()
        if answers <= most and not lacking:
            losses[answers], groups[answers] = own.sum(), (np.cumsum(alive) - 1)[sets]
        best, first, second = np.inf, 0, 0
        for one in range(size):
            for other in range(one + 1, size if alive[one] else 0):
                if alive[other] and joined in (-1, one, other):
                    for part in range(len(both)):
                        both[part] = parts[one, part] + parts[other, part]
                    pairs[one, other] = _loss(both, by_cost) - own[one] - own[other]
                due = not lacking or min(cases[one], cases[other]) < least
                if alive[other] and due and pairs[one, other] < best - noise:
                    best, first, second = pairs[one, other], one, other
        if answers > 1:
            parts[first] += parts[second]
            cases[first] += cases[second]
            own[first], own[second], alive[second] = _loss(parts[first], by_cost), 0.0, False
            sets[sets == second], joined = first, first
    return losses, groups


@compiled
def groupings(
    cells: Floats, layout: Any, weights: Floats, by_cost: bool, least: float, most: int
) -> Any:
    """Features by numbers of answers: the loss that the best grouping removes; and the groupings.

    `weights` is `regret` if the loss is `by_cost`, and else `stakes`. An answer needs `least`
    cases. Also gives the loss of all the rows together.
    """
    starts, ordered, wanted = layout
    gains = np.full((len(ordered), most + 1), -np.inf)
    groups, parts = np.full((most + 1, len(cells)), -1, np.int8), cells @ weights
    for feature in np.flatnonzero(wanted):
        bins = np.arange(starts[feature] + OTHER, starts[feature + 1])
        bins = bins[cells[bins, WEIGHT] > 0]
        if len(bins) > 1:
            own, cases, room = parts[bins], cells[bins, CASES], min(most, len(bins))
            if ordered[feature]:
                losses, found = _intervals(own, cases, by_cost, least, room)
            else:
                losses, found = _sets(own, cases, by_cost, least, room)
            before = _loss(own.sum(axis=0), by_cost)
            for answers in range(2, room + 1):
                gains[feature, answers] = before - losses[answers]
                for at in range(len(bins)):
                    groups[answers, bins[at]] = found[answers, at]
    return gains, groups, _loss(parts[: starts[1]].sum(axis=0), by_cost)


@compiled
def divide(cells: Floats, groups: Array, ordered: bool, allowed: int) -> Any:
    """One feature's grouping as a mask of bins for each answer, and their sums; last, the rest.

    An `allowed` bin without rows goes with its nearest neighbour, or else with the largest answer.
    """
    answers, filled = groups.max() + 1, np.flatnonzero(groups >= 0)
    masks, sums = np.zeros(answers, np.uint64), np.zeros((answers + 1, cells.shape[1]))
    for at in range(len(cells)):
        sums[groups[at]] += cells[at]
    for at in range(OTHER if groups[OTHER] >= 0 else FIRST, len(cells)):
        answer, bit = groups[at], np.uint64(1) << np.uint64(at)
        if answer < 0 and ordered:
            answer = groups[filled[np.abs(filled - at).argmin()]]
        elif answer < 0:
            answer = sums[:-1, WEIGHT].argmax()
        masks[answer] |= bit & np.uint64(allowed) if at >= FIRST else bit
    return masks, sums


@compiled
def within(bins: Array, rows: Codes, feature: int, mask: int) -> Codes:
    inside: Mask = np.empty(len(rows), np.bool_)
    for at in range(len(rows)):
        inside[at] = (np.uint64(mask) >> np.uint64(bins[rows[at], feature])) & np.uint64(1)
    return rows[inside]


@compiled
def shared(first: Floats, second: Floats) -> Floats:
    """Two branches' least costs for each number of questions, as that of both together."""
    both = first + second[0]
    for given in range(1, len(second)):
        if second[given] < second[given - 1]:
            for size in range(given, len(both)):
                both[size] = min(both[size], first[size - given] + second[given])
    return both
