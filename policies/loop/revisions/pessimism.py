"""Pessimistic pruning: a rule or a condition stays only if it saves more than chance could.

The loss, counted in typical mistakes, has a standard error near its square root. So pruning
minimises twice that root, in which one standard error is 1, plus a charge for each condition.
"""

import math
from collections.abc import Sequence
from itertools import compress

import attrs
import numpy as np

from evaluators import Tradeoff
from evaluators.outcome import regrets
from evaluators.sampled import as_sampled
from policies.loop.revisions.removals import removals_of
from policies.loop.revisions.workbench import Workbench
from rulelearn import RuleSet
from rulelearn.base import Label
from rulelearn.search.coverage import unpack

_PER_RULE = 0.25  # of a condition, so that of two sets with as many conditions the shorter wins
_LARGE = 15_000  # rows


class Pessimist:
    """Pruning on one workbench, at a charge of `pessimism` standard errors for each condition.

    A right answer among many classes is less likely to be luck, so the charge is divided by the
    bits that it takes to name a class.
    """

    def __init__(self, bench: Workbench, pessimism: float) -> None:
        problem = bench.stakes.problem
        self._bench = Workbench(problem, bench.coverage, Tradeoff())
        self._charge = pessimism / math.log2(max(int(np.count_nonzero(problem.totals)), 2))
        lost = regrets(as_sampled(problem).matrix)
        self._mistake = float(np.exp(np.log(lost[lost > 0]).mean())) if lost.any() else 1.0
        losses = self._bench.losses
        if not len(losses):
            losses = problem.matrix[self._bench.labels] * self._bench.weights[:, None]
        self._losses, self._ideal = np.ascontiguousarray(losses.T), losses.min(axis=1).sum()

    def pruned(self, rules: RuleSet, defaults: Sequence[Label]) -> RuleSet:
        """The best result over some defaults."""
        results = []
        for default in dict.fromkeys(defaults):
            fewer, total = self._fewer(rules.with_default(default))
            if fewer.in_order and (wider := self._widened(fewer, total)) != fewer:
                fewer, total = self._fewer(wider)
            size = sum(len(rule.conditions) + _PER_RULE for rule in fewer.rules)
            results.append((round(self._errors(total) + self._charge * size, 9), fewer))
        return min(results, key=lambda result: result[0])[1]

    def _errors(self, total: float) -> float:
        return 2 * math.sqrt(max(total - self._ideal, 0) / self._mistake + 1)

    def _may_go(self, size: float, total: float, without: float) -> bool:
        return self._errors(without) - self._errors(total) <= self._charge * size + 1e-9

    def _queue(self, rules: RuleSet) -> list[int]:
        """The narrowest rules first; but on a large table the last, which is far quicker."""
        coverage = self._bench.coverage
        free = [place for place, rule in enumerate(rules.rules) if not rule.locked][::-1]
        if len(coverage.rows) >= _LARGE:
            return free
        blocks = (rules.rules[at : at + 256] for at in range(0, len(rules.rules), 256))
        counts = (coverage.tally(coverage.covers(block)) for block in blocks)
        reach = [n for own in counts for n in (own / self._bench.problem.case_weights).sum(axis=1)]
        return sorted(free, key=lambda place: round(reach[place], 9))

    def _fewer(self, rules: RuleSet) -> tuple[RuleSet, float]:
        """Without the rules that do not pay, and the cost of the rest."""
        removals, queue, before = removals_of(rules, self._bench), self._queue(rules), None
        while queue != before:
            for place in (before := queue):
                size = len(rules.rules[place].conditions) + _PER_RULE
                if not removals.matters(place) or self._may_go(
                    size, removals.outcome.error_total, removals.without(place).error_total
                ):
                    removals.remove(place)
            queue = [place for place in queue if removals.alive[place]]
        return rules.with_rules(compress(rules.rules, removals.alive)), removals.outcome.error_total

    def _widened(self, rules: RuleSet, total: float) -> RuleSet:
        """Without the conditions that do not pay, often because earlier rules do their work."""
        coverage, result = self._bench.coverage, list(rules.rules)
        table, bodies = coverage.numbered(result)
        covers = coverage.covers(result)
        reached = ~np.bitwise_or.accumulate(np.vstack([~coverage.everything, covers]), axis=0)
        later = self._losses[rules.verdicts[-1]].copy()  # each row's cost under the rules below
        for place, rule in reversed(list(enumerate(result))):
            own, cover = self._losses[rules.verdicts[place]], covers[place]
            tests, extra = dict(zip(rule.conditions, bodies[place], strict=False)), own - later
            while len(tests) > 1 and not rule.locked:
                wider = {
                    gone: np.bitwise_and.reduce(table[[tests[c] for c in tests if c != gone]])
                    for gone in tests
                }
                totals = {
                    gone: total + extra @ unpack(bits & ~cover & reached[place])
                    for gone, bits in wider.items()
                }
                gone = min(totals, key=lambda gone: round(self._errors(totals[gone]), 9))
                if not self._may_go(1, total, totals[gone]):
                    break
                del tests[gone]
                total, cover = totals[gone], wider[gone]
                result[place] = attrs.evolve(rule, conditions=tuple(tests))
            np.putmask(later, unpack(cover), own)
        return rules.with_rules(result)
