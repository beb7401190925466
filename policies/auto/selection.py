"""Choosing, by a table's size and by validation, how a list is fitted and how long it is."""

import math

import attrs
import numpy as np

from evaluators import Problem, splits
from evaluators.splits import Split
from policies.auto import methods
from policies.auto.methods import Candidate
from policies.auto.search.boxes import Space
from policies.auto.search.lists import ListSearch, Plan, Sample

_TOO_FEW = 50  # cases; below this, validation says nothing
_SMALL = 5_000  # rows, up to which a teacher helps
_LARGE = 20_000  # rows, from which one held-out part does as well as folds
_MOST_ROWS = 300_000


def thinned(problem: Problem, rng: np.random.Generator) -> Problem:
    """At most `_MOST_ROWS` rows: rare classes whole, and a reweighted sample of the others."""
    if len(problem) <= _MOST_ROWS:
        return problem
    sizes = np.bincount(problem.labels)
    quota = _MOST_ROWS // len(sizes)
    for _ in sizes:
        quota += (_MOST_ROWS - np.minimum(sizes, quota).sum()) // np.count_nonzero(sizes > quota)
    chances = np.minimum(quota / np.maximum(sizes, 1), 1)
    kept = problem.take(rng.random(len(problem)) < chances[problem.labels])
    return attrs.evolve(kept, weights=kept.mass / chances[kept.labels])


def widths(problem: Problem, space: Space) -> tuple[int, ...]:
    """Beams as wide as the table's size affords.

    The first is widest, because attributes that matter only in pairs look alike until then.
    """
    features = len(space.grid.features)
    cells = max(features, 1) * min(problem.totals.sum(), max(len(problem), _TOO_FEW))
    width = int(np.clip(3e5 / cells, 6, 40))
    first = int(np.clip(3e7 / cells, width, max(2 * features, width)))
    return (first, *[width] * space.longest)[: space.longest - 1]


def choose(
    plan: Plan, sample: Sample, problem: Problem, rng: np.random.Generator
) -> tuple[list[Candidate], Candidate, float]:
    """All candidates, the chosen one, and the weight of the rows that they were judged on."""
    unit, weight = methods.smallest_regret(problem), float(problem.totals.sum())
    if weight < _TOO_FEW or len(problem) < _TOO_FEW // 2:
        search = ListSearch(plan, sample)
        search.settle(unit * (0.2 if _is_truth_table(sample) else 0.75))
        direct = Candidate.of("direct", search, sample.costs(search.rules, search.default))
        return [direct], direct, weight
    folds = _folds(problem, rng)
    judged = np.isin(sample.everyone, np.concatenate([test for _, test in folds]))
    tried = methods.from_labels(plan, sample, folds, judged, unit)
    ideal = float(sample.losses.min(axis=0) @ judged)
    chosen = methods.best_of(tried, ideal)
    if _teachable(plan, problem) and chosen.total - ideal > 0.01 * sample.regret > 0:
        tried.append(methods.from_teacher(plan, sample, problem, folds, rng))
        chosen = chosen if methods.clearly_cheaper(chosen, tried[-1]) else tried[-1]
    return tried, chosen, problem.weigh(judged)


def _is_truth_table(sample: Sample) -> bool:
    """Whether the rows show most combinations of values, leaving little to generalise to."""
    combinations = math.prod(len(np.unique(column)) for column in sample.bins.T)
    several = sample.bins.shape[1] > 1
    return several and combinations <= 2 * len(np.unique(sample.bins, axis=0))


def _folds(problem: Problem, rng: np.random.Generator) -> list[Split]:
    rarest = np.bincount(problem.labels)[problem.totals[: problem.labels.max() + 1] > 0].min()
    if len(problem) >= _LARGE and (rarest >= 1_000 or len(problem.classes) > 4):
        return [splits.holdout(problem.labels, 0.25, rng)]
    return splits.folds(problem.labels, 4 if len(problem) <= _SMALL else 3, rng)


def _teachable(plan: Plan, problem: Problem) -> bool:
    columns = sum(2 if f.attribute.ordered else f.size for f in plan.space.grid.features)
    several = 1 < int(np.count_nonzero(problem.totals)) == len(problem.classes) <= 30
    return several and plan.most > 0 and len(problem) <= _SMALL and 0 < columns <= 4_000
