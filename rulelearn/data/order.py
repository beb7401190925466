"""An order of rows and columns that follows from their values, not from their place in a table.

A learner breaks ties by position and draws rows by number. Given this order, it learns the same
from a table however that was sorted, and whatever its classes are called.
"""

from collections.abc import Container, Sequence

import numpy as np

from rulelearn.base import Array, Codes
from rulelearn.data.cases import Cases

_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2 ** 64 over the golden ratio


def column_order(
    cases: Cases, labels: Codes, repeats: Array | None = None, last: Container[str] = ()
) -> Codes:
    """The attributes' positions, by a hash of each class's values, and then by name.

    A row with `repeats` counts as that many copies. Those in `last` follow the others.
    """

    def key(place: int) -> tuple[bool, list[int], str]:
        name = cases.schema.names[place]
        if name in last:
            return True, [], name
        hashes = _hashes(cases.columns[place].take(by_class))
        sums = np.add.reduceat(hashes if copies is None else hashes * copies, starts)
        return False, sorted(sums.tolist()), name

    by_class = np.argsort(labels, kind="stable")
    copies = None if repeats is None else np.rint(repeats[by_class]).astype(np.uint64)
    starts = np.unique(labels[by_class], return_index=True)[1]
    return np.array(sorted(range(len(cases.schema)), key=key), dtype=np.intp)


def row_hashes(columns: Sequence[Array], size: int) -> Array:
    """A hash of each row. A column that is the same in all rows has no part in it."""
    hashes = np.zeros(size, dtype=np.uint64)
    for column in columns:
        own = _hashes(column)
        if any((part != own[:1]).any() for part in (own[:100], own)):
            hashes *= _ODD
            hashes += own
    return _mix(hashes)


def row_order(columns: Sequence[Array], ties: Sequence[Array], groups: Codes | None) -> Codes:
    """The rows' positions: sorted by a hash of `columns`, by `ties` and by their groups' rows,
    and then shuffled with the whole table as the seed.

    Without the shuffle, like rows would stand together, and one seed would hold out the same
    share of them from every table. Held-out rows would then be no fair sample.
    """
    keys = [row_hashes(columns, len(columns[0])), *ties]
    if groups is not None:
        sums = np.zeros(groups.max() + 1, dtype=np.uint64)
        np.add.at(sums, groups, keys[0])
        keys.append(sums[groups])
    order = np.lexsort(keys[::-1]) if len(keys) > 1 else np.argsort(keys[0])
    return np.random.default_rng(int(keys[0].sum())).permutation(order)


def _hashes(column: Array) -> Array:
    """Equal numbers hash alike in any type, and so do all gaps."""
    if column.dtype == np.int8:
        return _BYTES.take(column, mode="wrap")
    numbers = np.add(column, 0.0, dtype=np.float64)  # a copy, without -0.0
    numbers[np.isnan(numbers)] = np.nan
    return _mix(numbers.view(np.uint64))


def _mix(bits: Array) -> Array:
    for _ in range(2):
        bits ^= bits >> np.uint64(32)
        bits *= _ODD
    return bits


_BYTES = _hashes(np.arange(256, dtype=np.uint8).view(np.int8).astype(float))
