"""What holds for every card of one loop: its binned rows, its direction and its locked lines."""

import math
from typing import Any

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import place_of
from policies.auto.table import Table, table_of
from policies.loop.guarantees import RISING, Guarantees
from policies.loop.learning import Context
from policies.points.start import Start, leading_class
from rulelearn import InputError, Scorecard
from rulelearn.scorecards import Cutoffs, Losses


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
        context.shared[key] = _terms(bias, table, context.stakes.problem)
    return context.shared[key]


def _terms(bias: Any, table: Table, whole: Problem) -> Terms:
    several, toward = len(whole.classes) > 2, leading_class(whole)
    if bias.toward is not None:
        if several:
            raise InputError(f"toward needs two classes, and this table has {len(whole.classes)}")
        toward = place_of(bias.toward, whole.classes, "class, for toward")
    blank = Scorecard(
        [],
        whole.classes,
        whole.actions,
        toward=None if several else whole.classes[toward],
        cutoffs=Cutoffs([], whole.actions[:1]),
        losses=losses_of(whole),
    )
    start = Start.of(bias.start, whole, toward)
    locked = blank.with_lines(start.locked)
    bias.guarantees.check(locked, whole)
    room = math.inf if bias.size is None else bias.size - locked.size
    return Terms(table, start, blank, decides_by_row(whole, bias.guarantees), room)


def losses_of(problem: Problem) -> Losses:
    costs = problem.costs
    typical = np.average(problem.amounts, 0, problem.weights) if costs.columns else ()
    return Losses(costs.fixed, costs.columns, costs.rates, typical)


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
