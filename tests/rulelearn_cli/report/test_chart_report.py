from pathlib import Path

import attrs
import pandas as pd
import pytest

from policies.testcost.trees.tree import Node, Tree
from rulelearn import Condition
from rulelearn_cli.report.drawing import draw
from rulelearn_cli.report.model import sheet_of
from tests import cards
from tests.rulelearn_cli.report.test_report import MARKUP, Report
from tests.trees import PRICES, fit, random_tree, ward


def printed(cli, model):
    model.save("m.json")
    cli("show", "m.json", "--report", "r.html")
    html = Path("r.html").read_text(encoding="utf-8")
    assert not {"script", "link", "a"} & {tag for tag, _ in Report(html).tags}
    return " ".join(Report(html[html.index("<article") :]).text.split())


def test_the_sheet(cli):
    text = printed(cli, ward(delays=True))
    for words in (
        "sugar > 3 and ≤ 8 → fat? price 54, together with scan",
        "fat > 2, or no result → scan? already ordered",
        "scan: no result → review",
        "not a validated clinical device",
        "Signed",
    ):
        assert words in text


def test_names_stay_text(cli):
    nodes = [Node(-1, [], 0, (9, 9)), Node(0, [Condition(MARKUP, "=", MARKUP)], 1, (1, 5))]
    model = fit(Tree(nodes, ["ok", MARKUP]), X=pd.DataFrame({MARKUP: [MARKUP, "b"] * 3}))
    text = printed(cli, model)
    assert f"{MARKUP} is {MARKUP} → {MARKUP}" in text
    assert "clinical" not in text


def test_a_priced_card_has_the_notice():
    fitted = cards.credit().fitted_
    costs = attrs.evolve(fitted.costs, tests=[attrs.evolve(PRICES[2], attribute="age")])
    assert "clinical" in sheet_of(attrs.evolve(fitted, costs=costs)).notice
    assert not sheet_of(fitted).notice


def test_connectors_end_at_the_last_answer():
    rows = draw(ward().fitted_.chart, 99).rows
    lines = ["".join(".|"[goes_on] for goes_on in row.lines) for row in rows]
    assert " ".join(lines[1:]) == "| | || ||| ||. ||.| ||.| ||.. |. |.| |.| |.. | ."
    assert rows[3].figures == ["20.0%", "", "", ""]
    assert rows[4].figures == ["13.0%", "14", "12", "12.0%"]


@pytest.mark.parametrize(("questions", "least"), [(0, 11), (5, 11), (15, 8), (24, 6)])
def test_the_type_shrinks_to_keep_the_tree_whole(questions, least):
    """Printed by Chromium, each takes one page of A4 or Letter."""
    sheet = sheet_of(attrs.evolve(ward().fitted_, model=random_tree(0, questions)))
    assert sheet.fits
    assert sheet.size >= least
    assert not sheet.drawing.omitted
    steps = attrs.evolve(ward().fitted_, model=random_tree(0, questions)).chart.steps
    ways_out = [row for row in sheet.drawing.rows if row.dashed or row.way_out]
    assert len(ways_out) == sum(bool(step.question and step.ending) for step in steps)


def test_a_huge_tree_keeps_its_busiest_part_and_says_so():
    fitted = attrs.evolve(ward().fitted_, model=random_tree(0, 150))
    sheet = sheet_of(fitted)
    cut = [row for row in sheet.drawing.rows if "not drawn" in row.remark]
    drawn = len(sheet.drawing.rows) - len(cut)
    assert sheet.fits
    assert cut
    assert drawn > 25
    assert f"too large for one page: {len(fitted.chart.steps) - drawn} of its" in sheet.intro
