"""A loop's rows as `CostSearch` sees them: binned once, with the charges that suit their size."""

import math
from functools import cached_property
from typing import Protocol

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import regrets
from policies.auto.search.billing import Billing
from policies.auto.search.boxes import BoxSpace
from policies.auto.search.features import FeatureSet
from policies.auto.search.lists import BinnedRows, SearchSettings
from policies.loop.critics.validation import SMALL, TOO_FEW, too_few
from policies.loop.learning import Context
from rulelearn import InputError, RuleSet, Vocabulary
from rulelearn.base import Codes

# Charges per condition, as shares of what a perfect model would save over the best constant.
_HIGHEST, _LOWEST = 1 / 8, 1e-4


class Shape(Protocol):
    @property
    def max_rules(self) -> int: ...
    @property
    def max_conditions(self) -> int: ...
    @property
    def vocabulary(self) -> Vocabulary: ...


@attrs.frozen(eq=False)
class Table:
    """The rows that the `locked` rules leave undecided, under the costs that the score implies.

    `rows` are their positions in the loop's whole problem.
    """

    locked: RuleSet
    rows: Codes
    problem: Problem
    sample: BinnedRows
    settings: SearchSettings

    def part(self, rows: Codes | None) -> "Table":
        """Those of them that are among some rows of the whole problem."""
        if rows is None:
            return self
        at = np.searchsorted(self.rows, rows[np.isin(rows, self.rows)])
        own = self.rows[at], self.problem.take(at), self.sample.take(at)
        return Table(self.locked, *own, self.settings)

    @property
    def tiny(self) -> bool:
        return too_few(self.problem)

    @cached_property
    def unit(self) -> float:
        """What the mildest mistake on one case loses."""
        lost = regrets(self.problem.matrix)
        return float(lost[lost > 0].min()) if lost.any() else 1.0

    @cached_property
    def charges(self) -> list[float]:
        """From well above what chance can gain on so many rows, down to a part of one mistake."""
        regret, charges = max(self.sample.regret, 0.0), []
        lowest = max(0.2 * self.unit, _LOWEST * regret)
        charge = min(_HIGHEST * regret, math.sqrt(self.unit * regret))
        while charge > lowest * 1.001:
            charges.append(charge)
            charge /= 2
        return [*charges, lowest]

    @property
    def direct_charge(self) -> float:
        """Lower if the rows show most combinations of values, leaving little to generalise to."""
        bins = self.sample.bins
        combinations = math.prod(len(np.unique(column)) for column in bins.T)
        complete = bins.shape[1] > 1 and combinations <= 2 * len(np.unique(bins, axis=0))
        return self.unit * (0.2 if complete else 0.75)

    @property
    def teachable(self) -> bool:
        """Whether a smooth model can be fitted, and might help."""
        problem, features = self.problem, self.settings.space.feature_set.features
        columns = sum(2 if feature.attribute.ordered else feature.size for feature in features)
        several = 1 < int(np.count_nonzero(problem.totals)) == len(problem.classes) <= 30
        fitting = not self.tiny and len(problem) <= SMALL and 0 < columns <= 4_000
        return several and fitting and self.settings.most > 0


def table_of(bias: Shape, context: Context) -> Table:
    """The table of all the loop's rows, made once for each shape of list."""
    key = Table, bias.max_rules, bias.max_conditions, bias.vocabulary
    if key not in context.shared:
        context.shared[key] = _table(bias, context)
    return context.shared[key]


def _table(bias: Shape, context: Context) -> Table:
    whole = context.stakes.problem
    given = RuleSet(context.start, whole.actions[0], whole.actions)
    locked = given.with_rules(rule for rule in given.rules if rule.locked)
    if (most := bias.max_rules - len(locked.rules)) < 0:
        raise InputError(f"{len(locked.rules)} rules are locked, but max_rules is {bias.max_rules}")
    rows = np.flatnonzero(locked.decide(whole.cases) == len(locked.rules))
    problem = whole.take(rows) if locked.rules else whole
    missing = bias.vocabulary.missing and not whole.tariff.for_sale.any()
    vocabulary = attrs.evolve(bias.vocabulary, missing=missing)
    features = FeatureSet.of(problem if len(rows) else whole, vocabulary)
    space = BoxSpace(features, bias.max_conditions)
    guesses = [
        (box, int(action))
        for rule, action in zip(given.rules, given.verdicts, strict=False)
        if not rule.locked and (box := space.box(rule.conditions))
    ]
    losses = problem.costs.losses(problem.labels, problem.amounts).T * problem.mass
    billed = context.hidden * context.stakes.tests
    billing = Billing(features, whole.tariff, billed) if billed else None
    bins = features.binned(problem.cases)
    sample = BinnedRows(bins, problem.mass, np.ascontiguousarray(losses), billing)
    settings = SearchSettings(space, most, _widths(problem, space), tuple(guesses))
    return Table(locked, rows, problem, sample, settings)


def _widths(problem: Problem, space: BoxSpace) -> tuple[int, ...]:
    """Beams as wide as the table's size affords.

    The first is widest, because attributes that matter only in pairs look alike until then.
    """
    features = len(space.feature_set.features)
    cells = max(features, 1) * max(min(problem.totals.sum(), max(len(problem), TOO_FEW)), 1)
    width = int(np.clip(3e5 / cells, 6, 40))
    first = int(np.clip(3e7 / cells, width, max(2 * features, width)))
    return (first, *[width] * space.longest)[: space.longest - 1]
