"""Scikit-learn's tree, its logistic regression, and its boosting, which is not readable."""

import functools
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from benchmarks.learners.common import clocked, one_hot
from benchmarks.task import Answer, Fold

LEAVES = (2, 4, 8, 16, 32, 64)

_encoded = functools.lru_cache(1)(one_hot)


def cart(fold: Fold, *, splits: int | None = None) -> Answer:
    """Each class weighs what its errors cost. Each leaf takes the action of least risk."""
    train, unseen = _encoded(fold)
    sizes = LEAVES if splits is None else [*(n for n in LEAVES if n <= splits), splits + 1]

    def tuned() -> DecisionTreeClassifier:
        leaves = min(sizes, key=lambda leaves: _validated(fold, leaves))
        return _tree(fold, leaves).fit(train, fold.codes)

    tree, seconds = clocked(tuned)
    leaves, predicted = int(tree.get_n_leaves()), _decide(fold, tree, unseen, weighted=True)
    return Answer(seconds=seconds, predicted=predicted, rules=leaves, conditions=leaves - 1)


def logistic(fold: Fold) -> Answer:
    train, unseen = _encoded(fold)
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    _, seconds = clocked(model.fit, train, fold.codes)
    predicted = _decide(fold, model, unseen)
    return Answer(seconds=seconds, predicted=predicted, conditions=train.shape[1])


def boosting(fold: Fold, *, small: int = 12_500, **settings: Any) -> Answer:
    """Tables under `small` rows get shallow, slow trees, as the defaults overfit probabilities."""
    if len(fold.task.y) < small:
        settings |= {"max_depth": 3, "learning_rate": 0.05}
    model = HistGradientBoostingClassifier(random_state=0, **settings)
    _, seconds = clocked(model.fit, fold.X, fold.codes)
    splits = sum(tree.get_n_leaf_nodes() - 1 for trees in model._predictors for tree in trees)
    predicted = _decide(fold, model, fold.unseen)
    return Answer(seconds=seconds, predicted=predicted, conditions=int(splits))


def _tree(fold: Fold, leaves: int) -> DecisionTreeClassifier:
    weights = dict(enumerate(fold.task.matrix.sum(axis=1)))
    return DecisionTreeClassifier(
        class_weight=weights, min_samples_leaf=5, max_leaf_nodes=leaves, random_state=0
    )


@functools.lru_cache(16)
def _validated(fold: Fold, leaves: int) -> float:
    """The three-fold cost within the training rows."""
    X, y, costs = _encoded(fold)[0], fold.codes, []
    for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(X, y):
        tree = _tree(fold, leaves).fit(X[train], y[train])
        costs.append(fold.task.matrix[y[test], _decide(fold, tree, X[test], weighted=True)].mean())
    return float(np.mean(costs))


def _decide(fold: Fold, model: Any, X: Any, *, weighted: bool = False) -> np.ndarray:
    """The action of least risk, after undoing the class weights if the model had them."""
    matrix = fold.task.matrix[model.classes_]
    weights = matrix.sum(axis=1) if weighted else 1
    return ((model.predict_proba(X) / weights) @ matrix).argmin(axis=1)
