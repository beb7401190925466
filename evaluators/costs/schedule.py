"""The prices of one test that depend on the case, and which of them a case may still come to."""

from collections.abc import Iterator, Mapping, Sequence

import attrs
import numpy as np

from evaluators.costs.cells import Cells
from evaluators.costs.rows import PriceRow
from rulelearn.base import Codes, Mask
from rulelearn.data import MISSING, UNSEEN
from rulelearn.rules import Condition

_MOST_BOXES = 5_000  # they can double with each row that tests new attributes
_BLOCK = 2_000_000  # cases times boxes at a time, which bounds the memory

Box = list[Mask]  # for each attribute, the cells that it allows


@attrs.frozen(eq=False)
class Schedule:
    """The rows of one test, with the cases that each one prices cut into boxes that do not overlap.

    `boxes` has, for each attribute that it `needs`, a mask of boxes by cells. `full` and
    `discounted` are each box's prices in units. Cases that no row takes have the dearest.
    """

    needs: tuple[str, ...]
    boxes: tuple[Mask, ...]
    full: Codes
    discounted: Codes

    @classmethod
    def of(cls, rows: Sequence[PriceRow], cells: Mapping[str, Cells], units: Codes) -> "Schedule":
        """`units` has the full and the discounted price of each row, in order."""
        tests = [test for row in rows for test in row.conditions]
        needs = tuple(dict.fromkeys(test.attribute for test in tests))
        silent = [not any(t.holds_on_gap for t in tests if t.attribute == name) for name in needs]
        left, taken = [[cells[name].meeting(()) for name in needs]], list[tuple[Box, Codes]]()
        for allowed, says_nothing in zip(left[0], silent, strict=True):
            allowed[MISSING] = not says_nothing
        for row, amounts in zip(rows, units, strict=True):
            box = [cells[name].meeting(row.conditions) for name in needs]
            if not all(allowed.any() for allowed in box):
                raise row.error("no case can meet all these conditions; correct them")
            own = [[a & b for a, b in zip(part, box, strict=True)] for part in left]
            if not any(map(_expected, own)):
                raise row.error(_unreachable(row.conditions, _expected(box)))
            taken += [(part, amounts) for part in own if all(allowed.any() for allowed in part)]
            left = [rest for part in left for rest in _outside(part, box)]
            if len(taken) + len(left) > _MOST_BOXES:
                raise row.error("the conditions up to here overlap in too many ways; use fewer")
        taken += [(part, units.max(axis=0)) for part in left]
        boxes = tuple(map(np.array, zip(*(part for part, _ in taken), strict=True)))
        for allowed, says_nothing in zip(boxes, silent, strict=True):
            if says_nothing:  # so a gap may hide any value
                allowed[:, MISSING] = allowed[:, :UNSEEN].any(axis=1)
        return cls(needs, boxes, *np.array([amounts for _, amounts in taken]).T)

    def reached(self, possible: Sequence[Mask]) -> Mask:
        """Cases by boxes: where a case may lie, given for each need the cells that it may be in."""
        met = np.ones((len(possible[0]), len(self.full)), dtype=bool)
        for cells, allowed in zip(possible, self.boxes, strict=True):
            met &= cells @ allowed.T
        return met

    def dearest(self, possible: Sequence[Mask]) -> Codes:
        """For each case, the dearest full price still possible, and the dearest discounted one."""
        units = np.zeros((2, len(possible[0])), dtype=np.int64)
        size = _BLOCK // len(self.full)
        for block in (slice(start, start + size) for start in range(0, units.shape[1], size)):
            met = self.reached([cells[block] for cells in possible])
            units[:, block] = [(met * own).max(axis=1) for own in (self.full, self.discounted)]
        return units


def _expected(box: Box) -> bool:
    """Whether it holds a case with no new category."""
    return all(allowed[:UNSEEN].any() or allowed[MISSING] for allowed in box)


def _unreachable(conditions: Sequence[Condition], possible: bool) -> str:
    if not possible:
        return "no value met in training can meet these conditions; correct them"
    remedy = "move it up or delete it" if conditions else "delete it"
    return f"earlier rows take every case that this one would price; {remedy}"


def _outside(box: Box, other: Box) -> Iterator[Box]:
    """What is left of a box without the other, as boxes that do not overlap."""
    common = [a & b for a, b in zip(box, other, strict=True)]
    if not all(allowed.any() for allowed in common):
        yield box
        return
    for place, allowed in enumerate(other):
        if (rest := box[place] & ~allowed).any():
            yield [*common[:place], rest, *box[place + 1 :]]
