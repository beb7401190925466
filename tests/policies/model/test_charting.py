"""A tree's figures, against hand arithmetic and the driver's bills."""

import json

import attrs
import numpy as np
import pytest

from evaluators import Costs, Per, Price
from policies.model import path_prices
from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition, encode
from rulelearn.notation.charts.printer import chart_lines
from tests.trees import ERRORS, PRICES, every_case, fit, random_tree, ward

pytestmark = pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")

BY_CASE = [
    Price("sugar", 30, 20, "blood", when="age > 60"),
    Price("sugar", 10, 6, "blood"),
    PRICES[1],
    Price("scan", 90, when="sugar > 5 AND age <= 40"),
    Price("scan", 20, when="fat <= 1"),
    Price("scan", 50),
]


def test_the_text():
    assert chart_lines(ward(delays=True).fitted_.chart)[:16] == [
        "cases    price  spent  risk  p(ill)  rule  flowchart",
        " 100%       10                             ask sugar",
        "40.0%              10    10   10.0%     1  | sugar <= 3: decide well",
        "40.0%       54                             | sugar > 3 AND sugar <= 8: ask fat, and order "
        "with it scan",
        "20.0%    known                             | | fat <= 2: ask sugar",
        "13.0%              64    12   12.0%     4  | | | sugar <= 6: decide well",
        " 7.0%     free                             | | | sugar > 6: ask age",
        " 3.0%              64    15   40.0%     2  | | | | age <= 40: decide review",
        " 4.0%              64     4   80.0%     3  | | | | age > 40: decide ill",
        "   0%              64   6.5   67.5%     3  | | | | age is missing: decide ill",
        "20.0%  ordered                             | | fat > 2 or missing: ask scan",
        " 7.0%              64    10   10.0%     5  | | | scan in {clear, faint}: decide well",
        "13.0%              64   0.4   98.0%     6  | | | scan not in {clear, faint}: decide ill",
        "   0%              64    15   68.6%     8  | | | scan is missing: decide review",
        "15.0%              10     1   95.0%     7  | sugar > 8: decide ill",
        " 5.0%              10    15   40.0%     8  | sugar is missing: decide review",
    ]


def stops(chart, cases):
    """Follow the chart as a reader would."""
    places = np.zeros(len(cases), dtype=int)
    for place, step in enumerate(chart.steps[1:], 1):
        holds = np.all([test.holds(cases) for test in step.conditions], axis=0)
        places[(places == step.parent) & holds] = place
    return places


@pytest.mark.parametrize("delays", [False, True])
@pytest.mark.parametrize("prices", [PRICES, BY_CASE], ids=["fixed", "by case"])
def test_it_agrees_with_the_driver(prices, delays):
    lab = every_case(age=[None], sugar=[None], fat=[None], scan=[None, "new"])
    whole = lab.notna().all(axis=1).to_numpy()
    for seed in range(4):
        model = fit(random_tree(seed, 6), Costs(ERRORS, tests=prices, delays=delays))
        chart, cases = model.fitted_.chart, encode(lab, model.fitted_.schema)
        bought = model.consult(lab.assign(sugar=None, fat=None, scan=None), lab)
        places = stops(chart, cases)
        endings = [chart.steps[place].ending for place in places]
        assert [end.action for end in endings] == bought["prediction"].tolist()
        assert [end.rule for end in endings] == model.apply(lab).tolist()
        low, high = np.array([end.spent for end in endings]).T
        assert (bought["spent"] <= high).all()
        assert (bought["spent"] >= low)[whole].all()  # a batch passes over what a gap cuts off
        assert prices is BY_CASE or (low == high).all()
        chances = model.predict_proba(lab[whole])[:, 0]
        assert np.array([end.chance for end in endings])[whole] == pytest.approx(chances)
        assert sum(step.ending.share for step in chart.steps if step.ending) == pytest.approx(1)


def test_a_path_narrows_a_price(monkeypatch):
    model = ward(Costs(ERRORS, tests=BY_CASE))
    steps = model.fitted_.chart.steps
    prices = [step.question.price for step in steps if step.question]
    assert prices == [(10, 30), (4, 4), None, None, (50, 90)]  # there, fat is not 1
    assert [step.ending.spent for step in steps[6:8]] == [(14, 14), (14, 34)]  # under and over 40
    lab = every_case(age=[None]).query("3 < sugar <= 8 and fat > 2 and scan != 'dark'")
    bills = model.consult(lab.assign(sugar=None, fat=None, scan=None), lab)["spent"]
    assert steps[9].ending.spent == (bills.min(), bills.max()) == (10 + 4 + 50, 30 + 4 + 90)
    monkeypatch.setattr(path_prices, "_MOST_KINDS", 0)
    wide = ward(Costs(ERRORS, tests=BY_CASE)).fitted_.chart.steps
    for close, loose in ((a.ending, b.ending) for a, b in zip(steps, wide, strict=True)):
        assert not close or loose.spent[0] <= close.spent[0] <= close.spent[1] <= loose.spent[1]


def test_without_prices_there_is_no_money_for_tests():
    chart = ward(Costs(ERRORS)).fitted_.chart
    assert chart_lines(chart)[0].split() == ["cases", "risk", "p(ill)", "rule", "flowchart"]
    assert chart.steps[1].ending.spent is chart.steps[0].question.charge is None


def test_a_cost_per_row_stays_a_rate():
    chart = ward(Costs(ERRORS | {("ill", "well"): Per("age", 2, plus=30)})).fitted_.chart
    assert " 0.2 x age + 3 " in chart_lines(chart)[2]


def test_with_more_classes_the_chance_is_of_error():
    split = [Node(0, [Condition("age", op, 40)], n, (1, 1, 1)) for op, n in (("<=", 1), (">", 3))]
    tree = Tree([Node(-1, [], 0, (2, 2, 2)), *split], ["a", "b", "c", "review"])
    model = fit(tree, Costs({("*", "*"): 3, ("*", "review"): 1}), classes=3)
    rows = [line.split()[:3] for line in chart_lines(model.fitted_.chart)]
    assert [rows[0][2], rows[2], rows[3]] == [
        "p(wrong)",
        ["50.0%", "2", "66.7%"],
        ["50.0%", "1", "-"],
    ]


def test_a_tree_of_no_question_and_one_of_many_levels():
    root = Node(-1, [], 0, (3, 1))
    stump = fit(Tree([root], ["well", "ill"]))
    assert chart_lines(stump.fitted_.chart)[1].endswith("1  decide well")
    chain = [Node(n, [Condition("age", ">", n)], 0, (3, 1)) for n in range(40)]
    deep = attrs.evolve(stump.fitted_, model=Tree([root, *chain], ["well", "ill"]))
    assert chart_lines(deep.chart)[42].endswith("age is anything else: decide well")


def test_every_view_has_it(cli):
    model = ward()
    model.save("m.json")
    row = "| | | scan not in {clear, faint}: decide ill"
    for view in (
        cli("show", "m.json").stdout,
        model._repr_html_(),
        model.to_text(),
        model.to_sql(),
    ):
        assert row in view
    data = json.loads(cli("show", "m.json", "--json").stdout)
    assert data["chart"]["steps"][2]["conditions"] == ["sugar > 3", "sugar <= 8"]
    assert data["chart"]["steps"][2]["question"]["price"] == [4, 4]
    assert len(data["rules"]) == 8
    lab = every_case(sugar=[None], fat=[None], scan=[None, "new"])
    assert model.with_rules(model.to_text()).predict(lab).tolist() == model.predict(lab).tolist()
