"""A scorecard in a report: its lines with their figures, and a sheet to print and fill in."""

from collections.abc import Iterator

from policies.model.display import NOT_CLINICAL
from policies.model.fitted import Fitted
from rulelearn import Scorecard
from rulelearn.base import as_text
from rulelearn.base.percents import percent
from rulelearn.notation.cards import printer
from rulelearn_cli.output import TextTable, figure
from rulelearn_cli.report.page import Clauses, Content
from rulelearn_cli.report.sheet import Sheet, SheetLine


def card_blocks(fitted: Fitted, card: Scorecard) -> Iterator[Content]:
    yield f"{printer.direction_in_words(card)} {printer.card_gaps_in_words(card)}"
    named, counted = any(line.name for line in card.lines), bool(fitted.training)
    rows = [
        [
            *(f"{line.number}{' (locked)' * line.locked}", *[line.name or ""] * named),
            Clauses(line.in_words()) if line.conditions else line.premise,
            *(*line.points, *[figure(line.covers)] * counted),
        ]
        for line in fitted.printed_lines()
    ]
    if rows:
        header = ["Line", *["Name"] * named, "If", *_headings(card), *["Cases"] * counted]
        yield TextTable(header, rows, "<" * (2 + named) + ">" * (card.width + counted))
    yield " ".join(map(str.strip, printer.decision_in_words(card)))
    risks = ", with the risk for each total" * bool(card.risks)
    yield f"The report ends with the card to print and fill in{risks}."


def card_sheet(fitted: Fitted | None) -> Sheet | None:
    """None for a model that is no scorecard."""
    if fitted is None or (card := fitted.card) is None:
        return None
    lines = [
        SheetLine(line.name or "", line.in_words() or [line.premise], line.points)
        for line in printer.print_lines(card)
    ]
    choices = printer.cutoffs_in_words(card)
    decided = not (choices or card.amounts)  # by the risk and fixed costs, so each total has one
    risks = [
        [row.totals, percent(row.risk, 17), *[as_text(row.action)] * decided]
        for row in printer.print_ranges(card)
        if card.risks
    ]
    return Sheet(
        title="Scorecard" + (f" for \u201c{fitted.target}\u201d" if fitted.target else ""),
        intro=f"{printer.direction_in_words(card)} {printer.card_gaps_in_words(card)}",
        headings=_headings(card),
        lines=lines,
        choices=choices,
        steps=[] if choices else printer.decision_in_words(card),
        risk_title=f"Risk of {as_text(card.toward)} for each total",
        risks=TextTable(["Total", "Risk", *["Action"] * decided], risks, "<><"),
        notice=NOT_CLINICAL * fitted.priced,
    )


def _headings(card: Scorecard) -> list[str]:
    return printer.point_headings(card) if card.by_class else ["Points"]
