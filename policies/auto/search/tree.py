"""A decision tree on binned rows, as kernels. No tree is kept: the rows to predict go down it as
it grows.

Scikit-learn's ensembles would alone take longer than all of `auto` may.
"""

from typing import Any

import numpy as np

from policies.auto.search.scanning import ONE, TIE
from rulelearn.base import Array, Floats
from rulelearn.base.compiling import compiled, lowest_bit


@compiled
def _part(rows: Array, column: Array, mask: Any) -> int:
    """Move the rows in the mask to the front, and count them."""
    size = np.uint64(0)
    for at in range(len(rows)):
        row = rows[at]
        rows[at], rows[size] = rows[size], row
        size += mask >> np.uint64(column[row]) & ONE
    return int(size)


@compiled
def _split(sums: Floats, present: Any, ordered: bool, whole: Floats, work: Any, leaf: float) -> Any:
    """The Gini merit and the mask of a feature's best split. It clears `sums`, which is bins by
    classes with each bin's rows last. Categories are ordered by their share of the `focus` class.
    """
    (order, keys, left, focus), count, classes = work, 0, len(whole) - 1
    while present:
        place, present, at = lowest_bit(present), present & (present - ONE), count
        key = place if ordered else sums[place, focus] / sums[place, classes]
        while at and keys[at - 1] > key:
            order[at], keys[at] = order[at - 1], keys[at - 1]
            at -= 1
        order[at], keys[at], count = place, key, count + 1
    left[:] = 0
    best, best_mask, mask = 0.0, np.uint64(0), np.uint64(0)
    for at in range(count):
        place, low, high, below, above = order[at], 0.0, 0.0, 0.0, 0.0
        for code in range(classes):
            left[code] += sums[place, code]
            sums[place, code], rest = 0.0, whole[code] - left[code]
            low, below = low + left[code] ** 2, below + left[code]
            high, above = high + rest**2, above + rest
        left[classes] += sums[place, classes]
        sums[place, classes], mask = 0.0, mask | ONE << np.uint64(place)
        if leaf <= left[classes] <= whole[classes] - leaf:
            merit = low / max(below, 1e-300) + high / max(above, 1e-300)
            if merit > best * (1 + TIE):
                middle = (ONE << np.uint64((place + order[at + 1] + 1) // 2)) - ONE
                best, best_mask = merit, middle if ordered else mask
    return best, best_mask


@compiled
def add_tree(
    data: Any, seen: Array, asked: Array, shape: Any, draws: Floats, votes: Floats
) -> None:
    """Grow a tree on the rows `seen`, and add its class shares to the `votes` of those `asked`.

    `shape` is the features to try at a node, the fewest rows in a leaf, and the greatest depth.
    `draws` are uniform random numbers.
    """
    columns, ordered, labels, weights = data
    (tries, leaf, deepest), classes, drawn = shape, votes.shape[1], 0
    sums, whole, left = np.zeros((64, classes + 1)), np.empty(classes + 1), np.empty(classes + 1)
    order, keys, features = np.empty(64, np.int64), np.empty(64), np.arange(len(columns))
    nodes = [(0, len(seen), 0, len(asked), 0)]
    while nodes:
        start, stop, first, last, depth = nodes.pop()
        rows, whole[:] = seen[start:stop], 0.0
        for row in rows:
            whole[labels[row]] += weights[row]
        whole[classes], mass, most = len(rows), 0.0, 0.0
        for code in range(classes):
            mass, most = mass + whole[code], max(most, whole[code])
        best, best_feature, best_mask, tried = 0.0, -1, np.uint64(0), 0
        parting = len(rows) >= 2 * leaf and most < mass and depth < deepest
        for at in range(len(features) if parting else 0):
            draw, drawn = draws[drawn % len(draws)], drawn + 1
            other = at + int(draw * (len(features) - at))
            features[at], features[other] = features[other], features[at]
            feature, present = features[at], np.uint64(0)
            column = columns[feature]
            for row in rows:
                sums[column[row], labels[row]] += weights[row]
                sums[column[row], classes] += 1
                present |= ONE << np.uint64(column[row])
            work = order, keys, left, labels[rows[drawn % len(rows)]]
            merit, mask = _split(sums, present, ordered[feature], whole, work, leaf)
            if merit > best * (1 + TIE):
                best, best_feature, best_mask = merit, feature, mask
            if (tried := tried + (merit > 0)) == tries:
                break
        if best_feature < 0:
            for code in range(classes):
                if whole[code]:
                    for row in asked[first:last]:
                        votes[row, code] += whole[code] / mass
            continue
        cut = start + _part(rows, columns[best_feature], best_mask)
        middle = first + _part(asked[first:last], columns[best_feature], best_mask)
        if middle > first:
            nodes.append((start, cut, first, middle, depth + 1))
        if last > middle:
            nodes.append((cut, stop, middle, last, depth + 1))
