"""Kernels on a list of boxes. A box's `cover` has a bit for each row, and `losses` is actions by
rows. `actions` has each rule's and then the default's.
"""

from typing import Any

import numpy as np

from policies.auto.search.features import Binned
from policies.auto.search.scanning import ONE
from rulelearn.base import Array, Bits, Codes, Floats, Mask
from rulelearn.base.compiling import compiled, lowest_bit


@compiled
def covered(column: Array, mask: Any) -> Bits:
    """The cover of one condition."""
    cover = np.empty((len(column) + 63) // 64, dtype=np.uint64)
    for word in range(len(cover)):
        bits, part = np.uint64(0), column[64 * word : 64 * word + 64]
        for at in range(len(part)):
            bits |= (mask >> np.uint64(part[at]) & ONE) << np.uint64(at)
        cover[word] = bits
    return cover


@compiled
def decide(covers: Bits, actions: Codes, losses: Floats, cases: Floats) -> Any:
    """Each row's first rule and its loss under it; the total loss; each rule's cases."""
    rows = losses.shape[1]
    deciders, paid = np.empty(rows, dtype=np.int32), np.empty(rows)
    left, total, counts = np.full(covers.shape[1], ~np.uint64(0)), 0.0, np.zeros(len(actions))
    if rows % 64:
        left[-1] = (ONE << np.uint64(rows % 64)) - ONE
    for rule in range(len(actions)):
        own, count = losses[actions[rule]], 0.0
        for word in range(len(left)):
            bits = left[word] & covers[rule, word] if rule < len(covers) else left[word]
            left[word] ^= bits
            while bits:
                row, bits = np.uint64(64 * word + lowest_bit(bits)), bits & (bits - ONE)
                deciders[row], paid[row] = rule, own[row]
                total, count = total + own[row], count + cases[row]
        counts[rule] = count
    return deciders, paid, total, counts


@compiled
def at_stake(
    among: Bits,
    deciders: Array,
    position: int,
    paid: Floats,
    own: Floats,
    weights: Floats,
    all_: bool,
) -> Any:
    """The rows `among` some that a rule at `position` would get, if its losses, `own`, differ from
    those `paid` or `all_` are wanted. Also their stakes, and the sum of the gains above zero.
    """
    rows, stakes = np.empty(len(paid) + 1, dtype=np.uint32), np.empty(len(paid), np.complex128)
    size, hope = np.uint64(0), 0.0
    for word in range(len(among)):
        bits = among[word]
        while bits:
            row, bits = np.uint64(64 * word + lowest_bit(bits)), bits & (bits - ONE)
            gain, reached = paid[row] - own[row], deciders[row] >= position
            rows[size], stakes[row] = row, complex(gain, weights[row])
            size += np.uint64(reached & ((gain != 0) | all_))
            hope += max(gain, 0.0) * reached
    return rows[:size], stakes, hope


@compiled
def best_position(
    cover: Bits, deciders: Array, count: int, paid: Floats, own: Floats, noise: float
) -> int:
    """Where among `count` rules a new one saves most; the later of equal positions."""
    gains = np.zeros(count + 1)
    for word in range(len(cover)):
        bits = cover[word]
        while bits:
            row, bits = np.uint64(64 * word + lowest_bit(bits)), bits & (bits - ONE)
            gains[deciders[row]] += paid[row] - own[row]
    saving, most, best = 0.0, -np.inf, count
    for position in range(count, -1, -1):
        saving += gains[position]
        if saving > most + noise:
            most, best = saving, position
    return best


@compiled
def totals(deciders: Array, count: int, losses: Floats) -> Floats:
    """Actions by rules: what each action would lose on the rows that a rule decides."""
    sums = np.zeros((len(losses), count))
    for action in range(len(losses)):
        for row in range(len(deciders)):
            sums[action, np.uint64(deciders[row])] += losses[action, row]
    return sums


@compiled
def check(columns: Binned, features: Codes, masks: Bits, places: Codes, tests: int) -> Mask:
    """Rows by tests: the values looked at to decide each row by a list of boxes.

    A rule is passed over if a value already seen fails it. Otherwise its conditions are tried in
    the order given, up to the first that fails. `places` gives each feature's test.
    """
    seen = np.zeros((columns.shape[1], tests), dtype=np.bool_)
    for row in range(len(seen)):
        for box in range(len(features)):
            holds = True
            for buying in (False, True):
                for step in range(features.shape[1]):
                    feature = features[box, step]
                    if not holds or feature < 0:
                        break
                    if buying or seen[row, places[feature]]:
                        seen[row, places[feature]] = True
                        holds = masks[box, step] >> np.uint64(columns[feature, row]) & ONE != 0
            if holds:
                break
    return seen
