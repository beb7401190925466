"""A smooth, unreadable model of the class probabilities, for a rule list to imitate.

On a small table, rules fitted to raw labels chase noise. Fitted to this model's probabilities,
on many simulated cases near the real ones, they do not.
"""

import warnings
from typing import Any

import attrs
import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from evaluators.splits import Split
from policies.auto.search.features import FIRST, GAP, Binned, FeatureSet
from rulelearn.base import Codes, Floats

_PULL = 10  # in units of log likelihood, towards equal shares for the two members


@attrs.frozen(eq=False)
class _Design:
    """Bins as numbers: a standardised rank for an ordered feature, and indicators for the rest."""

    tables: tuple[Any, ...]

    @classmethod
    def of(cls, feature_set: FeatureSet, bins: Binned) -> "_Design":
        tables = []
        for feature, column in zip(feature_set.features, bins.T, strict=True):
            counts = np.bincount(column, minlength=feature.size)
            table = np.eye(feature.size)[:, counts > 0]
            if feature.attribute.ordered:
                known = counts * (np.arange(feature.size) >= FIRST)
                ranks = ((np.cumsum(known) - known / 2) / known.sum() - 0.5) * 2.5
                ranks[:FIRST] = 0
                table = np.column_stack([ranks, *([table[:, GAP]] if counts[GAP] else [])])
            tables.append(table.astype(np.float32))
        return cls(tuple(tables))

    def __call__(self, bins: Binned) -> Any:
        return np.hstack([table[column] for table, column in zip(self.tables, bins.T, strict=True)])


@attrs.frozen(eq=False)
class Teacher:
    """A logistic regression and a random forest, pooled by how they did on rows they did not see.

    `unseen` holds those out-of-sample probabilities for the training rows.
    """

    design: _Design
    members: tuple[Any, ...]
    prior: Floats
    shares: Floats
    unseen: Floats

    @classmethod
    def fit(
        cls,
        feature_set: FeatureSet,
        bins: Binned,
        labels: Codes,
        weights: Floats,
        folds: list[Split],
        seed: int,
    ) -> "Teacher":
        design = _Design.of(feature_set, bins)
        prior = np.bincount(labels, weights) / weights.sum()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # an early stop or a rare class only costs a share
            linear, linear_unseen = _linear(design(bins), labels, weights, folds, prior)
            forest = RandomForestClassifier(
                100, min_samples_leaf=3, max_features=0.25, oob_score=True, random_state=seed
            ).fit(design(bins), labels, weights)
        evidence = _evidence([linear_unseen, np.nan_to_num(forest.oob_decision_function_)], prior)

        def loss(shares: Floats) -> float:
            fit = _pooled(evidence, shares, prior)[np.arange(len(labels)), labels]
            return _PULL * ((shares - 0.5) ** 2).sum() - fit @ weights / weights.mean()

        shares = minimize(loss, [0.5, 0.5], bounds=[(0, 3)] * 2).x
        return cls(
            design, (linear, forest), prior, shares, np.exp(_pooled(evidence, shares, prior))
        )

    def proba(self, bins: Binned) -> Floats:
        X = self.design(bins)
        evidence = _evidence([member.predict_proba(X) for member in self.members], self.prior)
        return np.exp(_pooled(evidence, self.shares, self.prior))


def _evidence(probas: list[Floats], prior: Floats) -> Floats:
    """Each member's log ratio of posterior to prior, with certainty softened."""
    return np.log(0.98 * np.array(probas) / prior + 0.02)


def _pooled(evidence: Floats, shares: Floats, prior: Floats) -> Floats:
    return log_softmax(np.log(prior) + np.tensordot(shares, evidence, 1), axis=1)


def _linear(
    X: Any, labels: Codes, weights: Floats, folds: list[Split], prior: Floats
) -> tuple[Any, Floats]:
    """The regression whose ridge penalty predicts best, and its out-of-fold probabilities."""
    best: tuple[float, float, Floats] | None = None
    for strength in (0.03, 0.15, 0.75, 4.0):
        unseen = np.zeros((len(X), len(prior)))
        for seen, test in folds:
            if len(np.unique(labels[seen])) > 1:
                model = _regression(X[seen], labels[seen], weights[seen], strength)
                unseen[np.ix_(test, model.classes_)] = model.predict_proba(X[test])
        fit = float(np.log(unseen[np.arange(len(X)), labels] + 1e-3) @ weights)
        if best is not None and fit <= best[0]:
            break
        best = fit, strength, unseen
    assert best is not None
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
    ranks = (np.argsort(np.argsort(bins, axis=0, kind="stable"), axis=0) / len(bins)).astype(
        np.float32
    )
    partners, nearest = sources.copy(), np.full(size, np.inf)
    for _ in range(4):
        drawn = rng.choice(len(bins), size, p=chances)
        distance = (np.abs(ranks[sources] - ranks[drawn]) * (bins[sources] != bins[drawn])).sum(
            axis=1
        )
        closer = distance < nearest
        partners[closer], nearest[closer] = drawn[closer], distance[closer]
    swapped = rng.random((size, bins.shape[1])) < 0.4
    swapped[:, fixed] = False
    return np.where(swapped, bins[partners], bins[sources]), sources
