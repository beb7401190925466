"""`evaluate --rules`: edited rules beside the model that they came from."""

from typing import Any

import attrs
import numpy as np

from evaluators import Outcome, Problem
from policies.model.fitted import Fitted
from rulelearn import Rule, RuleSet
from rulelearn.base import quoted
from rulelearn.rules.subsumption import Finding, review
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

    @classmethod
    def of(
        cls, original: Fitted, edited: Fitted, problem: Problem, before: Outcome, after: Outcome
    ) -> "RuleEdit":
        changed = original.model.predict(problem.cases) != edited.model.predict(problem.cases)
        findings = review(edited.rules(), problem.schema)
        blanks = _changed_if_blank(original.rule_set, edited.rules(), problem)
        return cls(edited.measured_on(problem), before, after, int(changed.sum()), findings, blanks)

    def verdict(self) -> str:
        gap = round(self.after.total - self.before.total, 6)
        effect = f"{figure(abs(gap))} {'more' if gap > 0 else 'less'}" if gap else "the same"
        return (
            f"The edit changes {figure(self.changed)} of {figure(self.after.cases)} decisions, "
            f"and costs {effect} in all."
        )

    def gap_remarks(self) -> list[str]:
        """Rows without gaps do not show what an edit of `or missing` does."""
        return [
            f"If {quoted(name)} were blank in every case, it would change {figure(count)}."
            for name, count in self.changed_if_blank.items()
        ]

    def remarks(self) -> list[str]:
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
        comparison += [self.verdict(), *self.gap_remarks()]
        return [*rules, *self.remarks(), "", *lines, "", *comparison]

    def as_dict(self) -> dict[str, Any]:
        return {
            "original": self.before.as_dict(),
            "changed": self.changed,
            "changed_if_blank": self.changed_if_blank,
            "rules": self.edited.rule_table().to_dict("records"),
            "findings": [attrs.asdict(finding) for finding in self.findings],
        }


def _changed_if_blank(old: RuleSet | None, new: RuleSet, problem: Problem) -> dict[str, int]:
    if old is None:
        return {}
    flagged = [
        {(Rule(r.conditions, r.action), c) for r in one.rules for c in r.conditions if c.or_missing}
        for one in (old, new)
    ]
    counts, names = {}, np.array(problem.schema.names, dtype=object)
    for name in sorted({test.attribute for _, test in flagged[0] ^ flagged[1]}):
        cases = problem.cases.hide((names == name)[None])
        counts[name] = int((old.predict(cases) != new.predict(cases)).sum())
    return {name: count for name, count in counts.items() if count}
