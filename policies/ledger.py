"""What removing each rule would do, kept up to date as rules are removed."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evaluators.outcome import Outcome
from policies.workbench import Workbench, caution, votes
from rulelearn.rules import RuleSet


class Ledger:
    """For each rule, `moves` is the change in the confusion counts if it went, and `extra` the
    change in per-row costs. A removal visits only the rows that the rule covers, and marks as
    `touched` the rules whose entries it changed.
    """

    def __init__(self, rules: RuleSet, bench: Workbench) -> None:
        from policies import ledger_kernels

        self._kernels, self._bench = ledger_kernels, bench
        self._covers, self._verdicts = bench.covers(rules), rules.verdicts
        self._voting = rules.evidence == "vote"
        self.outcome = bench.outcome(rules)
        size = len(self._covers)
        self.alive = np.ones(size, dtype=bool)
        self.moves = np.zeros((size, *self.outcome.confusion.shape))
        self.extra, self.touched = np.zeros(size), np.ones(size, dtype=bool)
        self._rows = bench.labels, bench.weights, bench.losses
        if self._voting:
            ballots = self._kernels.cast(
                self._covers, self._verdicts, votes(rules), len(rules.actions)
            )
            self._poll = ballots, votes(rules), caution(rules)
            self._call(self._kernels.post_votes, self._poll, size - 1, 1)
        else:
            self._pairs = self._kernels.first_two(self._covers)
            self._call(self._kernels.update_ordered, self._pairs, size - 1)

    def _call(self, kernel: Callable[..., None], state: Any, *rest: int) -> None:
        books = self.moves, self.extra, self.touched
        kernel(self._covers, self._verdicts, self.alive, state, self._rows, books, *rest)

    def matters(self, rule: int) -> bool:
        return bool(self.moves[rule].any() or self.extra[rule])

    def without(self, rule: int) -> Outcome:
        confusion = self.outcome.confusion + self.moves[rule]
        return self._bench.priced(confusion, self.outcome.error_total + self.extra[rule])

    def remove(self, rule: int) -> None:
        if self.matters(rule):
            self.outcome = self.without(rule)
        if self._voting:
            ballots, weights, _ = self._poll
            self._call(self._kernels.post_votes, self._poll, rule, -1)
            self.alive[rule] = False
            self._kernels.withdraw(self._covers[rule], ballots, self._verdicts[rule], weights[rule])
            self._call(self._kernels.post_votes, self._poll, rule, 1)
        else:
            self.alive[rule] = False
            self._call(self._kernels.update_ordered, self._pairs, rule)
