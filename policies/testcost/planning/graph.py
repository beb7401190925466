"""The questions tried so far, and the cheapest tree of each size that they allow.

Paths that know and have paid the same share one place, so the trees form an AND/OR graph.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from typing import Any

import attrs
import numpy as np

from evaluators.outcome import cheapest
from policies.testcost.planning import kernels
from policies.testcost.planning.bills import Bills, Bought, Box
from policies.testcost.planning.kernels import CASES, WEIGHT
from rulelearn.base import Array, Codes, Floats

# The charge for each answer past two, in questions. A further interval is often a slice of noise.
_SET, _INTERVAL = 0.1, 1.0


@attrs.define(eq=False)
class Question:
    """A feature, with a mask of bins and a branch for each answer.

    `toll` is its price and its charge, and what the rows that have no answer lose.
    """

    feature: int
    masks: list[int]
    toll: float
    branches: list["Place"]


@attrs.define(eq=False)
class Place:
    """The rows that some answers lead to. `risk` is what deciding there costs.

    `costs` has the least cost with at most 0, 1, 2... questions, and is None while out of date.
    """

    box: Box
    bought: Bought
    sums: Floats
    risk: float
    origin: tuple["Place", int] | None = None  # a parent, and the feature that it asked
    rows: Codes | None = None
    questions: dict[Any, Question] = attrs.field(factory=dict)
    parents: list["Place"] = attrs.field(factory=list)
    costs: Floats | None = None


class Graph:
    """For trees of up to `size` questions, each of which must save `charge`.

    An answer needs `least` real cases.
    """

    def __init__(self, bills: Bills, size: int, least: float, charge: float) -> None:
        self.rows, self.bills = bills.rows, bills
        self.size, self.least, self.charge = size, least, charge
        self.answer_charges = charge * np.where(self.rows.features.layout[1], _INTERVAL, _SET)
        sums, everyone = self.rows.sums.sum(axis=0), np.arange(len(self.rows.bins))
        self.root = Place({}, Bought(), sums, self.rows.risk(sums), rows=everyone)
        self._places: dict[Any, Place] = {}

    def members(self, place: Place) -> Codes:
        """The positions of a place's rows."""
        if place.rows is None:
            parent, feature = place.origin or (self.root, 0)
            mask = np.uint64(place.box[feature])
            place.rows = kernels.within(self.rows.bins, self.members(parent), feature, mask)
        return place.rows

    def ask(
        self, place: Place, feature: int, cells: Floats, groups: Array, panel: Sequence[int] = ()
    ) -> Question | None:
        """Add a question, from the feature's `cells` there and their grouping, if it is allowed.

        The attributes of a `panel` are ordered with it.
        """
        rows, tests = self.rows, [int(self.rows.places[feature]), *panel]
        if (key := (feature, groups.tobytes(), *panel)) in place.questions:
            return place.questions[key]
        allowed = np.uint64(place.box.get(feature, rows.every(feature)))
        masks, sums = kernels.divide(cells, groups, rows.features.layout[1][feature], allowed)
        bought = self.bills.after(place.bought, tests, place.box)
        if bought is None or sums[:-1, CASES].min() < self.least:
            return None
        losses = sums @ rows.regret
        toll = self.bills.order(place.bought, tests, self.members(place), place.sums[WEIGHT])
        toll += self.charge + float(self.answer_charges[feature]) * (len(masks) - 2)
        if sums[-1, WEIGHT]:
            toll += losses[-1, rows.action(place.sums)]
        branches = []
        for mask, own, risk in zip(masks.tolist(), sums, losses.min(axis=1).tolist(), strict=False):
            box = {**place.box, feature: mask}
            if (name := (frozenset(box.items()), bought)) not in self._places:
                self._places[name] = Place(box, bought, own, risk, (place, feature))
            branches.append(self._places[name])
            branches[-1].parents.append(place)
        place.questions[key] = Question(feature, masks.tolist(), toll, branches)
        stale = [place]
        while stale:
            if (one := stale.pop()).costs is not None:
                one.costs = None
                stale += one.parents
        return place.questions[key]

    def costs(self, place: Place) -> Floats:
        if place.costs is None:
            costs = np.full(self.size + 1, place.risk)
            for question in place.questions.values():
                np.minimum(costs[1:], self._after(question)[:-1], out=costs[1:])
            place.costs = costs
        return place.costs

    def _after(self, question: Question) -> Floats:
        """A question's least cost for each number of questions below it."""
        return reduce(kernels.shared, map(self.costs, question.branches)) + question.toll

    def cost(self, question: Question, room: int) -> float:
        """The least cost of a tree of at most `room` questions that opens with this one.

        It is a share of the constant's, and rounded, so that a tie stays one in any currency.
        """
        return round(float(self._after(question)[room - 1]) / self.root.risk, 10)

    def best(self, place: Place, room: int) -> Question | None:
        """The first question of the cheapest tree, unless deciding at once is as cheap."""
        if not room or not cheapest(self.costs(place)[[0, room]]):
            return None
        return min(place.questions.values(), key=lambda question: self.cost(question, room))

    def shares(self, question: Question, room: int) -> list[int]:
        """The questions that each branch gets in that tree."""
        curves = list(map(self.costs, question.branches))
        heads = list(accumulate(curves, kernels.shared))
        left, shares = int(cheapest(heads.pop()[:room])), []
        for head, own in zip(heads[::-1], curves[::-1], strict=False):
            shares.append(int(cheapest(own[: left + 1] + head[left::-1])))
            left -= shares[-1]
        return [left, *shares[::-1]]
