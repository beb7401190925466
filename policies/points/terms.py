"""What holds for every card of one loop: its binned rows, its direction and its locked lines."""

import math
from typing import Any

import attrs

from evaluators import Problem
from policies.auto.table import Table, table_of
from policies.loop.guarantees import RISING, Guarantees
from policies.loop.learning import Context
from policies.points.start import Start, losses_of
from rulelearn import Scorecard


@attrs.frozen(eq=False)
class Terms:
    """`blank` is a card without lines, which has the direction and the losses of them all.

    With `own_costs`, each row's costs decide in place of cut-offs.
    """

    table: Table
    start: Start
    blank: Scorecard
    own_costs: bool
    room: float  # for conditions, beside the locked ones

    @property
    def toward(self) -> int:
        return 0 if self.blank.by_class else self.blank.classes.index(self.blank.toward)


def terms_of(bias: Any, context: Context) -> Terms:
    table = table_of(bias, context)
    key = Terms, table, bias.start, bias.toward
    if key not in context.shared:
        context.shared[key] = _terms(bias, table, context)
    return context.shared[key]


def _terms(bias: Any, table: Table, context: Context) -> Terms:
    whole, start = context.stakes.problem, Start.of(bias.start, bias.toward, context.whole)
    bias.guarantees.check(start.locked, whole)
    blank = attrs.evolve(start.locked, lines=(), losses=losses_of(whole))
    room = math.inf if bias.size is None else bias.size - start.locked.size
    return Terms(table, start, blank, decides_by_row(whole, bias.guarantees), room)


def decides_by_row(problem: Problem, promised: Guarantees) -> bool:
    """Whether there are per-row costs, and a rise in their amounts cannot go against `monotone`."""
    costs, directions = problem.costs, promised.directions(problem)
    for name, rates in zip(costs.columns, costs.rates, strict=True):
        if name in directions:
            favoured = directions[name].index(RISING)
            best, worst = rates[:, [favoured]], rates[:, [1 - favoured]]
            if not ((best <= rates) & (rates <= worst)).all():
                return False
    return bool(costs.columns)
