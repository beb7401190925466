import json
from html.parser import HTMLParser
from pathlib import Path

import pytest
from sklearn import config_context

from policies import PolicyClassifier
from tests.tables import table_s

MARKUP = "<i>&amp;{{7*7}}</i>"
FIT = ("fit", "t.csv", "--target", "y", "--policy", "prune-once", "--costs", "costs.csv")


class Report(HTMLParser):
    """A page's text, the cells of its tables' rows, and its tags."""

    def __init__(self, html):
        super().__init__()
        self.text, self.rows, self.tags, self.cell = "", [], [], False
        self.feed(html)
        self.rows = [[cell.strip() for cell in row] for row in self.rows]

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")
            self.cell = True

    def handle_endtag(self, tag):
        self.cell = self.cell and tag != "tr"

    def handle_data(self, data):
        self.text += data
        if self.cell:
            self.rows[-1][-1] += data


@pytest.fixture
def report(cli):
    """Run a command with --report. Of 12 rows with x = a, 2 are bad; so are the 10 others."""
    rows = ["a,5,ok"] * 10 + ["a,5,bad"] * 2 + [f"{MARKUP},9,bad"] * 10
    Path("t.csv").write_text("\n".join(["x,amount,y", *rows]))
    Path("costs.csv").write_text("true,predicted,cost\nbad,ok,3\nok,bad,1\n")

    def run(*command, status=0):
        said = cli(*command, "--report", "r.html", status=status).stdout
        page = Report(Path("r.html").read_text(encoding="utf-8"))
        assert not {"script", "link", "a"} & {tag for tag, _ in page.tags}
        assert all(a["src"].startswith("data:") for _, a in page.tags if "src" in a)
        page.said = said
        return page

    return run


def test_fit_and_show_agree_with_hand_arithmetic(report):
    for command in [(*FIT, "-o", "m.json"), ("show", "m.json")]:
        page = report(*command)
        assert ["Truly bad, decided ok", "2", "16.7%", "6"] in page.rows
        assert ["The model", "6", "0.2727"] in page.rows
        assert ["Always bad", "10", "0.4545"] in page.rows
        assert "40% less" in page.text
        assert "22 training cases" in page.text
        assert "flatter" in page.text


def test_an_edit_on_other_rows(cli, report):
    cli(*FIT, "-o", "m.json")
    Path("new.csv").write_text(f"x,amount,y\na,5,ok\na,5,ok\n{MARKUP},9,bad\n")
    Path("r.txt").write_text(f'IF x = "{MARKUP}" THEN ok LOCKED\nELSE ok')
    page = report("evaluate", "m.json", Path("new.csv").absolute(), "--rules", "r.txt")
    assert ["1", f"x is {MARKUP}", "ok (locked)", "1", "1", "3"] in page.rows
    assert "the 3 cases of new.csv" in page.text
    assert "costs 3 more" in page.text
    assert "50% more" in page.text
    assert "flatter" not in page.text
    assert "flatter" in report("evaluate", "m.json", "t.csv").text


def test_money_per_row_adds_up(cli, report):
    Path("costs.csv").write_text("true,predicted,cost,per\nbad,ok,0.5,amount\nok,bad,1,\n")
    page = report(*FIT, "--policy", "auto", "-o", "m.json")
    assert ["Truly bad, decided ok", "2", "16.7%", "5"] in page.rows
    assert "0.5 \u00d7 amount" in page.text
    assert ["The model", "5", "0.2273"] in report("show", "m.json").rows


@pytest.mark.parametrize(
    ("policy", "words"), [("cs-tree", "same tree"), ("cs-bayes", "Naive Bayes")]
)
def test_models_that_buy_tests(report, policy, words):
    Path("prices.csv").write_text("attribute,cost\nx,0.01\namount,0.01\n")
    page = report(*FIT, "--policy", policy, "--test-costs", "prices.csv", "-o", "m.json")
    assert words in page.text
    assert "of that is for tests" in page.text
    assert words in report("show", "m.json").text
    page = report("evaluate", "m.json", "t.csv", "--hide", "1", "--json")
    spent = next(row[-1] for row in page.rows if row[0] == "Tests bought")
    assert float(spent) == pytest.approx(22 * json.loads(page.said)["test_cost"])


@pytest.mark.parametrize(
    "command",
    [
        ("compare", "--policy", "prune-once", "--policy", "cs-bayes"),
        ("tradeoff", "--policy", "prune-once", "--weight", "0", "--weight", "9", "--point", "1"),
    ],
)
def test_resampled_runs(report, command):
    flags = ("--target", "y", "--costs", "costs.csv", "--folds", "2", "--repeats", "1", "--json")
    page = report(*command, "t.csv", *flags)
    figures = json.loads(page.said)
    assert figures["method"] in page.text
    assert f"{figures['summary'][0]['cost']:.4g}" in page.text
    assert ["Always bad", "0.4545", "0", "0.4545"] in page.rows
    assert "img" in dict(page.tags)


def test_a_certificate_is_shown_until_the_rules_are_edited(cli, report):
    page = report(*FIT, "--max-rate", "bad:ok=1%", "-o", "m.json")
    assert "not certified: too few cases" in page.text
    assert "capped at 1% of all true bad cases" in page.text
    assert "capped at 1%" in PolicyClassifier.load("m.json")._repr_html_()
    Path("r.txt").write_text("ELSE ok")
    assert "capped" not in report("evaluate", "m.json", "t.csv", "--rules", "r.txt").text


def test_many_classes_are_summed_up(cli, report):
    Path("many.csv").write_text("x,y\n" + "".join(f"a,k{n}\n" for n in range(25)) * 2)
    page = report("fit", "many.csv", "--target", "y", "--policy", "prune-once")
    assert ["4 other kinds", "8", "", "8"] in page.rows
    assert "The same cost as always" in page.text


def test_a_study(report, no_climbing):
    page = report("study", "breast-cancer", "--repeats", "1", "--json")
    figures = json.loads(page.said)
    assert figures["method"] in page.text
    assert {row["setting"] for row in figures["rows"]} <= {row[0] for row in page.rows}
    for claim in figures["claims"]:
        assert ["Yes" if claim["holds"] else "No", claim["evidence"]] in [r[1:] for r in page.rows]
    assert "img" in dict(page.tags)


@pytest.mark.parametrize("path", ["t.csv", "m.json", "none/r.html", "."])
def test_a_report_that_would_do_harm_is_refused_before_fitting(cli, report, path):
    cli(*FIT, "-o", "m.json", "--report", path, status=2)
    assert not Path("m.json").exists()
    assert Path("t.csv").read_text().startswith("x,amount,y")


@pytest.mark.parametrize("policy", ["prune-once", "cs-tree", "cs-bayes"])
def test_a_notebook_shows_the_fitted_model(policy):
    X, y = table_s()
    model = PolicyClassifier(policy)
    assert "rulelearn-model" not in model._repr_html_()
    model.fit(X.rename(columns={"x": MARKUP}), y)
    html = model._repr_mimebundle_()["text/html"]
    assert html == model._repr_html_()
    assert MARKUP in Report(html).text
    assert "20 training cases" in html
    with config_context(display="text"):
        assert list(model._repr_mimebundle_()) == ["text/plain"]
