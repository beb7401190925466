"""One fit of `auto`: bin the rows, choose a list by validation, and write it as rules."""

import math
from typing import Any

import attrs
import numpy as np
from threadpoolctl import threadpool_limits

from evaluators import Problem, splits
from evaluators.splits import Split
from policies.auto import methods
from policies.auto.methods import Candidate
from policies.auto.search.billing import Billing
from policies.auto.search.boxes import BoxSpace
from policies.auto.search.features import FeatureSet
from policies.auto.search.lists import BinnedRows, ListSearch, SearchSettings
from policies.auto.sharpening import sharpened
from rulelearn import Rule, RuleSet, Vocabulary

_TOO_FEW = 50  # cases; below this, validation says nothing
_SMALL = 5_000  # rows, up to which a teacher helps
_LARGE = 20_000  # rows, from which one held-out part does as well as folds
_MOST_ROWS = 300_000
_REASONS = {
    "constant": "no rule list validated better than a constant",
    "labels": "the size with the least validated cost",
    "imitation": "no further rule follows the smooth model closer",
    "direct": "no further rule pays; too few cases to validate",
}


def fit_list(
    problem: Problem,
    rng: np.random.Generator,
    given: RuleSet,
    vocabulary: Vocabulary,
    most: int,
    longest: int,
    hidden: float,
) -> tuple[RuleSet, list[dict[str, Any]], str]:
    """At `most` rules of up to `longest` conditions, with the history and the reason to stop.

    The unlocked rules of `given` are a first guess.
    """
    problem = subsample(problem, rng)
    priced = problem.tariff.for_sale.any()
    vocabulary = attrs.evolve(vocabulary, missing=vocabulary.missing and not priced)
    space = BoxSpace(FeatureSet.of(problem, vocabulary), longest)
    losses = problem.costs.losses(problem.labels, problem.amounts).T * problem.mass
    billing = Billing(space.feature_set, problem.tariff, hidden) if priced and hidden else None
    bins = space.feature_set.binned(problem.cases)
    guesses = [
        (box, int(action))
        for rule, action in zip(given.rules, given.verdicts, strict=False)
        if not rule.locked and (box := space.box(rule.conditions))
    ]
    settings = SearchSettings(space, most, _widths(problem, space), tuple(guesses))
    sample = BinnedRows(bins, problem.mass, np.ascontiguousarray(losses), billing)
    with threadpool_limits(1):
        tried, chosen, judged = _choose(settings, sample, problem, rng)
    rules = _written(settings, sample, methods.refitted(settings, sample, chosen), problem)
    history = [_record(space, one, one is chosen, judged) for one in tried]
    return rules, history, _REASONS[chosen.method]


def subsample(problem: Problem, rng: np.random.Generator) -> Problem:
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


def _widths(problem: Problem, space: BoxSpace) -> tuple[int, ...]:
    """Beams as wide as the table's size affords.

    The first is widest, because attributes that matter only in pairs look alike until then.
    """
    features = len(space.feature_set.features)
    cells = max(features, 1) * min(problem.totals.sum(), max(len(problem), _TOO_FEW))
    width = int(np.clip(3e5 / cells, 6, 40))
    first = int(np.clip(3e7 / cells, width, max(2 * features, width)))
    return (first, *[width] * space.longest)[: space.longest - 1]


def _choose(
    settings: SearchSettings, sample: BinnedRows, problem: Problem, rng: np.random.Generator
) -> tuple[list[Candidate], Candidate, float]:
    """All candidates, the chosen one, and the weight of the rows that they were judged on."""
    unit, weight = methods.smallest_regret(problem), float(problem.totals.sum())
    if weight < _TOO_FEW or len(problem) < _TOO_FEW // 2:
        search = ListSearch(settings, sample)
        search.settle(unit * (0.2 if _is_truth_table(sample) else 0.75))
        direct = Candidate.of("direct", search, sample.costs(search.rules, search.default))
        return [direct], direct, weight
    folds = _folds(problem, rng)
    judged = np.isin(sample.everyone, np.concatenate([test for _, test in folds]))
    tried = methods.from_labels(settings, sample, folds, judged, unit)
    ideal = float(sample.losses.min(axis=0) @ judged)
    chosen = methods.best_of(tried, ideal)
    if _teachable(settings, problem) and chosen.total - ideal > 0.01 * sample.regret > 0:
        tried.append(methods.from_teacher(settings, sample, problem, folds, rng))
        chosen = chosen if methods.clearly_cheaper(chosen, tried[-1]) else tried[-1]
    return tried, chosen, problem.weigh(judged)


def _is_truth_table(sample: BinnedRows) -> bool:
    """Whether the rows show most combinations of values, leaving little to generalise to."""
    combinations = math.prod(len(np.unique(column)) for column in sample.bins.T)
    several = sample.bins.shape[1] > 1
    return several and combinations <= 2 * len(np.unique(sample.bins, axis=0))


def _folds(problem: Problem, rng: np.random.Generator) -> list[Split]:
    rarest = np.bincount(problem.labels)[problem.totals[: problem.labels.max() + 1] > 0].min()
    if len(problem) >= _LARGE and (rarest >= 1_000 or len(problem.classes) > 4):
        return [splits.holdout(problem.labels, 0.25, rng)]
    return splits.folds(problem.labels, 4 if len(problem) <= _SMALL else 3, rng)


def _teachable(settings: SearchSettings, problem: Problem) -> bool:
    columns = sum(2 if f.attribute.ordered else f.size for f in settings.space.feature_set.features)
    several = 1 < int(np.count_nonzero(problem.totals)) == len(problem.classes) <= 30
    return several and settings.most > 0 and len(problem) <= _SMALL and 0 < columns <= 4_000


def _written(
    settings: SearchSettings, sample: BinnedRows, chosen: Candidate, problem: Problem
) -> RuleSet:
    """The list in the user's terms.

    A rule's certainty is the corrected share of the rows it decides for which it acts best.
    """
    ordered = sample.billing.in_order if sample.billing else tuple
    conditions, actions = settings.space.conditions, problem.actions
    listed = [Rule(conditions(ordered(box)), actions[action]) for box, action in chosen.rules]
    rules = RuleSet(listed, actions[chosen.default], actions)
    if chosen.method != "imitation" and sample.billing is None:
        rules = sharpened(rules, problem.cases, sample.weights, sample.losses)
    deciders, size = rules.decide(problem.cases), len(rules.verdicts)
    best = sample.losses[rules.verdicts[deciders], sample.everyone] <= sample.losses.min(axis=0)
    right, cases = (np.bincount(deciders, w, size) for w in (sample.weights * best, sample.weights))
    sure = np.round(np.maximum(right - 0.5, 0) / np.maximum(cases, 1), 6)
    return rules.with_rules(attrs.evolve(r, certainty=sure[n]) for n, r in enumerate(rules.rules))


def _record(space: BoxSpace, candidate: Candidate, chosen: bool, weight: float) -> dict[str, Any]:
    return {
        "method": candidate.method,
        "charge": candidate.charge,
        "rules": len(candidate.rules),
        "conditions": sum(len(space.conditions(box)) for box, _ in candidate.rules),
        "cost": candidate.total / weight,
        "chosen": chosen,
    }
