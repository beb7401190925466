"""Scikit-learn's tree, which is readable, and its boosting, which is not."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from benchmarks.learners.common import clocked, one_hot
from benchmarks.task import Answer, Fold

LEAVES = (2, 4, 8, 16, 32, 64)
LARGE_TABLE = 10_000


def cart(fold: Fold) -> Answer:
    """Each class weighs what its errors cost. Each leaf takes the action of least risk."""
    train, unseen = one_hot(fold)
    matrix = fold.task.matrix
    weights = matrix.sum(axis=1)

    def decide(tree: DecisionTreeClassifier, X: np.ndarray) -> np.ndarray:
        return ((tree.predict_proba(X) / weights) @ matrix).argmin(axis=1)

    search = GridSearchCV(
        DecisionTreeClassifier(
            class_weight=dict(enumerate(weights)), min_samples_leaf=5, random_state=0
        ),
        {"max_leaf_nodes": LEAVES},
        scoring=lambda tree, X, y: -matrix[y, decide(tree, X)].mean(),
        cv=StratifiedKFold(3, shuffle=True, random_state=0),
        error_score="raise",
    )
    _, seconds = clocked(search.fit, train, fold.codes)
    tree = search.best_estimator_
    return Answer(seconds=seconds, predicted=decide(tree, unseen), rules=int(tree.get_n_leaves()))


def boosting(fold: Fold) -> Answer:
    """Small tables get shallow, slow trees, as the defaults overfit their probabilities."""
    settings = {} if len(fold.X) > LARGE_TABLE else {"max_depth": 3, "learning_rate": 0.05}
    model = HistGradientBoostingClassifier(random_state=0, **settings)
    _, seconds = clocked(model.fit, fold.X, fold.codes)
    risks = model.predict_proba(fold.unseen) @ fold.task.matrix
    return Answer(seconds=seconds, predicted=risks.argmin(axis=1))
