"""A tree and test prices whose bills can be worked by hand.

Start well. If a = p, b decides; if a = n, ill only when c = p and d = p.
"""

from itertools import product

import attrs
import pandas as pd

from evaluators import Costs, Learned, Price
from policies import PolicyClassifier, bayes_from_tables
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition

PRICES = (
    Price("a", 10, 4, "blood"),
    Price("b", 8, 5, "blood"),
    Price("c", 3, delayed=True),
    Price("d", 20),
    Price("e", 1),
)
ERRORS = {("ill", "well"): 400, ("well", "ill"): 100}
EVERY_CASE = pd.DataFrame(product("np", repeat=5), columns=list("abcde"))
TRUTH = pd.Series(
    [
        "ill" if (b == "p" if a == "p" else c == d == "p") else "well"
        for a, b, c, d, _ in EVERY_CASE.to_numpy()
    ],
    name="state",
)


def _node(parent, test, action, counts):
    return Node(parent, [Condition(test[0], "=", test[1])] if test else [], action, counts)


TREE = Tree(
    [
        _node(-1, "", 0, (20, 12)),
        _node(0, "ap", 1, (8, 8)),
        _node(1, "bn", 0, (8, 0)),
        _node(1, "bp", 1, (0, 8)),
        _node(0, "an", 0, (12, 4)),
        _node(4, "cn", 0, (8, 0)),
        _node(4, "cp", 0, (4, 4)),
        _node(6, "dn", 0, (4, 0)),
        _node(6, "dp", 1, (0, 4)),
    ],
    ("well", "ill"),
)


@attrs.frozen
class Given:
    model: object

    def learn(self, problem, rng):
        return Learned(self.model)


def clinic(model=TREE, prices=PRICES, delays=False):
    costs = Costs(ERRORS, tests=prices, delays=delays)
    return PolicyClassifier(Given(model), costs).fit(EVERY_CASE, TRUTH)


def hepatitis():
    """Table 2 of Yang et al. (2006), with ten times its error costs."""
    chances = {
        "liver firm": (0.519, 0.598),
        "spleen": (0.613, 0.849),
        "spiders": (0.290, 0.756),
        "ascites": (0.548, 0.950),
    }
    likelihoods = {
        test: {"pos": {"yes": pos, "no": 1 - pos}, "neg": {"yes": neg, "no": 1 - neg}}
        for test, (pos, neg) in chances.items()
    }
    prices = dict(zip(chances, (45, 42, 40, 45), strict=True))
    costs = Costs({("pos", "neg"): 4000, ("neg", "pos"): 1000}, tests=prices)
    return bayes_from_tables({"pos": 0.21, "neg": 0.79}, likelihoods, costs)
