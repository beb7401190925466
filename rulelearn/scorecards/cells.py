"""How often each attribute rules out each set of lines: all that a card knows of unseen values."""

from collections.abc import Sequence

import attrs
import numpy as np

from rulelearn import released
from rulelearn.base import Codes, Floats, InputError, Mask, checks
from rulelearn.data import Cases
from rulelearn.rules.partition import distinct_rows, tested
from rulelearn.rules.rule import all_hold
from rulelearn.scorecards.line import Line


@attrs.frozen
class Cell:
    """The values of an attribute that fail the same lines, and their weight in each class.

    `case_weights` has what one observed case of each class weighs, if that is not 1.
    """

    attribute: str
    fails: tuple[int, ...] = attrs.field(converter=checks.as_tuple)
    counts: tuple[float, ...] = attrs.field(converter=checks.as_tuple)
    case_weights: tuple[float, ...] = attrs.field(
        default=(), converter=checks.as_tuple, metadata=released.OPTIONAL
    )

    def __attrs_post_init__(self) -> None:
        if len(self.case_weights) not in (0, len(self.counts)) or min((1, *self.case_weights)) <= 0:
            raise InputError("a cell needs a weight above 0 for a case of each class")


def failures(lines: Sequence[Line], name: str, cases: Cases) -> Mask:
    """Cases by lines: where a condition on this attribute fails."""
    fails = np.zeros((len(cases), len(lines)), dtype=bool)
    for place, line in enumerate(lines):
        if own := [test for test in line.conditions if test.attribute == name]:
            fails[:, place] = ~all_hold(own, cases)
    return fails


def counted_cells(
    lines: Sequence[Line], cases: Cases, labels: Codes, weights: Floats | None, units: Floats
) -> list[Cell]:
    """`units` has the weight of one observed case of each class."""
    cells, classes, unusual = [], len(units), units.tolist() * bool((units != 1).any())
    for name in tested(lines):
        fails = failures(lines, name, cases)
        firsts, kinds = distinct_rows(fails)
        counts = np.bincount(kinds * classes + labels, weights, len(firsts) * classes)
        for first, own in zip(firsts, counts.reshape(-1, classes).astype(float), strict=True):
            cells.append(Cell(name, np.flatnonzero(fails[first]).tolist(), own.tolist(), unusual))
    return cells
