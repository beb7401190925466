"""STreeD: the depth-3 tree of least test plus error cost on the training rows."""

from typing import Any

import numpy as np
import pandas as pd
from pystreed import CostSpecifier, FeatureCostSpecifier, STreeDCostSensitiveClassifier

from benchmarks.learners.common import clocked, questions
from benchmarks.task import Answer, Fold, Price, Task, nominal

DEPTH = 3
CUTS = 10
GAP = "(missing)"


def run(fold: Fold) -> Answer:
    columns = {name: _filled(fold.X[name], fold.unseen[name]) for name in fold.X}
    blocks = {name: questions(train, train, CUTS) for name, (train, _) in columns.items()}
    owners = [name for name, block in blocks.items() for _ in range(block.shape[1])]
    unseen = np.hstack([questions(train, test, CUTS) for train, test in columns.values()])
    model = STreeDCostSensitiveClassifier(max_depth=DEPTH)
    binary = np.hstack(list(blocks.values())).astype(int)
    _, seconds = clocked(model.fit, binary, fold.codes, _costs(fold.task, owners))
    spent = 0.0
    if fold.task.prices:
        paths = (_path(model.tree_, row) for row in unseen)
        spent = float(np.mean([fold.task.bill(owners[i] for i in path) for path in paths]))
    return Answer(
        seconds=seconds,
        predicted=model.predict(unseen.astype(int)),
        rules=model.get_n_leaves(),
        spent=spent,
    )


def _filled(train: pd.Series, unseen: pd.Series) -> list[pd.Series]:
    """A gap becomes the training median, or a category of its own."""
    if not nominal(train):
        return [column.fillna(train.median()) for column in (train, unseen)]
    if not train.hasnans:
        return [train, unseen]
    return [column.cat.add_categories(GAP).fillna(GAP) for column in (train, unseen)]


def _costs(task: Task, owners: list[str]) -> CostSpecifier:
    """`owners` names the attribute behind each binary column. An empty group is its own."""
    prices = {price.attribute: price for price in task.prices}
    features = []
    for name in dict.fromkeys(owners):
        price, first = prices.get(name, Price(name, 0, 0)), owners.index(name)
        last = first + owners.count(name) - 1
        group = price.group or f"only {name}"
        features.append(FeatureCostSpecifier(price.cost, price.discounted_cost, group, first, last))
    return CostSpecifier(task.matrix.tolist(), features)


def _path(node: Any, row: np.ndarray) -> list[int]:
    asked = []
    while not node.is_leaf_node():
        asked.append(node.feature)
        node = node.right_child if row[node.feature] else node.left_child
    return asked
