"""The one printer of rules. The terminal, notebook, report and exports lay out what it gives."""

import math
from collections.abc import Iterable, Mapping, Sequence

import attrs

from rulelearn.base import InputError, Label, as_text, printable, quoted
from rulelearn.data.thresholds import spelled
from rulelearn.rules import Condition, RuleSet

_EVIDENCE_IN_WORDS = {
    "first-match": "The first rule that fits a case decides it.",
    "veto": "The safest action among the rules that fit wins, so they stand in that order.",
    "vote": "Every rule that fits a case votes with its certainty.",
}
_OPERATORS_IN_WORDS = {
    "=": "is",
    "!=": "is not",
    "<=": "\u2264",
    ">=": "\u2265",
    "in": "is one of",
    "not in": "is none of",
}


@attrs.frozen
class PrintedRule:
    """One rule of a rule set, or its default, with all that is shown of it.

    Parameters
    ----------
    number
        Its place, from 1. The default comes last.
    statement
        `IF ... THEN ...`, or `ELSE ...` for the default, after any name.
    action
        What it decides.
    figures
        Measurements to show beside it, by name, such as "cases" and "errors".
    premise, conditions
        Its conditions as one text, and one by one.
    certainty
        NaN for the default.
    vote
        Its weight in brackets, as " (0.8)". Empty unless the rules vote.
    locked
        Whether pruning must keep it.
    name
        Its name, if it has one.
    """

    number: int
    statement: str
    action: Label
    figures: Mapping[str, float]
    premise: str = "otherwise"
    conditions: tuple[Condition, ...] = ()
    certainty: float = math.nan
    vote: str = ""
    locked: bool = False
    name: str | None = None

    def __str__(self) -> str:
        return self.statement + self.vote + " LOCKED" * self.locked

    def exact(self) -> str:
        """The rule as a rules file holds it, with its certainty in full."""
        stated = not math.isnan(self.certainty) and self.certainty != 1
        certainty = f" CERTAINTY {as_text(self.certainty)}" * stated
        return self.statement + certainty + " LOCKED" * self.locked

    def in_words(self) -> tuple[list[str], str]:
        """Each condition, and the conclusion, without the quotes that a rules file needs."""
        conclusion = as_text(self.action) + self.vote + " (locked)" * self.locked
        return list(map(condition_in_words, self.conditions)), conclusion


def print_rules(rules: RuleSet, figures: Sequence[Mapping[str, float]] = ()) -> list[PrintedRule]:
    """Each rule and then the default, with one of `figures` for each if any are given.

    >>> from rulelearn import Rule
    >>> rules = RuleSet([Rule([Condition("x", ">", 2)], "bad", 0.8)], "ok", ["ok", "bad"], "vote")
    >>> [(rule.number, str(rule)) for rule in print_rules(rules)]
    [(1, 'IF x > 2 THEN bad (0.8)'), (2, 'ELSE ok')]
    """
    count = len(rules.verdicts)
    figures = figures or [{}] * count
    printed = []
    for place, rule in enumerate(rules.rules):
        vote = f" ({rule.votes / 1000:g})" if rules.evidence == "vote" else ""
        details = rule.premise, rule.conditions, rule.certainty, vote, rule.locked, rule.name
        printed.append(PrintedRule(place + 1, str(rule), rule.action, figures[place], *details))
    last = PrintedRule(count, rules.otherwise, rules.default, figures[-1], name=rules.default_name)
    return [*printed, last]


def evidence_name(rules: RuleSet) -> str:
    evidence = rules.evidence
    return str(
        getattr(evidence, "__name__", type(evidence).__name__) if callable(evidence) else evidence
    )


def evidence_in_words(rules: RuleSet) -> str:
    if callable(rules.evidence):
        return f"The function {evidence_name(rules)} weighs the rules that fit a case."
    return _EVIDENCE_IN_WORDS[rules.evidence]


def gaps_in_words(rules: RuleSet) -> str:
    """How the rules treat a gap, in a sentence."""
    tests = [test for rule in rules.rules for test in rule.conditions]
    if any(test.or_missing for test in tests):
        return 'A gap meets a condition that says "missing", and fails any other.'
    if any(test.holds_on_gap for test in tests):
        return 'A gap meets "is missing", and fails any other condition.'
    return "A gap fails every condition." if tests else "A gap changes no decision."


def refuse_function(rules: RuleSet, form: str) -> None:
    """Files and queries hold no Python code, so they cannot hold an evidence function."""
    if callable(rules.evidence):
        raise InputError(
            f"{form} cannot hold the evidence function {evidence_name(rules)}; use pickle, or "
            "the evidence first-match, vote or veto"
        )


def format_rules(rules: RuleSet, *, heading: Iterable[str] = (), notes: Sequence[str] = ()) -> str:
    """The text of a rules file. `notes` are comments, one for each rule and then the default.

    >>> from rulelearn import Rule
    >>> print(format_rules(RuleSet([Rule([], "bad", 0.5, locked=True)], "ok", ["ok", "bad"])))
    EVIDENCE first-match  # The first rule that fits a case decides it.
    <BLANKLINE>
    IF true THEN bad CERTAINTY 0.5 LOCKED
    ELSE ok
    <BLANKLINE>
    """
    refuse_function(rules, "a rules file")
    lines = list(map(comment, heading))
    lines += [""] * bool(lines)
    lines.append(f"EVIDENCE {rules.evidence}  # {evidence_in_words(rules)}")
    if rules.evidence != "first-match" or rules.caution != rules.actions:
        order = ", ".join(map(quoted, rules.caution))
        lines.append(f"CAUTION {order}  # Safest first. Only vote and veto use it.")
    lines.append("")
    for place, line in enumerate(map(PrintedRule.exact, print_rules(rules))):
        lines.append(f"{line}  # {printable(notes[place])}" if notes else line)
    return "\n".join(lines) + "\n"


def comment(text: str) -> str:
    return f"# {printable(text)}".rstrip()


def condition_in_words(condition: Condition) -> str:
    return _comparison_in_words(condition) + " (or is missing)" * condition.or_missing


def _comparison_in_words(condition: Condition) -> str:
    op, value = condition.shown
    start = f"{condition.attribute} {_OPERATORS_IN_WORDS.get(op, op)}"
    if value is None:
        return start
    if not isinstance(value, tuple):
        return f"{start} {value if isinstance(value, str) else spelled(value)}"
    values = ", ".join(quoted(member) if "," in member else member for member in value)
    return f"{start} {condition.group} ({values})" if condition.group else f"{start} {values}"
