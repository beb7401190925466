"""How often each attribute rules out each set of lines: all that a card knows of unseen values."""

from collections.abc import Sequence

import attrs
import numpy as np

from rulelearn.base import Codes, Floats, Mask, checks
from rulelearn.data import Cases
from rulelearn.rules.partition import distinct_rows, tested
from rulelearn.rules.rule import all_hold
from rulelearn.scorecards.line import Line


@attrs.frozen
class Cell:
    """The values of an attribute that fail the same lines, and their weight in each class."""

    attribute: str
    fails: tuple[int, ...] = attrs.field(converter=checks.as_tuple)
    counts: tuple[float, ...] = attrs.field(converter=checks.as_tuple)


def failures(lines: Sequence[Line], name: str, cases: Cases) -> Mask:
    """Cases by lines: where a condition on this attribute fails."""
    fails = np.zeros((len(cases), len(lines)), dtype=bool)
    for place, line in enumerate(lines):
        if own := [test for test in line.conditions if test.attribute == name]:
            fails[:, place] = ~all_hold(own, cases)
    return fails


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
