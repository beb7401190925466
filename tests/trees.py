"""Flowcharts built by hand and at random, with cases for them."""

import numpy as np
import pandas as pd

from evaluators import Costs, Learned, Price
from policies import PolicyClassifier
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition

ERRORS = {("ill", "well"): 100, ("well", "ill"): 20, ("*", "review"): 15}
PRICES = [
    Price("sugar", 10, 6, "blood"),
    Price("fat", 8, 4, "blood", delayed=True),
    Price("scan", 50),
]
VALUES = {
    "age": [30, 50, 70],
    "sugar": [2, 5, 7, 9],
    "fat": [1, 3],
    "scan": ["clear", "faint", "dark"],
}


class Given:
    def __init__(self, model):
        self.model = model

    def learn(self, problem, rng):
        return Learned(self.model)


def every_case(**more):
    """Each combination of the values, and of `more` values."""
    columns = {name: values + more.get(name, []) for name, values in VALUES.items()}
    return pd.MultiIndex.from_product(columns.values(), names=columns).to_frame(index=False)


def fit(tree, costs=None, X=None, classes=2):
    X = every_case() if X is None else X
    y = pd.Series(np.resize([*tree.actions[:classes], tree.actions[0]], len(X)), name="state")
    return PolicyClassifier(Given(tree), costs).fit(X, y)


def ward(costs=None, **terms):
    """Five questions. Sugar is asked twice, and one branch of fat takes the gaps."""

    def node(parent, tests, action, well, ill, chances=()):
        return Node(parent, [Condition(*test) for test in tests], action, (well, ill), chances)

    nodes = [
        node(-1, [], 2, 60, 40),
        node(0, [("sugar", "<=", 3)], 0, 38, 2, (0.9, 0.1)),
        node(0, [("sugar", ">", 3), ("sugar", "<=", 8)], 2, 20, 20),
        node(0, [("sugar", ">", 8)], 1, 0, 15, (0.05, 0.95)),
        node(2, [("fat", "<=", 2)], 0, 14, 6),
        node(2, [("fat", ">", 2, None, True)], 2, 6, 14),
        node(4, [("sugar", "<=", 6)], 0, 12, 1, (0.88, 0.12)),
        node(4, [("sugar", ">", 6)], 1, 2, 5),
        node(7, [("age", "<=", 40)], 2, 2, 1, (0.6, 0.4)),
        node(7, [("age", ">", 40)], 1, 0, 4, (0.2, 0.8)),
        node(5, [("scan", "in", ["clear", "faint"])], 0, 6, 1, (0.9, 0.1)),
        node(5, [("scan", "not in", ["clear", "faint"])], 1, 0, 13, (0.02, 0.98)),
    ]
    tree = Tree(nodes, ["well", "ill", "review"])
    return fit(tree, costs or Costs(ERRORS, tests=PRICES, **terms))


def random_tree(seed, questions, values=VALUES, actions=("well", "ill", "review"), widest=3):
    """Any leaf may become a question on any attribute, so some paths take no case."""
    rng = np.random.default_rng(seed)
    nodes, leaves = [Node(-1, [], 0, (6000, 4000))], [0]
    for _ in range(questions):
        parent, name = leaves.pop(rng.integers(len(leaves))), str(rng.choice(list(values)))
        count = rng.integers(2, min(widest, len(values[name])) + 1)
        if isinstance(values[name][0], str):
            groups = [g.tolist() for g in np.array_split(rng.permutation(values[name]), count)]
            tests = [[("in", group) if len(group) > 1 else ("=", group[0])] for group in groups]
            if rng.random() < 0.5:
                tests[-1] = [("not in", [value for group in groups[:-1] for value in group])]
        else:
            cuts = sorted(rng.choice(values[name][:-1], count - 1, replace=False).tolist())
            ends = zip([None, *cuts], [*cuts, None], strict=True)
            tests = [[t for t in ((">", a), ("<=", b)) if t[1] is not None] for a, b in ends]
        detour = rng.integers(2 * count)
        for n, share in enumerate(rng.dirichlet(np.full(count, 3), 2).T):
            conditions = [Condition(name, *test, or_missing=n == detour) for test in tests[n]]
            counts = (share * nodes[parent].counts).tolist()
            leaves.append(len(nodes))
            nodes.append(Node(parent, conditions, int(rng.integers(len(actions))), counts))
    return Tree(nodes, actions)
