"""The reports on resampled runs: for `compare` and `tradeoff`."""

from collections.abc import Iterator, Sequence

import attrs
import pandas as pd

from evaluators import Comparison, Frontier
from evaluators.comparison.tables import failures
from policies.model.fitted import Fitted
from rulelearn.base import as_text
from rulelearn_cli.output import TextTable, figure
from rulelearn_cli.report.model import model_sections, sheet_of
from rulelearn_cli.report.page import Bar, Card, Content, Page, Picture, Section, cards, parts
from rulelearn_cli.views.comparisons import paired_table, point_table, policy_table


def comparison_page(result: Comparison, source: str) -> Page:
    rows = result.summary
    blocks: list[Content] = [titled(policy_table(result)), *failures(result.runs)]
    if result.outcomes:
        blocks.append(Picture.of("Each policy's cost per case on each split", result.plot()))
    sections = [
        Section("Cost per case", blocks),
        Section("Are the differences real?", list(_differences(result))),
        Section("Where the money goes", list(_spending(result, rows["policy"], rows))),
        Section("How this was measured", [result.method]),
    ]
    title, best = f"Policies compared on {source}", rows.iloc[0]
    if best["failed"]:
        return Page(
            title, "No policy finished all its runs.", [], sections, provenance=result.provenance
        )
    lead = f"On cases that it had not learned from, no policy cost less than {best['policy']}."
    return Page(
        title,
        lead,
        row_cards(best, best["policy"]),
        sections,
        f"{uncharged(result.includes_tests)} {_doubt(result)}".strip(),
        provenance=result.provenance,
    )


def frontier_page(result: Frontier, source: str, point: int | None, fitted: Fitted | None) -> Page:
    """The report of `tradeoff`. It leads with the chosen `point`, or else with the cheapest."""
    rows, found = result.summary, result.comparison
    blocks: list[Content] = [
        "Each point gives accuracy another weight against cost: 0 is cost alone, and inf is "
        "accuracy alone. A point is on the frontier if no other beats it on both.",
        titled(point_table(result)),
        *failures(found.runs),
    ]
    if found.outcomes:
        blocks.insert(0, Picture.of("Accuracy against cost per case", result.plot()))
    sections = [Section("Accuracy against cost", blocks)]
    if fitted:
        heading = f"Point {point}, fitted and counted on all the rows"
        sections += model_sections(fitted, heading)
    names = [f"point {number}" for number in rows["point"]]
    sections.append(Section("Where the money goes", list(_spending(found, names, rows))))
    sections.append(Section("How this was measured", [result.method]))
    title, done = f"What accuracy costs on {source}", rows.dropna(subset="cost")
    if done.empty:
        return Page(
            title, "No point finished its runs.", [], sections, provenance=result.provenance
        )
    cheapest, surest = (done.loc[at] for at in (done["cost"].idxmin(), done["accuracy"].idxmax()))
    lead = f"Point {cheapest['point']} is the cheapest, and no other is more accurate."
    if surest["accuracy"] > cheapest["accuracy"]:
        lead = (
            f"Point {cheapest['point']} is the cheapest. Raising accuracy from its "
            f"{cheapest['accuracy']:.2%} to the {surest['accuracy']:.2%} of point "
            f"{surest['point']} costs {figure(surest['cost'] - cheapest['cost'])} more per case."
        )
    shown = cheapest if point is None else rows[rows["point"] == point].iloc[0]
    figures = row_cards(shown, f"point {shown['point']}")
    sheet = sheet_of(fitted) if fitted else None
    caveat = uncharged(result.includes_tests)
    return Page(title, lead, figures, sections, caveat, sheet, provenance=result.provenance)


def row_cards(row: pd.Series, name: str) -> list[Card]:
    """The headline figures of one row of a summary."""
    action = as_text(row["baseline_action"])
    labels = f"cost per case with {name}", f"cost per case, always choosing {action}"
    figures = cards(row["cost"], row["baseline_cost"], row["accuracy"], action, *labels)
    figures[2:2] = parts(row["cost"], row["test_cost"]) if row["test_cost"] > 0 else []
    return figures


def uncharged(includes_tests: bool | None) -> str:
    """The caveat of a page whose costs leave out tests that have a price."""
    said = "These costs leave out the tests, as no value was hidden; --hide 1 charges for them."
    return said * (includes_tests is False)


def titled(table: TextTable) -> TextTable:
    header = [name[:1].upper() + name[1:] if name[:2] != "p " else name for name in table.header]
    return attrs.evolve(table, header=header)


def _doubt(result: Comparison) -> str:
    tests = result.tests
    unclear = ~(tests["p_holm"] < 1 - result.confidence) & tests["difference"].notna()
    rivals = tests[(tests["policy"] == result.summary["policy"].iloc[0]) & unclear]["against"]
    return f"Any lead over {' or '.join(rivals)} could be chance." if len(rivals) else ""


def _differences(result: Comparison) -> Iterator[Content]:
    if paired := paired_table(result):
        yield (
            "Each pair was measured on the same cases. A negative difference favours the first. "
            f"Where p is above {1 - result.confidence:.2g}, the difference could be chance."
        )
        yield titled(paired)


def _spending(result: Comparison, names: Sequence[str], rows: pd.DataFrame) -> Iterator[Content]:
    baseline = f"Always {as_text(result.baseline_action)}", figure(result.baseline_cost), "0"
    table: list[list[str | Bar]] = [
        [name, figure(row.error_cost), figure(row.test_cost), Bar.of(row.cost)]
        for name, row in zip(names, rows.itertuples(), strict=True)
    ]
    table.append([*baseline, Bar.of(result.baseline_cost, muted=True)])
    yield TextTable(["Per case", "On decisions", "On tests", "Together"], table, "<>><")
