"""A loop's rows as `CostSearch` sees them: binned once, with the charges that suit their size."""

import math
from functools import cached_property
from typing import Protocol

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import regrets
from evaluators.sampled import as_sampled
from policies.auto.search.billing import Billing
from policies.auto.search.boxes import BoxSpace
from policies.auto.search.features import FIRST, Feature, FeatureSet
from policies.auto.search.lists import SearchSettings
from policies.auto.search.rows import BinnedRows
from policies.loop.critics.validation import too_few
from policies.loop.guarantees import RISING, UNTESTED, Guarantees
from policies.loop.learning import Context
from rulelearn import Condition, InputError, RuleSet, Vocabulary
from rulelearn.base import Bits, Codes

# Charges per condition, as shares of what a perfect model would save over the best constant.
_HIGHEST, _IMITATING, _LOWEST = 1 / 8, 1 / 64, 2e-5
_TEACHABLE = 20_000  # rows; on more, the labels alone do as well


class Shape(Protocol):
    """A bias, which may also have `max_rules`."""

    @property
    def max_conditions(self) -> int: ...
    @property
    def vocabulary(self) -> Vocabulary: ...
    @property
    def or_missing(self) -> bool: ...
    @property
    def guarantees(self) -> Guarantees: ...


@attrs.frozen(eq=False)
class Table:
    """The rows that the `locked` rules leave undecided, under the costs that the score implies.

    `rows` are their positions in the loop's whole problem. A fold has a `share` of their cases,
    by which charges and `min_cases` shrink.
    """

    locked: RuleSet
    rows: Codes
    problem: Problem
    sample: BinnedRows
    settings: SearchSettings
    share: float = 1.0

    def part(self, rows: Codes | None) -> "Table":
        """Those of them that are among some rows of the whole problem."""
        if rows is None:
            return self
        at = np.searchsorted(self.rows, rows[np.isin(rows, self.rows)])
        own = self.rows[at], self.problem.take(at), self.sample.take(at)
        share = float(own[2].cases.sum() / (self.sample.cases.sum() or 1))
        settings = attrs.evolve(self.settings, least=self.settings.least * share)
        return Table(self.locked, *own, settings, share)

    @property
    def tiny(self) -> bool:
        return too_few(self.problem)

    @cached_property
    def unit(self) -> float:
        """What the mildest mistake on one case loses."""
        lost = regrets(as_sampled(self.problem).matrix)
        return float(lost[lost > 0].min()) if lost.any() else 1.0

    def charges(self, method: str) -> list[float]:
        """From well above what chance can gain on so many rows, down to a part of one mistake."""
        regret, charges = max(self.sample.regret, 0.0), []
        lowest = max(0.2 * self.unit, _LOWEST * regret)
        charge = min(_HIGHEST * regret, math.sqrt(self.unit * regret))
        if method == "imitation":
            rivals = max(len(self.problem.classes) - 1, 1)  # a mistake's chance is split among them
            lowest, charge = max(lowest / (2 * rivals), _LOWEST * regret), _IMITATING * regret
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
        problem, settings = self.problem, self.settings
        several = 1 < int(np.count_nonzero(problem.totals)) <= len(problem.classes) <= 30
        room = min(settings.most, settings.size, len(settings.space.feature_set.features)) > 0
        return several and room and not self.tiny and len(problem) < _TEACHABLE

    @property
    def many_values(self) -> bool:
        """Whether an attribute takes several features. Each of its values may save little."""
        features = self.settings.space.feature_set.features
        return len({feature.place for feature in features}) < len(features)


def table_of(bias: Shape, context: Context) -> Table:
    """The table of all the loop's rows, made once for each shape of list."""
    limits = getattr(bias, "max_rules", None), bias.max_conditions, bias.guarantees
    key = Table, limits, bias.vocabulary, bias.or_missing
    if key not in context.shared:
        context.shared[key] = _table(bias, context)
    return context.shared[key]


def _table(bias: Shape, context: Context) -> Table:
    whole = context.stakes.problem
    given = RuleSet(context.start, whole.actions[0], whole.actions)
    locked = given.with_rules(rule for rule in given.rules if rule.locked)
    promised = bias.guarantees
    max_rules = getattr(bias, "max_rules", None)
    most = (math.inf if max_rules is None else max_rules) - len(locked.rules)
    if most < 0:
        raise InputError(f"{len(locked.rules)} rules are locked, but max_rules is {max_rules}")
    promised.check(locked, whole)
    rows = np.flatnonzero(locked.decide(whole.cases) == len(locked.rules))
    problem = whole.take(rows) if locked.rules else whole
    missing = bias.vocabulary.missing and not whole.tariff.for_sale.any()
    vocabulary = attrs.evolve(bias.vocabulary, missing=missing)
    features = FeatureSet.of(problem if len(rows) else whole, vocabulary, bias.or_missing)
    space = BoxSpace(features, bias.max_conditions, _needs(features, promised, whole))
    guesses = [
        (box, int(action))
        for rule, action in zip(given.rules, given.verdicts, strict=False)
        if not rule.locked and (box := space.box(rule.conditions)) and space.permits(box, action)
    ]
    losses = problem.costs.losses(problem.labels, problem.amounts).T * problem.mass
    billed = context.hidden * context.stakes.tests
    billing = Billing.of(features, whole, context.hidden, billed) if billed else None
    bins = features.binned(problem.cases)
    mass, cases = problem.mass.astype(float), problem.observed.astype(float)
    sample = BinnedRows(bins, mass, np.ascontiguousarray(losses), cases, billing)
    size = math.inf if promised.size is None else promised.size
    size -= locked.size
    limits = most, size, float(promised.min_cases or 0)
    settings = SearchSettings(space, *limits, *_widths(bins.shape), tuple(guesses))
    lightest = float(problem.case_weights.min())
    return Table(locked, rows, problem, sample, attrs.evolve(settings, lightest=lightest))


def _needs(features: FeatureSet, promised: Guarantees, problem: Problem) -> Bits:
    """Actions by features: the bins that a condition must hold for a list to be monotone."""
    needs = np.zeros((len(problem.actions), len(features.features)), dtype=np.uint64)
    directions = promised.directions(problem)
    for place, feature in enumerate(features.features):
        for action, direction in enumerate(directions.get(feature.attribute.name, ())):
            needs[action, place] = _needed(feature, direction)
    return needs


def _needed(feature: Feature, direction: int) -> int:
    impossible, rising = 2**64 - 1, direction == RISING
    if direction == UNTESTED:
        return impossible
    if feature.attribute.ordered:
        return 1 << (feature.size - 1 if rising else FIRST)
    return feature.mask(Condition(feature.attribute.name, "=", rising)) or impossible


def _widths(shape: tuple[int, ...]) -> tuple[int, int]:
    """The beam's usual width, and that of its first step when the search is stuck.

    Attributes that matter only in pairs look alike until the second step. Each width is held to a
    fixed amount of work, so that time grows in step with the table.
    """
    cells = max(shape[1], 1) * (shape[0] + 200)
    width = int(np.clip(1e5 / cells, 4, 16))
    return width, int(np.clip(2e6 / cells, width, max(2 * shape[1], width)))
