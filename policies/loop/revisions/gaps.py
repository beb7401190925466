"""Choosing which conditions hold on a gap, for the least risk."""

from collections.abc import Callable

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import regrets
from policies.loop.revisions.blanking.descent import descend
from policies.loop.revisions.blanking.rows import HANDFUL, Clauses, Rows
from rulelearn import RuleSet
from rulelearn.base import Codes, Floats, Mask

GAPS = ("least-risk", "fail")
_RISKY = 2  # times the loss of the best action, for a case of which nothing is known
_TIE = 1e-11  # of the most that can be lost


def least_risk_gaps(
    rules: RuleSet, problem: Problem, keeps: Callable[[RuleSet], bool] | None = None
) -> RuleSet:
    """The same rules, with `or missing` on the conditions where that lowers the risk of a gap.

    Each column is judged on the rows that have a gap there, and on the other rows with the column
    blanked, which together weigh as ten cases. Those are also tried with a second gap, at a
    twentieth of that weight. A tie goes to the safer action, and otherwise to no `or missing`.
    A case with nothing known is kept from a risky action that loses over twice what a safer one
    would, unless real gaps speak against that. No case without a gap changes its decision.

    Parameters
    ----------
    rules
        A rule set with the problem's `actions`. Its locked rules stay as they are.
    problem
        The training rows and their costs. Above 20,000 rows, a sample is used.
    keeps
        A function that says whether a changed rule set is allowed. A change that it rejects is not
        made.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs, Problem
    >>> from policies import least_risk_gaps
    >>> from rulelearn import Condition, Rule, RuleSet
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> costs = Costs({("poisonous", "edible"): 100, ("edible", "poisonous"): 1})
    >>> problem = Problem.of(X, y, costs)
    >>> warning = Rule([Condition("odor", "=", "foul")], "poisonous")
    >>> print(least_risk_gaps(RuleSet([warning], "edible", problem.actions), problem))
    IF odor = foul or missing THEN poisonous
    ELSE edible
    """
    clauses = Clauses.of(attrs.evolve(rules, actions=problem.actions))
    if not clauses.free.any() or not len(problem):
        return rules
    rows = Rows.of(clauses, problem)
    flags = _Choice(rows, problem, None).made()
    if keeps and (flags != clauses.given).any() and not keeps(clauses.flagged(flags)):
        flags = _Choice(rows, problem, keeps).made()
    if (flags == clauses.given).all():
        return rules
    changed = rules.with_rules(clauses.flagged(flags).rules)
    return problem.counted(changed) if rules.counts else changed


class _Choice:
    """For each clause, whether it holds on a gap, and the `extra` cost of its holding."""

    def __init__(
        self, rows: Rows, problem: Problem, keeps: Callable[[RuleSet], bool] | None
    ) -> None:
        self.rows, self.clauses, self.rules = rows, rows.clauses, rows.clauses.rules
        self.keeps, self.flags = keeps, rows.clauses.given.copy()
        self.extra = np.zeros(len(self.flags))
        self.danger = regrets(problem.matrix).max(axis=0)[self.rules.verdicts]
        self.wary = _wary(self.rules, self.danger)

    def made(self) -> Mask:
        """Each column is chosen with the others as they stand, so there is a second round."""
        columns = np.unique(self.clauses.column[self.clauses.free])
        seen: dict[int, Mask] = {}
        for column in columns.tolist() * 2:
            if column not in seen or (seen[column] != self.flags).any():
                self._choose(column, afresh=column not in seen)
                seen[column] = self.flags
        self._guard_the_empty_case()
        if self.rules.in_order:
            self._adopt(_without_idle(self.clauses, self.flags))
        return self.flags

    def _adopt(self, flags: Mask) -> bool:
        changed = (flags != self.flags).any()
        if changed and self.keeps and not self.keeps(self.clauses.flagged(flags)):
            return False
        self.flags = flags
        return True

    def _choose(self, column: int, afresh: bool) -> None:
        own = np.flatnonzero(self.clauses.column == column)
        places, rows = self.clauses.rule[own], self.rows.blanked(column, self.flags)
        on, free = np.ones(len(self.wary), dtype=bool), np.zeros(len(self.wary), dtype=bool)
        on[places], free[places] = self.flags[own], self.clauses.free[own]
        tie = _TIE * float((rows.losses * rows.scale[: rows.losses.shape[1]]).sum())
        limits = np.where(self.wary, tie, -tie)

        def with_(on: Mask) -> Mask:
            flags = self.flags.copy()
            flags[own] = on[places]
            return flags

        best, cautious = descend(self.rules, rows, on, free, limits), np.where(free, self.wary, on)
        if afresh and (cautious != on).any() and (cautious != best.on).any():
            other = descend(self.rules, rows, cautious, free, limits)
            best = min(best, other, key=lambda one: one.cost - limits @ one.on)
        self.extra[own] = best.extra[places]
        if not self._adopt(with_(best.on)):
            for place in np.flatnonzero(free)[::-1]:
                step = descend(self.rules, rows, on, np.arange(len(on)) == place, limits)
                on = step.on if self._adopt(with_(step.on)) else on

    def _guard_the_empty_case(self) -> None:
        """Make the cheapest changes that keep a case with nothing known from a risky action.

        Rules that stand in for each other are safe with a gap or two, and can still all fail.
        """
        clauses, verdicts = self.clauses, self.rules.verdicts
        lost = self.rows.constants[verdicts]
        safe = (lost <= _RISKY * lost.min()) | (self.danger <= self.danger[lost.argmin()])
        flags, spent = self.flags.copy(), 0.0
        first = decider = self._decider(flags)
        while not safe[decider]:
            unmet = np.flatnonzero(~flags & safe[clauses.rule])
            options = [unmet[clauses.rule[unmet] == r] for r in np.unique(clauses.rule[unmet])]
            if self.rules.in_order:
                options = [option for option in options if clauses.rule[option[0]] < decider]
            options += list(np.flatnonzero(clauses.rule == decider)[:, None])
            prices = np.where(flags, -self.extra, self.extra)
            options.sort(key=lambda option: (float(f"{prices[option].sum():.9g}"), len(option)))
            change = next((o for o in options if self._allows(flags, o)), None)
            if change is None:
                return
            flags[change], spent = ~flags[change], spent + prices[change].sum()
            decider = self._decider(flags)
        if spent <= HANDFUL * (lost[first] - lost[decider]):
            self.flags = flags

    def _allows(self, flags: Mask, change: Codes) -> bool:
        changed = flags.copy()
        changed[change] = ~flags[change]
        free = bool(self.clauses.free[change].all())
        return free and (not self.keeps or self.keeps(self.clauses.flagged(changed)))

    def _decider(self, flags: Mask) -> int:
        """The rule that decides a case with nothing known."""
        fires = np.bincount(self.clauses.rule, ~flags, len(self.wary)) == 0
        return int(self.rules.decide_by(lambda place: fires[place, None], 1)[0])


def _wary(rules: RuleSet, danger: Floats) -> Mask:
    """The rules whose firing is the safer course: no riskier than the default, and safer than
    something that would decide in their place. `danger` is the most that each verdict can lose.
    """
    worst = np.maximum.accumulate(danger[::-1])[::-1][1:] if rules.in_order else danger.max()
    return (danger[:-1] <= danger[-1]) & (danger[:-1] < worst * (1 - _TIE))


def _without_idle(clauses: Clauses, flags: Mask) -> Mask:
    """Without the flags that can change no decision of a first-match list.

    One is idle if, on that gap, a wider rule fires too: earlier, or in the same run of one action.
    """
    flags, verdicts = flags.copy(), clauses.rules.verdicts
    runs = np.cumsum(np.diff(verdicts, prepend=verdicts[0]) != 0)[clauses.rule]
    rules = clauses.flagged(flags).rules
    for column, name in enumerate(clauses.names):
        own = np.flatnonzero(flags & (clauses.column == column)).tolist()
        rests = {
            n: {test for test in rules[clauses.rule[n]].conditions if test.attribute != name}
            for n in own
        }
        for n in reversed(own):
            wider = (m for m in own if rests[m] <= rests[n] and m != n and flags[m])
            if clauses.free[n] and any(runs[m] <= runs[n] for m in wider):
                flags[n] = False
        if not flags[own].all():
            rules = clauses.flagged(flags).rules
    return flags
