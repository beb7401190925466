"""A scorecard as lines of text, and as JSON."""

from typing import Any

import attrs

from policies.model.fitted import Fitted
from rulelearn import Scorecard
from rulelearn.base import quoted
from rulelearn.base.percents import percent
from rulelearn.notation.cards import printer
from rulelearn_cli.output import TextTable, figure


def card_lines(fitted: Fitted, card: Scorecard) -> list[str]:
    lines = [printer.direction_in_words(card)]
    if card.lines:
        named = any(line.name for line in card.lines)
        header = ["#", "cases", *["name"] * named, *printer.point_headings(card), "line"]
        rows = [
            [
                *(str(line.number), figure(line.covers), *[line.name or ""] * named),
                *(*line.points, line.premise + " LOCKED" * line.locked),
            ]
            for line in fitted.printed_lines()
        ]
        lines += TextTable(header, rows, ">>" + "<" * named + ">" * card.width + "<").lines()
    lines += [*printer.decision_in_words(card), printer.card_gaps_in_words(card)]
    if card.risks:
        rows = [
            [row.totals, percent(row.risk, 17), figure(row.cases)]
            + [quoted(row.action)] * (not card.amounts)
            for row in fitted.printed_ranges()
        ]
        header = ["total", f"risk of {quoted(card.toward)}", "cases", "action"][: len(rows[0])]
        lines += ["", *TextTable(header, rows, "<>><").lines()]
    return lines


def card_data(fitted: Fitted, card: Scorecard) -> dict[str, Any]:
    return {
        "gaps": printer.card_gaps_in_words(card),
        "rules": fitted.rule_table().to_dict("records"),
        "toward": card.toward,
        "decision": " ".join(map(str.strip, printer.decision_in_words(card))),
        "cutoffs": card.cutoffs and attrs.asdict(card.cutoffs),
        "risks": fitted.risk_table().to_dict("records"),
        "doubling": card.doubling,
    }
