"""Kernels that find the best condition on one feature, from its histogram of gain and weight.

`terms` is (total gain, total weight, charge, least weight, the bins that a mask must hold).
`best` is (net gain, its mask, squared contrast, its mask). The contrast is how well a condition
sets high gains apart, whether or not it nets anything.
"""

from typing import Any

import numpy as np

from policies.auto.search.features import EXTRA_VALUE, FIRST, GAP
from rulelearn.base import Bits, Floats
from rulelearn.base.compiling import compiled, popcount

ONE = np.uint64(1)
_GAP = ONE << np.uint64(GAP)
TIE = 1e-10  # relative differences below this are rounding noise


@compiled
def _known(size: int) -> Any:
    """The mask of a feature's proper bins."""
    return ~np.uint64(0) >> np.uint64(64 - size + FIRST) << np.uint64(FIRST)


@compiled
def measured(mask: Any, size: int, ordered: bool, negatable: bool, named: Bits) -> Any:
    """The number of conditions that write a mask, and how much there is to read in them."""
    known = _known(size)
    own = mask & known
    for other in named:
        if other in (mask, own) and other:
            return 1, 1.0
    if ordered:
        ends = 2 - popcount(own & (ONE << np.uint64(FIRST) | ONE << np.uint64(size - 1)))
        return ends, float(ends)
    values, others = popcount(own), popcount(known & ~own)
    return 1, 1 + EXTRA_VALUE * ((others if negatable and 0 < others < values else values) - 1)


@compiled
def _offer(best: Any, terms: Any, mask: Any, gain: float, mass: float, size: float) -> Any:
    total, weight, charge, least, needed = terms
    net, net_mask, contrast, contrast_mask = best
    if least <= mass < weight * (1 - 1e-9) and (mask & needed == needed or mask == _GAP):
        own = gain - charge * size
        if own > net + TIE * abs(own):
            net, net_mask = own, mask
        excess, spread = gain * weight - total * mass, size * mass * (weight - mass)
        if excess > 0 and excess * excess > contrast * spread * (1 + TIE):
            contrast, contrast_mask = excess * excess / spread, mask
    return net, net_mask, contrast, contrast_mask


@compiled
def _either(best: Any, terms: Any, mask: Any, part: complex, gaps: complex, size: float) -> Any:
    """Offer a condition as it is and, if some rows have gaps, with `or missing`."""
    best = _offer(best, terms, mask, part.real, part.imag, size)
    if gaps.imag > 0:
        best = _offer(best, terms, mask | _GAP, part.real + gaps.real, part.imag + gaps.imag, size)
    return best


@compiled
def _thresholds(best: Any, terms: Any, sums: Any, gaps: complex) -> Any:
    """Every `<=` and `>`. In a stretch of empty bins, the cut goes in the middle."""
    known, whole = _known(len(sums)), complex(terms[0], terms[1]) - sums[GAP]
    part, last = 0j, -1
    for place in range(FIRST, len(sums)):
        if sums[place].imag > 0:
            if last >= 0:
                below = known & ((ONE << np.uint64((last + place + 1) // 2)) - ONE)
                best = _either(best, terms, below, part, gaps, 1.0)
                best = _either(best, terms, known & ~below, whole - part, gaps, 1.0)
            part, last = part + sums[place], place
    return best


@compiled
def _subsets(best: Any, terms: Any, sums: Any, gaps: complex, negatable: bool, order: Any) -> Any:
    """Single values and their negations, and sets of the values with the highest mean gains."""
    known, whole, present, rest = _known(len(sums)), 0j, 0, np.uint64(0)
    for place in range(FIRST, len(sums)):
        if sums[place].imag > 0:
            whole, at, mean = whole + sums[place], present, sums[place].real / sums[place].imag
            mean -= TIE * abs(mean)
            while at and sums[order[at - 1]].real < mean * sums[order[at - 1]].imag:
                order[at] = order[at - 1]
                at -= 1
            order[at], present, rest = place, present + 1, rest | ONE << np.uint64(place)
    part, chosen = 0j, np.uint64(0)
    for count in range(1, present + 1):
        one, bit = sums[order[count - 1]], ONE << np.uint64(order[count - 1])
        part, chosen, rest = part + one, chosen | bit, rest & ~bit
        best = _either(best, terms, bit, one, gaps, 1.0)
        if negatable and present > 2:
            best = _either(best, terms, known & ~bit, whole - one, gaps, 1.0)
        negated = negatable and 0 < present - count < count
        size = 1 + EXTRA_VALUE * ((present - count if negated else count) - 1)
        best = _either(best, terms, known & ~rest if negated else chosen, part, gaps, size)
    return best


@compiled
def scan(
    histograms: Any, layout: Any, needs: Bits, whole: Any, merits: Floats, masks: Bits
) -> None:
    """For each feature, fill in the net gain and the contrast of its best conditions, and their
    masks. Both are slots by features. `whole` is `terms` without the last.
    """
    sizes, ordered, negatable, named, or_missing = layout
    total, weight, charge, least = whole
    order = np.empty(64, dtype=np.int64)
    for feature in range(len(sizes)):
        sums = histograms[feature, : sizes[feature]]
        terms = total, weight, charge, least, needs[feature]
        gaps = sums[GAP] if or_missing else 0j
        best = -np.inf, np.uint64(0), 0.0, np.uint64(0)
        for slot in range(named.shape[1]):
            mask = named[feature, slot]
            if mask:
                part = 0j
                for place in range(len(sums)):
                    if mask >> np.uint64(place) & ONE:
                        part += sums[place]
                if part.imag > 0:  # or else `or missing` would stand for the gaps alone
                    best = _either(best, terms, mask, part, 0j if mask == _GAP else gaps, 1.0)
        if ordered[feature]:
            best = _thresholds(best, terms, sums, gaps)
        else:
            best = _subsets(best, terms, sums, gaps, negatable[feature], order)
        merits[0, feature], masks[0, feature], masks[1, feature] = best[0], best[1], best[3]
        merits[1, feature] = np.sqrt(best[2]) / weight if best[2] > 0 else -np.inf
