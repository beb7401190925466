"""Counting on bitsets. Rules are rows of term numbers, padded with -1; no weights means all 1."""

import numpy as np

from rulelearn.base import Bits, Codes, Floats, Mask
from rulelearn.base.compiling import compiled, lowest_bit, popcount

BLOCK = 256  # words counted at a time, so that every term's share of them stays in cache
_ONE = np.uint64(1)


@compiled
def narrow(cover: Bits, within: Bits, table: Bits, rule: Codes, start: int) -> None:
    """Fill `cover` with the rows of `within` that a rule covers, from word `start` on."""
    part = within[start : start + len(cover)]
    for word in range(len(cover)):
        cover[word] = part[word]
    for term in rule:
        if term >= 0:
            part = table[term, start : start + len(cover)]
            for word in range(len(cover)):
                cover[word] &= part[word]


@compiled
def _overlap(one: Bits, other: Bits, weights: Floats, start: int) -> float:
    if len(weights) == 0:
        rows = 0
        for word in range(len(one)):
            rows += popcount(one[word] & other[word])
        return float(rows)
    weight = 0.0
    for word in range(len(one)):
        both = one[word] & other[word]
        while both:
            weight += weights[(start + word) * 64 + lowest_bit(both)]
            both &= both - _ONE
    return weight


@compiled
def count(
    table: Bits, rules: Codes, wanted: Mask, within: Bits, weights: Floats, start: int, stop: int
) -> Floats:
    """Rules by terms: the weight in words `start:stop` of `within` covered by both, if wanted."""
    counts = np.zeros(wanted.shape)
    buffer = np.empty(BLOCK, dtype=np.uint64)
    for low in range(start, stop, BLOCK):
        high = min(low + BLOCK, stop)
        cover = buffer[: high - low]
        for place in range(len(rules)):
            narrow(cover, within, table, rules[place], low)
            if len(weights):
                for at in np.flatnonzero(wanted[place]):
                    counts[place, at] += _overlap(cover, table[at, low:high], weights, low)
                continue
            for term in range(len(table)):
                if wanted[place, term]:
                    # No slices and unsigned indices: this loop then compiles to bare vector code.
                    rows = 0
                    for word in range(np.uint64(high - low)):
                        rows += popcount(buffer[word] & table[term, np.uint64(low) + word])
                    counts[place, term] += rows
    return counts


@compiled
def match(
    table: Bits, rules: Codes, verdicts: Codes, left: Bits, chosen: Bits, start: int, stop: int
) -> Mask:
    """Move each row from `left` to `chosen[verdict]` of the first rule that covers it.

    Returns which rules took any row.
    """
    took = np.zeros(len(rules), dtype=np.bool_)
    buffer = np.empty(BLOCK, dtype=np.uint64)
    for low in range(start, stop, BLOCK):
        high = min(low + BLOCK, stop)
        cover, rest = buffer[: high - low], left[low:high]
        for place in range(len(rules)):
            narrow(cover, left, table, rules[place], low)
            found = np.uint64(0)
            for word in range(len(cover)):
                found |= cover[word]
            if found:
                took[place] = True
                own = chosen[verdicts[place], low:high]
                for word in range(len(cover)):
                    own[word] |= cover[word]
                    rest[word] &= ~cover[word]
    return took


@compiled
def claim(
    table: Bits, rules: Codes, fresh: Bits, weights: Floats, start: int, stop: int, least: float
) -> Mask:
    """In turn, keep each rule that covers `least` of the fresh rows, and strike those rows off."""
    kept = np.zeros(len(rules), dtype=np.bool_)
    cover = np.empty(stop - start, dtype=np.uint64)
    for place in range(len(rules)):
        narrow(cover, fresh, table, rules[place], start)
        if _overlap(cover, cover, weights, start) >= least:
            kept[place] = True
            for word in range(len(cover)):
                fresh[start + word] &= ~cover[word]
    return kept
