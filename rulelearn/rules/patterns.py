"""How the training cases met a model's conditions, attribute by attribute and all together."""

from collections.abc import Sequence

import attrs
import numpy as np

from rulelearn.base import Codes, Floats, InputError, checks
from rulelearn.data import UNSEEN, Cases
from rulelearn.rules.partition import GAP, Partition, Premised, distinct_rows, partitions

MOST_PATTERNS = 1000

Example = str | float | None  # a category, a number, or a category that the schema lacks


@attrs.frozen
class Patterns:
    """Counts of the combinations of cells in the training cases, by class.

    Each of the `names` has a value from each cell in `examples`, taken from the conditions. Each
    of the `rows` has a position in those for each name, or -1 for a gap; its class is in `labels`
    and its cases in `weights`. If there were too many to keep, a rare one stands for `unit` cases.
    """

    names: tuple[str, ...] = attrs.field(converter=checks.as_tuple)
    examples: tuple[tuple[Example, ...], ...]
    rows: tuple[tuple[int, ...], ...]
    labels: tuple[int, ...] = attrs.field(converter=checks.as_tuple)
    weights: tuple[float, ...] = attrs.field(converter=checks.as_tuple)
    unit: float = 1.0

    def __attrs_post_init__(self) -> None:
        shape, sizes = (len(self.labels), len(self.names)), list(map(len, self.examples))
        rows, weights = np.array(self.rows), np.array([*self.weights, self.unit])
        if rows.shape != shape or (len(self.weights), len(sizes)) != shape or not rows.size:
            raise InputError("each pattern needs a class, a weight and a cell for each attribute")
        if ((rows < GAP) | (rows >= sizes)).any() or min(self.labels) < 0:
            raise InputError("a pattern has an unknown cell or class")
        if not (np.isfinite(weights) & (weights > 0)).all():
            raise InputError("each pattern needs a weight above 0")

    @classmethod
    def of(
        cls,
        parts: Sequence[Partition],
        cells: Codes,
        labels: Codes,
        weights: Floats,
        groups: Codes,
    ) -> "Patterns":
        """From cases by attributes: their cells. A sample keeps the weight of each of `groups`."""
        most = max(groups.max(), labels.max(), cells.max())
        kind = np.min_scalar_type(-int(most) - 1).newbyteorder(">")  # so that bytes sort as numbers
        table = np.hstack([groups[:, None], labels[:, None], cells], dtype=kind, casting="unsafe")
        table, weights = table[weights > 0], weights[weights > 0]
        firsts, kinds = distinct_rows(table)
        table, weights = table[firsts], np.bincount(kinds, weights).astype(float)
        kept, weights, unit = _thinned(weights, distinct_rows(table[:, :2])[1])
        return cls(
            [part.attribute.name for part in parts],
            tuple(map(_examples, parts)),
            tuple(map(tuple, table[kept, 2:].tolist())),
            table[kept, 1].tolist(),
            [float(f"{weight:.10g}") for weight in weights],
            unit,
        )

    def cells(self, part: Partition) -> Codes:
        """Each pattern's cell in a partition of one of the attributes."""
        attribute, place = part.attribute, self.names.index(part.attribute.name)
        if attribute.ordered:
            values = np.array(self.examples[place], dtype=float)
        else:
            codes = [attribute.codes.get(text, UNSEEN) for text in self.examples[place]]  # type: ignore[arg-type]
            values = np.array(codes, dtype=int)
        return np.append(part.locate(values), GAP)[[row[place] for row in self.rows]]


def counted_patterns(
    lines: Sequence[Premised], cases: Cases, labels: Codes, weights: Floats | None, groups: Codes
) -> Patterns | None:
    """The patterns of some labelled cases, or None if the lines test nothing."""
    if not (parts := partitions(lines, cases.schema)):
        return None
    weights = np.ones(len(cases)) if weights is None else weights
    return Patterns.of(parts, located(parts, cases), labels, weights, groups)


def located(parts: Sequence[Partition], cases: Cases) -> Codes:
    """Cases by attributes: the cells."""
    kind = np.min_scalar_type(-max(len(part.values) for part in parts) - 2)
    return np.column_stack([p.locate(cases.column(p.attribute.name)).astype(kind) for p in parts])


def _examples(part: Partition) -> tuple[Example, ...]:
    if part.attribute.ordered:
        return tuple(part.values.tolist())
    return tuple(None if code == UNSEEN else part.attribute.values[code] for code in part.values)


def _thinned(weights: Floats, strata: Codes) -> tuple[Codes, Floats, float]:
    """The patterns to keep, their weights, and the usual weight of one that stands for others.

    Common patterns are all kept. The rest are sampled evenly, small strata more densely.
    """
    if len(weights) <= MOST_PATTERNS:
        return np.arange(len(weights)), weights, 1.0
    totals = np.bincount(strata, weights)
    sizes = weights / np.sqrt(totals[strata])
    ranked = np.sort(sizes)[::-1]
    steps = ranked[::-1].cumsum()[::-1][:MOST_PATTERNS] / np.arange(MOST_PATTERNS, 0, -1)
    chances = np.minimum(sizes / steps.min(), 1)
    kept = np.flatnonzero(np.diff(np.floor(np.append(0, chances.cumsum()) + 0.5)))
    weights = weights[kept] / chances[kept]
    unit = weights[chances[kept] < 1].mean() if (chances[kept] < 1).any() else 1.0
    weights *= totals[strata[kept]] / np.bincount(strata[kept], weights)[strata[kept]]
    return kept, weights, round(max(float(unit), 1.0), 3)
