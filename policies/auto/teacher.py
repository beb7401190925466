"""A smooth, unreadable model of the class probabilities, for a rule list to imitate.

On a small table, rules fitted to raw labels chase noise. Fitted to this model's probabilities,
on many simulated cases near the real ones, they do not.
"""

import warnings
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from evaluators.splits import Split
from policies.auto.search.features import FIRST, GAP, Binned, Feature, FeatureSet
from policies.auto.search.lists import BinnedRows
from rulelearn.base import Array, Codes, Floats

_PULL = 10  # in units of log likelihood, towards equal shares for the two members


class Teacher:
    """A logistic regression and a random forest, pooled by how they did on rows they did not see.

    `unseen` holds those out-of-sample probabilities for the training rows.
    """

    def __init__(
        self, features: FeatureSet, rows: BinnedRows, labels: Codes, folds: list[Split], seed: int
    ) -> None:
        self._tables = list(map(_as_numbers, features.features, rows.bins.T))
        X, weights = self._design(rows.bins), rows.weights
        self._prior = np.bincount(labels, weights) / weights.sum()
        with warnings.catch_warnings(action="ignore"):  # an early stop only costs a share
            linear, linear_unseen = _linear(X, labels, weights, folds, self._prior)
            forest = RandomForestClassifier(
                100, min_samples_leaf=3, max_features=0.25, oob_score=True, random_state=seed
            ).fit(X, labels, weights)
        unseen = [linear_unseen, np.nan_to_num(forest.oob_decision_function_)]

        def loss(shares: Floats) -> float:
            fit = self._pooled(unseen, shares)[np.arange(len(labels)), labels]
            return _PULL * ((shares - 0.5) ** 2).sum() - fit @ weights / weights.mean()

        self._members = linear, forest
        self._shares = minimize(loss, [0.5, 0.5], bounds=[(0, 3)] * 2).x
        self.unseen = np.exp(self._pooled(unseen, self._shares))

    def proba(self, bins: Binned) -> Floats:
        X = self._design(bins)
        return np.exp(self._pooled([one.predict_proba(X) for one in self._members], self._shares))

    def _design(self, bins: Binned) -> Array:
        return np.hstack([table[bins[:, n]] for n, table in enumerate(self._tables)])

    def _pooled(self, probas: list[Floats], shares: Floats) -> Floats:
        """Log probabilities, from each member's softened log ratio of posterior to prior."""
        evidence = np.log(0.98 * np.array(probas) / self._prior + 0.02)
        return log_softmax(np.log(self._prior) + np.tensordot(shares, evidence, 1), axis=1)


def _as_numbers(feature: Feature, column: Array) -> Array:
    """A row for each bin: a standardised rank if the feature is ordered, or else indicators."""
    counts = np.bincount(column, minlength=feature.size)
    table = np.eye(feature.size)[:, counts > 0]
    if feature.attribute.ordered:
        known = counts * (np.arange(feature.size) >= FIRST)
        ranks = ((np.cumsum(known) - known / 2) / known.sum() - 0.5) * 2.5
        ranks[:FIRST] = 0
        table = np.column_stack([ranks, *([table[:, GAP]] if counts[GAP] else [])])
    return table.astype(np.float32)


def _linear(
    X: Any, labels: Codes, weights: Floats, folds: list[Split], prior: Floats
) -> tuple[Any, Floats]:
    """The regression whose ridge penalty predicts best, and its out-of-fold probabilities."""
    best = -np.inf, 0.0, np.empty((0, 0))
    for strength in (0.03, 0.15, 0.75, 4.0):
        unseen = np.zeros((len(X), len(prior)))
        for seen, test in folds:
            if len(np.unique(labels[seen])) > 1:
                model = _regression(X[seen], labels[seen], weights[seen], strength)
                unseen[np.ix_(test, model.classes_)] = model.predict_proba(X[test])
        fit = float(np.log(unseen[np.arange(len(X)), labels] + 1e-3) @ weights)
        if fit <= best[0]:
            break
        best = fit, strength, unseen
    return _regression(X, labels, weights, best[1]), best[2]


def _regression(X: Any, labels: Codes, weights: Floats, strength: float) -> Any:
    """Heavier rows weaken the ridge penalty, whatever a scikit-learn release names that setting."""
    return LogisticRegression(tol=1e-3).fit(X, labels, weights * strength)


def simulate(
    bins: Binned, weights: Floats, fixed: list[int], size: int, rng: np.random.Generator
) -> tuple[Binned, Codes]:
    """Cases near the real ones, and the real case that each stems from.

    Each takes 40% of its values from a similar case, the nearest of four drawn at random,
    which keeps most of the dependence between attributes. The `fixed` features are never swapped.
    """
    chances = weights / weights.sum()
    sources = rng.choice(len(bins), size, p=chances)
    places = np.argsort(np.argsort(bins, axis=0, kind="stable"), axis=0)
    ranks = (places / len(bins)).astype(np.float32)
    partners, nearest = sources.copy(), np.full(size, np.inf)
    for _ in range(4):
        drawn = rng.choice(len(bins), size, p=chances)
        apart = np.abs(ranks[sources] - ranks[drawn]) * (bins[sources] != bins[drawn])
        distance = apart.sum(axis=1)
        closer = distance < nearest
        partners[closer], nearest[closer] = drawn[closer], distance[closer]
    swapped = rng.random((size, bins.shape[1])) < 0.4
    swapped[:, fixed] = False
    return np.where(swapped, bins[partners], bins[sources]), sources
