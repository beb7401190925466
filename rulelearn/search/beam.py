"""General-to-specific beam search for the rules that meet a bias (Provost's RL)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import Any

import attrs
import numpy as np

from rulelearn.base import Bits, Codes, Floats, Label, Mask, locate
from rulelearn.data import encode_labelled
from rulelearn.data.order import column_order
from rulelearn.data.weights import Weights
from rulelearn.rules import Rule, by_certainty
from rulelearn.search import heuristics
from rulelearn.search.bias import LIMITS, Bias
from rulelearn.search.coverage import Coverage, case_units
from rulelearn.search.vocabulary import padded

Body = tuple[int, ...]  # a rule's terms, in rising order
_SLACK = 1e-9  # 5% of 60 cases is 3 cases, whatever floating point makes of it


def learn_rules(
    X: Any,
    y: Any,
    bias: Bias | None = None,
    *,
    held: Sequence[Rule] = (),
    classes: Sequence[Label] | None = None,
    sample_weight: Any = None,
) -> tuple[Rule, ...]:
    """Run Provost's beam search once, and give the rules that meet a bias, the most certain first.

    Nothing is pruned and no default is chosen: `policies.Loop` does that.

    Parameters
    ----------
    X
        A table, in any form that `rulelearn.encode` takes.
    y
        The class of each row: text, whole numbers or booleans.
    bias
        What counts as a good rule. It defaults to `Bias()`.
    held
        Rules that are already known. A new rule must cover `bias.min_new` cases that they do not.
    classes
        The classes to find rules for. It defaults to all.
    sample_weight
        A weight for each row. Whole weights count as repeated cases; others are relative.

    Examples
    --------
    >>> import pandas as pd
    >>> from rulelearn import Bias, learn_rules
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> print(*learn_rules(X, y, Bias(max_conditions=2), classes=["poisonous"]))
    IF odor = foul THEN poisonous
    """
    data = encode_labelled(X, y, sample_weight)
    repeats = Weights(data.weights, data.importance).observed(len(data.cases))
    cases = data.cases.select(column_order(data.cases, data.labels, repeats))
    coverage = Coverage(cases, data.labels, data.classes, data.weights)
    return search(coverage, bias or Bias(), held=held, classes=classes)


def search(
    coverage: Coverage,
    bias: Bias,
    held: Sequence[Rule] = (),
    classes: Sequence[Label] | None = None,
    prices: Floats | None = None,
) -> tuple[Rule, ...]:
    """The new rules that meet `bias`, given the rules already `held`, most certain first.

    Each class is searched from the empty rule, by adding a condition or moving one down its
    hierarchy. A rule that meets the bias is kept and not specialised, one with too few positives
    is dropped, and the rest compete for the beam. The empty rule is never kept: that is the
    default's job. `prices` has a number for each attribute, which is only passed on to heuristics.
    """
    bias.check_classes(coverage.classes)
    prices = np.zeros(len(coverage.cases.schema)) if prices is None else prices
    rules: list[Rule] = []
    for label in coverage.classes if classes is None else classes:
        target = locate(label, coverage.classes, f"{label!r} is no class")
        if 0 < coverage.totals[target] < coverage.totals.sum():
            rules += _ClassSearch(coverage, bias, target, held, prices).run()
    return by_certainty(rules, coverage.classes)


@attrs.frozen(eq=False)
class _Level:
    """Candidates, each a stem plus one term, with the positives and negatives that it covers."""

    stems: Sequence[Body]
    stem: Codes
    term: Codes
    tp: Floats
    fp: Floats

    def body(self, place: int) -> Body:
        return tuple(sorted((*self.stems[self.stem[place]], int(self.term[place]))))

    def bodies(self) -> Codes:
        """A row of terms for each candidate, padded with -1."""
        return np.column_stack([padded(self.stems)[self.stem], self.term])

    def only(self, keep: Mask) -> "_Level":
        at = np.flatnonzero(keep)
        return _Level(self.stems, self.stem[at], self.term[at], self.tp[at], self.fp[at])


class _ClassSearch:
    def __init__(
        self, coverage: Coverage, bias: Bias, target: int, held: Sequence[Rule], prices: Floats
    ) -> None:
        from rulelearn.search import kernels

        self.kernels, self.coverage, self.bias, self.prices = kernels, coverage, bias, prices
        self.terms, self.table = coverage.table(bias.vocabulary)
        self.label = coverage.classes[target]
        self.span = coverage.starts[target], coverage.starts[target + 1]
        self.positives = float(coverage.totals[target])
        self.negatives = float(coverage.totals.sum()) - self.positives
        self.units = case_units(coverage.totals, coverage.case_weights, target)
        self.least_new = bias.min_new * self.units[0] - _SLACK
        positive, negative, certainty = (bias.limit(name, self.label) for name in LIMITS)
        self.least_tp = max(positive * self.positives - _SLACK, _SLACK)
        self.most_fp, self.least_certainty = negative * self.negatives + _SLACK, certainty - _SLACK
        own = [rule for rule in held if rule.action == self.label]
        self.fresh = coverage.matched(own, np.array([0] * len(own) + [1]), 2)[1]
        self.kept: dict[Body, float] = {}
        self.seen: set[Body] = set()

    def run(self) -> list[Rule]:
        beam: dict[Body, float] = {(): self.positives + self.negatives}
        while beam:
            level = self._specialise(beam)
            about = self._about(level)
            cases = self._cases(level.tp, level.fp)
            certainty = heuristics.apply(self.bias.certainty, *cases, about=about)
            certainty = heuristics.shifted(certainty, self.units[0] / self.units[1])
            good = (level.fp <= self.most_fp) & (certainty >= self.least_certainty)
            self._keep(level.only(good), certainty[good])
            longest = min(map(len, beam)) + 1 >= self.bias.max_conditions
            if longest and not self.terms.children:
                break
            beam = self._select(level.only(~good))
        conditions = self.terms.conditions
        return [
            Rule([conditions[term] for term in body], self.label, certainty)
            for body, certainty in self.kept.items()
            if not (self.terms.children and self._has_kept_generalisation(body))
        ]

    def _cases(self, positive: Any, negative: Any) -> tuple[Any, Any]:
        """Weights as numbers of observed cases, which is what a heuristic goes by."""
        return positive / self.units[0], negative / self.units[1]

    def _about(self, level: _Level) -> dict[str, Callable[[], Any]]:
        """What a heuristic may ask to know of the candidates."""
        terms, schema = self.terms.conditions, self.coverage.cases.schema

        def conditions() -> list[tuple[Any, ...]]:
            return [tuple(terms[term] for term in level.body(at)) for at in range(len(level.tp))]

        def prices() -> Floats:
            """An attribute is paid for once, however many of a rule's conditions test it."""
            places = np.array([*(schema.index(term.attribute) for term in terms), -1])
            tested = np.sort(places[level.bodies()], axis=1)
            return (self.prices[tested] * (np.diff(tested, prepend=-1) > 0)).sum(axis=1)

        return {"label": lambda: self.label, "conditions": conditions, "prices": prices}

    def _specialise(self, beam: dict[Body, float]) -> _Level:
        """Count every step from the beam, which maps a body to the weight that it covers."""
        stems = [body for body in beam if len(body) < self.bias.max_conditions]
        covered = [beam[body] for body in stems]
        steps = [self.terms.steps(stems)]
        for body in beam:
            for node in self.terms.children.keys() & body:
                stems.append(tuple(term for term in body if term != node))
                covered.append(np.inf)
                steps.append(np.isin(np.arange(len(self.table)), self.terms.children[node])[None])
        rules, wanted, everything = padded(stems), np.concatenate(steps), self.coverage.everything
        tp = self._count(rules, wanted, everything, *self.span)
        wanted &= tp >= self.least_tp
        fp = self._count(rules, wanted, everything, 0, self.span[0])
        fp += self._count(rules, wanted, everything, self.span[1], len(everything))
        # A term that excludes nothing is in no minimal rule, but may lead down to one that does.
        narrower = tp + fp < np.array(covered).reshape(-1, 1)
        narrower[:, list(self.terms.children)] = True
        stem, term = np.nonzero(wanted & narrower)
        return _Level(stems, stem, term, tp[stem, term], fp[stem, term])

    def _count(self, rules: Codes, wanted: Mask, within: Bits, start: int, stop: int) -> Floats:
        weights = self.coverage.weights
        return self.kernels.count(self.table, rules, wanted, within, weights, start, stop)

    def _keep(self, level: _Level, certainty: Floats) -> None:
        order = np.lexsort((-level.tp, -certainty))
        if self.bias.min_new:
            order = order[self._claim(np.ascontiguousarray(level.bodies()[order]))]
        for place, body in self._novel(level, order):
            self.kept[body] = float(certainty[place])

    def _claim(self, rules: Codes) -> Mask:
        """In turn, keep each rule with enough fresh positives, which are then fresh no longer."""
        weights, least = self.coverage.weights, self.least_new
        if least > weights.min(initial=1, where=weights > 0):
            return self.kernels.claim(self.table, rules, self.fresh, weights, *self.span, least)
        # Any one row is enough, so this is first match, which can go a block of rows at a time.
        verdicts, taken = np.zeros(len(rules), dtype=int), np.zeros_like(self.fresh[None])
        return self.kernels.match(self.table, rules, verdicts, self.fresh, taken, *self.span)

    def _select(self, level: _Level) -> dict[Body, float]:
        """The best-ranked candidates, judged on fresh positives."""
        tp, positives = level.tp, self.positives
        if self.bias.min_new:
            wanted = np.zeros((len(level.stems), len(self.table)), dtype=bool)
            wanted[level.stem, level.term] = True
            tp = self._count(padded(level.stems), wanted, self.fresh, *self.span)[wanted]
            enough = tp >= self.least_new
            level, tp = level.only(enough), tp[enough]
            own = self.coverage.tally(self.fresh[None])[0]
            positives = own[self.coverage.classes.index(self.label)]
        counts = *self._cases(tp, level.fp), *self._cases(positives, self.negatives)
        rank = heuristics.apply(self.bias.ranking, *counts, about=self._about(level))
        best = islice(self._novel(level, _falling(rank)), self.bias.beam_width)
        return {body: level.tp[place] + level.fp[place] for place, body in best}

    def _novel(self, level: _Level, order: Iterable[int]) -> Iterator[tuple[int, Body]]:
        """The candidates not met before by another path, nor already outdone by a kept rule."""
        for place in order:
            body = level.body(place)
            if body not in self.seen:
                self.seen.add(body)
                if self.bias.min_new or not self._has_kept_generalisation(body):
                    yield place, body

    def _has_kept_generalisation(self, body: Body) -> bool:
        pool = sorted(set(body).union(*(self.terms.ancestors.get(term, ()) for term in body)))
        return any(
            other in self.kept and other != body
            for size in range(1, len(body) + 1)
            for other in combinations(pool, size)
        )


def _falling(rank: Floats) -> Iterator[int]:
    """Positions from the highest rank, earlier first at ties; sorted only as far as is read."""
    left, size = np.arange(len(rank)), 512
    while len(left):
        least = np.partition(rank[left], -size)[-size] if len(left) > size else -np.inf
        behind = rank[left] < least
        yield from left[~behind][np.argsort(-rank[left[~behind]], kind="stable")].tolist()
        left, size = left[behind], 8 * size
