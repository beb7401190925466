import html
import re

import pandas as pd
import pytest

from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition, InputError, InputWarning
from rulelearn.base import printable
from rulelearn.notation.exports import mermaid
from tests import cards
from tests.trees import fit, ward

AWKWARD = [
    *('a "b" [c] {d} (e) |f|', "#35; &amp; <b>x</b>", "`a` **b** _c_ a_b", "one\ntwo\\n", "end"),
    *("%%{init: {}}%%", "- a", "1. a", "1) a", "$$x$$", "fa:fa-car", "direction TB", "a --> b; é"),
]
RULES = "old: IF age > 60 AND (fat > 2 or missing) THEN ill\nIF scan = dark THEN review\nELSE well"


def parsed(text):
    """The labels of the boxes by name, and the arrows."""

    def read(label):
        lines = label.replace("#8288;", "").split("<br>")
        return [html.unescape(line.replace("#", "&#")) for line in lines]

    boxes, arrows = {}, []
    for line in (line.strip() for line in text.splitlines()[1:] if "    %% " not in line):
        if box := re.fullmatch(r'(\w+)\(?\["([^"]*)"\]\)?', line):
            boxes[box[1]] = read(box[2])
        else:
            start, label, end = re.fullmatch(r'(\w+) -\.?->\|"?([^"|]*)"?\| (\w+)', line).groups()
            arrows.append((start, read(label)[0], end))
    return boxes, arrows


def awkward():
    """A question, an answer and an action of each name."""
    nodes = [Node(-1, [], 0, (9, 9))]
    nodes += [Node(n, [Condition(a, "=", a)], n % 2, (1, 1)) for n, a in enumerate(AWKWARD)]
    X = pd.DataFrame({name: [name, "other"] * 3 for name in AWKWARD})
    return fit(Tree(nodes, AWKWARD[:2]), X=X)


def test_a_tree(cli):
    ward(delays=True).save("m.json")
    boxes, arrows = parsed(cli("export", "m.json", "--to", "mermaid").stdout)
    assert boxes["n2"] == ["fat?", "order with it scan", "price 54", "40.0% of cases"]
    assert boxes["n4"] == ["well", "13.0% of cases, spent 64", "risk 12, 12.0% chance of ill"]
    assert {("n0", "no result", "out0"), ("n2", "> 2, or no result", "n8")} < set(arrows)
    assert sorted(end for *_, end in arrows) == sorted(boxes.keys() - {"n0"})


def test_a_rule_list_is_a_chain():
    boxes, arrows = parsed(ward().with_rules(RULES).to_mermaid())
    assert boxes["n1"] == ["age > 60", "and fat > 2 (or is missing)?"]
    assert (boxes["yes1"], boxes["n3"]) == (["ill", "rule 1, old"], ["well", "rule 3"])
    ways = ["n1 no n2", "n1 yes yes1", "n2 no n3", "n2 yes yes2"]
    assert sorted(map(" ".join, arrows)) == ways
    assert parsed(ward().with_rules("ELSE ill").to_mermaid()) == ({"n1": ["ill", "rule 1"]}, [])


def test_names_stay_text():
    text = awkward().to_mermaid()
    boxes, arrows = parsed(text)
    for n, name in enumerate(map(printable, AWKWARD)):
        assert boxes[f"n{n}"][0] == f"{name}?"
        assert (f"n{n}", f"is {name}", f"n{n + 1}") in arrows
    for markup in ("`", "<b>", "%%{", "**", "_c", "$", "fa:", "direction ", "&", '"- ', '"1.'):
        assert markup not in text


def test_what_is_no_flowchart_is_refused():
    with pytest.raises(InputError, match=r"weighed together \(by vote\)"):
        ward().with_rules(f"EVIDENCE vote\n{RULES}").to_mermaid()
    with pytest.raises(InputError, match="a scorecard adds up"):
        cards.credit().to_mermaid()


def test_more_than_mermaid_draws_gets_a_warning(monkeypatch):
    monkeypatch.setattr(mermaid, "_MOST_EDGES", 13)
    with pytest.warns(InputWarning, match="has 14 arrows"):
        ward().to_mermaid()
