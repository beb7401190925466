"""`adaptive`: fit several models of how tests and classes go together, and weigh them."""

import attrs
import numpy as np

from evaluators import Learned, Problem, splits
from policies.testcost.adaptive.densities import clusters, coarse_bayes, tempered_bayes
from policies.testcost.adaptive.forests import forest
from policies.testcost.adaptive.model.member import Member
from policies.testcost.adaptive.model.mixture import MAX_DEPTH, Mixture
from policies.testcost.adaptive.sample import Sample, sample_of, subsample, with_gaps
from policies.testcost.adaptive.screening import shortlist
from policies.testcost.bayes.policy import Bayes
from rulelearn.base import Codes, Floats, checks, progress
from rulelearn.data.bins import UNKNOWN

_MODELS, _FOLDS = 6, 3
_JUDGED = 2000  # held-out rows that are enough to weigh the members on
_CELLS, _LEAST_ROWS, _MOST_ROWS = 2_000_000, 2000, 20_000
_STATES, _CHANCES = 1200, 300_000  # of all members together, roughly
_DOUBT = 1.0  # rows' worth of belief that each member is the right one
_LEAST_WEIGHT = 0.03
_PROBES = 300  # rows that influence is measured on


@attrs.frozen(kw_only=True)
class Adaptive:
    """A test buyer that allows for correlated tests, and plans several tests ahead.

    It fits naive Bayes models, clusters within each class and forests. Each is weighed by how it
    predicts held-out rows that have values hidden at random.

    Parameters
    ----------
    depth
        The most tests in a plan, from 1 to 12.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import Adaptive, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Adaptive(depth=2), Costs(tests={"odor": 0.1})).fit(X, y)
    >>> model.consultation().advice.order
    ('odor',)
    """

    depth: int = attrs.field(default=4, validator=[checks.whole(1), checks.number(1, MAX_DEPTH)])

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        problem.refuse_row_costs("adaptive")
        priors = problem.totals / problem.totals.sum()
        most = int(np.clip(_CELLS // max(len(problem.schema), 1), _LEAST_ROWS, _MOST_ROWS))
        rows = subsample(problem, most, rng)
        binning, sample = sample_of(rows, priors)
        if not len(sample.places) or np.count_nonzero(priors) < 2:
            return attrs.evolve(Bayes().learn(problem, rng), reason="nothing tells cases apart")
        chances, mass = _held_out(rows, priors, rng)
        weights = _weigh(chances, mass)
        progress.report("fitting on all rows")
        members, tests = _members(sample, problem.tariff.prices, rng)
        kept = [members[place] for place in np.flatnonzero(weights)]
        shares = weights[weights > 0].tolist()
        probes = binning.bins(rows.cases.take(np.resize(np.arange(len(rows)), _PROBES)))
        influence = _influence(kept, shares, with_gaps(probes, rng), tests, len(priors))
        model = Mixture(binning, kept, shares, tests, influence, problem.matrix, self.depth)
        losses = -np.log(chances) @ mass / (mass.sum() or 1)
        history = [
            {"model": m.name, "states": len(m.labels), "log_loss": loss, "weight": weight}
            for m, loss, weight in zip(members, losses, weights, strict=True)
        ]
        return Learned(model, history, "every model was weighed")


def _members(
    sample: Sample, prices: Floats, rng: np.random.Generator
) -> tuple[list[Member], list[int]]:
    """Models from the simplest to the most detailed, and the attributes that they all hold."""
    short = sample.only(shortlist(sample, prices))
    unit = min(_STATES, _CHANCES // short.sizes.sum()) // 12
    leaves = int(np.clip(len(sample) // 10, 32, 256))
    members = [
        coarse_bayes(sample),
        tempered_bayes(sample, rng),
        clusters(short, rng, "a few clusters in each class", size=6, pull=4, states=unit),
        clusters(short, rng, "many clusters in each class", size=32, pull=1, states=2 * unit),
        forest(short, rng, "shallow trees", leaves=24, share=0.3, states=4 * unit),
        forest(short, rng, "deep trees", leaves=leaves, share=0.8, states=4 * unit),
    ]
    return members, short.places.tolist()


def _held_out(problem: Problem, priors: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Members by trials: the chance given to the true class. And the cases each trial stands for.

    A small table's rows are tried several times, with different gaps.
    """
    folds = splits.folds(problem.labels, _FOLDS, None)[: -(-_JUDGED * _FOLDS // len(problem))]
    mass = problem.mass * (priors * len(problem) / np.maximum(problem.totals, 1e-9))[problem.labels]
    chances, masses = [np.ones((_MODELS, 0))], [np.zeros(0)]
    for fold, (train, rows) in enumerate(folds, 1):
        progress.report(f"weighing the models: fold {fold}")
        binning, sample = sample_of(problem.take(train), priors)
        if len(sample.places):
            repeats = -(-_JUDGED // len(rows))
            rows = np.tile(rows, repeats)
            bins = with_gaps(binning.bins(problem.cases.take(rows)), rng)
            truth = np.arange(len(rows)), problem.labels[rows]
            members = _members(sample, problem.tariff.prices, rng)[0]
            chances.append(np.array([m.proba(bins, len(priors))[truth] for m in members]))
            masses.append(mass[rows] / repeats)
    return np.maximum(np.hstack(chances), 1e-6), np.concatenate(masses)


def _weigh(chances: Floats, mass: Floats) -> Floats:
    """The weights under which the average is likeliest (stacking, by EM). Slight ones become 0."""
    weights = np.full(len(chances), 1 / len(chances))
    for _ in range(300):
        weights = weights * (chances @ (mass / (weights @ chances))) + _DOUBT
        weights /= weights.sum()
    weights[weights < _LEAST_WEIGHT] = 0
    return weights / weights.sum()


def _influence(
    members: list[Member], weights: list[float], bins: Codes, tests: list[int], classes: int
) -> list[float]:
    """How much probability moves between classes when each test is hidden where it was known."""

    def proba(bins: Codes) -> Floats:
        return np.average([m.proba(bins, classes) for m in members], 0, weights)

    whole, places = proba(bins), np.arange(bins.shape[1])
    shifts = (np.abs(proba(np.where(places == test, UNKNOWN, bins)) - whole) for test in tests)
    known = np.maximum((bins[:, tests] != UNKNOWN).sum(axis=0), 1)
    return np.round([shift.sum() / 2 for shift in shifts] / known, 4).tolist()
