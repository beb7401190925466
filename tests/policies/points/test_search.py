"""The parts of the search against scikit-learn, least squares and brute force."""

import itertools

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from policies.points.search.logistic import Regression, Targets
from policies.points.search.rounding import Bounds, whole_points
from policies.points.search.subsets import Pool, Subset


def sample(seed, classes=2, lines=7, rows=600):
    rng = np.random.default_rng(seed)
    design = np.vstack([np.ones(rows), rng.random((lines, rows)) < 0.4]).astype(np.float32)
    scores = rng.normal(size=(classes, lines + 1)) @ design * 0.6
    labels = (scores + rng.gumbel(size=scores.shape)).argmax(axis=0)
    counts = np.eye(classes, dtype=np.float32)[labels].T[classes == 2 :]
    return Targets(np.ones(rows, np.float32), counts), design, labels


def fitted(targets, design, signs=0):
    start = Regression(targets, design, np.zeros((len(targets.counts), len(design))))
    return start.refitted(np.zeros(len(design)) + signs)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_regression_agrees_with_scikit_learn(classes):
    targets, design, labels = sample(0, classes)
    theirs = LogisticRegression(C=1e6, max_iter=500).fit(design[1:].T, labels)
    chances = targets.chances(fitted(targets, design).scores)[0].T
    assert np.abs(chances - theirs.predict_proba(design[1:].T)[:, classes == 2 :]).mean() < 0.004


def test_a_weight_keeps_its_sign():
    targets, design, _ = sample(1)
    assert fitted(targets, design).weights[0, 1:].min() < 0
    assert fitted(targets, design, np.array([0, *[1] * 7])).weights[0, 1:].min() == 0


@pytest.mark.parametrize("seed", range(8))
def test_the_subset_is_the_best_of_its_size(seed):
    targets, design, labels = sample(seed)
    sizes, fit = np.array([0, 1, 1, 1, 2, 2, 3, 1]), fitted(targets, design[:1])
    pool = Pool(design, 1, sizes, np.zeros(8), np.zeros(8, int), None, fit, fit.curvatures())

    def error(lines):
        return np.linalg.lstsq(design[lines].T.astype(float), labels)[1][0]

    subsets = ([0, *one] for n in range(5) for one in itertools.combinations(range(1, 8), n))
    least = min(error(lines) for lines in subsets if sizes[lines].sum() <= 4)
    found = Subset(pool, [0]).settled(4)
    assert found.size <= 4
    assert error(found.lines) <= least * 1.002


@pytest.mark.parametrize("seed", range(4))
def test_whole_points_lose_little_to_the_exact_weights(seed):
    targets, design, labels = sample(seed)
    fit = fitted(targets, design)
    points = whole_points(fit, Bounds.of(np.zeros(8, int), 1))
    totals = (points @ design).T
    chances = LogisticRegression(C=1e6).fit(totals, labels).predict_proba(totals)
    assert np.abs(points).max() <= 20
    assert -np.log(chances[np.arange(len(labels)), labels]).sum() < 1.005 * fit.loss
