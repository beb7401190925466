"""A tree whose nodes hold chances, and whose branches take gaps.

If a is p or missing, b decides, and a gap there is ill. If a = n, c decides, with no way for a gap.
"""

import json
from itertools import product

import attrs
import numpy as np
import pandas as pd
import pytest

from evaluators import Offer
from policies import PolicyClassifier
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition, InputError, encode
from tests.clinic import clinic

pytestmark = pytest.mark.filterwarnings("ignore:.*never saw")


def node(parent, test, action, counts, ill):
    tests = [Condition(test[0], "=", test[1], or_missing="?" in test)] if test else []
    return Node(parent, tests, action, counts, (1 - ill, ill))


TREE = Tree(
    [
        node(-1, "", 0, (26, 14), 0.35),
        node(0, "ap?", 1, (4, 6), 0.62),
        node(1, "bn", 0, (4, 0), 0.2),
        node(1, "bp?", 1, (0, 6), 0.9),
        node(0, "an", 0, (22, 8), 0.26),
        node(4, "cn", 0, (21, 3), 0.1),
        node(4, "cp", 1, (1, 5), 0.9),
    ],
    ("well", "ill"),
)
MODEL = clinic(TREE)


def table(*rows):
    """From texts such as "p-n" for a, b and c, where a dash is a gap."""
    values = [[None if value == "-" else value for value in f"{row}--"] for row in rows]
    return pd.DataFrame(values, columns=[*"abcde"], dtype=object)


def cases(*rows):
    return encode(table(*rows), MODEL.fitted_.schema)


def asked(row, *, without="", **terms):
    offer = Offer.opening(MODEL.fitted_.tariff(), cases(row), **terms)
    offer = attrs.evolve(offer, wanting=offer.wanting & ~np.isin([*"abcde"], [*without]))
    return "".join(np.array([*"abcde"])[TREE.request(cases(row), offer)[0]])


@pytest.mark.parametrize(
    ("row", "action", "ill"),
    [
        ("pn-", "well", 0.2),
        ("n-p", "ill", 0.9),
        ("n--", "well", 0.26),
        ("xpp", "well", 0.35),
        ("p--", "ill", 0.62),
        ("---", "ill", 0.35),
        ("-n-", "well", 0.25 * 0.2 + 0.75 * 0.26),
        ("-pn", "ill", 0.25 * 0.9 + 0.75 * 0.1),
    ],
)
def test_a_gap_goes_one_way_but_its_chances_weigh_every_branch(row, action, ill):
    assert TREE.actions[TREE.predict(cases(row))[0]] == action
    assert TREE.proba(cases(row))[0] == pytest.approx([1 - ill, ill])


def test_without_chances_nothing_known_gives_the_shares_at_the_root():
    counted = attrs.evolve(TREE, nodes=[attrs.evolve(one, chances=()) for one in TREE.nodes])
    assert counted.proba(cases("---", "pn-"))[:, 1] == pytest.approx([0.35, 0.35 / 5])


def test_a_gap_goes_on_only_once_it_cannot_be_bought():
    assert [asked(row) for row in ("---", "p--", "n--", "pn-", "-pp")] == ["a", "b", "c", "", "a"]
    assert asked("---", without="a") == asked("---", budget=9) == "b"
    assert asked("---", without="ab") == asked("n--", without="c") == ""


def test_a_batch_follows_a_gap_that_it_cannot_fill():
    orders = [asked("---", batch=True, budget=budget) for budget in (None, 13, 9, 5)]
    assert orders == ["abc", "ac", "b", ""]
    assert asked("---", batch=True, without="a") == "b"


def test_an_inconclusive_result_goes_the_way_of_a_gap():
    result = MODEL.consult(table("---", "---"), table("-nn", "npn"))
    assert result.to_numpy().tolist() == [["well", ("a", "b"), 15], ["well", ("a", "c"), 13]]


def test_the_saving_is_from_the_action_that_a_gap_takes():
    advice = MODEL.consultation({"a": "p"}).advice
    assert (advice.prediction, advice.risk, advice.rule) == ("ill", pytest.approx(38), None)
    savings = {option.test: option.saving for option in advice.alternatives}
    assert savings == {"b": pytest.approx(0.4 * (0.8 * 100 - 0.2 * 400)), "c": 0, "d": 0, "e": 0}
    first = MODEL.consultation({"b": "n", "c": "p"}).advice
    assert first.alternatives[0].saving == pytest.approx(0.75 * (0.9 * 400 - 0.1 * 100))


def test_its_rules_and_its_file_agree_with_it(tmp_path):
    every = cases(*map("".join, product("np-x", repeat=3)))
    assert TREE.as_rules().predict(every).tolist() == TREE.predict(every).tolist()
    MODEL.save(tmp_path / "tree.json")
    assert PolicyClassifier.load(tmp_path / "tree.json").model_ == TREE


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("chances", [0.5, 0.6]),
        ("chances", [1.5, -0.5]),
        ("chances", [1.0]),
        ("chances", ["a", "b"]),
        ("conditions", [{"attribute": "a", "op": "=", "value": "n", "or_missing": True}]),
    ],
)
def test_a_damaged_node_is_refused(field, value, tmp_path):
    MODEL.save(path := tmp_path / "tree.json")
    document = json.loads(path.read_text())
    document["model"]["nodes"][4][field] = value
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="is damaged"):
        PolicyClassifier.load(path)
