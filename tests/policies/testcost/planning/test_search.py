"""The search for the cheapest tree, against every tree that there is."""

import itertools

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs, Price, Problem
from evaluators.buying import buy_back
from policies.testcost.planning import kernels
from policies.testcost.planning.bills import Bills
from policies.testcost.planning.rows import SummedRows, features_of
from policies.testcost.planning.search import searched
from policies.testcost.planning.writing import tree_of
from rulelearn import Vocabulary

ERRORS = {("bad", "ok"): 90, ("ok", "bad"): 60, ("*", "review"): 24}
LOSSES = np.array([[0, 60, 24], [90, 0, 24]])


def table(seed):
    """Three yes-or-no tests. Each combination has its own chance, so the tests interact."""
    rng = np.random.default_rng(seed)
    bits = rng.integers(2, size=(160, 3))
    bad = rng.random(160) < rng.beta(0.3, 0.3, 8)[bits @ [1, 2, 4]]
    a, b, c = rng.integers(2, 9, 3).tolist()
    prices = [Price("a", a + 3, a, "g"), Price("b", b + 3, b, "g", True), Price("c", c)]
    return pd.DataFrame(np.where(bits, "y", "n"), columns=list("abc")), bad.astype(int), prices


def trees(names, room):
    """A leaf is None, and a question is (test, tree for no, tree for yes)."""
    yield None, 0
    for name in names if room else ():
        rest = [other for other in names if other != name]
        for no, used in trees(rest, room - 1):
            for yes, more in trees(rest, room - 1 - used):
                yield (name, no, yes), 1 + used + more


def asked(tree):
    return set() if tree is None else {tree[0]} | asked(tree[1]) | asked(tree[2])


def total(tree, X, y, prices, delays, budget, have=frozenset()):
    if tree is None:
        return LOSSES[y].sum(axis=0).min()
    name, no, yes = tree
    have |= asked(tree) if delays and name == "b" else {name}
    if (bill := bill_of(have, prices)) > (budget or np.inf):
        return np.inf
    cost = 0
    for branch, rows in ((no, X[name] == "n"), (yes, X[name] == "y")):
        own = {key: column[rows] for key, column in X.items()}
        cost += total(branch, own, y[rows], prices, delays, budget, have)
        cost += bill * rows.sum() * (branch is None)
    return cost


def bill_of(tests, prices):
    return sum(p.least for p in prices if p.attribute in tests) + 3 * bool(tests & {"a", "b"})


@pytest.mark.parametrize(
    ("delays", "budget"), [(False, None), (False, 13), (True, None), (True, 15)]
)
def test_it_finds_the_cheapest_tree_of_each_size(delays, budget):
    sizes = set()
    for seed in range(8):
        X, y, prices = table(seed)
        costs = Costs(ERRORS, tests=prices, delays=delays)
        problem = Problem.of(X, np.where(y, "bad", "ok"), costs)
        rows = SummedRows.of(problem, features_of(problem, Vocabulary()), [], 1.0)
        columns = {name: X[name].to_numpy() for name in X}
        every = [(total(t, columns, y, prices, delays, budget), n) for t, n in trees("abc", 4)]
        for size in (1, 2, 4):
            graph = searched(Bills(rows, 1.0, problem.tariff.purse(budget)), size, 1.0, 1e-9)
            tree = tree_of(graph, size)
            run = buy_back(tree, problem.cases, problem.cases.known, problem.tariff)
            best = min(cost for cost, used in every if used <= size)
            assert problem.outcome(run.predictions, run.spent).total == pytest.approx(best)
            assert tree.size <= size
            sizes.add(tree.size)
    assert len(sizes) > 2


@pytest.mark.parametrize("seed", range(5))
def test_intervals_are_the_best_that_have_enough_cases(seed):
    counts = np.random.default_rng(seed).integers(1, 9, (7, 2)).astype(float)
    cells = np.pad(np.column_stack([counts.sum(axis=1)] * 2 + [counts]), ((2, 0), (0, 0)))
    regret = np.vstack([np.zeros((2, 3)), LOSSES])
    layout = np.array([0, 9]), np.array([True]), np.array([True])
    gains, groups, whole = kernels.groupings(cells, layout, regret, True, 12.0, 6)
    assert whole == (counts.sum(axis=0) @ LOSSES).min()
    for answers in range(2, 7):
        splits = (
            np.split(counts, cuts) for cuts in itertools.combinations(range(1, 7), answers - 1)
        )
        losses = [
            sum((part.sum(axis=0) @ LOSSES).min() for part in parts)
            for parts in splits
            if min(part.sum() for part in parts) >= 12
        ]
        assert gains[0, answers] == whole - min(losses, default=np.inf)
        if losses:
            parts = [counts[groups[answers, 2:] == n].sum(axis=0) for n in range(answers)]
            assert sum((part @ LOSSES).min() for part in parts) == min(losses)
