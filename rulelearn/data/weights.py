"""Row weights: checked, and split into the cases that a row stands for and their importance."""

from collections.abc import Collection
from typing import Any

import attrs
import numpy as np
import pandas as pd

from rulelearn.base import Floats, InputError, plain, warn
from rulelearn.data.frames import as_frame, name_of, role_column
from rulelearn.io.cells.labels import find_name
from rulelearn.io.roles import Roles

REPEATS, RELATIVE = KINDS = "repeats", "relative"
_GRAIN = 2.0**-20  # weights are multiples of this, so their sums are exact in any order
_FAR_ABOVE_ONE = 10  # the mean of whole weights from which they may well be no repeats


@attrs.frozen(eq=False)
class Weights:
    """Each row's weight, and how much of it goes to one observed case. None is 1 for every row.

    A row of repeats has an `importance` of 1; any other row is one case, whatever its weight.
    """

    values: Floats | None = None
    importance: Floats | None = None
    kind: str | None = None
    column: str | None = None

    @classmethod
    def of(
        cls, sample_weight: Any, rows: int, kind: str | None = None, *, whole: str | None = None
    ) -> "Weights":
        """Without a `kind`, whole weights are of the kind `whole`, or repeats; others relative."""
        if kind not in (None, *KINDS):
            raise InputError(f"weights are taken as {REPEATS!r} or {RELATIVE!r}, not as {kind!r}")
        if (values := check_weights(sample_weight, rows)) is None:
            if kind is not None:
                raise InputError("weights_as says what the weights mean, but there are none")
            return cls()
        broken, name = np.flatnonzero(values % 1), _name(sample_weight)
        if kind == REPEATS and len(broken):
            raise InputError(
                f"{name} has {values[broken[0]]:g} in row {broken[0] + 1}, which is no whole "
                f"number of repeats; take the weights as {RELATIVE}"
            )
        kind = kind or (RELATIVE if len(broken) else whole or _declared_kind(sample_weight))
        if kind is None and values[values > 0].mean() >= _FAR_ABOVE_ONE:
            warn(
                f"{name} holds whole numbers, so the {np.count_nonzero(values):,} rows are taken "
                f"for {values.sum():,.0f} observed cases. For sums of money or survey weights, say "
                "--weights-as relative (in Python, weights_as='relative'); for counts, say repeats"
            )
        importance = np.where(values > 0, values, 1.0) if kind == RELATIVE else None
        return cls(values, importance, kind or REPEATS, name_of(sample_weight))

    def take(self, rows: Any) -> "Weights":
        values, importance = (x if x is None else x[rows] for x in (self.values, self.importance))
        return attrs.evolve(self, values=values, importance=importance)

    def mass(self, rows: int) -> Floats:
        return np.ones(rows) if self.values is None else self.values

    def observed(self, rows: int) -> Floats:
        """The cases that each row stands for."""
        return self.mass(rows) if self.importance is None else self.mass(rows) / self.importance

    def times(self, factors: Floats) -> "Weights":
        """With each row's cases made so much more important."""
        importance = factors if self.importance is None else factors * self.importance
        return attrs.evolve(self, values=self.mass(len(factors)) * factors, importance=importance)

    def for_learning(self) -> "Weights":
        """Scaled to sum to the observed cases, and left out if all are 1. No weight may be 0."""
        if self.values is None:
            return self
        values, importance = np.array(self.values), self.importance
        if importance is not None:
            observed = np.round(values / importance)
            scaled = importance / (values.sum() / observed.sum())
            importance = np.maximum(np.round(scaled / _GRAIN), 1) * _GRAIN
            values = observed * importance
        return attrs.evolve(self, values=_unless_ones(values), importance=_unless_ones(importance))


def weight_column(frame: pd.DataFrame, y: Any, name: str, source: str = "the table") -> pd.Series:
    return role_column(frame, y, name, "weight", source)


def weights_in(
    X: Any, y: Any, name: str | None, ignore: Collection[str]
) -> tuple[pd.Series | None, Collection[str]]:
    """The weight column, if one is named; and the columns to leave out, of which it is one.

    A file may name both itself, as C5.0's does.
    """
    roles, ignore = Roles.of(X), [ignore] if isinstance(ignore, str) else ignore
    if name is None and roles.weights and find_name(roles.weights, ignore) is None:
        name = roles.weights
    if roles.weights or roles.unused:
        ignore = [*ignore, *roles.unused, *filter(None, [roles.weights])]
    if name is None:
        return None, ignore
    column = weight_column(as_frame(X), y, name)
    return column, [*ignore, str(column.name)]


def effective_cases(weights: Floats, importance: Floats | None) -> float:
    """Kish's number of equally weighted cases that would give as precise a mean.

    >>> effective_cases(np.array([3.0, 1.0]), None)  # repeats
    4.0
    >>> effective_cases(np.array([3.0, 1.0]), np.array([3.0, 1.0]))
    1.6
    """
    total = float(weights.sum())
    return total if importance is None or not total else total**2 / float(weights @ importance)


def check_weights(sample_weight: Any, rows: int) -> Floats | None:
    """A weight for each row, or None. A fault is named by its column, if it has one, and row."""
    if sample_weight is None:
        return None
    name = _name(sample_weight)
    try:
        weights = np.asarray(sample_weight, dtype=float)
    except (TypeError, ValueError) as error:
        weights = _numbers(sample_weight, name, error)
    if weights.shape not in ((), (rows,)):
        raise InputError(f"{name} has shape {weights.shape}, but there are {rows} rows")
    weights = np.broadcast_to(weights, rows)
    for row in np.flatnonzero(~np.isfinite(weights) | (weights < 0))[:1]:
        fault = "is blank" if np.isnan(weights[row]) else f"has {weights[row]:g}"
        raise InputError(
            f"{name} {fault} in row {row + 1}; a weight must be finite and not negative, "
            "and 0 leaves a row out"
        )
    if not weights.any():
        raise InputError(f"{name} is all zero; at least one weight must be above zero")
    return weights


def _numbers(sample_weight: Any, name: str, error: Exception) -> Floats:
    """Weights that NumPy refuses: pandas' gaps become NaN, and text is refused with its row."""
    cells = np.asarray(sample_weight, dtype=object)
    if cells.ndim != 1:
        raise InputError(f"{name} must hold numbers: {error}") from error
    numbers = pd.to_numeric(pd.Series(cells), errors="coerce")
    for row in np.flatnonzero(numbers.isna() & ~pd.isna(cells))[:1]:
        raise InputError(
            f"{name} must hold numbers, but has {plain(cells[row])!r} in row {row + 1}"
        )
    return numbers.to_numpy(dtype=float, na_value=np.nan)


def _declared_kind(sample_weight: Any) -> str | None:
    """What the weights mean in the format of the file that they came from."""
    is_column = isinstance(sample_weight, pd.Series) and sample_weight.attrs
    return Roles.of(sample_weight.to_frame()).weights_as if is_column else None


def _unless_ones(values: Floats | None) -> Floats | None:
    return None if values is None or (values == 1).all() else values


def _name(sample_weight: Any) -> str:
    column = name_of(sample_weight)
    return "sample_weight" if column is None else f"the weight column {column!r}"
