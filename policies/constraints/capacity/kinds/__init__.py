"""The changes that each kind of model allows. Locked rules and lines never change."""

from collections.abc import Callable, Iterator
from typing import Any

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import cheapest
from policies.constraints.capacity.changes import Changes, Scanner
from policies.constraints.capacity.kinds.cards import of_card
from policies.constraints.capacity.kinds.lists import of_rules
from policies.constraints.capacity.kinds.shared import Shape, repriced
from policies.constraints.capacity.kinds.trees import of_tree
from policies.loop.revisions.gaps import least_risk_gaps
from policies.points.gaps import rarely_missing, toward_the_costlier
from policies.testcost.adaptive.model.mixture import Mixture
from policies.testcost.bayes.naive import NaiveBayes
from policies.testcost.trees.tree import Tree
from rulelearn import RuleSet, Scorecard
from rulelearn.scorecards.calibration import calibrated


def changes_of(model: Any, scan: Scanner, shape: Shape) -> Iterator[Changes]:
    """None, for a model of a researcher's own kind."""
    if isinstance(model, RuleSet):
        yield from of_rules(model, scan, shape)
    elif isinstance(model, Scorecard):
        yield from of_card(model, scan, shape)
    elif isinstance(model, Tree):
        yield from of_tree(model, scan, shape)
    elif isinstance(model, NaiveBayes | Mixture):
        yield from _of_bayes(model, scan)


def _of_bayes(model: NaiveBayes | Mixture, scan: Scanner) -> Iterator[Changes]:
    proba = model.proba(scan.cases)
    for matrix in repriced(model.matrix, proba @ np.array(model.matrix), scan):
        yield scan.whole(attrs.evolve(model, matrix=matrix), actions=cheapest(proba @ matrix))


def with_safe_gaps(model: Any, problem: Problem, allowed: Callable[[Any], bool]) -> Any:
    """As the learners of lists and cards decide them. In a tree, a gap stops at a new question."""
    if isinstance(model, RuleSet):
        return least_risk_gaps(model, problem, allowed)
    if isinstance(model, Scorecard):
        lines = toward_the_costlier(model, problem, rarely_missing(model, problem, priced=True))
        if lines and allowed(safer := model.with_lines(lines)):
            return safer
    return model


def recounted(model: Any, problem: Problem) -> Any:
    """A changed scorecard or tree, with the counts and risks of what it has become."""
    if isinstance(model, Scorecard):
        if model.cutoffs and model.calibrated:
            counts = np.eye(len(problem.classes))[problem.labels] * problem.mass[:, None]
            model = calibrated(model, model.totals(problem.cases), counts, problem.case_weights)
        return model.counted(problem.cases, problem.labels, problem.weights, problem.case_weights)
    return model.recounted(problem) if isinstance(model, Tree) else model
