"""The naive Bayes model of Yang et al. (2006), and its three ways to buy tests."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from scipy.special import softmax

from evaluators import Offer
from evaluators.outcome import cheapest, regrets
from policies.testcost.bayes import evidence
from policies.testcost.bayes.evidence import NOISE, Matrix
from policies.testcost.bayes.knapsack import knapsack
from rulelearn import Cases, InputError
from rulelearn.base import Codes, Floats, Label, Mask, checks, quoted
from rulelearn.data import Schema
from rulelearn.data.bins import Cuts, binned

_LEAST = 1e-300  # stands for a chance of 0, so that impossible results still rank the classes
BUYING = {
    "useful": "buys a test when its expected saving is above its price",
    "nothing": "never buys a test",
    "everything": "buys every missing value that it can",
}


def _matrices(tables: Any) -> tuple[Matrix, ...]:
    return tuple(map(evidence.as_matrix, tables))


@attrs.frozen
class NaiveBayes:
    """Class priors, and for each attribute a bins-by-classes table of likelihoods.

    It takes the action of least expected cost under `matrix`, classes by actions. Gaps and unseen
    values are left out of the product. `cuts` bin the ordered attributes.
    """

    priors: tuple[float, ...] = attrs.field(converter=checks.as_tuple)
    cuts: tuple[Cuts, ...] = attrs.field(converter=evidence.as_matrix, repr=False)
    likelihoods: tuple[Matrix, ...] = attrs.field(converter=_matrices, repr=False)
    matrix: Matrix = attrs.field(converter=evidence.as_matrix)
    buy: str = attrs.field(default="useful", validator=checks.one_of(*BUYING))

    def __attrs_post_init__(self) -> None:
        evidence.check_cuts(self.cuts)
        classes = len(self.priors)
        if len(self.matrix) != classes or any(t.shape[1:] != (classes,) for t in self._tables):
            raise InputError("the likelihoods and costs must have an entry for every class")
        for chances in (np.array(self.priors), *self._tables):
            evidence.check_chances(chances)

    @cached_property
    def _tables(self) -> list[Floats]:
        return [np.array(table) for table in self.likelihoods]

    @cached_property
    def _logs(self) -> list[Floats]:
        """The tables in logs, each with a last row of zeros for the bin of an unknown value."""
        return [np.pad(np.log(np.maximum(t, _LEAST)), ((0, 1), (0, 0))) for t in self._tables]

    @cached_property
    def _regrets(self) -> Floats:
        return regrets(self.matrix)

    @property
    def n_parameters(self) -> int:
        """The chances that were free to follow the training rows."""
        return sum(table[1:].size for table in self._tables) + len(self.priors) - 1

    def proba(self, cases: Cases) -> Floats:
        evidence.check_fit(cases, self.cuts, [len(table) for table in self._tables])
        joint = np.tile(np.log(np.maximum(self.priors, _LEAST)), (len(cases), 1))
        for logs, bins in zip(self._logs, binned(cases, self.cuts).T, strict=True):
            joint += logs[bins]
        return softmax(joint, axis=1)

    def predict(self, cases: Cases) -> Codes:
        return cheapest(self.proba(cases) @ self._regrets)

    def savings(self, cases: Cases, offer: Offer) -> Floats:
        """Yang's gain (equations 3 to 5) of each test on offer; NaN for the others."""
        proba = self.proba(cases)
        risk = (proba @ self._regrets).min(axis=1)
        gains = np.full(offer.wanting.shape, np.nan)
        for place, table in enumerate(self._tables):
            wanting = np.flatnonzero(offer.wanting[:, place])
            for block in evidence.blocks(len(wanting), len(table) * self._regrets.shape[1]):
                rows = wanting[block]
                gains[rows, place] = risk[rows] - self._risk_after(proba[rows], table)
        return np.where(gains <= NOISE * risk[:, None], 0.0, gains)

    def _risk_after(self, proba: Floats, table: Floats) -> Floats:
        risks = (table @ (proba * regret).T for regret in self._regrets.T)
        least = next(risks)
        for risk in risks:
            np.minimum(least, risk, out=least)
        return least.sum(axis=0)

    def request(self, cases: Cases, offer: Offer) -> Mask:
        """The test of greatest utility, or in a batch the knapsack of those with any.

        Equal utilities go to the cheaper test, and then to the earlier attribute. A value that
        should lower a useful test's price by more than it costs goes before that test.
        """
        if self.buy == "nothing" or not offer.available.any():
            return np.zeros_like(offer.wanting)
        if self.buy == "everything":
            return _everything(offer)
        savings = self.savings(cases, offer)
        gains = np.where(offer.available, savings, 0.0)
        utility = gains - offer.prices
        useful, best = utility > NOISE * gains, gains.max(axis=1, keepdims=True)
        if offer.batch:
            shares = np.divide(gains, best, out=np.zeros_like(gains), where=useful)
            return knapsack(np.rint(shares * 2**36).astype(np.int64), offer)
        leading = utility >= np.where(useful, utility, 0).max(axis=1, keepdims=True) - NOISE * best
        order = offer.take(np.where(useful & leading, 0.0, np.inf))
        if not offer.can_prepare:
            return order
        return offer.prepared(order, savings=savings, chances=self._results(cases, offer))

    def _results(self, cases: Cases, offer: Offer) -> dict[str, Floats]:
        """How each value that a price depends on may turn out for each case."""
        proba, chances = self.proba(cases), {}
        for name, need in offer.tariff.needed.items():
            place = cases.schema.index(name)
            table = need.by_bin(cases.schema[name], self.cuts[place])
            if len(table) == len(self._tables[place]):  # not so if it has no values at all
                chances[name] = need.given(proba @ self._tables[place].T, table)
        return chances

    def describe(self, schema: Schema, classes: Sequence[Label]) -> list[str]:
        """The priors, and the chance of each value in each class."""
        rows = [["", *map(quoted, classes)], ["prior", *map("{:.1%}".format, self.priors)]]
        for attribute, cuts, table in zip(schema, self.cuts, self.likelihoods, strict=True):
            start = quoted(attribute.name) + (" " if attribute.ordered else " = ")
            for name, chances in zip(evidence.bin_names(attribute, cuts), table, strict=True):
                if len(table) > 1:
                    rows.append([start + name, *map("{:.1%}".format, chances)])
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = ["  ".join([r[0].ljust(first), *map(str.rjust, r[1:], widths)]) for r in rows]
        return [f"Naive Bayes that {BUYING[self.buy]}.", "Chances within each class:", "", *lines]


def _everything(offer: Offer) -> Mask:
    """Every gap at once; under a budget that will not cover them, the cheapest first."""
    order = offer.wanting.copy()
    tight = ~offer.fits(order)
    order[tight] = attrs.evolve(offer.rows(tight), batch=True).take(np.zeros(order[tight].shape))
    return order
