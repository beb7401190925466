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
    reached: Bits,
    actions: Codes,
) -> None:
    """From the last rule up, turn each free rule on if its `extra` cost is below its limit.

    `actions` comes filled with the default, and leaves with each slot's. `reached` is scratch.
    """
    count, words = fires.shape
    for word in range(words):
        taken = np.uint64(0)
        for rule in range(count):
            reached[rule, word] = fires[rule, word] & ~taken
            if on[rule]:
                taken |= fires[rule, word]
    for rule in range(count - 1, -1, -1):
        verdict = verdicts[rule]
        if free[rule]:
            extra[rule] = 0.0
            for word in range(words):
                bits, start = reached[rule, word], 64 * word % len(losses)
                while bits:
                    bit = lowest_bit(bits)
                    row, slot = start + bit, 64 * word + bit
                    extra[rule] += scale[slot] * (losses[row, verdict] - losses[row, actions[slot]])
                    bits &= bits - _ONE
            on[rule] = extra[rule] < limits[rule]
        for word in range(words if on[rule] else 0):
            bits = fires[rule, word]
            while bits:
                actions[64 * word + lowest_bit(bits)] = verdict
                bits &= bits - _ONE
