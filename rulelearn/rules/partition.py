"""An attribute's values, in cells that a model's conditions cannot tell apart."""

from collections.abc import Sequence
from typing import Protocol

import attrs
import numpy as np

from rulelearn.base import Array, Codes, Floats, Mask
from rulelearn.data import MISSING, UNSEEN, Attribute, Schema
from rulelearn.rules.conditions import Condition, edges

GAP = -1  # in place of a cell
_HALF_MOST = np.finfo(float).max / 2


class Premised(Protocol):
    """A rule, a line of a scorecard or a branch of a tree."""

    @property
    def conditions(self) -> tuple[Condition, ...]: ...


def tested(lines: Sequence[Premised]) -> list[str]:
    return list(dict.fromkeys(test.attribute for line in lines for test in line.conditions))


def distinct_rows(table: np.ndarray) -> tuple[Codes, Codes]:
    """The first of each kind of row in a table, and each row's kind."""
    table = np.ascontiguousarray(np.packbits(table, axis=1) if table.dtype == bool else table)
    keys = table.view(f"V{table.itemsize * table.shape[1]}").ravel()
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


@attrs.frozen(eq=False)
class Partition:
    """The values in a cell fail the same lines. `values` has an encoded one from each cell.

    `passes` is cells by lines, with a last row for a gap, and `touches` marks the lines that test
    the attribute. `cells` has the cell of each category, or of each stretch and edge in turn.
    """

    attribute: Attribute
    edges: Floats
    cells: Codes
    values: Array
    passes: Mask
    touches: Mask

    @classmethod
    def of(cls, attribute: Attribute, lines: Sequence[Premised]) -> "Partition":
        tests = [
            (place, test)
            for place, line in enumerate(lines)
            for test in line.conditions
            if test.attribute == attribute.name
        ]
        cuts = edges(attribute, (test for _, test in tests))
        samples = _samples(attribute, cuts)
        passes = np.ones((len(samples), len(lines)), dtype=bool)
        for place, test in tests:
            passes[:, place] &= test.test(attribute, samples)
        firsts, kinds = distinct_rows(passes[:-1])
        cells, firsts = np.append(firsts.argsort().argsort()[kinds], GAP), np.sort(firsts)
        touches = np.isin(np.arange(len(lines)), [place for place, _ in tests])
        return cls(attribute, cuts, cells, samples[firsts], passes[[*firsts, GAP]], touches)

    def locate(self, column: Array) -> Codes:
        """The cell of each encoded value, or `GAP`."""
        if not self.attribute.ordered:
            return self.cells[column]
        below = np.searchsorted(self.edges, column)
        places = 2 * below + (np.append(self.edges, np.nan)[below] == column)
        return np.where(np.isnan(column), GAP, self.cells[places])


def partitions(lines: Sequence[Premised], schema: Schema) -> list[Partition]:
    return [Partition.of(schema[name], lines) for name in tested(lines)]


def _samples(attribute: Attribute, edges: Floats) -> Array:
    """Every category, or every edge and a value from each stretch beside one; and then a gap."""
    if not attribute.ordered:
        return np.array([*range(len(attribute.values)), UNSEEN, MISSING])
    if not len(edges):
        return np.array([0, np.nan])
    ends = edges[[0, -1]] / 2
    ends = 2 * (ends + np.maximum(np.abs(ends) / 1024, 0.5) * [-1, 1]).clip(-_HALF_MOST, _HALF_MOST)
    stretches = [ends[0], *(edges[:-1] / 2 + edges[1:] / 2), ends[1]]
    return np.column_stack([stretches, [*edges, np.nan]]).ravel()
