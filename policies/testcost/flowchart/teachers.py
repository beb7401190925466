"""The rows that a flowchart is fitted to: the real ones, and cases simulated by two smooth models.

One is `adaptive`'s mixture, which knows how tests go together. The other is the model that `auto`
imitates. They err in different ways, so their average is steadier than either.
"""

import copy

import numpy as np

from evaluators import Problem
from policies.auto.imitation import real_share, smoothed
from policies.auto.search.features import FeatureSet
from policies.loop.learning import Context
from policies.testcost.adaptive.fitting import Weighed, refitted, weighed
from policies.testcost.adaptive.sample import sample_of
from policies.testcost.adaptive.screening import MOST_TESTS, shortlist
from policies.testcost.adaptive.simulation import imagined
from policies.testcost.planning.rows import Imagined, SummedRows, features_of
from rulelearn import Vocabulary
from rulelearn.base import progress

_EACH, _MOST = 40, 8_000  # cases from one model: for each real one, and at most
_MOST_CLASSES = 30
FEW = 16  # rows, under which each is taken at its word


def teachable(problem: Problem) -> bool:
    """Whether a smooth model can be fitted, and might help."""
    present = np.count_nonzero(problem.totals)
    several = 1 < present <= len(problem.classes) <= _MOST_CLASSES
    return bool(several) and len(problem) >= FEW


def rows_to_fit(
    problem: Problem,
    vocabulary: Vocabulary,
    imitating: bool,
    rng: np.random.Generator,
    context: Context,
) -> SummedRows:
    """`problem` has the loop's rows, or a fold's, under the costs that the score implies."""
    features = features_of(problem, vocabulary, _shortlist(problem, vocabulary))
    if not (imitating and features.features and np.count_nonzero(problem.totals) > 1):
        return SummedRows.of(problem, features, [], 1.0)
    progress.report("fitting smooth models to imitate")
    size = min(_EACH * len(problem), _MOST)
    drawn = _from_mixture(problem, features, size, rng, context)
    parts = [_near_the_rows(problem, features, size, rng), *drawn]
    return SummedRows.of(problem, features, parts, real_share(len(problem)))


def _shortlist(problem: Problem, vocabulary: Vocabulary) -> list[int] | None:
    """Of a wide table, the attributes that bear most on the class, outright or for their price."""
    allowed = [vocabulary.allows(name) for name in problem.schema.names]
    if sum(allowed) <= MOST_TESTS:
        return None
    sample = sample_of(problem, problem.totals / problem.totals.sum())[1]
    sample = sample.only(np.flatnonzero(np.array(allowed)[sample.places]))
    return sample.places[shortlist(sample, problem.expected_prices().mean.prices)].tolist()


def _near_the_rows(
    problem: Problem, features: FeatureSet, size: int, rng: np.random.Generator
) -> Imagined:
    real, extra = features.binned(problem.cases), max(size - len(problem), 0)
    bins, proba, amounts, mass = smoothed(problem, features, real, extra, rng)
    return Imagined(bins, proba * mass[:, None], amounts)


def _from_mixture(
    problem: Problem, features: FeatureSet, size: int, rng: np.random.Generator, context: Context
) -> list[Imagined]:
    """A fold refits the members, at the weights that they got on all rows.

    The mixture does not model the amounts that costs are per, so with those it is left out.
    """
    if problem.costs.columns:
        return []
    if Weighed not in context.shared:
        context.shared[Weighed] = weighed(context.whole, 1, copy.deepcopy(rng))
    if (whole := context.shared[Weighed]) is None:
        return []
    mixture = whole.mixture if context.rows is None else refitted(problem, whole.shares, rng)
    return [] if mixture is None else [imagined(mixture, problem, features, size, rng)]
