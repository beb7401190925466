"""The report of `tradeoff`, for a curve."""

import pandas as pd

from evaluators import CostCurve, Curve
from evaluators.comparison.curves.axes.ratios import ratio_text
from evaluators.comparison.curves.tables import HULL_KEY, KEYS
from policies.model.fitted import Fitted
from rulelearn_cli.output import figure
from rulelearn_cli.report.comparisons import row_cards, titled, uncharged
from rulelearn_cli.report.model import model_sections, sheet_of
from rulelearn_cli.report.page import Content, Page, Picture, Section
from rulelearn_cli.views.curves import failures, point_names

_TITLES = {
    "accuracy": "Cost against accuracy",
    "size": "Cost against size",
    "costs": "Cost against the ratio of error costs",
    "rows": "Cost against training rows",
}


def curve_page(result: Curve, source: str, point: int | None, fitted: Fitted | None) -> Page:
    """Its figures are those of the chosen `point`, or else of the cheapest at the given costs."""
    tables, title, names = result.paper_tables(), _TITLES[result.over], point_names(result)
    whole = result.summary[result.summary["failed"] == 0]
    blocks: list[Content] = [Picture.of(title, result.plot())] if len(whole) else []
    blocks += [KEYS[result.over], titled(tables["summary"].text), *result.notes, *failures(result)]
    sections = [Section(title, blocks)]
    if "hull" in tables:
        sections.append(Section("Which is best when", [HULL_KEY, titled(tables["hull"].text)]))
    if fitted:
        heading = f"Point {point}, {names[point or 0]}, fitted and counted on all the rows"
        sections += model_sections(fitted, heading)
    sections.append(Section("How this was measured", [result.method]))
    rivals = whole[whole["own"]] if isinstance(result, CostCurve) else whole
    shown = whole[whole["point"] == point] if point else rivals.nsmallest(1, "cost")
    return Page(
        f"{title} on {source}",
        _lead(result, whole, names) if len(whole) else "No point finished all its runs.",
        [card for _, row in shown.iterrows() for card in row_cards(row, names[row["point"]])],
        sections,
        uncharged(result.includes_tests),
        sheet=sheet_of(fitted) if fitted else None,
        provenance=result.provenance,
    )


def _lead(result: Curve, whole: pd.DataFrame, names: dict[int, str]) -> str:
    if isinstance(result, CostCurve):
        best = result.hull[result.hull["own"]].iloc[0]
        learned = "" if pd.isna(best["point"]) else f", as learned at {ratio_text(best['ratio'])}"
        ratio = ratio_text(result.ratio)
        return f"At the given costs, {ratio}, nothing cost less than {best['policy']}{learned}."
    best = whole.loc[whole["cost"].idxmin()]
    return f"No point cost less than {names[best['point']]}: {figure(best['cost'])} per case."
