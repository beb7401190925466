"""The report on drift."""

from collections.abc import Sequence

from policies.drift.result import COLUMN_KINDS, Check, Drift
from rulelearn.base.percents import rough
from rulelearn_cli.output import TextTable
from rulelearn_cli.report.page import Bar, Card, Content, Page, Section

_METHOD = (
    "Each check compares a share of the new rows with the same share of the training rows, by "
    "Fisher's exact test. The p-values allow for the number of checks, and for the model's having "
    "been chosen on the training rows. On fresh rows from the same source, all the checks together "
    "raise a false alarm at most one time in twenty. Of a column's values, the table shows the "
    "range or category that tells most, and gaps and new values only where there are any.",
    "The population stability index (PSI) gives the size of a change, on bins that the training "
    "rows fixed. Under 0.1 is slight, and from 0.25 it is large. With very many rows, a slight "
    "change is enough to be found. With few, the PSI is large by chance alone.",
    "No labels were used, so this does not tell whether the decisions are still right.",
)


def drift_page(drift: Drift, source: str) -> Page:
    found = drift.findings
    cards = [Card(f"{len(found):,}", "checks found a change"), Card(f"{drift.rows:,}", "new rows")]
    if found:
        largest = max(found, key=lambda check: check.psi)
        cards.append(
            Card(largest.psi_text, f"is the largest PSI among the changes: {largest.size}")
        )
    columns = [check for check in drift.checks if check.kind in COLUMN_KINDS]
    columns = [check for check in columns if check.then or check.now]
    actions = [check for check in drift.checks if check.kind == "action"]
    parts = [check for check in drift.checks if check.kind not in (*COLUMN_KINDS, "action")]
    sections = [
        Section("What moved", [f"{check}." for check in found]),
        Section("Notes", drift.notes),
        Section("Columns", _table(["Column", "Share that is"], columns)),
        Section("Model", _table(["Part", "Conditions"], parts)),
        Section("Decisions", _table(["Action"], actions)),
        Section("How this was measured", _METHOD),
    ]
    return Page(f"Drift in {source}", drift.verdict, cards, sections)


def _table(names: list[str], checks: Sequence[Check]) -> list[Content]:
    rows = [
        [
            *[check.name, check.detail][: len(names)],
            rough(check.then, check.now),
            rough(check.now, check.then),
            Bar(check.psi, check.psi_text, muted=not check.moved),
            _chance(check.p_value),
            check.size if check.moved else "",
        ]
        for check in checks
    ]
    header = [*names, "Training", "Now", "PSI", "p-value", "Change"]
    return [TextTable(header, rows, "<" * len(names) + ">><><")] if rows else []


def _chance(p: float | None) -> str:
    return "not judged" if p is None else "under 0.001" if p < 0.001 else f"{p:.3f}"
