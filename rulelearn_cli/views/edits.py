"""`evaluate --rules`: edited rules beside the model that they came from."""

from typing import Any

import attrs

from evaluators import Outcome, Problem
from policies.model.fitted import Fitted
from rulelearn.rules.subsumption import Finding, review
from rulelearn_cli.output import TextTable, figure
from rulelearn_cli.views.models import rule_lines


@attrs.frozen(eq=False)
class RuleEdit:
    """Edited rules and the original model, measured on the same rows.

    The rules' own figures, and the count of `changed` decisions, are with every value known.
    """

    edited: Fitted
    before: Outcome
    after: Outcome
    changed: int
    findings: tuple[Finding, ...]

    @classmethod
    def of(
        cls, original: Fitted, edited: Fitted, problem: Problem, before: Outcome, after: Outcome
    ) -> "RuleEdit":
        changed = original.model.predict(problem.cases) != edited.model.predict(problem.cases)
        findings = review(edited.rules(), problem.schema)
        return cls(edited.measured_on(problem), before, after, int(changed.sum()), findings)

    def verdict(self) -> str:
        gap = round(self.after.total - self.before.total, 6)
        effect = f"{figure(abs(gap))} {'more' if gap > 0 else 'less'}" if gap else "the same"
        return (
            f"The edit changes {figure(self.changed)} of {figure(self.after.cases)} decisions, "
            f"and costs {effect} in all."
        )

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
        return [*rules, *self.remarks(), "", *lines, "", *comparison, self.verdict()]

    def as_dict(self) -> dict[str, Any]:
        return {
            "original": self.before.as_dict(),
            "changed": self.changed,
            "rules": self.edited.rule_table().to_dict("records"),
            "findings": [attrs.asdict(finding) for finding in self.findings],
        }
