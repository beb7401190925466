"""One call of `CostSearch`: settle a list on some rows, and write it as rules."""

import copy
from typing import Any, Protocol

import attrs
import numpy as np

from evaluators.outcome import cheapest
from policies.auto.imitation import lesson
from policies.auto.search.boxes import BoxRule
from policies.auto.search.lists import ListSearch, SearchSettings
from policies.auto.search.rows import BinnedRows
from policies.auto.table import Shape, Table, table_of
from policies.auto.writing import finished, written
from policies.loop.learning import Context, Fit
from rulelearn.base import Floats

_FEW = (5, 1)  # the fewest real rows behind an imitation's rule: with two classes, and with more


class Request(Shape, Protocol):
    @property
    def method(self) -> str: ...
    @property
    def charge(self) -> Any: ...


@attrs.frozen(eq=False)
class Notes:
    """A list's rules as boxes. For an imitation, also the teacher's out-of-sample probabilities
    for each of the table's rows.
    """

    rules: tuple[BoxRule, ...]
    unseen: Floats | None = None


@attrs.frozen(eq=False)
class _Path:
    """Lists on some rows, each settled from the last at the next of `charges`.

    They are kept for later calls, so that the result never depends on the order of calls.
    """

    settings: SearchSettings
    sample: BinnedRows
    charges: list[float]
    unseen: Floats | None = None
    _lists: list[ListSearch] = attrs.field(factory=list, init=False)

    def at(self, charge: float) -> ListSearch:
        higher = [one for one in self.charges if one >= charge]
        for steps in range(len(self._lists), len(higher)):
            self._lists.append(self._settled(steps, higher[steps]))
        if charge in higher:
            return self._lists[len(higher) - 1]
        return self._settled(len(higher), charge)

    def from_(self, start: tuple[BoxRule, ...], charge: float) -> ListSearch:
        search = ListSearch(attrs.evolve(self.settings, start=start), self.sample)
        search.settle(charge)
        return search

    def _settled(self, steps: int, charge: float) -> ListSearch:
        if not steps:
            return self.from_(self.settings.start, charge)
        search = copy.copy(self._lists[steps - 1])
        search.settle(charge)
        return search


def fit_list(bias: Request, rng: np.random.Generator, context: Context) -> Fit:
    whole = table_of(bias, context)
    if whole not in context.cache:
        context.cache[whole] = whole.part(context.rows), {}
    table, paths = context.cache[whole]
    if not len(table.rows):
        problem = context.stakes.problem
        default = problem.actions[cheapest(problem.totals @ problem.matrix)]
        return Fit(table.locked.with_default(default), notes=Notes(()))
    imitating = bias.method == "imitation" and table.teachable
    if imitating not in paths:
        paths[imitating] = _path(table, whole, imitating, rng)
    path, charge = paths[imitating], bias.charge * table.share
    if context.judged:
        search = path.from_(context.judged.notes.rules, charge)
    elif bias.method == "direct":
        search = path.from_(table.settings.start, charge)
    else:
        search = path.at(charge)
    rules = written(table, search.list)
    if context.final:
        rules = finished(table, rules, sharpen=not imitating)
    rules = rules.with_rules([*table.locked.rules, *rules.rules])
    return Fit(rules, notes=Notes(search.list.rules, path.unseen))


def _path(table: Table, whole: Table, imitating: bool, rng: np.random.Generator) -> _Path:
    charges = [one * table.share for one in whole.charges("imitation" if imitating else "labels")]
    if not imitating:
        return _Path(table.settings, table.sample, charges)
    taught = lesson(table, rng)
    few = _FEW[len(table.problem.classes) > 2] * float(table.sample.cases.min())
    least = max(table.settings.least, few)
    settings = attrs.evolve(table.settings, least=least, wide=0)
    return _Path(settings, taught.sample, charges, taught.unseen)
