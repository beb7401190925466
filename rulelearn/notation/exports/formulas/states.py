"""A number for each way in which a case's values, gaps included, can meet a model's conditions.

Each tested attribute is a digit: the cell of its partition, or the next number for a gap.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rulelearn.data import MISSING, UNSEEN, Cases, Schema
from rulelearn.notation.exports.formulas.language import Formula, Language
from rulelearn.rules import Condition
from rulelearn.rules.partition import Partition


def count(parts: Sequence[Partition]) -> int:
    return math.prod(len(part.values) + 1 for part in parts)


def every_state(parts: Sequence[Partition], schema: Schema) -> Cases:
    """A case in each state, in the order of their numbers."""
    size, blanks = count(parts), {a.name: np.nan if a.ordered else MISSING for a in schema}
    columns = {name: np.broadcast_to(gap, size) for name, gap in blanks.items()}
    digits = np.unravel_index(np.arange(size), [len(part.values) + 1 for part in parts])
    for part, digit in zip(parts, digits, strict=True):
        name = part.attribute.name
        columns[name] = np.append(part.values, blanks[name])[digit]
    return Cases(schema, tuple(columns.values()), size)


def number(parts: Sequence[Partition], write: Language) -> Formula:
    terms = []
    for place, part in enumerate(parts):
        worth, gap = count(parts[place + 1 :]), Condition(part.attribute.name, "is missing")
        ordered = part.attribute.ordered
        cells = [(gap, len(part.values)), *(_stretches(part) if ordered else _sets(part))]
        branches = [(write.holds([test]), write.whole(cell * worth)) for test, cell in cells]
        terms.append(write.first(branches, write.whole(int(part.cells[-2]) * worth)))
    return write.call("+", *terms)


def _stretches(part: Partition) -> Iterator[tuple[Condition, int]]:
    """The upper end of each run of values in one cell, but for the last run."""
    name, cells = part.attribute.name, part.cells[:-1].tolist()
    for place, cell in enumerate(cells[:-1]):
        if cell != cells[place + 1]:
            bound = part.attribute.value_at(part.edges[place // 2])
            yield Condition(name, "<=" if place % 2 else "<", bound), cell


def _sets(part: Partition) -> Iterator[tuple[Condition, int]]:
    """The values in each cell, but for the cell of those that training never met."""
    attribute = part.attribute
    for cell in range(len(part.values)):
        if cell != part.cells[UNSEEN]:
            values = [value for value, code in attribute.codes.items() if part.cells[code] == cell]
            yield Condition(attribute.name, "in", values), cell
