"""A model's rules as a file to edit, with instructions and each rule's figures as comments."""

from rulelearn.notation.exports import Exportable
from rulelearn.notation.printer import PrintedRule, format_rules

_HELP = (
    "Change, reorder, add or delete lines, then score them with `rulelearn evaluate --rules`.",
    "Conditions: x = a, x != a, x <= 5, x in {a, b}, x is missing; join them with AND.",
    "A gap fails a condition, unless that says otherwise: (x <= 5 or missing), x is missing.",
    "End a rule with LOCKED, and `rulelearn fit --start` will keep it.",
)


def export(model: Exportable) -> str:
    heading = [f"Rules for {model.target or 'the class'}.", *_HELP]
    return format_rules(model.rules(), heading=heading, notes=[*map(_note, model.printed_rules())])


def _note(rule: PrintedRule) -> str:
    shown = [f"{name} {n:.10g}" for name, n in rule.figures.items() if name in ("cases", "errors")]
    return f"rule {rule.number}" + (f": {', '.join(shown)}" if shown else "")
