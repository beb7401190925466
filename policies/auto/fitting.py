"""One call of `CostSearch`: settle a list on some rows, and write it as rules."""

import copy
from typing import Any, Protocol

import attrs
import numpy as np

from evaluators.outcome import cheapest
from policies.auto.search.lists import BoxRule, ListSearch
from policies.auto.sharpening import sharpened
from policies.auto.table import Shape, Table, table_of
from policies.loop.learning import Context, Fit
from rulelearn import Rule, RuleSet
from rulelearn.base import Floats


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


def fit_list(bias: Request, rng: np.random.Generator, context: Context) -> Fit:
    whole = table_of(bias, context)
    if whole not in context.cache:
        context.cache[whole] = whole.part(context.rows), []
    table, path = context.cache[whole]
    if not len(table.rows):
        problem = context.stakes.problem
        default = problem.actions[cheapest(problem.totals @ problem.matrix)]
        return Fit(table.locked.with_default(default), notes=Notes(()))
    unseen = None
    if bias.method == "imitation" and table.teachable:
        from policies.auto.imitation import imitated  # loads scikit-learn's forests

        search, unseen = imitated(table, rng)
    elif context.judged or bias.method == "direct":
        start = context.judged.notes.rules if context.judged else table.settings.start
        search = ListSearch(attrs.evolve(table.settings, start=start), table.sample)
        search.settle(bias.charge)
    else:
        search = _along(path, table, whole.charges, bias.charge)
    rules = _written(table, search, context.final, sharpen=unseen is None)
    notes = Notes(tuple(search.rules), unseen)
    return Fit(
        rules.with_rules([*table.locked.rules, *rules.rules]), {"charge": search.charge}, notes
    )


def _along(path: list[ListSearch], table: Table, charges: list[float], charge: float) -> ListSearch:
    """A list settled at each of the higher `charges` in turn, and then at `charge`.

    `path` keeps those lists for later calls, so the result never depends on the order of calls.
    """

    def settled(steps: int, charge: float) -> ListSearch:
        search = copy.copy(path[steps - 1]) if steps else ListSearch(table.settings, table.sample)
        search.settle(charge)
        return search

    higher = [one for one in charges if one >= charge]
    for steps in range(len(path), len(higher)):
        path.append(settled(steps, higher[steps]))
    return path[len(higher) - 1] if charge in higher else settled(len(higher), charge)


def _written(table: Table, search: ListSearch, final: bool, *, sharpen: bool) -> RuleSet:
    """The list in the user's terms. Only a `final` one gets exact thresholds and certainties.

    A rule's certainty is the corrected share of the rows it decides for which it acts best.
    """
    problem, sample = table.problem, table.sample
    ordered = sample.billing.in_order if sample.billing else tuple
    conditions, actions = table.settings.space.conditions, problem.actions
    listed = [Rule(conditions(ordered(box)), actions[action]) for box, action in search.rules]
    rules = RuleSet(listed, actions[search.default], actions)
    if not final:
        return rules
    if sharpen and sample.billing is None:
        rules = sharpened(rules, problem.cases, sample.weights, sample.losses)
    deciders, size = rules.decide(problem.cases), len(rules.verdicts)
    best = sample.losses[rules.verdicts[deciders], sample.everyone] <= sample.losses.min(axis=0)
    right, cases = (np.bincount(deciders, w, size) for w in (sample.weights * best, sample.weights))
    sure = np.round(np.maximum(right - 0.5, 0) / np.maximum(cases, 1), 6)
    return rules.with_rules(attrs.evolve(r, certainty=sure[n]) for n, r in enumerate(rules.rules))
