"""Counting new rows on a profile's bins, a chunk at a time and in bounded memory."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs
import numpy as np
import pandas as pd

from policies.drift.reference import Reference
from policies.model.fitted import Fitted
from policies.model.inputs import aligned, encoded
from policies.model.profile.parts import tally_parts
from rulelearn import Cases, InputError
from rulelearn.base import Floats, as_text, listing
from rulelearn.base.errors import UnseenValueWarning
from rulelearn.data import MISSING, UNSEEN
from rulelearn.data.weights import RELATIVE, REPEATS, Weights, weight_column

_NAMED = 100  # the most new values of a column that are remembered


def chunks_of(X: Any) -> Iterable[Any]:
    """A table as its only chunk, or else the chunks as they come."""
    if isinstance(X, str | bytes | Mapping) or not isinstance(X, Iterable):
        return [X]
    if isinstance(X, Sequence):
        return X if not len(X) or len(getattr(X[0], "shape", ())) == 2 else [X]
    return [X] if hasattr(X, "shape") and not isinstance(X, Iterator) else X


@attrs.define
class Weigher:
    """Reads each chunk's weights from a `column`, if there is one, as `Weights.of` takes them."""

    column: str | None
    kind: str | None
    heaviest: float = 0.0
    whole: bool = True

    def __attrs_post_init__(self) -> None:
        Weights.of([1], 1, self.kind)  # refuses an unknown kind
        if self.kind and self.column is None:
            raise InputError(
                "--weights-as says what the weights mean, so it needs --weights COL "
                "(in Python, weight_column)"
            )

    @property
    def unit(self) -> float:
        """The most that one real row has weighed."""
        return self.heaviest if self.kind == RELATIVE or not self.whole else 1.0

    def weights(self, frame: pd.DataFrame, start: int) -> Floats:
        """The weights of a chunk that comes after `start` rows."""
        if self.column is None:
            return np.ones(len(frame))
        column = weight_column(frame, None, self.column)
        if column.eq(0).fillna(False).all():
            return np.zeros(len(frame))
        try:
            weights = Weights.of(column, len(frame), self.kind, whole=REPEATS).mass(len(frame))
        except InputError as error:
            raise InputError(
                f"counting from row {start + 1}, " * bool(start) + str(error)
            ) from None
        self.heaviest = max(self.heaviest, float(weights.max()))
        self.whole = self.whole and not (weights % 1).any()
        return weights


class Tally:
    """The new rows so far: by column and bin, by part and by action.

    For each categorical column, `known` has the rows with a value and those with a new one, and
    `new` the rows with each of the first new values. All but `rows` are sums of weights.
    """

    def __init__(self, fitted: Fitted, reference: Reference, weigher: Weigher) -> None:
        self.fitted, self.reference, self.needed = fitted, reference, fitted.needed
        self.weigher, self.rows, self.total = weigher, 0, 0.0
        self.columns: dict[str, Any] = {column.name: 0 for column in reference.profile.columns}
        self.parts = np.zeros(len(reference.profile.parts))
        self.actions = np.zeros(len(fitted.actions))
        tested = set(self.needed)
        self.filled = dict.fromkeys((n for n in fitted.schema.names if n in tested), False)
        categorical = [a.name for a in fitted.schema if a.name in tested and not a.ordered]
        self.known = {name: np.zeros(2) for name in categorical}
        self.new = {name: Counter[str]() for name in categorical}

    def add(self, chunk: Any) -> None:
        frame = aligned(self.fitted, chunk)
        cases, model = self._cases(frame), self.fitted.model
        if not len(cases):
            return
        weights = self.weigher.weights(frame, self.rows)
        self.rows, self.total = self.rows + len(cases), self.total + weights.sum()
        for column in self.reference.profile.columns:
            self.columns[column.name] += column.tally(cases, weights)
        self.parts += tally_parts(self.reference.parted, cases, weights)
        self.actions += np.bincount(model.predict(cases), weights, len(self.actions))
        for name, filled in self.filled.items():
            self.filled[name] = filled or not cases.gaps(cases.schema.index(name)).all()
        for name, names in self.new.items():
            codes = cases.column(name)
            unseen = (codes == UNSEEN) & (weights > 0)
            self.known[name] += weights[codes != MISSING].sum(), weights[unseen].sum()
            _remember(names, frame[name][unseen])

    def _cases(self, frame: pd.DataFrame) -> Cases:
        """Columns that the model does not test are left unread."""
        if absent := [name for name in self.needed if name not in frame.columns]:
            raise InputError(f"the table lacks the column {listing(absent)}, which the model tests")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UnseenValueWarning)  # they are reported with the rest
            return encoded(self.fitted, frame[self.needed])


def _remember(names: Counter[str], values: pd.Series) -> None:
    """Values are met in row order, so that it does not matter where a chunk ends."""
    for text, count in Counter(map(as_text, values.tolist())).items():
        if text in names or len(names) < _NAMED:
            names[text] += count
