"""Models of every kind that can be exported, and what an export of one must give."""

import functools
import itertools

import attrs
import numpy as np
import pandas as pd
import pytest

from evaluators import Costs
from policies import PolicyClassifier
from policies.model.inputs import as_cases
from tests import cards, trees
from tests.rule_sets import EVERY_CASE, WORDS
from tests.trees import Given

TRAINING = EVERY_CASE[EVERY_CASE["order"].isin(WORDS)].dropna().astype({"a=b": bool})


def holding(model, X=TRAINING, priced=()):
    """A classifier with this rule set or card, counted on `X` with its classes in turn.

    The weights make each class commoner than the next, so that they keep their order.
    """
    classes = getattr(model, "classes", model.actions[:2])
    codes = np.arange(len(X)) % 7 % len(classes)
    weights = (len(classes) + 0.1 - codes) / np.bincount(codes)[codes] * len(X)
    errors = {(a, b): 2 for a in classes for b in classes if a != b}
    errors |= {("*", action): 1 for action in model.actions[len(classes) :]}
    costs = Costs(errors, tests=dict.fromkeys(priced, 1))
    return PolicyClassifier(Given(model), costs).fit(X, [classes[n] for n in codes], weights)


def blanked(X, share=0.3):
    return pd.concat([X, X.mask(np.random.default_rng(0).random(X.shape) < share)])


def _priced(model):
    fitted = model.fitted_
    costs = attrs.evolve(fitted.costs, tests={"times_late": 1})
    return PolicyClassifier()._adopt(attrs.evolve(fitted, costs=costs))


_TYPED = """
EVIDENCE {}
stretched: IF (utilisation > 0.5 or missing) AND times_late >= 1 THEN refuse CERTAINTY 0.6
IF age <= 35 THEN review CERTAINTY 0.5
IF times_late = 0 THEN accept CERTAINTY 0.5
IF income is missing THEN accept CERTAINTY 0.2
ELSE review
"""


def _rules(evidence):
    return cards.credit().with_rules(_TYPED.format(evidence), cards.X, cards.y)


def models():
    """By name, a function that gives a model and cases for it, with gaps."""
    found = {f"card, {name}": make for name, make in cards.KINDS.items() if name != "no risks"}
    found |= {way: lambda way=way: _rules(way) for way in ("first-match", "vote", "veto")}
    for name in ("card, per row", "card, least cost", "first-match", "vote"):
        found[f"priced {name}"] = lambda make=found[name]: _priced(make())
    loans = blanked(pd.concat([cards.X] * 3))
    found = {name: lambda make=make: (make(), loans) for name, make in found.items()}
    patients = trees.every_case(age=[None], sugar=[3, None], fat=[None], scan=[None, "new"])[::3]
    found["flowchart"] = lambda: (trees.ward(), patients)
    for seed, size in itertools.product(range(2), (1, 9)):
        tree = trees.random_tree(seed, size)
        found[f"tree {seed} of {size}"] = lambda tree=tree: (trees.fit(tree, _ERRORS), patients)
    return {name: functools.cache(make) for name, make in found.items()}


def quick_or_slow(names):
    """The quick run takes one model for each way of working out probabilities."""
    quick = ("card, per row", "priced card, least cost", "vote", "flowchart", "tree 1 of 1")
    return [pytest.param(name, marks=[pytest.mark.slow] * (name not in quick)) for name in names]


_ERRORS = Costs(trees.ERRORS)


def assert_agrees(model, X, found, proba=True):
    """`found` has an export's answers for the rows of `X`."""
    fitted, explained = model.fitted_, model.explain(X)
    mixed = len({type(action) for action in fitted.actions}) > 1
    expected = [str(label) if mixed else label for label in explained["prediction"]]
    assert found["prediction"].tolist() == expected
    if card := fitted.card:
        totals = card.totals(as_cases(fitted, X))
        assert found["total"].tolist() == explained["total"].tolist()
        if card.by_class:
            assert (found[[f"total({c})" for c in card.classes]] == totals).all(axis=None)
        elif card.risks:
            assert found["risk"].tolist() == card.risks.at(totals[:, 0]).tolist()
    else:
        assert found["rule"].tolist() == explained["rule"].tolist()
    names = [f"p({label})" for label in model.classes_] * proba
    assert {name for name in found if name.startswith("p(")} == set(names)
    if proba:
        assert found[names].to_numpy(float) == pytest.approx(model.predict_proba(X), abs=1e-12)
