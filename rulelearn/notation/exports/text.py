"""A model's rules as a file to edit, with instructions and each rule's figures as comments."""

from rulelearn.notation.exports import Exportable
from rulelearn.notation.printer import PrintedRule, format_rules, gaps_in_words

_HELP = (
    "Change, reorder, add or delete lines, then score them with `rulelearn evaluate --rules`.",
    "Conditions: x = a, x != a, x <= 5, x in {a, b}, x is missing; join them with AND.",
    "End a rule with LOCKED, and `rulelearn fit --start` will keep it.",
    "Name a rule like this: high debt: IF ...",
    "Let a gap meet a condition like this: (x <= 5 or missing).",
)


def export(model: Exportable) -> str:
    heading = [f"Rules for {model.target or 'the class'}.", *_HELP, gaps_in_words(model.rules())]
    return format_rules(model.rules(), heading=heading, notes=[*map(_note, model.printed_rules())])


def _note(rule: PrintedRule) -> str:
    shown = [f"{name} {n:.10g}" for name, n in rule.figures.items() if name in ("cases", "errors")]
    return f"rule {rule.number}" + (f": {', '.join(shown)}" if shown else "")
