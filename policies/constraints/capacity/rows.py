"""Training rows under limits: what each action is expected to cost there, and the room for it."""

from functools import cached_property

import attrs
import numpy as np

from evaluators import Problem
from evaluators.costs import CostMatrix
from evaluators.outcome import regrets
from evaluators.sampled import expected_mass
from policies.auto.imitation import real_share, smoothed
from policies.auto.search.features import Binned, FeatureSet
from policies.testcost.flowchart.teachers import teachable
from rulelearn import Vocabulary
from rulelearn.base import Codes, Floats

_SWEEPS = 20  # over several limits, each of whose prices depends on the others


def by_action(prices: Floats, limited: Codes, problem: Problem) -> Floats:
    """A price for each limited action, as one for every action."""
    return np.bincount(limited, prices, len(problem.actions)).astype(float)


@attrs.frozen(eq=False)
class ShareRows:
    """`limited` has the codes of the limited actions, and `room` the share that each may take.

    `chances` are each row's class probabilities, from a smooth model that did not see it.
    """

    problem: Problem
    limited: Codes
    room: Floats
    features: FeatureSet
    bins: Binned
    chances: Floats

    @classmethod
    def of(
        cls,
        problem: Problem,
        limited: Codes,
        room: Floats,
        vocabulary: Vocabulary,
        rng: np.random.Generator,
    ) -> "ShareRows":
        features = FeatureSet.of(problem, vocabulary)
        bins, chances = features.binned(problem.cases), np.eye(len(problem.classes))[problem.labels]
        if features.features and teachable(problem):
            chances = smoothed(problem, features, bins, 0, rng)[1]
        return cls(problem, limited, room, features, bins, chances)

    def under(self, costs: CostMatrix) -> "ShareRows":
        return attrs.evolve(self, problem=attrs.evolve(self.problem, costs=costs))

    @cached_property
    def risks(self) -> Floats:
        """Rows by actions: the cost that the smooth model expects."""
        return self.problem.costs.risks(self.chances, self.problem.amounts)

    @cached_property
    def mass(self) -> Floats:
        """Each row's weight as the smooth model expects it. Under a prevalence, the few heavy rows
        that a rule happens to miss would otherwise hide most of its share.
        """
        return expected_mass(self.problem, self.chances)

    @cached_property
    def weights(self) -> Floats:
        """Each row's share of all cases."""
        return self.mass / self.mass.sum()

    @cached_property
    def table(self) -> Floats:
        """Rows by actions by figures: what it adds to the cost per case, and then to each share.

        The cost is partly the row's own and mostly the smooth model's, as when `auto` imitates.
        """
        problem, real = self.problem, real_share(len(self.problem))
        costs = real * problem.costs.losses(problem.labels, problem.amounts)
        costs *= (problem.mass / self.mass)[:, None]
        costs = regrets(costs + (1 - real) * self.risks)
        uses = np.arange(len(problem.actions))[:, None] == self.limited
        table = np.dstack([costs, np.broadcast_to(uses, (*costs.shape, len(self.limited)))])
        return table * self.weights[:, None, None]

    def figures(self, actions: Codes) -> Floats:
        """The cost per case of some decisions, and then the share of each limited action."""
        return self.table[np.arange(len(actions)), actions].sum(axis=0)

    @cached_property
    def span(self) -> float:
        """The most that one decision can gain over another: a price that no case is worth."""
        costs, amounts = self.problem.costs, self.problem.amounts
        largest = np.abs(amounts).max(axis=0, initial=0)
        rates = np.ptp(costs.rates, axis=2).max(axis=1, initial=0)
        return float(np.ptp(costs.fixed, axis=1).max() + rates @ largest) or 1.0

    @cached_property
    def stake(self) -> float:
        """What the smooth model saves per case within the limits, over the best free constant."""
        chosen = (self.risks + self.added(self.prices(self.room))).argmin(axis=1)
        constants = self.weights @ self.risks
        free = np.delete(constants, self.limited)
        saved = free.min(initial=constants.max())
        saved -= self.weights @ self.risks[np.arange(len(chosen)), chosen]
        return float(max(saved, 1e-3 * self.weights @ np.ptp(self.risks, axis=1)) or 1.0)

    def added(self, prices: Floats) -> Floats:
        return by_action(prices, self.limited, self.problem)

    def prices(self, shares: Floats) -> Floats:
        """The least prices at which the smooth model gives each action at most these shares."""
        prices = np.zeros(len(self.limited))
        for _ in range(_SWEEPS if len(prices) > 1 else 1):
            for place, action in enumerate(self.limited):
                rivals = np.delete(self.risks + self.added(prices), action, axis=1).min(axis=1)
                savings = rivals - self.risks[:, action]
                level = np.clip(1 - shares[place], 0, 1)
                cut = np.quantile(savings, level, weights=self.weights, method="inverted_cdf")
                prices[place] = max(cut, 0.0)
        return prices
