"""ICET: a genetic search for the bias under which EG2 grows the cheapest tree."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any, ClassVar

import attrs
import numpy as np

from evaluators import Learned, Outcome, Problem
from evaluators.outcome import cheapest
from evaluators.scores import beats
from evaluators.splits import holdout
from policies.loop.learning import Context
from policies.loop.loop import Loop
from policies.loop.rounds import Round
from policies.loop.training import Trainer
from policies.testcost.trees.growing import FlatTree, Grower
from rulelearn import released
from rulelearn.base import Codes, Floats, Mask, checks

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


@attrs.frozen(eq=False)
class Generation:
    """A population, and the halves of the rows on which all its genomes are grown and judged."""

    number: int
    genomes: Mask
    train: Codes
    test: Codes

    @classmethod
    def of(
        cls, number: int, genomes: Mask, problem: Problem, rng: np.random.Generator
    ) -> "Generation":
        train, test = holdout(problem, 0.5, rng)
        return cls(number, genomes, train, test if len(test) else train)

    def biases(self) -> list["Genome"]:
        """One for each distinct genome."""
        return [Genome(self, bits) for bits in dict.fromkeys(g.tobytes() for g in self.genomes)]

    def costs(self, rounds: Sequence[Round]) -> Floats:
        """Each genome's cost per held-out case, from a history that holds them all."""
        cost = {r.bias.bits: r.outcome.cost for r in rounds if r.bias.generation is self}
        return np.array([cost[genome.tobytes()] for genome in self.genomes])


@attrs.frozen(eq=False)
class Genome:
    """The bias of ICET's loop."""

    generation: Generation
    bits: bytes

    @property
    def genes(self) -> Genes:
        return Genes.decode(np.frombuffer(self.bits, dtype=bool))


def _grow(
    grower: Grower, problem: Problem, bias: Genome, held: Any, _: Any, context: Context
) -> Any:
    """The learner: EG2 under a genome's bias."""
    if context.rows is None:
        return grower.tree(bias.genes.grow(grower))
    if "grower" not in context.cache:
        context.cache["grower"] = grower.take(context.rows)
    return bias.genes.grow(context.cache["grower"])


def _on_halves(grower: Grower, trainer: Trainer, problem: Problem, _: Any) -> Outcome:
    """The critic."""
    generation, shared = trainer.bias.generation, trainer.context.shared
    if shared.get("generation") is not generation:
        shared.update(generation=generation, judging=grower.take(generation.test))
    return shared["judging"].outcome(trainer.learn(generation.train).model)


def _fittest(rounds: Sequence[Round]) -> Round:
    """The best round of the last generation."""
    last = [r for r in rounds if r.bias.generation is rounds[-1].bias.generation]
    return last[cheapest(np.array([round_.outcome.cost for round_ in last]))]


def _loses(outcome: Outcome) -> bool:
    """Whether it costs more than the best constant action."""
    return beats(outcome.cost, outcome.baseline_cost)


def _record(rounds: Sequence[Round]) -> dict[str, Any]:
    """A generation's row of history."""
    generation, best = rounds[0].bias.generation, _fittest(rounds).bias.genes
    costs = generation.costs(rounds)
    return {
        "generation": generation.number,
        "best_cost": costs.min(),
        "mean_cost": costs.mean(),
        "exponent": best.exponent,
        "confidence": best.confidence,
    }


@released.with_later_fields
@attrs.frozen(kw_only=True)
class Icet:
    """Turney's ICET: a genetic search for the bias under which EG2 grows the cheapest tree.

    Each generation halves the training rows afresh. Every genome grows a tree on one half, and is
    judged by its cost of errors and tests on the other. The last generation's best genome grows the
    model on all the rows. It runs as a `Loop` whose biases are genomes.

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
    constant
        Whether a tree with no test is a candidate too. It is not in Turney's ICET, which may
        therefore buy tests that cost more than any mistake.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Icet, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Icet(population=4, generations=2)).fit(X, y)
    >>> model.history_["generation"].tolist()
    [1, 2]
    """

    by_name: ClassVar = True
    population: int = attrs.field(default=50, validator=checks.whole(2))
    generations: int = attrs.field(default=20, validator=checks.whole(1))
    crossover: float = attrs.field(default=0.6, validator=checks.number(0, 1))
    mutation: float = attrs.field(default=0.001, validator=checks.number(0, 1))
    min_cases: float = attrs.field(default=2, validator=checks.number(0))
    max_depth: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))
    constant: bool = attrs.field(default=True, validator=checks.flag)

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        problem.refuse_row_costs("icet")
        problem = problem.in_order()
        grower = Grower.of(problem, self.min_cases, self.max_depth)
        length = len(problem.schema) * _PRICE_BITS + 2 * _OTHER_BITS
        first = Generation.of(1, rng.random((self.population, length)) < 0.5, problem, rng)
        loop = Loop(
            learner=partial(_grow, grower),
            critic=partial(_on_halves, grower),
            steer=lambda history: self._breed(history, problem, rng),
            bias=first.biases()[0],
            choose=_fittest,
            stop=lambda history: None,
            constant=False,  # judged below, since each generation has its own rows
            merge=False,
            n_jobs=1,
        )
        run = loop.run(problem, np.random.default_rng(0))  # only steering draws, and from `rng`
        generations = groupby(run.rounds, key=lambda round_: round_.bias.generation)
        history, genes = [_record(list(rounds)) for _, rounds in generations], run.chosen.bias.genes
        # Regrown on all rows, the tree may take a dear test that it passed over on half of them.
        if self.constant and (
            _loses(run.chosen.outcome) or _loses(grower.outcome(genes.grow(grower)))
        ):
            leaf = genes.grow(Grower.of(problem, self.min_cases, 0))
            return Learned(grower.tree(leaf), history, "no tree did better than a constant")
        return Learned(run.model, history, run.reason)

    def _breed(
        self, history: Sequence[Round], problem: Problem, rng: np.random.Generator
    ) -> list[Genome] | str:
        """The steering: the rest of the first generation, and then each next one."""
        last = history[-1].bias.generation
        if len(history) == 1 and (others := last.biases()[1:]):
            return others
        children = self._offspring(last.genomes, last.costs(history[-self.population :]), rng)
        if last.number == self.generations:
            return f"generation {self.generations} was the last"
        return Generation.of(last.number + 1, children, problem, rng).biases()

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
