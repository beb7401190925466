"""Which training rows conditions and rules cover, as bitsets."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from rulelearn.base import Array, Bits, Codes, Floats, Label, Mask
from rulelearn.data import Cases
from rulelearn.rules import Condition, Rule
from rulelearn.search.vocabulary import Terms, Vocabulary, padded


class Coverage:
    """Bitsets over some rows of a labelled table, each built once and kept.

    Rows are laid out class by class, each class starting on a new 64-bit word, so that counting a
    class is counting a range of words. A slot is a position in that layout. `labels` are positions
    in `classes`; `rows` defaults to all, and the table is never copied. `tail` is passed to
    `Vocabulary.terms`, so is to be set before the first search. So are `case_weights`, if one
    observed case of a class does not weigh 1.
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
        self.totals = sizes if weights is None else np.bincount(own, weights[self.rows], len(sizes))
        self.tail, self.case_weights = 1.0, np.ones(len(classes))
        self._pool = np.empty((0, len(self.everything)), dtype=np.uint64)
        self._places: dict[Condition, int] = {}  # in the pool
        self._tables: dict[Vocabulary, tuple[Terms, Bits]] = {}

    def table(self, vocabulary: Vocabulary) -> tuple[Terms, Bits]:
        """A vocabulary's terms on these rows, and a bitset for each."""
        if vocabulary not in self._tables:
            terms = vocabulary.terms(self.cases, self.rows, self._row_weights, self.tail)
            places = self._pooled(terms.conditions)
            leading = places == list(range(len(places)))  # then a view will do
            self._tables[vocabulary] = terms, self._pool[slice(len(places)) if leading else places]
        return self._tables[vocabulary]

    def numbered(self, rules: Sequence[Rule]) -> tuple[Bits, Codes]:
        """A table of bitsets, and the rules as rows of its line numbers, as the kernels take them.

        This spares a bitset for each rule, of which thousands would outgrow the data.
        """
        needed = {condition for rule in rules for condition in rule.conditions}
        self._pooled(sorted(needed - self._places.keys(), key=lambda condition: condition.key))
        place = self._places.__getitem__
        return self._pool, padded([tuple(map(place, rule.conditions)) for rule in rules])

    def covers(self, rules: Sequence[Rule]) -> Bits:
        """A bitset for each rule."""
        table, bodies = self.numbered(rules)
        covers = np.tile(self.everything, (len(rules), 1))
        for cover, body in zip(covers, bodies.tolist(), strict=True):
            for term in body:
                if term >= 0:
                    cover &= table[term]
        return covers

    def matched(self, rules: Sequence[Rule], verdicts: Codes, size: int) -> Bits:
        """For each of `size` verdicts, the rows whose first rule to fire gives it.

        `verdicts` has one more entry than `rules`, for the rows that none covers.
        """
        from rulelearn.search.kernels import match

        left = self.everything.copy()
        chosen = np.zeros((size, len(left)), dtype=np.uint64)
        match(*self.numbered(rules), verdicts, left, chosen, 0, len(left))
        chosen[verdicts[-1]] |= left
        return chosen

    def tally(self, bitsets: Bits) -> Floats:
        """Bitsets by classes: the weight of the rows in each."""
        from rulelearn.search.kernels import count

        anything, wanted = np.empty((1, 0), dtype=np.int64), np.ones((1, len(bitsets)), dtype=bool)
        counts = [
            count(bitsets, anything, wanted, self.everything, self.weights, start, stop)[0]
            for start, stop in zip(self.starts, self.starts[1:], strict=False)
        ]
        return np.stack(counts, axis=1)

    def _pooled(self, conditions: Sequence[Condition]) -> list[int]:
        """Where each condition's bitset is in the pool, once those that it lacks are built."""
        new = [c for c in dict.fromkeys(conditions) if c not in self._places]
        held, old = len(self._places), self._pool
        if held + len(new) > len(old):
            self._pool = np.empty((max(held + len(new), 2 * held), old.shape[1]), dtype=np.uint64)
            self._pool[:held] = old[:held]
        for name, group in groupby(new, key=lambda condition: condition.attribute):
            column = self.cases.column(name).take(self.sources)
            for condition in group:
                holds, place = condition.test(self.cases.schema[name], column), len(self._places)
                np.bitwise_and(pack(holds), self.everything, out=self._pool[place])
                self._places[condition] = place
        return [self._places[condition] for condition in conditions]


def case_units(totals: Array, case_weights: Floats, target: int) -> tuple[float, float]:
    """What one observed case weighs: of the target class, and on average of the others."""
    others = np.arange(len(totals)) != target
    cases = (totals / case_weights)[others].sum()
    return float(case_weights[target]), float(totals[others].sum() / cases) if cases else 1.0


def pack(mask: Mask) -> Bits:
    return np.packbits(mask, axis=-1, bitorder="little").view(np.uint64)


def unpack(bits: Bits) -> Mask:
    return np.unpackbits(bits.view(np.uint8), bitorder="little").view(bool)
