"""Cases drawn from a `Mixture`, for a tree to be searched on."""

import numpy as np

from evaluators import Problem
from evaluators.sampled import case_weight
from policies.auto.search.features import FeatureSet
from policies.testcost.adaptive.model.member import Member
from policies.testcost.adaptive.model.mixture import Mixture
from policies.testcost.planning.rows import Imagined
from rulelearn import Cases
from rulelearn.base import Codes, Floats
from rulelearn.data.bins import UNKNOWN


def simulated(
    mixture: Mixture,
    real: Cases,
    size: int,
    rng: np.random.Generator,
    case_weights: Floats | None = None,
) -> tuple[Cases, Floats]:
    """About `size` cases, and the class probabilities of each under the member that drew it.

    Each value is that of a `real` case in the bin drawn, and gaps are as common as they are there.
    With `case_weights`, a class is drawn so much less often than its prior says.
    """
    bins, donors, chances = mixture.binning.bins(real), [], []
    for weight, member in zip(mixture.weights, mixture.members, strict=True):
        priors = np.array(member.priors)
        priors /= 1 if case_weights is None else case_weights[list(member.labels)]
        donors.append(_donors(member, priors, bins, max(round(weight * size), 1), rng))
        drawn = np.take_along_axis(bins, donors[-1], axis=0)
        chances.append(member.proba(drawn, len(mixture.matrix)))
    rows = np.vstack(donors)
    columns = tuple(column[own] for column, own in zip(real.columns, rows.T, strict=True))
    return Cases(real.schema, columns, len(rows)), np.vstack(chances)


def imagined(
    mixture: Mixture, problem: Problem, features: FeatureSet, size: int, rng: np.random.Generator
) -> Imagined:
    """About `size` cases, drawn as the problem's rows were sampled, and weighted as they are."""
    cases, proba = simulated(mixture, problem.cases, size, rng, problem.case_weights)
    weights = proba * case_weight(problem, proba)[:, None]
    return Imagined(features.binned(cases), weights, np.zeros((len(cases), 0)))


def _donors(
    member: Member, priors: Floats, bins: Codes, size: int, rng: np.random.Generator
) -> Codes:
    """New cases by attributes: the real case that each value comes from."""
    running = np.cumsum(priors)
    states = np.searchsorted(running, running[-1] * (np.arange(size) + 0.5) / size)
    donors = rng.integers(len(bins), size=(size, bins.shape[1]))
    tables = np.split(member.columns(member.places), np.cumsum(member.sizes)[:-1], axis=1)
    for place, table in zip(member.places, tables, strict=True):
        counts = np.bincount(bins[:, place] - UNKNOWN, minlength=table.shape[1] + 1)
        if counts[1:].any():
            running = np.cumsum(table * (counts[1:] > 0), axis=1)[states]
            drawn = 1 + (running < rng.random((size, 1)) * running[:, -1:]).sum(axis=1)
            drawn[rng.random(size) < counts[0] / len(bins)] = 0
            picks = (np.cumsum(counts) - counts)[drawn] + rng.integers(counts[drawn])
            donors[:, place] = np.argsort(bins[:, place], kind="stable")[picks]
    return donors
