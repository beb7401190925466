import pytest

from benchmarks import report
from rulelearn import InputError


def test_only_the_named_section_is_rewritten(tmp_path):
    page = tmp_path / "page.md"
    other = "<!-- b: start -->\nkept\n<!-- b: end -->\n"
    page.write_text(f"intro\n<!-- a: start -->\nold\n<!-- a: end -->\n{other}")
    for _ in range(2):
        report.rewrite(page, "a", report.markdown(["x|y"], [[1]]))
    table = "| x\\|y |\n| --- |\n| 1 |"
    assert page.read_text() == f"intro\n<!-- a: start -->\n\n{table}\n\n<!-- a: end -->\n{other}"


@pytest.mark.parametrize("text", ["", "<!-- a: start -->\nrest", "<!-- a: end -->"])
def test_a_page_without_both_markers_is_left_whole(tmp_path, text):
    page = tmp_path / "page.md"
    page.write_text(text)
    with pytest.raises(InputError, match="add the lines"):
        report.rewrite(page, "a", "new")
    assert page.read_text() == text


def test_losses_are_named():
    ratios = {"a": 0.5, "b": 1.001, "c": 1.5}
    assert list(map(report.cost_ratio, ratios.values())) == [
        "0.50 win",
        "1.00 tie",
        "1.50 **loss**",
    ]
    assert report.ratio_summary("Ours", ratios) == (
        "Ours: mean ratio 1.000, highest 1.500 (c), a loss on 1 of 3."
    )
    assert report.speed_ratio(1, 4) == "4.00x faster"
    assert report.speed_ratio(4, 1) == "**4.00x slower**"


def test_figures_keep_three_digits():
    values = (0, 0.000025149, 0.09996, 28.94, 99.96, 1234.6)
    assert list(map(report.figure, values)) == ["0", "0.0000251", "0.100", "28.9", "100", "1,235"]
