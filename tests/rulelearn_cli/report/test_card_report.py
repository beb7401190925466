import io
from pathlib import Path

import attrs
import pytest
from scipy.stats import binomtest

from policies.model.summary import RiskGroup
from rulelearn import Condition, Line
from rulelearn.scorecards import RiskTable
from rulelearn_cli.report import calibration
from rulelearn_cli.report.scorecard import card_sheet
from tests import cards
from tests.rulelearn_cli.report.test_report import MARKUP, Report


@pytest.fixture
def report(cli):
    """Run a command on a saved model. The page's `sheet` is its card to print."""
    cards.X.assign(state=cards.y).to_csv("cases.csv", index=False)

    def run(model, command="show", *rest):
        model.save("card.json")
        cli(command, "card.json", *rest, "--report", "r.html")
        html = Path("r.html").read_text(encoding="utf-8")
        page = Report(html)
        page.sheet = Report(html[html.index("<article") :])
        assert not {"script", "link", "a"} & {tag for tag, _ in page.tags}
        assert all(a["src"].startswith("data:") for _, a in page.tags if "src" in a)
        return page

    return run


def test_the_model_file_alone_gives_every_section(report):
    page = report(cards.credit())
    assert ["1", "utilisation > 0.5", "+4", "4"] in page.rows
    assert ["Truly ok, decided review", "2", "40.0%", "2"] in page.rows
    assert ["Always refuse", "10", "1.25"] in page.rows
    assert ["2", "12.5%", "50.0%", "9.5% to 90.5%"] in page.rows  # the totals 2 and 3
    assert dict(page.tags)["img"]["alt"].endswith("on its 8 training cases")
    assert "fitted to these same cases" in page.text
    assert ["3", "age ≤ 35 and income is missing", "+2", ""] in page.sheet.rows
    assert ["4 to 5", "40%"] in page.sheet.rows
    for words in ("More points lead to bad", "3 to 5: review.", "A gap meets", "Signed", "Date"):
        assert words in page.sheet.text


def test_per_row_costs_on_other_rows(report):
    cards.X.assign(state=cards.y)[3:].to_csv("new.csv", index=False)
    page = report(cards.per_row(), "evaluate", "new.csv")
    assert ["Truly ok, decided bad", "1", "25.0%", "20"] in page.rows  # 1,000 at 2% ties, so is ok
    assert ["Truly bad, decided ok", "1", "100.0%", "50"] in page.rows
    assert "observed, on the 5 cases of new.csv" in page.text
    assert "these same cases" not in page.text
    assert "ok costs amount if truly bad." in page.sheet.text


def test_each_class_has_a_column(report):
    page = report(cards.grades())
    assert page.sheet.rows[0] == ["", "If", "a", "b", "c", "Holds"]
    assert ["2", "stretched: utilisation > 0.5", "0", "+3", "+1", ""] in page.sheet.rows
    assert [a.get("class") for _, a in page.sheet.tags].count("box") == 3
    assert "The highest total wins" in page.sheet.text
    assert sum(int(row[0]) for row in page.rows if "% to " in row[-1]) == 3 * 8


def test_an_edit_without_rows_has_no_risks(report):
    text = cards.TYPED.replace("+4", f'"{MARKUP}": +5')
    page = report(cards.credit().with_rules(text))
    assert ["1", f"{MARKUP}: utilisation > 0.5", "+5", ""] in page.sheet.rows
    assert "The card has no risks" in page.text
    assert "img" not in dict(page.tags)
    assert "Risk" not in page.sheet.text


def test_an_empty_card(report):
    sheet = report(cards.empty()).sheet
    assert "Any total: review." in sheet.text
    assert ["any", "37.5%"] in sheet.rows


def test_without_cutoffs_the_risk_table_has_the_actions():
    rows = card_sheet(cards.credit(cutoffs=None).fitted_).risks.rows
    assert [row[2] for row in rows] == ["accept", "review", "review", "refuse"]


@pytest.mark.parametrize(("lines", "totals", "size"), [(4, 5, 11), (30, 170, 7), (60, 200, 8)])
def test_the_type_shrinks_while_that_saves_a_page(lines, totals, size):
    """Printed by Chromium, the first two take one page of A4 or Letter."""
    risks = RiskTable(range(1, totals), [(n + 1) / 1000 for n in range(totals)])
    many = [Line([Condition("age", ">", n)], 10) for n in range(lines)]
    card = attrs.evolve(cards.CARD, lines=many, risks=risks)
    sheet = card_sheet(attrs.evolve(cards.credit().fitted_, model=card, training=None))
    assert sheet.size == size
    assert [row for rows in sheet.risk_columns(sheet.size) for row in rows] == sheet.risks.rows


@pytest.mark.parametrize(("hits", "cases"), [(0, 5), (3, 40), (7, 7)])
def test_intervals_are_wilsons(hits, cases):
    found = calibration.intervals([RiskGroup(cases, 0.5, hits / cases)])[:, 0]
    assert found == pytest.approx(binomtest(hits, cases).proportion_ci(method="wilson"), abs=1e-6)


@pytest.mark.filterwarnings("error")
def test_a_weighted_group_has_the_interval_of_its_cases_with_the_odds_shifted():
    plain = calibration.intervals([RiskGroup(50, 0.5, 40 / 50)])
    found = calibration.intervals([RiskGroup(24, 0.5, 4 / 24)], 0.1, 2)
    assert found / (1 - found) == pytest.approx(plain / (1 - plain) / 20)


def test_the_plot_draws_its_groups_and_keeps_text_as_text():
    plot = calibration.plot([RiskGroup(9, 0.2, 0.3)], r"$\x$", "\u9867\u5ba2.csv")
    plot.savefig(io.BytesIO(), dpi=20)
    axes, sizes = plot.axes
    assert axes.lines[-1].get_xydata().tolist() == [[0.2, 0.3]]
    assert sizes.collections[0].get_segments()[0].tolist() == [[0.2, 0], [0.2, 9]]
    assert sizes.get_xlabel() == r"predicted chance of $\x$"
    assert axes.get_title() == "On the report's cases"
