"""Scorecards made by hand, and a way to put one in a classifier."""

import attrs
import numpy as np
import pandas as pd
from hypothesis import strategies as st

from evaluators import Costs, Learned, Per
from policies import PolicyClassifier
from rulelearn import Condition, Line, Scorecard
from rulelearn.scorecards import Cutoffs, Losses, RiskTable
from tests.rule_sets import NAMES, conditions


@attrs.frozen
class Given:
    """A policy that learns nothing."""

    card: Scorecard

    def learn(self, problem, rng):
        assert (self.card.classes, self.card.actions) == (problem.classes, problem.actions)
        return Learned(self.card)


# The totals are 9, 7, 4, 3, 5, 0, -2 and 2.
X = pd.DataFrame(
    {
        "utilisation": [0.9, 0.6, 0.7, 0.5, 0.8, None, 0.1, 0.2],
        "times_late": [2, 1, 0, 1, 3, 0, 0, 0],
        "age": [30, 50, 35, 40, 60, 45, 70, 35],
        "income": [None, 20, 30, None, 50, 60, 70, None],
        "open_loans": [1, 2, 3, 6, 7, 0, 9, 1],
        "amount": [100, 10, 400, 50, 20, 1000, 300, 120],
    }
)
y = pd.Series(["bad", "bad", "ok", "bad", "ok", "ok", "ok", "ok"], name="state")
LINES = (
    Line([Condition("utilisation", ">", 0.5)], 4),
    Line([Condition("times_late", ">=", 1)], 3),
    Line([Condition("age", "<=", 35), Condition("income", "is missing")], 2),
    Line([Condition("open_loans", ">", 6)], -2),
)
TYPED = """\
+4  utilisation > 0.5
+3  times_late >= 1
+2  age <= 35 AND income is missing
-2  open_loans > 6
Total 6 or more: refuse.  3 to 5: review.  Under 3: accept.
"""
RISKS = RiskTable([1, 4, 6], [0.02, 0.125, 0.4, 0.9])
COSTS = Costs(
    {("ok", "accept"): 0, ("ok", "refuse"): 2, ("bad", "accept"): 10, ("bad", "refuse"): 0}
    | {("*", "review"): 1}
)
CARD = Scorecard(
    LINES,
    ["ok", "bad"],
    ["accept", "refuse", "review"],
    cutoffs=Cutoffs([3, 6], ["accept", "review", "refuse"]),
    risks=RISKS,
    losses=Losses([[0, 2, 1], [10, 0, 1]]),
)


def credit(**changes):
    return PolicyClassifier(Given(attrs.evolve(CARD, **changes)), COSTS).fit(X, y)


def per_row(**options):
    """A missed case costs its amount, and a false alarm 20."""
    losses = Losses([[0, 20], [0, 0]], ["amount"], [[[0, 0], [1, 0]]], [250])
    card = Scorecard(LINES, ["ok", "bad"], ["ok", "bad"], risks=RISKS, losses=losses)
    costs = Costs({("bad", "ok"): Per("amount"), ("ok", "bad"): 20})
    return PolicyClassifier(Given(card), costs, **options).fit(X, y)


def grades(dear=1):
    """Three classes. Missing a `c` costs `dear`, and every other error 1."""
    lines = [
        Line([], [1, 0, 0]),
        Line([Condition("utilisation", ">", 0.5)], [0, 3, 1], name="stretched"),
        Line([Condition("times_late", ">=", 1)], [0, 0, 2]),
        Line([Condition("open_loans", ">", 6)], [-1, 0, 1]),
    ]
    costs = Costs({("a", "*"): 1, ("b", "*"): 1, ("c", "*"): dear})
    losses = Losses((1 - np.eye(3)) * [[1], [1], [dear]])
    card = Scorecard(lines, "abc", "abc", doubling=1, losses=losses)
    return PolicyClassifier(Given(card), costs).fit(X, list("bbbacaaa"))


def one_class():
    card = Scorecard([], ["ok"], ["ok"], cutoffs=Cutoffs([], ["ok"]), risks=RiskTable([], [1.0]))
    return PolicyClassifier(Given(card)).fit(X, ["ok"] * len(X))


def empty():
    return credit(lines=(), cutoffs=Cutoffs([], ["review"]), risks=RiskTable([], [0.375]))


KINDS = {
    "cut-offs": credit,
    "no risks": lambda: credit(risks=None),
    "per row": per_row,
    "amount left out": lambda: per_row(ignore=["amount"]),
    "highest total": grades,
    "least cost": lambda: grades(5),
    "one class": one_class,
    "empty": empty,
}


_LABELS = [("ok", "it's bad."), (1, 0), ("default", "under 3"), ("a", "b, c", "3"), (-1, 5, 2, 0)]


@st.composite
def cards(draw):
    """Cards about `rule_sets.SCHEMA`. Points and losses are small, so that ties are common."""
    classes = draw(st.sampled_from(_LABELS))
    actions = classes + draw(st.sampled_from([(), ("review" if "ok" in classes else 7,)]))
    many, names = len(classes) > 2, draw(st.permutations([*NAMES, "under 25", *[None] * 8]))
    points = st.tuples(*[st.integers(-2, 3)] * (len(classes) if many else 1))
    parts = st.tuples(st.lists(conditions, max_size=3), points, st.booleans())
    drawn = draw(st.lists(parts, max_size=5))
    lines = [Line(*part, name) for part, name in zip(drawn, names, strict=False)]

    def ranges(values):
        starts = sorted(draw(st.sets(st.integers(-3, 5), max_size=3)))
        return starts, [draw(st.sampled_from(values)) for _ in range(len(starts) + 1)]

    def table():
        return [[draw(st.sampled_from([0, 1, 2, 0.1, -0.3])) for _ in actions] for _ in classes]

    way = draw(st.sampled_from(["totals", "costs", "amounts"]))
    own = (["cost ($)"], [table()], [2.5]) if way == "amounts" else ()
    more = {"losses": None if way == "totals" else Losses(table(), *own)}
    if many:
        more["doubling"] = draw(st.sampled_from([1.0, 0.05, 2.37]))
    else:
        more["toward"] = draw(st.sampled_from(classes))
        more["risks"] = RiskTable(*ranges([0.0, 0.00012, 1 / 3, 0.5, 0.073, 1.0]))
        more["cutoffs"] = Cutoffs(*ranges(actions)) if way == "totals" else None
    return Scorecard(lines, classes, actions, **more)
