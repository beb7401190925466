"""The beam search for a box, as kernels.

A box is a row of features, padded with -1, and a row of their masks. `stakes` has a complex number
for each row, its gain plus its weight times i, so that one addition sums both. The hot loops use
unsigned indices, which spares numba's test for negative ones.
"""

from typing import Any

import numpy as np

from policies.auto.search.features import Binned
from policies.auto.search.scanning import ONE, TIE, measured, scan
from rulelearn.base import Array, Bits, Codes, Floats
from rulelearn.base.compiling import compiled

# What a row would pay for a feature. Each further level of its price adds 2 to the last two.
BOUGHT, FULL_PRICE, DISCOUNTED = 0, 1, 2
_PATIENCE = 2  # steps without a better box, once there is one


@compiled
def within(columns: Binned, rows: Array, feature: int, mask: Any) -> Array:
    kept, size, column = np.empty(len(rows), dtype=np.uint32), np.uint64(0), columns[feature]
    for row in rows:
        kept[size] = row
        size += mask >> np.uint64(column[row]) & ONE
    return kept[:size]


@compiled
def _totals(stakes: Any, rows: Array) -> Any:
    """The rows' gain and weight, and the sum of the gains above zero."""
    whole, hope = 0j, 0.0
    for row in rows:
        whole, hope = whole + stakes[row], hope + max(stakes[row].real, 0.0)
    return whole.real, whole.imag, hope


@compiled
def add_up(histograms: Any, bins: Binned, rows: Array, stakes: Any) -> None:
    histograms.fill(0)
    for row in rows:
        amount = stakes[row]
        for feature in range(np.uint64(bins.shape[1])):
            histograms[feature, bins[row, feature]] += amount


@compiled
def _test_costs(tolls: Any, rows: Array, stakes: Any, box: Codes, costs: Floats) -> None:
    """What the rows in a box would pay for each feature. `tolls` is from `Billing.tolls`."""
    dues, full, discounted, tests, groups = tolls
    owing = np.zeros((len(costs), 1 + 2 * full.shape[1]))
    for row in rows:
        for feature in range(np.uint64(len(costs))):
            owing[feature, dues[row, feature]] += stakes[row].imag
    for feature in range(len(costs)):
        costs[feature] = 0.0
        for level in range(full.shape[1]):
            first, later = full[feature, level], discounted[feature, level]
            for other in box:
                if other >= 0 and tests[other] == tests[feature]:
                    first = later = 0.0
                elif other >= 0 and groups[other] == groups[feature] >= 0:
                    first = later
            own = owing[feature, 2 * level :]
            costs[feature] += first * own[FULL_PRICE] + later * own[DISCOUNTED]


@compiled
def _measures(layout: Any, box: Codes, masks: Bits) -> Any:
    sizes, ordered, negatable, named, _ = layout
    length, reading = 0, 0.0
    for at, own in enumerate(box):
        if own >= 0:
            part = measured(masks[at], sizes[own], ordered[own], negatable[own], named[own])
            length, reading = length + part[0], reading + part[1]
    return length, reading


@compiled
def _write(target: Any, slot: int, source: Any, parent: int, feature: int, mask: Any) -> Any:
    """Put a box, narrowed unless `feature` is -1, in a slot of other boxes. Returns its hash."""
    (boxes, masks), digest = target, np.uint64(0)
    for at in range(boxes.shape[1]):
        own, bits = source[0][parent, at], source[1][parent, at]
        if feature >= 0 and (own < 0 or own == feature):
            own, bits, feature = feature, mask if own < 0 else bits & mask, -1
        boxes[slot, at], masks[slot, at] = own, bits
        mixed = (bits ^ bits >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(own + 1)
        digest += (mixed ^ mixed >> np.uint64(32)) * mixed
    return digest


@compiled
def _room(count: int, longest: int) -> Any:
    return np.empty((count, longest), dtype=np.int64), np.empty((count, longest), dtype=np.uint64)


@compiled
def _leader(values: Floats, slot: int, floor: float) -> Any:
    """The first box and feature with the greatest value above `floor`, or -1."""
    leader = -1, -1
    for box in range(len(values)):
        for feature in range(values.shape[2]):
            value = values[box, slot, feature]
            if value > floor + TIE * abs(value):
                floor, leader = value, (box, feature)
    return leader


@compiled
def search(data: Any, layout: Any, seeds: Any, widths: Codes, limits: Any, tolls: Any) -> Any:
    """The best seed, and then each step's best box if it nets more than all before it.

    Half of the beam goes by net gain. The rest goes by contrast, which leads to small rich regions
    whose every wider box loses money. The arguments are as `ListSearch._boxes` lays them out.
    """
    (bins, columns, rows, stakes), (charge, least, longest, needs) = data, limits
    count, room = len(seeds[0]), seeds[0].shape[1]
    beam, paid, members = seeds, np.zeros(count), [rows for _ in range(count)]
    found, seen = _room(len(widths) + 1, room), [np.uint64(0)]
    for box in range(count):
        seen.append(_write(found, 0, seeds, box, -1, ONE))
        for at in range(room):
            if seeds[0][box, at] >= 0:
                members[box] = within(columns, members[box], seeds[0][box, at], seeds[1][box, at])
    histograms = np.empty((bins.shape[1], 64), dtype=np.complex128)
    size, top, best_seed, idle = 1, 0.0, -np.inf, 0
    for step, width in enumerate(widths):
        merits = np.full((count, 2, bins.shape[1]), -np.inf)
        masks, tests = np.empty(merits.shape, np.uint64), np.zeros((count, bins.shape[1]))
        for box in range(count):
            length, reading = _measures(layout, beam[0][box], beam[1][box])
            total, weight, hope = _totals(stakes, members[box])
            spent = charge * reading + paid[box]
            if step == 0 and total - spent > best_seed + TIE * abs(total - spent):
                best_seed = total - spent
                _write(found, 0, seeds, box, -1, ONE)
            if length >= longest or hope <= max(top, best_seed) + spent + charge:
                continue
            add_up(histograms, bins, members[box], stakes)
            whole = total, weight, charge, max(least, 1e-9 * weight)
            scan(histograms, layout, needs, whole, merits[box], masks[box])
            if len(tolls[0]):
                _test_costs(tolls, members[box], stakes, beam[0][box], tests[box])
            for feature in range(bins.shape[1]):
                merits[box, 0, feature] -= spent + tests[box, feature]
                merits[box, 1, feature] -= 2 * tests[box, feature] / weight
        parent, feature = _leader(merits, 0, max(top, best_seed))
        idle = 0 if parent >= 0 or not top else idle + 1
        if parent >= 0:
            _write(found, size, beam, parent, feature, masks[parent, 0, feature])
            size, top = size + 1, merits[parent, 0, feature]
        if idle == _PATIENCE:
            break
        children, owed, inside = _room(width, room), np.zeros(width), members[:0]
        for slot in range(2):
            while len(inside) < (width if slot else width // 2):
                parent, feature = _leader(merits, slot, -np.inf if slot else 0.0)
                if parent < 0:
                    break
                merits[parent, slot, feature], mask = -np.inf, masks[parent, slot, feature]
                digest = _write(children, len(inside), beam, parent, feature, mask)
                if digest not in seen:
                    seen.append(digest)
                    owed[len(inside)] = paid[parent] + tests[parent, feature]
                    inside.append(within(columns, members[parent], feature, mask))
        beam, paid, members, count = children, owed, inside, len(inside)
        if not count:
            break
    return found[0][:size], found[1][:size]
