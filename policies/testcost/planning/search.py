"""Which questions to try: at each place the most promising, each completed greedily.

This is rollout. The best of them is then improved in the same way, branch by branch. Whatever is
tried stays in the graph, so the answer may combine parts of several rollouts.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import attrs
import numpy as np

from policies.testcost.planning import kernels
from policies.testcost.planning.bills import Bills
from policies.testcost.planning.graph import Graph, Place, Question
from policies.testcost.planning.kernels import CASES, FIRST, WEIGHT
from rulelearn.base import Array, Floats

_ANSWERS = 6  # the most that the search gives a question
_OPENINGS = 3  # first features improved on under delays, as a rollout orders no panel
_SLACK = 2  # questions that a branch may try beyond its share
_SCARCITY = 0.25  # of the constant's cost: what all the room is taken to be worth, in a rollout
_PANELS, _PARTNERS = 3, 6  # delayed tests that get a panel at a place, and tests tried for each
_DEEPEST = 40
_EXTRA = np.arange(_ANSWERS + 1) - 2


@attrs.define(eq=False)
class _Survey:
    """A place's `cells`, and the `groups` that tell most of the class for each number of answers.

    By features and numbers of answers: `promise` is the share of the risk that matches that
    information, and `worth` is promise for money. By features: the `outlay`, and what is `saved`
    beyond it by deciding right after. `lead` is the question that a rollout takes.
    """

    cells: Floats
    groups: Array
    promise: Floats
    worth: Floats
    outlay: Floats
    saved: Floats
    lead: Question | None = None


def searched(
    bills: Bills, size: int, least: float, charge: float, luck: float = 0.0, width: int = 6
) -> Graph:
    """A graph with the cheap trees of up to `size` questions. An answer needs `least` real cases.

    A question must save the share `charge` of a greedy tree's cost, and `luck` of the constant's.
    `width` features are tried at each place.
    """
    risk = bills.rows.risk(bills.rows.sums.sum(axis=0))
    graph = Graph(bills, size, least, (charge + luck) * risk)
    if risk > 0 and size and len(bills.rows.places):
        graph = Graph(
            bills, size, least, charge * _Search(graph, width).greedy_cost() + luck * risk
        )
        _Search(graph, width).improve(graph.root, size, 0)
    return graph


@attrs.frozen(eq=False)
class _Search:
    graph: Graph
    width: int
    _surveys: dict[Place, _Survey | None] = attrs.field(factory=dict)

    def greedy_cost(self) -> float:
        graph, survey = self.graph, self._survey(self.graph.root)
        self._completed([survey.lead] if survey else [], graph.size)
        return float(graph.costs(graph.root)[-1])

    def improve(self, place: Place, room: int, depth: int) -> None:
        graph = self.graph
        if not room or depth == _DEEPEST or not (survey := self._survey(place)):
            return
        features = _promising(survey)[: self.width]
        openings = [self._asked(place, survey, feature) for feature in features]
        tried = self._completed([*openings, *self._by_price(place, survey)], room)
        for question in tried[:2]:
            counts = range(2, min(len(question.masks) + 2, _ANSWERS) + 1)
            self._completed([self._asked(place, survey, question.feature, n) for n in counts], room)
        tests = graph.rows.places.tolist()
        delayed = [f for f in features if graph.bills.waits(place.bought, tests[f])]
        for feature in delayed[:_PANELS]:
            self._panels(place, survey, feature, [tests[f] for f in features], room)
        ranked = sorted(place.questions.values(), key=lambda question: graph.cost(question, room))
        leaders: dict[int, Question] = {}
        for question in ranked:
            leaders.setdefault(question.feature, question)
        several = not depth and graph.bills.tariff.delayed.any()
        for question in list(leaders.values())[: _OPENINGS if several else 1]:
            shares = graph.shares(question, room)
            more = max(_SLACK, (room - 1 - sum(shares)) // 2)
            for branch, share in zip(question.branches, shares, strict=True):
                self.improve(branch, min(share + more, room - 1), depth + 1)

    def _completed(self, questions: Iterable[Question | None], room: int) -> list[Question]:
        """The questions from the cheapest, once each has a greedy tree below it."""
        allowed = [question for question in questions if question]
        for question in allowed:
            self._roll_out(question, room)
        return sorted(allowed, key=lambda question: self.graph.cost(question, room))

    def _roll_out(self, question: Question, room: int) -> None:
        """Wherever the most is at risk, ask what is worth most, until the room is used up."""
        heap: list[tuple[float, int, int, Place]] = []
        numbers, left = count(), room + 1

        def offer(places: Sequence[Place], depth: int) -> None:
            for one in places if depth < min(room, _DEEPEST) else ():
                stake = round(one.risk / self.graph.root.risk, 10)
                heapq.heappush(heap, (-stake, next(numbers), depth, one))

        offer(question.branches, 1)
        while heap and left:
            *_, depth, place = heapq.heappop(heap)
            if survey := self._survey(place):
                left -= 1
                offer(survey.lead.branches if survey.lead else (), depth + 1)

    def _panels(
        self, place: Place, survey: _Survey, feature: int, tests: list[int], room: int
    ) -> None:
        """A delayed test ends the buying, so other tests may join its order.

        Each is added if that pays. The most promising are also tried together.
        """
        graph, own = self.graph, self.graph.rows.places[feature]
        others = graph.bills.due(place.bought, tests) - {own}
        panel: list[int] = []
        best = self._completed([self._asked(place, survey, feature)], room)
        partners = [test for test in dict.fromkeys(tests) if test in others][:_PARTNERS]
        for test in partners:
            wider = self._asked(place, survey, feature, panel=[*panel, test])
            if wider and (best := self._completed([*best[:1], wider], room))[0] is wider:
                panel.append(test)
        together = (partners[:size] for size in range(2, len(partners) + 1))
        self._completed([self._asked(place, survey, feature, panel=one) for one in together], room)

    def _by_price(self, place: Place, survey: _Survey) -> Iterator[Question | None]:
        """Questions that tell what a later test will cost, even if nothing of the class."""
        rows = self.graph.rows
        for feature in range(len(rows.places) * self.graph.bills.tariff.conditional):
            if (tiers := self.graph.bills.tiers(feature)) is None:
                continue
            cells = survey.cells[self._span(feature)]
            filled = FIRST + np.flatnonzero(cells[FIRST:, WEIGHT])
            runs = np.cumsum(np.diff(tiers[filled], prepend=-1) != 0)
            kinds = runs if rows.features.layout[1][feature] else tiers[filled]
            groups = np.full(len(cells), -1, dtype=np.int8)
            groups[filled] = np.unique(kinds, return_inverse=True)[1]
            if groups.max() > 0:
                yield self.graph.ask(place, feature, cells, groups)

    def _span(self, feature: int) -> slice:
        return slice(*self.graph.rows.starts[feature : feature + 2])

    def _asked(
        self,
        place: Place,
        survey: _Survey,
        feature: int,
        answers: int | None = None,
        panel: Sequence[int] = (),
    ) -> Question | None:
        answers, span = answers or int(survey.worth[feature].argmax()), self._span(feature)
        if not np.isfinite(survey.promise[feature, answers]):
            return None
        return self.graph.ask(
            place, feature, survey.cells[span], survey.groups[answers, span], panel
        )

    def _survey(self, place: Place) -> _Survey | None:
        if place not in self._surveys:
            self._surveys[place] = self._surveyed(place)
        return self._surveys[place]

    def _surveyed(self, place: Place) -> _Survey | None:
        """None if no question could pay. It adds the best last question, and the `lead`."""
        graph, rows = self.graph, self.graph.rows
        if place.risk <= graph.charge or place.sums[CASES] < 2 * graph.least:
            return None
        members, unit = graph.members(place), graph.root.risk
        outlay = graph.bills.outlays(place.bought, members, place.sums[WEIGHT])[rows.places]
        if not (wanted := outlay + graph.charge < place.risk).any():
            return None
        cells = kernels.count(rows.bins, rows.sums, members, rows.starts)
        layout, limits = (rows.starts, rows.features.layout[1], wanted), (graph.least, _ANSWERS)
        saved, endings, _ = kernels.groupings(cells, layout, rows.regret, True, *limits)
        saved = np.round(
            (saved - outlay[:, None] - np.outer(graph.answer_charges, _EXTRA)) / unit, 10
        )
        bits, groups, whole = kernels.groupings(cells, layout, rows.stakes, False, *limits)
        promise, outlay = np.round(bits * (place.risk / unit / (whole or 1)), 10), outlay / unit
        room = max(_SCARCITY / graph.size, graph.charge / unit) * (1 + _EXTRA.clip(0) / 2)
        worth = np.round(promise / (np.where(wanted, outlay, 0)[:, None] + room), 8)
        survey = _Survey(cells, groups, promise, worth, outlay, saved.max(axis=1))
        feature, answers = divmod(int(saved.argmax()), len(_EXTRA))
        if saved[feature, answers] > 0:
            span = self._span(feature)
            graph.ask(place, feature, cells[span], endings[answers, span])
        if worth.max() > 0:
            survey.lead = self._asked(place, survey, int(worth.max(axis=1).argmax()))
        return survey


def _promising(survey: _Survey) -> list[int]:
    """In turn, the best features by worth, by net promise, by their saving and by promise."""
    promise = survey.promise[np.arange(len(survey.worth)), survey.worth.argmax(axis=1)]
    scores = survey.worth.max(axis=1), np.round(promise - survey.outlay, 10), survey.saved, promise
    ranks = np.minimum.reduce([np.argsort(np.argsort(-one, kind="stable")) for one in scores])
    order = np.argsort(ranks, kind="stable")
    return order[np.isfinite(promise[order])].tolist()
