"""How often each attribute rules out each set of lines: all that a card knows of unseen values."""

from collections.abc import Sequence

import attrs
import numpy as np

from rulelearn.base import Codes, Floats, Mask, checks
from rulelearn.data import Cases
from rulelearn.rules.rule import all_hold
from rulelearn.scorecards.line import Line


@attrs.frozen
class Cell:
    """The values of an attribute that fail the same lines, and their weight in each class."""

    attribute: str
    fails: tuple[int, ...] = attrs.field(converter=checks.as_tuple)
    counts: tuple[float, ...] = attrs.field(converter=checks.as_tuple)


def tested(lines: Sequence[Line]) -> list[str]:
    return list(dict.fromkeys(test.attribute for line in lines for test in line.conditions))


def failures(lines: Sequence[Line], name: str, cases: Cases) -> Mask:
    """Cases by lines: where a condition on this attribute fails."""
    fails = np.zeros((len(cases), len(lines)), dtype=bool)
    for place, line in enumerate(lines):
        if own := [test for test in line.conditions if test.attribute == name]:
            fails[:, place] = ~all_hold(own, cases)
    return fails


def distinct_rows(table: np.ndarray) -> tuple[Codes, Codes]:
    """The first of each kind of row in a table, and each row's kind."""
    table = np.ascontiguousarray(np.packbits(table, axis=1) if table.dtype == bool else table)
    keys = table.view(f"V{table.itemsize * table.shape[1]}").ravel()
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def counted_cells(
    lines: Sequence[Line], cases: Cases, labels: Codes, weights: Floats | None, classes: int
) -> list[Cell]:
    cells = []
    for name in tested(lines):
        fails = failures(lines, name, cases)
        firsts, kinds = distinct_rows(fails)
        counts = np.bincount(kinds * classes + labels, weights, len(firsts) * classes)
        for first, own in zip(firsts, counts.reshape(-1, classes).astype(float), strict=True):
            cells.append(Cell(name, np.flatnonzero(fails[first]).tolist(), own.tolist()))
    return cells
