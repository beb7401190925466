"""What the Bayes models share: likelihood tables, and their checks."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from rulelearn import Cases, InputError
from rulelearn.base import Floats, quoted
from rulelearn.data import Attribute
from rulelearn.data.bins import Cuts, bin_count

Matrix = tuple[tuple[float, ...], ...]

NOISE = 1e-9  # savings below this share of the stakes are rounding error
_CELLS = 1_000_000


def as_matrix(rows: Any) -> Matrix:
    return tuple(tuple(map(float, row)) for row in rows)


def bin_names(attribute: Attribute, cuts: Sequence[float]) -> list[str]:
    if not attribute.ordered:
        return [quoted(value) for value in attribute.values] or ["any"]
    edges = [attribute.spell(cut) for cut in cuts]
    if not edges:
        return ["any"]
    if attribute.binary and list(cuts) == [0]:
        return ["= 0", "= 1"]
    between = (f"> {low} and <= {high}" for low, high in pairwise(edges))
    return [f"<= {edges[0]}", *between, f"> {edges[-1]}"]


def check_fit(cases: Cases, cuts: Sequence[Cuts], sizes: Sequence[int]) -> None:
    """Refuse cases whose attributes are not those that a model's tables were made for."""
    if len(cuts) != len(cases.schema) or list(sizes) != list(map(bin_count, cases.schema, cuts)):
        raise InputError("the model's tables do not match the attributes")


def check_cuts(cuts: Sequence[Cuts]) -> None:
    if not all(np.isfinite(edges).all() and (np.diff(edges) > 0).all() for edges in cuts):
        raise InputError("cuts must be finite numbers in rising order")


def check_chances(chances: Floats) -> None:
    if (chances < 0).any() or not np.allclose(chances.sum(axis=0), 1):
        raise InputError("a model's chances must not be negative, and must add up to 1")


def blocks(size: int, width: int) -> Iterator[slice]:
    """Slices of `size` rows, short enough that arrays of `width` numbers a row stay small."""
    step = max(_CELLS // max(width, 1), 1)
    return (slice(start, start + step) for start in range(0, size, step))
