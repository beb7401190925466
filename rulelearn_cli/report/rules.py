"""The model itself, in a report."""

from collections.abc import Iterator

from evaluators.protocols import Readable
from policies.model.fitted import Fitted, Summary
from rulelearn import Condition, Rule, RuleSet
from rulelearn.base import as_text, quoted
from rulelearn.notation.parser import EVIDENCE_IN_WORDS
from rulelearn_cli.output import figure
from rulelearn_cli.report.page import (
    Bar,
    Clauses,
    Listing,
    Section,
    Table,
)

_SIGNS = {
    "=": "is",
    "!=": "is not",
    "<=": "\u2264",
    ">=": "\u2265",
    "in": "is one of",
    "not in": "is none of",
}


def model_section(fitted: Fitted, summary: Summary | None, heading: str = "") -> Section:
    if not isinstance(fitted.model, Readable):
        return Section(heading or "The model", [Listing(fitted.description())])
    rules = fitted.rules()
    header, rows = ["Rule", "If", "Then"], list(_rule_rows(rules))
    if summary:
        header += ["Cases", "Errors", "Cost in all"]
        for row, found, code in zip(rows, summary.rules, rules.verdicts, strict=True):
            errors = figure(found.errors) if code < len(fitted.classes) else "-"
            row += [figure(found.decides), errors, Bar.of(found.cost)]
    intro = EVIDENCE_IN_WORDS[rules.evidence]
    if not isinstance(fitted.model, RuleSet):
        intro = f"The model is a tree, written here as a rule for each path. {intro}"
    return Section(heading or "The rules", [intro, Table(header, rows, "<<<>><")])


def _rule_rows(rules: RuleSet) -> Iterator[list[str | Bar | Clauses]]:
    def conclusion(rule: Rule) -> str:
        votes = f" ({rule.votes / 1000:g})" if rules.evidence == "vote" else ""
        return as_text(rule.action) + votes + " (locked)" * rule.locked

    for number, rule in enumerate(rules.rules, 1):
        premise = Clauses(list(map(_in_words, rule.conditions))) if rule.conditions else "any case"
        yield [str(number), premise, conclusion(rule)]
    yield [
        str(len(rules.verdicts)),
        "otherwise" if rules.rules else "any case",
        as_text(rules.default),
    ]


def _in_words(condition: Condition) -> str:
    """Without the quotes that a rules file needs, since the page sets each condition apart."""
    start = f"{condition.attribute} {_SIGNS.get(condition.op, condition.op)}"
    if condition.value is None:
        return start
    if not isinstance(condition.value, tuple):
        return f"{start} {as_text(condition.value)}"
    values = ", ".join(quoted(value) if "," in value else value for value in condition.value)
    return f"{start} {condition.group} ({values})" if condition.group else f"{start} {values}"
