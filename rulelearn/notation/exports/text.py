"""Rules or a scorecard as a file to edit, with instructions and figures as comments."""

import math

from rulelearn.notation.cards.printer import card_gaps_in_words, direction_in_words, format_card
from rulelearn.notation.charts.printer import chart_lines
from rulelearn.notation.exports import Exportable
from rulelearn.notation.printer import PrintedRule, format_rules, gaps_in_words

_HELP = (
    "Change, reorder, add or delete lines, then score them with `rulelearn evaluate --rules`.",
    "Conditions: x = a, x != a, x <= 5, x in {a, b}, x is missing; join them with AND.",
    "End a rule with LOCKED, and `rulelearn fit --start` will keep it.",
    "Name a rule like this: high debt: IF ...",
    "Let a gap meet a condition like this: (x <= 5 or missing).",
)
_CARD_HELP = (
    "Change, add or delete lines, then score them with `rulelearn evaluate --rules`.",
    "A line has whole points from -20 to 20, and then up to three conditions.",
    _HELP[1],
    "End a line with LOCKED, and `rulelearn fit --policy points --start` will keep it.",
    "Name a line like this: high debt: +4 ...",
    _HELP[4],
)


def export(model: Exportable) -> str:
    if card := model.card:
        title = f"Scorecard for {model.target or 'the class'}."
        heading = [title, *_CARD_HELP, direction_in_words(card), card_gaps_in_words(card)]
        heading += model.remarks
        covers = [line.covers for line in model.printed_lines() if not math.isnan(line.covers)]
        return format_card(card, heading=heading, covers=covers)
    heading = [f"Rules for {model.target or 'the class'}.", *_HELP, gaps_in_words(model.rules())]
    heading += model.remarks
    if chart := model.chart:
        title = f"Flowchart for {model.target or 'the class'}. Only the rules below it are read."
        heading = [title, "", *chart_lines(chart), "", *heading]
    return format_rules(model.rules(), heading=heading, notes=[*map(_note, model.printed_rules())])


def _note(rule: PrintedRule) -> str:
    shown = [f"{name} {n:.10g}" for name, n in rule.figures.items() if name in ("cases", "errors")]
    return f"rule {rule.number}" + (f": {', '.join(shown)}" if shown else "")
