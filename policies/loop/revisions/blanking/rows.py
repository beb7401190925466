"""A rule set's tests on the training rows, ready to be tried with any column blank."""

from collections.abc import Sequence

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import regrets
from rulelearn import Condition, RuleSet
from rulelearn.base import Bits, Codes, Floats, Mask
from rulelearn.search.coverage import pack, unpack

HANDFUL = 10  # cases: what the rows that are blanked on purpose weigh together
_SECOND_GAP = 0.05  # the chance that another column is blank as well
_MOST_GROUPS = 6  # other columns go blank in groups, so that time grows in step with their number
_MOST_CELLS = 15_000_000  # rules times slots: a large model makes do with fewer groups
_MOST_ROWS = 20_000


@attrs.frozen(eq=False)
class Clauses:
    """The clauses of a rule set. A clause is all of one rule's conditions on one column.

    For each, `rule` is its rule's position and `column` its place in `names`. `given` says whether
    it holds on a gap, and `free` whether that may be changed.
    """

    rules: RuleSet
    names: tuple[str, ...]
    conditions: tuple[tuple[Condition, ...], ...]
    rule: Codes
    column: Codes
    given: Mask
    free: Mask

    @classmethod
    def of(cls, rules: RuleSet) -> "Clauses":
        found: dict[tuple[int, int], list[Condition]] = {}
        columns: dict[str, int] = {}
        for place, rule in enumerate(rules.rules):
            for test in rule.conditions:
                column = columns.setdefault(test.attribute, len(columns))
                found.setdefault((place, column), []).append(test)
        given = [all(test.holds_on_gap for test in tests) for tests in found.values()]
        free = [
            not rules.rules[place].locked and all(test.op != "is missing" for test in tests)
            for (place, _), tests in found.items()
        ]
        places = np.array(list(found), dtype=np.int64).reshape(-1, 2).T.copy()
        own = tuple(columns), tuple(tuple(tests) for tests in found.values()), places[0], places[1]
        return cls(rules, *own, np.array(given, dtype=bool), np.array(free, dtype=bool))

    def flagged(self, flags: Mask) -> RuleSet:
        """The rules, with each clause holding on a gap where `flags` says so."""
        rules = list(self.rules.rules)
        for clause in np.flatnonzero(flags != self.given):
            rule, name = rules[self.rule[clause]], self.names[self.column[clause]]
            tests = [
                attrs.evolve(test, or_missing=flags[clause]) if test.attribute == name else test
                for test in rule.conditions
            ]
            rules[self.rule[clause]] = attrs.evolve(rule, conditions=tests)
        return self.rules.with_rules(rules)


@attrs.frozen(eq=False)
class Blanked:
    """Copies of the rows with one column blank: alone, and then with each group of the others.

    A slot is a row of a copy. `fires` is rules by slots, as bits: where each rule would fire if its
    clause on the column held. `losses` is actions by rows, and `scale` multiplies it for each slot.
    """

    fires: Bits
    losses: Floats
    scale: Floats


@attrs.frozen(eq=False)
class Rows:
    """Training rows, merged where the rules cannot tell them apart, and padded to whole words.

    `holds` has the bits of each clause on known values, and `gaps` those of each column. `losses`
    is actions by rows: the weighted cost beyond that of the row's best action.
    """

    clauses: Clauses
    holds: Bits
    gaps: Bits
    mass: Floats
    losses: Floats

    @classmethod
    def of(cls, clauses: Clauses, problem: Problem) -> "Rows":
        places = [problem.schema.index(name) for name in clauses.names]
        problem = _sampled(problem, places)
        cases, distinct = problem.cases, {tests: n for n, tests in enumerate(clauses.conditions)}
        gaps = [cases.gaps(place) for place in places]
        holds = [
            np.logical_and.reduce([~gaps[clauses.column[n]], *(t.holds(cases) for t in tests)])
            for tests, n in distinct.items()
        ]
        table = np.array([*holds, *gaps])
        keys = np.packbits(np.ascontiguousarray(table.T), axis=1)
        _, firsts, groups = np.unique(
            keys.view(f"V{keys.shape[1]}").ravel(), return_index=True, return_inverse=True
        )
        size = -(-len(firsts) // 64) * 64
        bits = pack(
            np.ascontiguousarray(np.pad(table[:, firsts], [(0, 0), (0, -len(firsts) % 64)]))
        )
        lost = regrets(problem.costs.losses(problem.labels, problem.amounts)).T * problem.mass
        losses = np.array([np.bincount(groups, action, size) for action in lost])
        lines = {tests: line for line, tests in enumerate(distinct)}
        own = bits[[lines[tests] for tests in clauses.conditions]], bits[len(distinct) :]
        return cls(
            clauses,
            *own,
            np.bincount(groups, problem.mass, size).astype(float),
            losses.astype(float),
        )

    @property
    def constants(self) -> Floats:
        """What each action loses per case, if it is taken for every case."""
        return self.losses.sum(axis=1) / self.mass.sum()

    def blanked(self, column: int, flags: Mask) -> Blanked:
        """Real gaps weigh as they are, and all the other rows as `HANDFUL` cases."""
        from policies.loop.revisions.blanking.kernels import firing

        clauses, others = self.clauses, len(self.clauses.names) - 1
        affordable = _MOST_CELLS // (len(clauses.rules.rules) * len(self.mass)) - 1
        groups = min(max(affordable, 2), _MOST_GROUPS)
        copies = 1 + (np.arange(others + 1) - (np.arange(others + 1) > column)) % groups
        copies[column] = -1
        real = unpack(self.gaps[column])
        imagined = ~real * (HANDFUL / (self.mass[~real].sum() or 1))
        scale = [real + imagined, *[_SECOND_GAP * imagined] * min(others, groups)]
        shape = len(clauses.rules.rules), len(scale), self.gaps.shape[1]
        fires = np.full(shape, pack(self.mass > 0))
        firing(fires, self.holds, self.gaps, clauses.rule, clauses.column, flags, copies)
        return Blanked(fires.reshape(len(fires), -1), self.losses, np.concatenate(scale))


def _sampled(problem: Problem, places: Sequence[int]) -> Problem:
    """A reweighted sample of a large table, which keeps rare classes and rare gaps whole."""
    if len(problem) <= _MOST_ROWS:
        return problem
    sizes = np.maximum(np.bincount(problem.labels), 1)
    chances = (_MOST_ROWS / len(sizes) / sizes)[problem.labels]
    for rows in (np.flatnonzero(problem.cases.gaps(place)) for place in places):
        chances[rows] = np.maximum(chances[rows], _MOST_ROWS / len(places) / max(len(rows), 1))
    kept = np.random.default_rng(0).random(len(problem)) < chances
    sample = problem.take(kept)
    return attrs.evolve(sample, weights=sample.mass / np.minimum(chances[kept], 1))
