"""Where rules fire on blanked rows, and one pass of improving a first-match list there."""

import numpy as np

from rulelearn.base import Bits, Codes, Floats, Mask
from rulelearn.base.compiling import compiled, lowest_bit

_ONE = np.uint64(1)


@compiled
def firing(
    fires: Bits, holds: Bits, gaps: Bits, rules: Codes, columns: Codes, flags: Mask, copies: Codes
) -> None:
    """Narrow `fires`, which is rules by copies by words, by each clause.

    `copies` gives the copy in which each column is blank, or -1 for the column that is left open.
    """
    for clause in range(len(rules)):
        rule, column = rules[clause], columns[clause]
        for copy in range(fires.shape[1] if copies[column] >= 0 else 0):
            for word in range(fires.shape[2]):
                blank = ~np.uint64(0) if copy == copies[column] else gaps[column, word]
                known = holds[clause, word]
                fires[rule, copy, word] &= (known | blank) if flags[clause] else (known & ~blank)


@compiled
def sweep(
    fires: Bits,
    losses: Floats,
    scale: Floats,
    verdicts: Codes,
    on: Mask,
    free: Mask,
    limits: Floats,
    extra: Floats,
    paid: Floats,
) -> None:
    """From the last rule up, turn each free rule on if its `extra` cost is below its limit.

    `paid` comes with what each slot loses under the default, and leaves with that under the rules.
    """
    count, words = fires.shape
    rows = losses.shape[1]
    # Where each rule is the first to fire; and where it would be, with no free rule before it.
    first, exposed = np.empty_like(fires), np.empty_like(fires)
    taken, settled = np.zeros_like(fires[0]), np.zeros_like(fires[0])
    for rule in range(count):
        for word in range(words):
            first[rule, word] = fires[rule, word] & ~taken[word]
            exposed[rule, word] = fires[rule, word] & ~settled[word]
        for word in range(words if on[rule] else 0):
            taken[word] |= fires[rule, word]
        for word in range(words if on[rule] and not free[rule] else 0):
            settled[word] |= fires[rule, word]
    for rule in range(count - 1, -1, -1):
        lost = losses[verdicts[rule]]
        if free[rule]:
            total = 0.0
            for word in range(words):
                bits = first[rule, word]
                start = 64 * word % rows if bits else 0
                while bits:
                    bit = lowest_bit(bits)
                    total += scale[64 * word + bit] * (lost[start + bit] - paid[64 * word + bit])
                    bits &= bits - _ONE
            extra[rule], on[rule] = total, total < limits[rule]
        for word in range(words if on[rule] else 0):
            bits = exposed[rule, word]
            start = 64 * word % rows if bits else 0
            while bits:
                bit = lowest_bit(bits)
                paid[64 * word + bit] = lost[start + bit]
                bits &= bits - _ONE
