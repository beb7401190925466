"""Columns that alone give the class away."""

from collections.abc import Iterable

import attrs
import numpy as np
import pandas as pd

from rulelearn.base import Array, Codes, listing, warn
from rulelearn.data.cases import Cases

_LEAK = 0.02  # the most errors that a leak leaves, as a share of those of the largest class
_FEWEST = 5  # rows outside the largest class, below which any column could fit by chance
_SAMPLE = 500  # rows in the largest class, and as many outside it, that clear most columns


@attrs.frozen
class Leak:
    """A column that alone gives the class of `accuracy` of the rows, each held out in turn."""

    column: str
    accuracy: float


def find_leaks(columns: Iterable[tuple[str, Array, bool]], labels: Codes) -> tuple[Leak, ...]:
    """The surest first. Each column is a name, its values, and whether those are ordered.

    Ordered values are numbers with NaN for a gap, and the others are codes with -1.
    """
    totals = np.bincount(labels, minlength=1)
    if (guessing := len(labels) - totals.max()) < _FEWEST:
        return ()
    allowed = max(_LEAK * guessing, 2 if guessing >= 20 else 0)  # the two rows beside a threshold
    rng, largest = np.random.default_rng(0), labels == totals.argmax()
    sides = [rng.permutation(np.flatnonzero(side)) for side in (largest, ~largest)]
    errors = {}
    for name, values, ordered in columns:
        size = _SAMPLE if ordered else max(_SAMPLE, 10 * int(values.max()))
        if len(labels) > 4 * size:
            rows = np.concatenate([side[:size] for side in sides])
            if _errors(values[rows], ordered, labels[rows]) > max(min(size, guessing) / 2, 20):
                continue
        errors[name] = _errors(values, ordered, labels)
    return tuple(
        Leak(name, 1 - errors[name] / len(labels))
        for name in sorted(errors, key=errors.__getitem__)
        if errors[name] <= allowed
    )


def warn_of_leaks(cases: Cases, labels: Codes) -> None:
    pairs = zip(cases.schema, cases.columns, strict=True)
    if leaks := find_leaks(((a.name, column, a.ordered) for a, column in pairs), labels):
        names = listing([leak.column for leak in leaks], 4)
        warn(
            f"likely leak: {'each of ' * (len(leaks) > 1)}{names} alone gives the class of "
            f"{np.floor(leaks[-1].accuracy * 1000) / 1000:.1%} of the rows; if it is not known "
            "when the decision is made, leave it out with --ignore (Python: ignore=)"
        )


def _errors(values: Array, ordered: bool, labels: Codes) -> int:
    """Leave-one-out errors of giving each row the commonest class of its value. Ties are errors.

    A gap is a value. A number or date that occurs once goes by its nearest neighbour, and texts
    that occur once are pooled, so that an identifier predicts nothing.
    """
    codes, points = pd.factorize(values, sort=True) if ordered else (values, ())
    codes = codes.astype(np.int64) + 1  # 0 is a gap
    lone = (np.bincount(codes) == 1)[codes] & (codes > 0)
    if len(points) < 2:
        return len(codes) - int(_leaders(np.where(lone, codes.max() + 1, codes), labels)[1].sum())
    steps = np.diff(np.asarray(points, float) / 2)  # halved, so that none overflows
    before = np.append(np.inf, steps) <= np.append(steps, np.inf)
    neighbours = np.where(before, -1, 1)[codes[lone] - 1] + codes[lone]
    commonest, right = _leaders(codes, labels)
    wrong = commonest[np.clip(neighbours, 1, len(points))] != labels[lone]
    return int(wrong.sum() + np.count_nonzero(~lone) - right.sum())


def _leaders(codes: Codes, labels: Codes) -> tuple[Codes, Codes]:
    """For each code: its commonest class, and that class's rows if it leads by two or more."""
    classes = int(labels.max()) + 1
    pairs, counts = np.unique(codes * classes + labels, return_counts=True)
    order = np.lexsort((-counts, pairs // classes))
    (groups, kinds), counts = np.divmod(pairs[order], classes), counts[order]
    first = np.append(True, groups[1:] != groups[:-1])
    second = np.append(np.where(first[1:], 0, counts[1:]), 0)
    commonest, right = np.zeros((2, groups[-1] + 1), dtype=np.int64)
    commonest[groups[first]] = kinds[first]
    right[groups[first]] = np.where(counts - second >= 2, counts, 0)[first]
    return commonest, right
