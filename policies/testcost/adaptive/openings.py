"""Whether a tree, searched whole, opens a consultation better than looking ahead does.

A look-ahead distrusts distant savings. So it can refuse a chain of tests that pays only at its
end, or take one dear test over several cheap ones. A tree weighs every path in full.
"""

import attrs
import numpy as np

from evaluators import Problem
from evaluators.buying import buy_back
from evaluators.outcome import regrets
from policies.testcost.adaptive.model.mixture import Mixture
from policies.testcost.adaptive.model.opening import Opening, price_key
from policies.testcost.adaptive.simulation import imagined, simulated
from policies.testcost.planning.bills import Bills
from policies.testcost.planning.rows import SummedRows, features_of
from policies.testcost.planning.search import searched
from policies.testcost.planning.writing import tree_of
from policies.testcost.trees.tree import Tree
from rulelearn import Cases, Vocabulary
from rulelearn.base import Floats, progress

_VOCABULARY = Vocabulary(cuts=15)
_SIZE, _CHARGE = 31, 0.002  # questions, and the share of the cost that each must save
_WIDTH = 12  # twice a flowchart's, which has to search in every fold
_EACH, _MOST = 150, 16_000  # simulated cases to search on: for each real one, and at most
_TRIED = 150  # other simulated cases, to try both ways on


def with_opening(
    mixture: Mixture, problem: Problem, rng: np.random.Generator
) -> tuple[Mixture, float | None]:
    """The mixture, with an opening if that is cheaper on cases simulated from it.

    Also the share of the cost that the opening saves, if one was tried.
    """
    tariff = problem.tariff
    if not tariff.for_sale[list(mixture.tests)].any() or tariff.delayed.any():
        return mixture, None
    progress.report("searching for a tree of first tests")
    tree = _tree(mixture, problem, rng)
    asked = (test.attribute for node in tree.nodes for test in node.conditions)
    if not any(tariff.for_sale[problem.schema.index(name)] for name in asked):
        return mixture, None
    opened = attrs.evolve(mixture, opening=Opening(tree, price_key(tariff)))
    trial = _trial(mixture, problem, rng)
    before, after = (_cost(one, problem, *trial) for one in (mixture, opened))
    saved = round(1 - after / before, 6) if before else 0.0
    return opened if saved > 0 else mixture, saved


def _tree(mixture: Mixture, problem: Problem, rng: np.random.Generator) -> Tree:
    features = features_of(problem, _VOCABULARY, mixture.tests)
    drawn = imagined(mixture, problem, features, min(_EACH * len(problem), _MOST), rng)
    rows = SummedRows.of(problem, features, [drawn], 0.0)
    least = min(problem.observed.min(), 1.0)
    return tree_of(searched(Bills(rows), _SIZE, least, _CHARGE, width=_WIDTH), _SIZE)


def _trial(
    mixture: Mixture, problem: Problem, rng: np.random.Generator
) -> tuple[Cases, Floats, Floats]:
    """Cases, what each action costs each, and their weights. Costly ones are drawn more often."""
    cases, proba = simulated(mixture, problem.cases, 10 * _TRIED, rng)
    risks = proba @ regrets(problem.matrix)
    odds = np.round(risks.max(axis=1) / (risks.max(axis=1).mean() or 1), 6) + 1
    running = np.cumsum(odds)
    rows = np.searchsorted(running, running[-1] * (np.arange(_TRIED) + 0.5) / _TRIED)
    return cases.take(rows), risks[rows], 1 / odds[rows]


def _cost(mixture: Mixture, problem: Problem, cases: Cases, risks: Floats, mass: Floats) -> float:
    hidden = np.tile(problem.tariff.for_sale, (len(cases), 1))
    consulted = buy_back(mixture, cases, hidden, problem.tariff)
    return float(mass @ (risks[np.arange(len(cases)), consulted.predictions] + consulted.spent))
