"""ICET: a genetic search for the bias under which EG2 grows the cheapest tree."""

import attrs
import numpy as np

from evaluators import Learned, Problem
from evaluators.outcome import cheapest
from evaluators.splits import holdout
from policies.testcost.trees.growing import FlatTree, Grower
from rulelearn.base import Floats, Mask, checks, progress

_PRICE_BITS, _OTHER_BITS = 12, 8
_DEAREST = 10_000  # pseudo-prices run from 1 to this
_PRESSURE = 0.75  # the best genome expects 1 + this many offspring, and the worst 1 - this


@attrs.frozen(eq=False)
class Genes:
    """EG2's bias: a pseudo-price for each attribute, their exponent, and the pruning confidence."""

    prices: Floats
    exponent: float
    confidence: float

    @classmethod
    def decode(cls, genome: Mask) -> "Genes":
        prices = gray_fractions(genome[: -2 * _OTHER_BITS].reshape(-1, _PRICE_BITS))
        exponent, confidence = gray_fractions(genome[-2 * _OTHER_BITS :].reshape(2, _OTHER_BITS))
        return cls(1 + prices * (_DEAREST - 1), exponent, 0.01 + 0.98 * confidence)

    def grow(self, grower: Grower) -> FlatTree:
        divisors = np.tile((self.prices + 1) ** self.exponent, (2, 1))
        return grower.grow("eg2", divisors).pruned(self.confidence)


def gray_fractions(bits: Mask) -> Floats:
    """Each row of Gray code, most significant bit first, as a number from 0 to 1."""
    powers = 2.0 ** np.arange(bits.shape[1])[::-1]
    return np.logical_xor.accumulate(bits, axis=1) @ powers / powers.sum()


@attrs.frozen(kw_only=True)
class Icet:
    """Turney's ICET: a genetic search for the bias under which EG2 grows the cheapest tree.

    Each generation halves the training rows afresh. Every genome grows a tree on one half, and is
    judged by its cost of errors and tests on the other. The last generation's best genome grows the
    model on all the rows.

    Parameters
    ----------
    population
        The number of genomes in a generation.
    generations
        The number of generations.
    crossover
        The chance that a pair of parents swap part of their genomes.
    mutation
        The chance that each bit flips.
    min_cases
        A split needs two branches with at least this many cases.
    max_depth
        The most tests on a path, or None for no limit.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Icet, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Icet(population=4, generations=2)).fit(X, y)
    >>> model.history_["generation"].tolist()
    [1, 2]
    """

    population: int = attrs.field(default=50, validator=checks.whole(2))
    generations: int = attrs.field(default=20, validator=checks.whole(1))
    crossover: float = attrs.field(default=0.6, validator=checks.number(0, 1))
    mutation: float = attrs.field(default=0.001, validator=checks.number(0, 1))
    min_cases: float = attrs.field(default=2, validator=checks.number(0))
    max_depth: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        problem.refuse_row_costs("icet")
        grower, history = Grower.of(problem, self.min_cases, self.max_depth), []
        length = len(problem.schema) * _PRICE_BITS + 2 * _OTHER_BITS
        genomes = rng.random((self.population, length)) < 0.5
        for generation in range(1, self.generations + 1):
            costs = self._costs(genomes, grower, rng)
            best = Genes.decode(genomes[cheapest(costs)])
            history.append(
                {
                    "generation": generation,
                    "best_cost": costs.min(),
                    "mean_cost": costs.mean(),
                    "exponent": best.exponent,
                    "confidence": best.confidence,
                }
            )
            progress.report(f"generation {generation} of {self.generations}: {costs.min():.4g}")
            genomes = self._offspring(genomes, costs, rng)
        reason = f"generation {self.generations} was the last"
        return Learned(grower.tree(best.grow(grower)), history, reason)

    def _costs(self, genomes: Mask, grower: Grower, rng: np.random.Generator) -> Floats:
        """Each genome's cost per held-out case. All are judged on the same halves."""
        train, test = holdout(grower.problem.labels, 0.5, rng)
        learning, judging = grower.take(train), grower.take(test if len(test) else train)
        costs = {
            key: judging.cost(Genes.decode(genome).grow(learning))
            for key, genome in {genome.tobytes(): genome for genome in genomes}.items()
        }
        return np.array([costs[genome.tobytes()] for genome in genomes])

    def _offspring(self, genomes: Mask, costs: Floats, rng: np.random.Generator) -> Mask:
        """Parents by rank, two-point crossover and mutation. The best survives unchanged."""
        size, length = genomes.shape
        rounded = np.round((costs - costs.min()) / (np.ptp(costs) or 1), 9)
        ranked = genomes[np.argsort(rounded, kind="stable")]
        shares = np.cumsum(np.linspace(1 + _PRESSURE, 1 - _PRESSURE, size))[:-1]
        children = ranked[rng.permutation(np.searchsorted(shares, np.arange(size) + rng.random()))]
        for one, other in zip(children[::2], children[1::2], strict=False):
            if rng.random() < self.crossover:
                span = slice(*np.sort(rng.integers(length + 1, size=2)))
                one[span], other[span] = other[span].copy(), one[span].copy()
        children ^= rng.random(children.shape) < self.mutation
        children[0] = ranked[0]
        return children
