"""Which training rows conditions and rules cover, as bitsets."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulelearn.arrays import Bits, Codes, Floats, Mask
from rulelearn.cases import Cases
from rulelearn.conditions import Condition
from rulelearn.rules import Rule
from rulelearn.values import Label
from rulelearn.vocabulary import Terms, Vocabulary


class Coverage:
    """Bitsets over some rows of a labelled table, each built once and kept.

    Rows are laid out class by class, each class starting on a new 64-bit word, so that counting a
    class is counting a range of words. A slot is a position in that layout. `labels` are positions
    in `classes`; `rows` defaults to all, and the table is never copied.
    """

    def __init__(
        self,
        cases: Cases,
        labels: Codes,
        classes: Sequence[Label],
        weights: Floats | None = None,
        rows: Codes | None = None,
    ) -> None:
        self.cases, self.classes, self._row_weights = cases, tuple(classes), weights
        self.rows = np.arange(len(cases)) if rows is None else rows
        own = labels[self.rows].astype(np.int16)
        sizes = np.bincount(own, minlength=len(classes))
        self.starts = np.concatenate([[0], np.cumsum(-(-sizes // 64))])
        self.sources = np.zeros(64 * self.starts[-1], dtype=np.intp)  # the row in each slot
        used = np.zeros(len(self.sources), dtype=bool)
        by_class = np.split(self.rows[np.argsort(own, kind="stable")], np.cumsum(sizes)[:-1])
        for start, members in zip(64 * self.starts, by_class, strict=False):
            self.sources[start : start + len(members)] = members
            used[start : start + len(members)] = True
        self.everything = pack(used)
        self.weights = np.empty(0) if weights is None else weights[self.sources] * used
        self.totals = np.bincount(
            own, None if weights is None else weights[self.rows], len(classes)
        )
        self._bits: dict[Condition, Bits] = {}
        self._tables: dict[Vocabulary, tuple[Terms, Bits]] = {}

    def table(self, vocabulary: Vocabulary) -> tuple[Terms, Bits]:
        """A vocabulary's terms on these rows, and a bitset for each."""
        if vocabulary not in self._tables:
            terms = vocabulary.terms(self.cases, self.rows, self._row_weights)
            self._tables[vocabulary] = terms, self._build(terms.conditions)
        return self._tables[vocabulary]

    def covers(self, rules: Sequence[Rule]) -> Bits:
        """A bitset for each rule."""
        needed = {c for rule in rules for c in rule.conditions if c not in self._bits}
        self._build(sorted(needed, key=lambda condition: condition.key))
        covers = np.tile(self.everything, (len(rules), 1))
        for cover, rule in zip(covers, rules, strict=True):
            for condition in rule.conditions:
                cover &= self._bits[condition]
        return covers

    def tally(self, bitsets: Bits) -> Floats:
        """Bitsets by classes: the weight of the rows in each."""
        from rulelearn.kernels import count

        anything, wanted = np.empty((1, 0), dtype=np.int64), np.ones((1, len(bitsets)), dtype=bool)
        counts = [
            count(bitsets, anything, wanted, self.everything, self.weights, start, stop)[0]
            for start, stop in zip(self.starts, self.starts[1:], strict=False)
        ]
        return np.stack(counts, axis=1)

    def _build(self, conditions: Sequence[Condition]) -> Bits:
        table = np.empty((len(conditions), len(self.everything)), dtype=np.uint64)
        for bits, (condition, holds) in zip(table, self._tests(conditions), strict=True):
            np.bitwise_and(pack(holds), self.everything, out=bits)
            self._bits[condition] = bits
        return table

    def _tests(self, conditions: Iterable[Condition]) -> Iterable[tuple[Condition, Mask]]:
        for name, group in groupby(conditions, key=lambda condition: condition.attribute):
            column: NDArray[Any] = self.cases.column(name).take(self.sources)
            for condition in group:
                yield condition, condition.test(self.cases.schema[name], column)


def pack(mask: Mask) -> Bits:
    return np.packbits(mask, axis=-1, bitorder="little").view(np.uint64)


def unpack(bits: Bits) -> Mask:
    return np.unpackbits(bits.view(np.uint8), bitorder="little").view(bool)
