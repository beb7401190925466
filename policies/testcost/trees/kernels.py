"""Growing, pruning and pricing trees as flat arrays, compiled because ICET needs a thousand.

`table` is rows by attributes, holding branch numbers and -1 for a gap. Nodes are numbered depth
first, so a subtree is a run of numbers. A node's `test` is an attribute, or -1 in a leaf.
"""

import math
from typing import Any

import numpy as np

from rulelearn.base import Codes, Floats, Mask
from rulelearn.base.compiling import compiled

TOTAL_COST, EG2, CS_ID3, IDX = range(4)
_TIE = 1e-9  # relative differences below this are rounding


@compiled
def _risk(counts: Floats, regret: Floats) -> float:
    least = math.inf
    for action in range(regret.shape[1]):
        cost = 0.0
        for label in range(len(counts)):
            cost += counts[label] * regret[label, action]
        least = min(least, cost)
    return least


@compiled
def _bits(counts: Floats) -> float:
    total, bits = counts.sum(), 0.0
    for count in counts:
        if count > 0:
            bits += count * math.log2(total / count)
    return bits


@compiled
def _merit(
    cells: Floats, counts: Floats, criterion: int, price: float, regret: Floats, least: float
) -> float:
    """How good a split is; 0 if it is of no use. `cells` is branches, then gaps, by classes.

    For the total cost, `price` is the node's whole bill.
    """
    gaps, mixed = cells[-1], np.zeros(len(counts))
    total, known, left, big = counts.sum(), counts.sum() - gaps.sum(), 0.0, 0
    for branch in range(len(cells) - 1):
        size = cells[branch].sum()
        if size > 0:
            big += size >= least * (1 - _TIE)
            for label in range(len(counts)):
                mixed[label] = cells[branch, label] + gaps[label] * size / known
            left += _risk(mixed, regret) if criterion == TOTAL_COST else _bits(cells[branch])
    if big < 2:
        return 0.0
    if criterion == TOTAL_COST:
        before = _risk(counts, regret)
        saving = before - left - price
        return saving if saving > _TIE * before else 0.0
    for label in range(len(counts)):
        mixed[label] = counts[label] - gaps[label]
    gain = (_bits(mixed) - left) / total
    if gain <= _TIE:
        return 0.0
    if criterion == EG2:
        return (math.exp(gain * math.log(2)) - 1) / price
    return (gain * gain if criterion == CS_ID3 else gain) / price


@compiled
def _mean_prices(terms: Any, prices: Floats, rows: Codes, mass: Floats, state: Codes) -> Floats:
    """What each test costs the rows at a node on average, given the path and the free values."""
    (cells, sellers, owners, allowed, unknown), width = terms, len(state)
    means, dearest = np.zeros(width), np.zeros(width)
    for column in range(width):
        means[column] = prices[min(state[column], 1), column]
    for column in owners:
        means[column] = 0.0
    total = mass.sum() if len(owners) else 1.0
    for place in range(len(rows) if len(owners) else 0):
        dearest[:] = 0.0
        for box in range(len(owners)):
            met, column = True, owners[box]
            for need in range(len(sellers)):
                known = sellers[need] < 0 or state[sellers[need]] == 2
                met &= allowed[box, cells[rows[place], need]] if known else unknown[box, need]
            if met:
                dearest[column] = max(dearest[column], prices[min(state[column], 1), width + box])
        for column in range(width):
            means[column] += dearest[column] * mass[place] / total
    return means


@compiled
def grow(data: Any, tests: Any, regret: Floats, criterion: int, least: float, deepest: int) -> Any:
    """Each node's parent, branch number, test and class counts.

    `prices` has the full prices in its first row and the discounted ones in its second: for each
    attribute, and then for each box of `terms`, which is from `Grower._terms`. A case with a gap
    goes down every branch, with the branch's share of its weight. Of equally good splits, the first
    attribute's wins. `units` has the weight of one case of each class, which `regret` includes.
    """
    (table, labels, weights, units), (widths, prices, groups, terms) = data, tests
    classes, width = len(regret), len(widths)
    starts = np.zeros(width + 1, dtype=np.int64)
    for column in range(width):
        starts[column + 1] = starts[column] + widths[column] + 1
    nodes, tallies = [(0, 0, 0) for _ in range(0)], [0.0 for _ in range(0)]
    pending = [(-1, -1, np.arange(len(table)), weights)]
    while len(pending):
        parent, branch, rows, mass = pending.pop()
        counts = np.zeros(classes)
        for place in range(len(rows)):
            counts[labels[rows[place]]] += mass[place]
        for count in counts:
            tallies.append(count)
        # 0: at full price; 1: discounted; 2: tested already
        state, depth, above = np.zeros(width, dtype=np.int64), 0, parent
        while above >= 0:
            above, _, used = nodes[above]
            depth += 1
            for column in range(width):
                if groups[used] >= 0 and groups[column] == groups[used]:
                    state[column] = max(state[column], 1)
            state[used] = 2
        if depth == deepest or _bits(counts) <= 0 or counts.sum() < 2 * least * (1 - _TIE):
            nodes.append((parent, branch, -1))
            continue
        cells = np.zeros((starts[-1], classes))
        for place in range(len(rows)):
            row = rows[place]
            for column in range(width):
                value = table[row, column]
                cell = starts[column] + value if value >= 0 else starts[column + 1] - 1
                cells[cell, labels[row]] += mass[place]
        test, best = -1, 0.0
        means = _mean_prices(terms, prices, rows, mass * units[labels[rows]], state)
        if criterion == TOTAL_COST:
            means *= (counts * units).sum()
        for column in range(width):
            if state[column] < 2:
                own = cells[starts[column] : starts[column + 1]]
                merit = _merit(own, counts, criterion, means[column], regret, least)
                if merit > best * (1 + _TIE):
                    test, best = column, merit
        nodes.append((parent, branch, test))
        if test >= 0:
            known = counts.sum() - cells[starts[test + 1] - 1].sum()
            for value in range(widths[test] - 1, -1, -1):
                share = cells[starts[test] + value].sum() / known
                if share > 0:
                    kept, parts = _branch(table, rows, mass, test, value, share)
                    pending.append((len(nodes) - 1, value, kept, parts))
    return np.array(nodes).T.copy(), np.array(tallies).reshape(-1, classes)


@compiled
def _branch(table: Codes, rows: Codes, mass: Floats, test: int, value: int, share: float) -> Any:
    """The rows that go down one branch, and their weights."""
    kept, parts, number = np.empty_like(rows), np.empty_like(mass), 0
    for place in range(len(rows)):
        found = table[rows[place], test]
        if found == value or found < 0:
            kept[number], parts[number] = rows[place], mass[place] * (share if found < 0 else 1)
            number += 1
    return kept[:number].copy(), parts[:number].copy()


@compiled
def prune(parents: Codes, actions: Codes, errors: Floats) -> Mask:
    """Which nodes keep their branches, given the `errors` expected of each as a leaf.

    From the leaves up, a subtree goes if it expects no fewer errors than a leaf would, or if it
    takes one action throughout, so that its tests would be bought for nothing. With infinite
    errors, only the second applies.
    """
    size = len(parents)
    inner, varied, below = np.zeros(size, np.bool_), np.zeros(size, np.bool_), np.zeros(size)
    for node in range(size - 1, -1, -1):
        pays = errors[node] == np.inf or below[node] < errors[node] * (1 - _TIE)
        inner[node] = varied[node] and pays
        if node:
            below[parents[node]] += below[node] if inner[node] else errors[node]
            varied[parents[node]] |= inner[node] or actions[node] != actions[parents[node]]
    for node in range(1, size):
        inner[node] &= inner[parents[node]]
    return inner


@compiled
def walk(parents: Codes, branches: Codes, tests: Codes, widths: Codes, table: Codes) -> Codes:
    """The node at which each row stops."""
    starts = np.zeros(len(tests) + 1, dtype=np.int64)
    for node in range(len(tests)):
        starts[node + 1] = starts[node] + (widths[tests[node]] if tests[node] >= 0 else 0)
    children, stops = np.zeros(starts[-1], dtype=np.int64), np.zeros(len(table), dtype=np.int64)
    for node in range(1, len(tests)):
        children[starts[parents[node]] + branches[node]] = node
    for row in range(len(table)):
        node = 0
        while tests[node] >= 0:
            value = table[row, tests[node]]
            if value < 0 or children[starts[node] + value] == 0:
                break
            node = children[starts[node] + value]
        stops[row] = node
    return stops


@compiled
def orders(parents: Codes, tests: Codes, delayed: Mask) -> Any:
    """Nodes by attributes: what a case that knew nothing orders there, and what it has by then.

    A delayed test orders every test in its subtree.
    """
    size, width = len(tests), len(delayed)
    below = np.zeros((size, width), dtype=np.bool_)
    for node in range(size - 1, -1, -1):
        if tests[node] >= 0:
            below[node, tests[node]] = True
            for column in range(width if node else 0):
                below[parents[node], column] |= below[node, column]
    new, done = np.zeros((size, width), np.bool_), np.zeros((size, width), np.bool_)
    for node in range(size):
        test, parent = tests[node], parents[node]
        for column in range(width):
            done[node, column] = node > 0 and (done[parent, column] or new[parent, column])
            asked = test >= 0 and (column == test or (delayed[test] and below[node, column]))
            new[node, column] = asked and not done[node, column]
    return new, done


@compiled
def down(parents: Codes, values: Floats) -> Floats:
    """Each node's value, plus those of all the nodes above it."""
    sums = np.zeros(len(values))
    for node in range(len(values)):
        sums[node] = values[node] + (sums[parents[node]] if node else 0.0)
    return sums
