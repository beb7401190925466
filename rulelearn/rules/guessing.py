"""Patterns for a model that has none, as in a file of format 1, guessed from its figures."""

from collections.abc import Callable, Sequence

import numpy as np

from rulelearn.base import Codes, Floats, Mask
from rulelearn.rules.partition import GAP, Partition
from rulelearn.rules.patterns import MOST_PATTERNS, Patterns

_FEWEST = 8  # simulated cases for a rule
_REPAIRS = 30  # tries at making a simulated case reach its rule


def from_rule_counts(
    parts: Sequence[Partition], counts: Floats, decide: Callable[[Mask], Codes]
) -> Patterns:
    """Each rule's cases are spread evenly over cells with which that rule would decide them."""
    rng, used = np.random.default_rng(0), np.flatnonzero(counts.sum(axis=1))
    targets = np.repeat(used, max(MOST_PATTERNS // len(used), _FEWEST))
    cells = _drawn(parts, targets, rng)
    touches = np.pad([part.touches for part in parts], ((0, 0), (0, 1))).T
    for _ in range(_REPAIRS):
        deciders = decide(_holds(parts, cells))
        if not len(astray := np.flatnonzero(deciders != targets)):
            break
        again = _drawn(parts, targets[astray], rng)
        cells[astray] = np.where(touches[deciders[astray]], again, cells[astray])
    arrived = decide(_holds(parts, cells)) == targets
    kept = arrived | (np.bincount(targets, arrived) == 0)[targets]
    cells, targets = cells[kept], targets[kept]
    return _patterns(parts, cells, counts[targets] / np.bincount(targets)[targets, None], targets)


def from_shares(parts: Sequence[Partition], shares: Callable[[Mask], Floats]) -> Patterns:
    """Every cell is as likely as another, and the classes are as the model says."""
    nowhere = np.full(MOST_PATTERNS // 2, len(parts[0].touches))
    cells = _drawn(parts, nowhere, np.random.default_rng(0))
    return _patterns(parts, cells, shares(_holds(parts, cells)), nowhere)


def _drawn(parts: Sequence[Partition], lines: Codes, rng: np.random.Generator) -> Codes:
    """For each of `lines`, cells that pass it; past the last line, any. A gap is a last resort."""
    columns = []
    for part in parts:
        passes = np.pad(part.passes, ((0, 0), (0, 1)), constant_values=True)[:, lines]
        odds = passes * (1 + rng.random(passes.shape))
        odds[GAP] = passes[GAP] / 2
        if not part.attribute.ordered and part.values[-1] < 0:  # only a new category is in it
            odds[GAP - 1] /= 8
        cells = odds.argmax(axis=0)
        columns.append(np.where(cells == len(part.values), GAP, cells))
    return np.column_stack(columns)


def _holds(parts: Sequence[Partition], cells: Codes) -> Mask:
    return np.all([part.passes[own] for part, own in zip(parts, cells.T, strict=True)], axis=0)


def _patterns(parts: Sequence[Partition], cells: Codes, counts: Floats, groups: Codes) -> Patterns:
    rows, labels = np.nonzero(counts)
    return Patterns.of(parts, cells[rows], labels, counts[rows, labels], groups[rows])
