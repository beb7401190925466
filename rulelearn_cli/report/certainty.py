"""A report's sections on how sure its figures are, and on what other costs would change."""

import math
import re
from collections.abc import Iterator
from typing import Any

import attrs

from evaluators.costs.errors import ANY
from evaluators.uncertainty.sensitivity import cost_ranges
from rulelearn.base import as_text
from rulelearn_cli.output import TextTable, figure
from rulelearn_cli.report.money import MOST_ROWS, Measured
from rulelearn_cli.report.page import Content, Listing, Section
from rulelearn_cli.views.audits import audit_blocks
from rulelearn_cli.views.certainty import cost_interval_line, error_table
from rulelearn_cli.views.evaluations import Evaluation

_INTERVALS = (
    "The intervals allow for the luck of which cases were measured, and for errors that are too "
    "rare to have been seen. They do not allow for new cases being unlike these."
)
_RANGES = (
    "The costs of errors are estimates. Each row moves one of them and holds the others. Within "
    "its range the model, unchanged, costs less on these cases than any way of deciding every case "
    "alike. A model fitted at the new cost might do better still."
)


def evaluation_sections(found: Evaluation, measured: Measured) -> list[Section]:
    """The sections that only `evaluate` has."""
    sections = [
        Section("The cap on errors, on these cases", paragraphs("\n".join(found.cap_lines())))
    ]
    sections.append(Section("Capacity, on these cases", found.limit_lines()))
    if found.buying:
        sections.append(Section("Buying tests", [Listing(found.buying_lines())]))
    if edit := found.edit:
        said = edit.verdicts()
        sections.append(
            Section("What the edit changed", [*said, edit.shown.table(), *edit.remarks()])
        )
    sections.append(Section("How sure the figures are", list(_intervals(measured))))
    if audit := found.audit:
        shown = list(audit_blocks(audit))
        sections.append(Section(f"Each group of \u201c{audit.column}\u201d", shown))
    return sections


def paragraphs(text: str, indent: int = 2) -> list[str]:
    """A line that is indented so far goes on from the one before."""
    return [" ".join(part.split()) for part in re.split(rf"\n(?! {{{indent}}})", text) if part]


def _intervals(measured: Measured) -> Iterator[Content]:
    if (outcome := measured.outcome) is None:
        return
    yield f"{cost_interval_line(outcome)} {_INTERVALS}"
    if (table := error_table(outcome)).rows:
        yield attrs.evolve(table, header=[name.capitalize() for name in table.header])


def other_costs(measured: Measured) -> Iterator[Content]:
    """Without rows, as from a model file, only fixed costs can be moved."""
    if (outcome := measured.outcome) is None:
        return
    if outcome.rows:
        ranges = outcome.cost_ranges()
    else:
        volumes: dict[str | None, Any] = {None: outcome.confusion}
        ranges = list(cost_ranges(measured.prices, outcome.total, outcome.constants, volumes))
    if not ranges:
        return
    limited = " An action whose share is limited cannot be taken for every case."
    yield _RANGES + limited * bool(outcome.limited)
    shown = sorted(ranges, key=_slack)[:MOST_ROWS] if len(ranges) > MOST_ROWS else ranges
    rows = [
        [
            _kind(one),
            _amount(one["cost"], one["per"]),
            _range(one),
        ]
        for one in shown
    ]
    yield TextTable(["Error", "Cost assumed", "The model is cheaper while it is"], rows, "<><")
    if len(shown) < len(ranges):
        yield f"Of {len(ranges):,} costs, these are the {len(shown)} nearest to an end of a range."
    if measured.prices.columns and not outcome.rows:
        yield "For the costs that are per amount, run evaluate."


def _kind(one: dict[str, Any]) -> str:
    case = "Any case" if one["true"] == ANY else f"Truly {as_text(one['true'])}"
    return f"{case}, decided {as_text(one['predicted'])}"


def _slack(one: dict[str, Any]) -> float:
    """How far the cost may move. An error's cost is not expected to turn into a gain."""
    if not one["exists"]:
        return math.inf
    ends = [one["high"], *[one["low"]] * (not _from_nothing(one))]
    return min(abs(end - one["cost"]) for end in ends)


def _from_nothing(one: dict[str, Any]) -> bool:
    return one["low"] == -math.inf or one["low"] < 0 <= min(one["cost"], one["high"])


def _range(one: dict[str, Any]) -> str:
    if not one["exists"]:
        return "never, at any cost of this error"
    low, high = (_amount(one[end], one["per"]) for end in ("low", "high"))
    if one["high"] == math.inf:
        return "anything" if _from_nothing(one) else f"above {low}"
    return f"below {high}" if _from_nothing(one) else f"between {low} and {high}"


def _amount(value: float, per: str | None) -> str:
    return figure(round(value, 12)) + (f" \u00d7 {per}" if per else "")
