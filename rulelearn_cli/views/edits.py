"""`evaluate --rules`: edited rules, or a scorecard, beside the model before the edit."""

from typing import Any

import attrs
import numpy as np

from evaluators import Difference, Outcome, Problem
from policies.model.fitted import Fitted
from rulelearn import Condition, Rule, RuleSet, Scorecard
from rulelearn.base import Mask, quoted
from rulelearn.rules.subsumption import Finding, review
from rulelearn.scorecards.calibration import with_cutoffs
from rulelearn_cli.output import TextTable, figure
from rulelearn_cli.views.models import rule_lines


@attrs.frozen(eq=False)
class RuleEdit:
    """Edited rules and the original model, measured on the same rows.

    The rules' own figures, and the count of `changed` decisions, are with every value known.
    For each column whose `or missing` was edited, `changed_if_blank` has that count without it.
    """

    edited: Fitted
    before: Outcome
    after: Outcome
    changed: int
    findings: tuple[Finding, ...]
    changed_if_blank: dict[str, int]
    difference: Difference

    @classmethod
    def of(
        cls, original: Fitted, edited: Fitted, problem: Problem, before: Outcome, after: Outcome
    ) -> "RuleEdit":
        changed = original.model.predict(problem.cases) != edited.model.predict(problem.cases)
        findings, blanks = _findings(edited), _changed_if_blank(original, edited, problem)
        shown, difference = edited.measured_on(problem), after.against(before)
        return cls(shown, before, after, _count(changed, problem), findings, blanks, difference)

    def verdict(self) -> str:
        gap = round(self.after.total - self.before.total, 6)
        effect = f"{figure(abs(gap))} {'more' if gap > 0 else 'less'}" if gap else "the same"
        rows = int(np.count_nonzero(self.after.decisions.weights))
        return (
            f"The edit changes {figure(self.changed)} of {figure(rows)} decisions, "
            f"and costs {effect} in all."
        )

    def gap_remarks(self) -> list[str]:
        """Rows without gaps do not show what an edit of `or missing` does."""
        return [
            f"If {quoted(name)} were blank in every case, the edit would change {figure(count)} of "
            "the decisions."
            for name, count in self.changed_if_blank.items()
        ]

    def remarks(self) -> list[str]:
        if card := self.edited.card:
            lines = [
                f"No case can meet all the conditions of line {f.rule}." for f in self.findings
            ]
            return [*lines, *_cheaper_cutoffs(card)]
        return list(map(str, self.findings)) or ["No rule is unreachable or subsumed."]

    def table(self) -> TextTable:
        rows = [
            [name, f"{result.accuracy:.2%}", figure(result.cost), figure(round(result.total, 6))]
            for name, result in (("original", self.before), ("edited", self.after))
        ]
        return TextTable(("model", "accuracy", "cost per case", "cost in all"), rows, "<>>>")

    def around(self, lines: list[str]) -> list[str]:
        """The rules and their faults, then the lines of their outcome, then the comparison."""
        rules, comparison = rule_lines(self.edited), self.table().lines()
        comparison += [self.verdict(), str(self.difference), *self.gap_remarks()]
        return [*rules, *self.remarks(), "", *lines, "", *comparison]

    def as_dict(self) -> dict[str, Any]:
        return {
            "original": self.before.as_dict(),
            "difference": self.difference.as_dict(),
            "changed": self.changed,
            "changed_if_blank": self.changed_if_blank,
            "rules": self.edited.rule_table().to_dict("records"),
            "findings": [attrs.asdict(finding) for finding in self.findings],
        }


def _count(rows: Mask, problem: Problem) -> int:
    """Rows, whatever their weight, unless it is 0."""
    return int(np.count_nonzero(rows * problem.mass))


def _cheaper_cutoffs(card: Scorecard) -> list[str]:
    if not (card.cutoffs and card.risks and card.losses) or card.losses.columns:
        return []
    best = with_cutoffs(card).cutoffs
    return [f"At these risks, the costs would set other cut-offs. {best}"] * (best != card.cutoffs)


def _findings(fitted: Fitted) -> tuple[Finding, ...]:
    """Every line of a scorecard counts, so the only fault is one that no case can meet."""
    if fitted.card is None:
        return review(fitted.rules(), fitted.schema)
    rules = RuleSet([Rule(line.conditions, "") for line in fitted.card.lines], "", [""], "vote")
    return tuple(one for one in review(rules, fitted.schema) if one.kind == "contradictory")


def _flagged(fitted: Fitted) -> set[tuple[Any, Condition]]:
    """Each condition that says `or missing`, with what its rule or line does."""
    parts: list[Any] = [(x.conditions, x.points) for x in fitted.card.lines] if fitted.card else []
    parts += [(r.conditions, r.action) for r in fitted.rule_set.rules] if fitted.rule_set else []
    return {(part, test) for part in parts for test in part[0] if test.or_missing}


def _changed_if_blank(old: Fitted, new: Fitted, problem: Problem) -> dict[str, int]:
    if not (old.rule_set or old.card):
        return {}
    counts, names = {}, np.array(problem.schema.names, dtype=object)
    for name in sorted({test.attribute for _, test in _flagged(old) ^ _flagged(new)}):
        cases = problem.cases.hide((names == name)[None])
        counts[name] = _count(old.model.predict(cases) != new.model.predict(cases), problem)
    return {name: count for name, count in counts.items() if count}
