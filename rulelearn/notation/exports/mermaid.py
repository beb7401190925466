"""A tree, or a rule list as a chain of questions, as a Mermaid flowchart."""

import re
from collections.abc import Iterator, Sequence

from rulelearn.base import InputError, as_text, printable, warn
from rulelearn.notation.charts import printer
from rulelearn.notation.charts.chart import Chart, Ending, Question
from rulelearn.notation.exports import Exportable
from rulelearn.notation.layout import figure
from rulelearn.notation.printer import PrintedRule, evidence_name, gaps_in_words

_MOST_EDGES, _MOST_CHARACTERS = 500, 50_000  # Mermaid's default maxEdges and maxTextSize

# A label is read as Mermaid, then as Markdown, then as HTML. What any might act on is escaped.
_SPECIAL = re.compile(
    r"""[^\w ,.%?=+/()\u2264\u2265-] | %(?=%) | (?<![^\W_])_ | _(?![^\W_]) | \.(?!\d)
    | ^[-+\ ] | ^\d+\) | (?<=direction)\ """,
    re.VERBOSE,
)
# Mermaid 11 finds mathematics, icons and line breaks even when escaped: a word joiner parts them.
_FOUND_ANYWAY = re.compile(r"(?<=\$)(?=\$)|(?<=:)(?=fa-)|(?<=\\)(?=n)")


def export(model: Exportable) -> str:
    if chart := model.chart:
        lines = list(_tree(chart))
    elif model.card:
        raise InputError(
            "a scorecard adds up all its lines, so it has no flowchart; export it as text or SQL, "
            "or print its report"
        )
    elif not model.rules().in_order:
        raise InputError(
            f"these rules are weighed together (by {evidence_name(model.rules())}), so they have "
            "no flowchart; only a tree has, or a list in which the first rule that fits decides"
        )
    else:
        lines = [f"%% {gaps_in_words(model.rules())}", *_chain(model.printed_rules())]
    lines += [f"%% {remark}" for remark in model.remarks]
    text = "\n    ".join(["flowchart LR" if chart else "flowchart TD", *lines]) + "\n"
    edges = sum(bool(re.match(r"\w+ -\.?->", line)) for line in lines)
    if edges > _MOST_EDGES or len(text) > _MOST_CHARACTERS:
        warn(
            f"this flowchart has {edges:,} arrows and {len(text):,} characters; to draw it, raise "
            f"Mermaid's maxEdges ({_MOST_EDGES}) and maxTextSize ({_MOST_CHARACTERS:,})"
        )
    return text


def _tree(chart: Chart) -> Iterator[str]:
    yield from (f"%% {line}" for line in printer.legend(chart))
    for place, way_out in chart.outline():
        step = chart.steps[place]
        question, ending = step.question, step.ending
        if way_out and not ending:
            continue
        if question and not way_out:
            yield _question(f"n{place}", _asking(question, step.share))
        elif ending:
            yield _leaf(f"{'out' if way_out else 'n'}{place}", _deciding(chart, ending))
        if question and way_out:
            yield f"n{place} -.->|{_label([printer.way_out_in_words(question)])}| out{place}"
        elif place:
            yield f"n{step.parent} -->|{_label([printer.answer_in_words(step)])}| n{place}"


def _asking(question: Question, share: float) -> list[str]:
    price = "price " * (question.charge == "due") + printer.price_in_words(question)
    together = f"order with it {', '.join(question.together)}" * bool(question.together)
    return [f"{question.attribute}?", together, price, f"{printer.brief(share)} of cases"]


def _deciding(chart: Chart, ending: Ending) -> list[str]:
    chance = printer.brief(ending.chance)
    return [
        as_text(ending.action),
        f"{printer.brief(ending.share)} of cases"
        + f", spent {printer.span(ending.spent)}" * chart.priced,
        f"risk {printer.risk(ending)}"
        + f", {chance} {printer.chance_in_words(chart)}" * (chance != "-"),
    ]


def _chain(rules: Sequence[PrintedRule]) -> Iterator[str]:
    """Each rule is a question. No leads to the next, and from the last to the default."""
    for rule in rules:
        number, (conditions, _) = rule.number, rule.in_words()
        counts = [
            f"{name} {figure(rule.figures[name])}"
            for name in ("cases", "errors")
            if name in rule.figures
        ]
        title = f"rule {number}" + f", {rule.name}" * bool(rule.name)
        outcome = [as_text(rule.action), title, ", ".join(counts)]
        if number == len(rules):
            yield _leaf(f"n{number}", outcome)
        else:
            asked = [f"{'and ' * bool(n)}{text}" for n, text in enumerate(conditions)]
            *first, last = asked or ["any case"]
            yield _question(f"n{number}", [*first, f"{last}?"])
            yield _leaf(f"yes{number}", outcome)
            yield f"n{number} -->|yes| yes{number}"
        if number > 1:
            yield f"n{number - 1} -->|no| n{number}"


def _question(name: str, lines: Sequence[str]) -> str:
    return f"{name}[{_label(lines)}]"


def _leaf(name: str, lines: Sequence[str]) -> str:
    return f"{name}([{_label(lines)}])"


def _label(lines: Sequence[str]) -> str:
    parted = [_FOUND_ANYWAY.sub("\u2060", printable(line)) for line in lines if line]
    return '"' + "<br>".join(_SPECIAL.sub(_codes, line) for line in parted) + '"'


def _codes(match: re.Match[str]) -> str:
    return "".join(f"#{ord(character)};" for character in match[0])
