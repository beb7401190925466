"""Histogram kernels. A box is a row of features, padded with -1, and a row of their masks.

The hot loops cast their indices to unsigned, which spares numba's test for negative ones.
"""

from typing import Any

import numpy as np

from policies.auto.search.features import EXTRA_VALUE, FIRST, Binned
from rulelearn.base import Bits, Codes, Floats, Mask
from rulelearn.base.compiling import compiled

_ONE = np.uint64(1)


@compiled
def _bit(place: int) -> Any:
    return _ONE << np.uint64(place)


@compiled
def inside(bins: Binned, rows: Codes, features: Codes, masks: Bits) -> Codes:
    """The positions in `rows` of those that lie in a box."""
    places, size = np.arange(len(rows)), len(rows)
    for step in range(len(features)):
        if features[step] >= 0:
            column, mask, kept = bins[:, features[step]], masks[step], np.uint64(0)
            for place in places[:size]:
                places[kept] = place
                kept += mask >> np.uint64(column[np.uint64(rows[np.uint64(place)])]) & _ONE
            size = int(kept)
    return places[:size]


@compiled
def assign(deciders: Codes, members: Codes, place: int) -> None:
    for row in members:
        deciders[np.uint64(row)] = place


@compiled
def paid(losses: Floats, actions: Codes, deciders: Codes) -> Floats:
    """Each row's loss under the action of the rule that decides it."""
    result = np.empty(len(deciders))
    for row in range(np.uint64(len(deciders))):
        result[row] = losses[np.uint64(actions[np.uint64(deciders[row])]), row]
    return result


@compiled
def at_stake(
    losses: Floats, actions: Codes, deciders: Codes, position: int, action: int
) -> tuple[Codes, Floats, float]:
    """The rows whose loss a rule for `action` at `position` would change, what each would gain,
    and the sum of the gains above zero.
    """
    rows, gains = np.empty(len(deciders), dtype=np.int64), np.empty(len(deciders))
    size, hope, now = np.uint64(0), 0.0, paid(losses, actions, deciders)
    for row in range(len(deciders)):
        gain = (now[row] - losses[action, row]) * (deciders[row] >= position)
        rows[size], gains[size] = row, gain
        size, hope = size + np.uint64(gain != 0), hope + max(gain, 0.0)
    return rows[:size], gains[:size], hope


@compiled
def _add_up(sums: Any, bins: Binned, rows: Codes, places: Codes, both: Any) -> None:
    """Histograms of gain and weight, held as complex numbers so that one addition does both."""
    sums.fill(0)
    for place in places:
        row, amount = np.uint64(rows[np.uint64(place)]), both[np.uint64(place)]
        for feature in range(np.uint64(bins.shape[1])):
            sums[feature, bins[row, feature]] += amount


@compiled
def _offer(
    best: Floats, masks: Bits, whole: Any, mask: Any, gain: float, mass: float, size: float
) -> None:
    """Keep a condition if it nets the most (slot 0), or sets high gains apart best (slot 1)."""
    total, weight, charge = whole
    if 1e-9 * weight < mass < weight * (1 - 1e-9):
        contrast = (gain - total * mass / weight) / np.sqrt(size * mass * (weight - mass))
        for slot, merit in enumerate((gain - charge * size, contrast)):
            if merit > best[slot, 0] + 1e-11 * abs(merit):
                best[slot, 0], best[slot, 1], best[slot, 2], best[slot, 3] = merit, gain, mass, size
                masks[slot] = mask


@compiled
def _thresholds(best: Floats, masks: Bits, whole: Any, sums: Floats) -> None:
    """Every `<=` and `>`. In a stretch of empty bins, the cut goes in the middle."""
    gains, weight = sums[FIRST:, 0].sum(), sums[FIRST:, 1].sum()
    known = (_bit(len(sums) - 1) - _ONE | _bit(len(sums) - 1)) & ~(_bit(FIRST) - _ONE)
    gain, mass, last = 0.0, 0.0, -1
    for place in range(FIRST, len(sums)):
        if sums[place, 1] > 0:
            if last >= 0:
                below = known & (_bit((last + place + 1) // 2) - _ONE)
                _offer(best, masks, whole, below, gain, mass, 1.0)
                _offer(best, masks, whole, known & ~below, gains - gain, weight - mass, 1.0)
            gain, mass, last = gain + sums[place, 0], mass + sums[place, 1], place


@compiled
def _subsets(best: Floats, masks: Bits, whole: Any, sums: Floats, negatable: bool) -> None:
    """Single values and their negations, and sets of the values with the highest mean gains."""
    order, present = np.empty(len(sums), dtype=np.int64), 0
    known, gains, weight = np.uint64(0), 0.0, 0.0
    for place in range(FIRST, len(sums)):
        known |= _bit(place)
        if sums[place, 1] > 0:
            gains, weight, at = gains + sums[place, 0], weight + sums[place, 1], present
            mean = sums[place, 0] / sums[place, 1]
            mean -= 1e-11 * abs(mean)
            while at and sums[order[at - 1], 0] < mean * sums[order[at - 1], 1]:
                order[at] = order[at - 1]
                at -= 1
            order[at] = place
            present += 1
    rest = np.uint64(0)
    for place in order[:present]:
        gain, mass, rest = sums[place, 0], sums[place, 1], rest | _bit(place)
        _offer(best, masks, whole, _bit(place), gain, mass, 1.0)
        if negatable and present > 2:
            _offer(best, masks, whole, known & ~_bit(place), gains - gain, weight - mass, 1.0)
    gain, mass = 0.0, 0.0
    chosen = np.uint64(0)
    for count in range(1, present):
        place = order[count - 1]
        chosen, rest = chosen | _bit(place), rest & ~_bit(place)
        gain, mass = gain + sums[place, 0], mass + sums[place, 1]
        if negatable and present - count < count:
            size = 1 + EXTRA_VALUE * (present - count - 1)
            _offer(best, masks, whole, known & ~rest, gain, mass, size)
        else:
            _offer(best, masks, whole, chosen, gain, mass, 1 + EXTRA_VALUE * (count - 1))


@compiled
def scan(data: Any, features: Codes, masks: Bits, floors: Floats, charge: float) -> Any:
    """The best conditions to add to each box. `data` is as `BoxSearch.best` lays it out.

    Returns each box's gain; boxes by features by slots, the (merit, gain, weight, size) of a best
    condition; and those conditions' masks. A box whose positive gains do not pass its floor
    cannot lead anywhere, and is skipped.
    """
    bins, (sizes, ordered, negatable, named), rows, gains, weights = data
    totals = np.zeros(len(features))
    best = np.full((len(features), len(sizes), 2, 4), -np.inf)
    found = np.zeros((len(features), len(sizes), 2), dtype=np.uint64)
    histograms, both = np.empty((len(sizes), sizes.max()), np.complex128), gains + 1j * weights
    sums = histograms.view(np.float64).reshape(len(sizes), -1, 2)
    for box in range(len(features)):
        places = inside(bins, rows, features[box], masks[box])
        total, weight, hope = 0.0, 0.0, 0.0
        for place in places:
            total, weight = total + gains[place], weight + weights[place]
            hope += max(gains[place], 0.0)
        totals[box] = total
        if hope <= floors[box]:
            continue
        _add_up(histograms, bins, rows, places, both)
        whole = total, weight, charge
        for feature in range(len(sizes)):
            own = sums[feature, : sizes[feature]]
            slots, kept = best[box, feature], found[box, feature]
            for mask in named[feature]:
                gain, mass = 0.0, 0.0
                for place in range(len(own) if mask else 0):
                    if mask & _bit(place):
                        gain, mass = gain + own[place, 0], mass + own[place, 1]
                _offer(slots, kept, whole, mask, gain, mass, 1.0)
            if ordered[feature]:
                _thresholds(slots, kept, whole, own)
            else:
                _subsets(slots, kept, whole, own, negatable[feature])
    return totals, best, found


@compiled
def check(bins: Binned, features: Codes, masks: Bits, places: Codes, attributes: int) -> Mask:
    """Rows by attributes: the values looked at to decide each row by a list of boxes.

    A rule is passed over if a value already seen fails it. Otherwise its conditions are tried in
    the order given, up to the first that fails. `places` gives each feature's attribute.
    """
    seen = np.zeros((len(bins), attributes), dtype=np.bool_)
    for row in range(len(bins)):
        for box in range(len(features)):
            holds = True
            for buying in (False, True):
                for step in range(features.shape[1]):
                    feature = features[box, step]
                    if holds and feature >= 0 and (buying or seen[row, places[feature]]):
                        seen[row, places[feature]] = True
                        holds = masks[box, step] & _bit(bins[row, feature]) != 0
            if holds:
                break
    return seen
