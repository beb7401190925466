"""What removing each rule would do, kept up to date as rules are removed."""

from collections.abc import Callable
from typing import Any

import attrs
import numpy as np

from evaluators import Outcome
from policies.loop.revisions.workbench import Workbench, caution, votes
from rulelearn import RuleSet


class Removals:
    """For each rule, `moves` is the change in the confusion counts if it went, and `extra` the
    change in per-row costs. A removal visits only the rows that the rule bears on, and marks as
    `touched` the rules whose entries it changed.
    """

    def __init__(self, rules: RuleSet, bench: Workbench) -> None:
        from policies.loop.revisions import kernels

        self._kernels, self._bench = kernels, bench
        self._verdicts, self._voting = rules.verdicts, rules.evidence == "vote"
        self.outcome = attrs.evolve(bench.outcome(rules), test_total=0.0)
        size = len(rules.verdicts)
        self.alive = np.ones(size, dtype=bool)
        self.moves = np.zeros((size, *self.outcome.confusion.shape))
        self.extra, self.touched = np.zeros(size), np.ones(size, dtype=bool)
        self._rows = bench.labels, bench.weights, bench.losses
        if self._voting:
            self._covers = bench.covers(rules)
            ballots = self._kernels.cast(
                self._covers, self._verdicts, votes(rules), len(rules.actions)
            )
            self._poll = ballots, votes(rules), caution(rules)
            self._post_votes(size - 1, 1)
        else:
            self._bodies = bench.coverage.numbered(rules.rules)
            self._tickets = _tickets(size, len(bench.labels))
            everything = bench.coverage.everything
            self._call(self._kernels.open_ordered, self._tickets, *self._bodies, everything)

    def _call(self, kernel: Callable[..., None], state: Any, *rest: Any) -> None:
        kernel(self._verdicts, state, self._rows, (self.moves, self.extra, self.touched), *rest)

    def _post_votes(self, rule: int, sign: int) -> None:
        self._call(self._kernels.post_votes, self._poll, self._covers, self.alive, rule, sign)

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
            self._post_votes(rule, -1)
            self.alive[rule] = False
            self._kernels.withdraw(self._covers[rule], ballots, self._verdicts[rule], weights[rule])
            self._post_votes(rule, 1)
        else:
            self.alive[rule] = False
            self._call(self._kernels.remove_ordered, self._tickets, *self._bodies, rule)


class Recounts:
    """As `Removals`, for evidence that is a function: each rule's removal is counted afresh."""

    def __init__(self, rules: RuleSet, bench: Workbench) -> None:
        self._rules, self._bench = rules, attrs.evolve(bench, hidden=0.0)
        self.outcome = self._bench.outcome(rules)
        self.alive, self.touched = np.ones((2, len(rules.verdicts)), dtype=bool)

    def matters(self, rule: int) -> bool:
        return True

    def without(self, rule: int) -> Outcome:
        kept = [one for n, one in enumerate(self._rules.rules) if self.alive[n] and n != rule]
        return self._bench.outcome(self._rules.with_rules(kept))

    def remove(self, rule: int) -> None:
        self.outcome, self.alive[rule] = self.without(rule), False


def removals_of(rules: RuleSet, bench: Workbench) -> Removals | Recounts:
    """The books for a rule set. They leave test bills out."""
    return (Recounts if callable(rules.evidence) else Removals)(rules, bench)


def _tickets(size: int, slots: int) -> tuple[Any, ...]:
    """The state of `size` rules in a list, with every ticket held by the last: the default."""
    holders = np.full(2 * slots, size - 1, dtype=np.int32 if slots < 2**30 else np.int64)
    places = np.arange(size)
    return holders, np.empty_like(holders), np.full(size, -1), places - 1, places + 1
