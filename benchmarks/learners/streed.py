"""STreeD: the depth-3 tree of least test plus error cost on the training rows."""

from typing import Any

import numpy as np
from pystreed import CostSpecifier, FeatureCostSpecifier, STreeDCostSensitiveClassifier

from benchmarks.learners.common import clocked, questions
from benchmarks.task import Answer, Fold, Price, Task

DEPTH = 3
CUTS = 10


def run(fold: Fold) -> Answer:
    blocks = {name: questions(column, column, CUTS) for name, column in fold.X.items()}
    owners = [name for name, block in blocks.items() for _ in range(block.shape[1])]
    unseen = np.hstack([questions(fold.X[name], fold.unseen[name], CUTS) for name in blocks])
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
