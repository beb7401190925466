"""Members that model each class on its own: naive Bayes, and clusters found by EM."""

import attrs
import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from policies.testcost.adaptive.model.member import Member, one_hot, totals
from policies.testcost.adaptive.sample import Sample, rounded, with_gaps
from rulelearn.base import Codes, Floats

_MASKED_ROWS = 3000
_USUAL_POWER, _PULL = 0.7, 2.0  # the prior on an attribute's exponent: its mean and its weight
_UNLIKE = 1.0  # rows' worth of a class that are taken to be unlike those seen
_EM_STEPS = 15
_EM_ROWS = 4000  # of one class


def coarse_bayes(sample: Sample) -> Member:
    """csNB's own model: entropy intervals and Laplace's rule."""
    keys = sample.owners * sample.sizes.max() + sample.coarse
    firsts, intervals = np.unique(keys, return_index=True, return_inverse=True)[1:]
    counts = np.add.reduceat(sample.counts, firsts, axis=1) + 1
    within = sample.margin / np.add.reduceat(sample.margin, firsts)[intervals]
    return _by_class(sample, "naive Bayes", counts[:, intervals] * within)


def tempered_bayes(sample: Sample, rng: np.random.Generator) -> Member:
    """Smooth naive Bayes, with each attribute's evidence raised to the power that predicts best.

    Attributes that repeat each other get powers below 1, so that they count once together.
    """
    rows = np.resize(np.arange(len(sample)), _MASKED_ROWS)
    hot = one_hot(with_gaps(sample.bins[rows], rng), sample.sizes)
    truth = np.eye(len(sample.priors))[sample.labels[rows]]
    mass = sample.mass[rows] * min(len(sample) / len(rows), 1)
    lifts = np.log(sample.likelihoods / sample.margin)
    start = np.log(mass @ truth + 1e-9)

    def table(powers: Floats) -> Floats:
        return sample.shares(sample.margin * np.exp(lifts * powers[sample.owners]))

    def loss(powers: Floats) -> tuple[float, Floats]:
        chances, drift = table(powers), powers - _USUAL_POWER
        proba = softmax(hot @ np.log(chances).T + start, axis=1)
        slopes = lifts - totals(chances * lifts, sample.sizes)[:, sample.owners]
        pulls = ((proba - truth).T * mass) @ hot
        value = -mass @ np.log((proba * truth).sum(axis=1) + 1e-300) + _PULL * drift @ drift
        return value, totals((pulls * slopes).sum(axis=0), sample.sizes) + 2 * _PULL * drift

    ones = np.ones(len(sample.sizes))
    found = minimize(loss, ones, jac=True, bounds=[(0, 1.5)] * len(ones), options={"maxiter": 40})
    return _by_class(sample, "tempered naive Bayes", table(found.x))


def hedged(member: Member, sample: Sample) -> Member:
    """With one vague state for each class, for new cases that are unlike those seen.

    It weighs as much as one row, so it matters only to a small class. Its results lie halfway
    between the class's own and those of all classes alike.
    """
    labels, priors = np.array(member.labels), np.array(member.priors)
    present, owners = np.unique(labels, return_inverse=True)
    by_class = np.eye(len(present))[owners].T * priors
    usual = by_class @ member.columns(member.places) / by_class.sum(axis=1, keepdims=True)
    doubt = _UNLIKE / (_UNLIKE + np.bincount(sample.labels, minlength=len(sample.priors))[present])
    priors = np.append(priors * (1 - doubt[owners]), by_class.sum(axis=1) * doubt)
    return attrs.evolve(
        member,
        labels=[*member.labels, *present.tolist()],
        priors=rounded(priors, 6).tolist(),
        table=[*member.table, *rounded((usual + usual.mean(axis=0)) / 2, 4).tolist()],
    )


def _by_class(sample: Sample, name: str, table: Floats) -> Member:
    return sample.member(name, np.arange(len(table)), np.ones(len(table)), table)


def clusters(
    sample: Sample, rng: np.random.Generator, name: str, *, size: int, pull: float, states: int
) -> Member:
    """Each class as `size` clusters, averaged over as many runs of EM as `states` allows.

    A cluster starts from `pull` rows' worth of its class's likelihoods.
    """
    present = np.unique(sample.labels)
    room = max(states // len(present), 2)
    size, runs = min(size, room), min(max(room // size, 1), 8)
    labels, masses, tables = [], [], []
    for label in present:
        rows = np.flatnonzero(sample.labels == label)[:_EM_ROWS]
        shape = runs, int(np.clip(len(rows) // 4, 1, size))
        usual = sample.likelihoods[label]
        mass, counts = _em(sample, rows, pull * usual, shape, rng)
        strengths = np.maximum(sample.strengths(counts, usual), pull / 4)
        labels.append(np.full(len(mass), label))
        masses.append(mass)
        tables.append(sample.smooth(counts) + strengths * usual)
    return sample.member(name, *map(np.concatenate, (labels, masses, tables)))


def _em(
    sample: Sample, rows: Codes, prior: Floats, shape: tuple[int, int], rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The mass and bin counts of the clusters of all runs. Each run starts from random rows."""
    (runs, size), hot, weights = shape, sample.hot[rows], sample.mass[rows]
    seeds = np.concatenate([rng.choice(len(weights), size, replace=False) for _ in range(runs)])
    mass, counts = np.ones(len(seeds)), hot[seeds].toarray() * prior[: sample.sizes[0]].sum()
    for _ in range(_EM_STEPS):
        logs = hot @ np.log(sample.shares(sample.smooth(counts) + prior)).T + np.log(mass)
        parts = softmax(logs.reshape(-1, *shape), axis=2).reshape(logs.shape).T * weights
        mass, counts = parts.sum(axis=1) + 0.1, parts @ hot
    return mass, counts
