"""The model behind `adaptive`: an average of mixtures of naive Bayes states."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import attrs
import numpy as np

from evaluators import Offer
from evaluators.costs.preparing import buyable
from evaluators.outcome import cheapest, regrets
from policies.testcost.adaptive.model import lookahead
from policies.testcost.adaptive.model.beliefs import States
from policies.testcost.adaptive.model.member import Binning, Member
from policies.testcost.adaptive.model.opening import Opening
from policies.testcost.bayes import evidence
from policies.testcost.bayes.evidence import Matrix
from rulelearn import Cases, InputError, released
from rulelearn.base import Codes, Floats, Label, Mask, checks, printable, quoted
from rulelearn.data import Schema

MAX_DEPTH = 12
_SLIGHT = 1e-3  # the share of a bin below which a price is not planned for


@released.with_later_fields
@attrs.frozen
class Mixture:
    """Members whose class probabilities are averaged with fixed `weights`.

    It may buy the attributes at `tests`, which every member models, and plans `depth` tests ahead.
    `influence` says how far each of those moves the probabilities of a partly known case. A case
    follows any `opening` as far as that goes.
    """

    binning: Binning = attrs.field(repr=False)
    members: tuple[Member, ...] = attrs.field(converter=checks.as_tuple)
    weights: tuple[float, ...] = attrs.field(converter=checks.as_tuple)
    tests: tuple[int, ...] = attrs.field(converter=checks.as_tuple)
    influence: tuple[float, ...] = attrs.field(converter=checks.as_tuple, repr=False)
    matrix: Matrix = attrs.field(converter=evidence.as_matrix)
    depth: int = attrs.field(validator=[checks.whole(1), checks.number(1, MAX_DEPTH)])
    opening: Opening | None = attrs.field(default=None, metadata=released.OPTIONAL, repr=False)

    def __attrs_post_init__(self) -> None:
        if len(self.weights) != len(self.members) or len(self.influence) != len(self.tests):
            raise InputError("each member needs a weight, and each test an influence")
        evidence.check_chances(np.array(self.weights))
        if len(set(self.tests)) < len(self.tests) or not all(0 <= x <= 1 for x in self.influence):
            raise InputError("tests must be distinct, with influences from 0 to 1")
        sizes = dict(enumerate(self.binning.sizes))
        for member in self.members:
            fits = [sizes.get(place) for place in member.places] == list(member.sizes)
            if not fits or not set(self.tests) <= set(member.places):
                raise InputError(f"the tables of {member.name!r} do not match the attributes")
            if max(member.labels) >= len(self.matrix):
                raise InputError(f"{member.name!r} has a state of an unknown class")

    @cached_property
    def _order(self) -> Codes:
        return np.argsort(np.concatenate([m.labels for m in self.members]), kind="stable")

    @cached_property
    def _states(self) -> States:
        return States(
            labels=np.concatenate([member.labels for member in self.members])[self._order],
            table=np.vstack([member.columns(self.tests) for member in self.members])[self._order],
            sizes=np.array([self.binning.sizes[place] for place in self.tests]),
            regrets=regrets(self.matrix),
            relevance=np.array(self.influence),
        )

    @property
    def n_parameters(self) -> float:
        """Roughly how many chances were free to follow the training rows: one for each bin in each
        class, and one for each state of an average member.
        """
        states = np.dot(self.weights, [len(member.labels) for member in self.members])
        return sum(self.binning.sizes) * len(self.matrix) + float(states)

    def _beliefs(self, bins: Codes) -> Floats:
        pairs = zip(self.weights, self.members, strict=True)
        return np.hstack([weight * m.beliefs(bins) for weight, m in pairs])[:, self._order]

    def _blocks(self, size: int, nodes: int = 1) -> Iterator[slice]:
        states, bins = self._states.table.shape
        return evidence.blocks(size, nodes * max(states, bins * len(self.matrix[0])))

    def proba(self, cases: Cases) -> Floats:
        bins, pairs = self.binning.bins(cases), zip(self.weights, self.members, strict=True)
        return np.sum([weight * m.proba(bins, len(self.matrix)) for weight, m in pairs], 0)

    def predict(self, cases: Cases) -> Codes:
        return cheapest(self.proba(cases) @ regrets(self.matrix))

    def savings(self, cases: Cases, offer: Offer) -> Floats:
        """What each test on offer saves alone. A plan may start with one that saves nothing."""
        bins, gains = self.binning.bins(cases), np.zeros(offer.wanting.shape)
        for block in self._blocks(len(cases)) if self.tests else ():
            gains[block, self.tests] = self._states.appraise(self._beliefs(bins[block])).gains
        return np.where(offer.wanting, gains, np.nan)

    def request(self, cases: Cases, offer: Offer) -> Mask:
        """The opening's next test; or the first test of the best plan, or the best batch."""
        if self.opening is None:
            return self._own_request(cases, offer)
        order = self.opening.request(cases, offer)
        if len(rest := np.flatnonzero(~order.any(axis=1))):
            order[rest] = self._own_request(cases.take(rest), offer.rows(rest))
        return order

    def _own_request(self, cases: Cases, offer: Offer) -> Mask:
        if not offer.can_prepare:
            return self._planned(self._states, cases, offer)
        tables = self._cells_by_bin(cases.schema, offer)
        order = self._planned(self._revealing(tables, offer), cases, offer)
        # Plans discount what comes later, and know only `tests`, so they can miss a sure bargain.
        unplanned = self.depth > 1 and not buyable(offer.tariff).keys() <= tables.keys()
        savings = self.savings(cases, offer) if unplanned else None
        return offer.prepared(order, savings=savings, chances=self._results(cases, tables, offer))

    def _cells_by_bin(self, schema: Schema, offer: Offer) -> dict[str, Floats]:
        """For each of `tests` that a price depends on: the bins of all tests, by its cells."""
        tables = {}
        for name, need in offer.tariff.needed.items():
            if (place := schema.index(name)) in self.tests:
                table = np.zeros((len(self._states.owners), len(need.cells)))
                bins = self._states.starts[self.tests.index(place)] + np.array(
                    self.binning.groups[place]
                )
                np.add.at(table, bins, need.by_bin(schema[name], self.binning.cuts[place]))
                tables[name] = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
        return tables

    def _revealing(self, tables: dict[str, Floats], offer: Offer) -> States:
        reveals = np.ones((len(self._states.owners), offer.tariff.given(()).size), dtype=bool)
        for name, table in tables.items():
            own = table.any(axis=1)
            reveals[own, offer.tariff.needed[name].span] = table[own] > _SLIGHT
        return attrs.evolve(self._states, reveals=reveals)

    def _results(self, cases: Cases, tables: dict[str, Floats], offer: Offer) -> dict[str, Floats]:
        """How each of those tests may turn out for each case."""
        bins, needs = self.binning.bins(cases), offer.tariff.needed
        chances = {name: np.empty((len(cases), len(needs[name].cells))) for name in tables}
        for block in self._blocks(len(cases)) if tables else ():
            beliefs = self._beliefs(bins[block])
            for name, table in tables.items():
                chances[name][block] = needs[name].given(beliefs, self._states.table @ table)
        return chances

    def _planned(self, states: States, cases: Cases, offer: Offer) -> Mask:
        """Like cases are planned once."""
        order, tests = np.zeros_like(offer.wanting), list(self.tests)
        bins, offer = self.binning.bins(cases), _narrowed(offer, tests)
        rows = np.flatnonzero(offer.available.any(axis=1))
        risk = (self.proba(cases.take(rows)) @ regrets(self.matrix)).min(axis=1)
        rows = rows[risk > lookahead.least_price(offer.rows(rows))]
        if len(rows):
            known = () if offer.possible is None else (offer.possible,)
            keys = np.column_stack([bins, offer.wanting, offer.bought, offer.purse, *known])[rows]
            _, firsts, copies = np.unique(keys, axis=0, return_index=True, return_inverse=True)
            plans = self._plans(states, bins[rows[firsts]], offer.rows(rows[firsts]))
            order[np.ix_(rows, tests)] = plans[copies.ravel()]
        return order

    def _plans(self, states: States, bins: Codes, offer: Offer) -> Mask:
        plan = lookahead.best_batch if offer.batch else lookahead.next_test
        blocks = (np.arange(len(bins))[b] for b in self._blocks(len(bins), lookahead.WIDTH))
        return np.vstack(
            [plan(states, self._beliefs(bins[b]), offer.rows(b), self.depth) for b in blocks]
        )

    def describe(self, schema: Schema, classes: Sequence[Label]) -> list[str]:
        """The members with their weights, and the attributes that matter most."""
        lines = [f"An average of Bayes models that plans up to {self.depth} tests ahead."]
        if self.opening:
            size = self.opening.tree.size
            lines.append(f"A case that has had no test first follows a tree of size {size}.")
        lines += ["", "weight  states  model"]
        for weight, member in zip(self.weights, self.members, strict=True):
            lines.append(f"{weight:6.1%}  {len(member.labels):6}  {printable(member.name)}")
        heading = "How far each attribute moves the class probabilities of a partly known case:"
        lines += ["", heading]
        ranked = sorted(zip(self.influence, self.tests, strict=True), key=lambda pair: -pair[0])
        return lines + [f"{shift:6.1%}  {quoted(schema.names[place])}" for shift, place in ranked]


def _narrowed(offer: Offer, tests: list[int]) -> Offer:
    """The offer of some tests alone. A discount earned by another test is not counted on."""
    tariff = offer.tariff.take(np.array(tests, dtype=int))
    wanting, bought = offer.wanting[:, tests], offer.bought[:, tests]
    return attrs.evolve(offer, tariff=tariff, wanting=wanting, bought=bought)
