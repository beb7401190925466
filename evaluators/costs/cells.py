"""The kinds of value that the conditions of prices tell apart, and which a case may still have."""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np

from rulelearn.base import Array, Codes, Floats, Mask
from rulelearn.data import MISSING, UNSEEN, Attribute, Cases
from rulelearn.rules.conditions import Condition, edges


@attrs.frozen(eq=False)
class Cells:
    """One attribute's values in cells, within each of which every condition has one answer.

    The last two cells are for a category that training never met and for a gap, so that `UNSEEN`
    and `MISSING` index them. `table` has the cell of each of the `probes`.
    """

    attribute: Attribute
    cuts: Floats
    table: Codes

    @classmethod
    def of(cls, attribute: Attribute, conditions: Sequence[Condition]) -> "Cells":
        cuts = edges(attribute, conditions)
        probes = _probes(attribute, cuts)[:UNSEEN]
        answers = np.column_stack([test.test(attribute, probes) for test in conditions])
        table = np.unique(answers, axis=0, return_inverse=True)[1].ravel()
        return cls(attribute, cuts, np.append(table, table.max(initial=-1) + np.array([1, 2])))

    def __len__(self) -> int:
        return int(self.table[MISSING]) + 1

    @cached_property
    def open(self) -> Mask:
        """The cells of a value of which nothing is known."""
        return self.unknown()

    def codes(self, column: Array) -> Codes:
        """The cell of each encoded value."""
        if not self.attribute.ordered:
            return self.table[column]
        places = np.searchsorted(self.cuts, column) + np.searchsorted(self.cuts, column, "right")
        return self.table[np.where(np.isnan(column), MISSING, places)]

    def of_cases(self, cases: Cases) -> Codes:
        """The cell of each case, even if its schema has other categories."""
        name, ours = self.attribute.name, self.attribute.codes
        column, theirs = cases.column(name), cases.schema[name].values
        if theirs != self.attribute.values and not self.attribute.ordered:
            column = np.array([*(ours.get(v, UNSEEN) for v in theirs), UNSEEN, MISSING])[column]
        return self.codes(column)

    def meeting(self, conditions: Sequence[Condition]) -> Mask:
        """The cells with a value that meets all of any conditions that are on this attribute."""
        own = [test for test in conditions if test.attribute == self.attribute.name]
        probes = _probes(self.attribute, np.union1d(self.cuts, edges(self.attribute, own)))
        for test in own:
            probes = probes[test.test(self.attribute, probes)]
        return np.isin(np.arange(len(self)), self.codes(probes))

    def unknown(self, conditions: Sequence[Condition] = ()) -> Mask:
        """As `meeting`, for a value still to come, which is expected to be no new category."""
        cells = self.meeting(conditions)
        cells[UNSEEN] &= not cells[:UNSEEN].any()
        return cells


def _probes(attribute: Attribute, cuts: Floats) -> Array:
    """Each category, or a number below, on and above each cut; then the last two cells' values."""
    if not attribute.ordered:
        return np.append(np.arange(len(attribute.values)), [UNSEEN, MISSING])
    around = np.column_stack([cuts, np.nextafter(cuts, np.inf)]).ravel()
    return np.concatenate([[-np.inf], around, [np.nan, np.nan]])
