"""`evaluate --rules`: edited rules beside the model that they came from."""

from pathlib import Path
from typing import Any

import attrs

from evaluators import Outcome, Problem
from policies import PolicyClassifier
from policies.model.fitted import Fitted
from rulelearn import InputError
from rulelearn.rules.subsumption import Finding, review
from rulelearn_cli.arguments.inputs import keep_inputs
from rulelearn_cli.output import figure, table
from rulelearn_cli.views import models as views

HEADER = ("model", "accuracy", "cost per case", "cost in all")


@attrs.frozen(eq=False)
class Revision:
    """Both models on the same rows. `summary` and `changed` are with every value known."""

    edited: Fitted
    before: Outcome
    after: Outcome
    changed: int
    findings: tuple[Finding, ...]

    @classmethod
    def of(
        cls,
        original: PolicyClassifier,
        edited: PolicyClassifier,
        problem: Problem,
        before: Outcome,
        after: Outcome,
    ) -> "Revision":
        rules = edited.fitted_.rules()
        changed = original.model_.predict(problem.cases) != rules.predict(problem.cases)
        measured, findings = edited.fitted_.measured_on(problem), review(rules, problem.schema)
        return cls(measured, before, after, int(changed.sum()), findings)

    def verdict(self) -> str:
        gap = round(self.after.total - self.before.total, 6)
        effect = f"{figure(abs(gap))} {'more' if gap > 0 else 'less'}" if gap else "the same"
        return (
            f"The edit changes {figure(self.changed)} of {figure(self.after.cases)} decisions, "
            f"and costs {effect} in all."
        )

    def remarks(self) -> list[str]:
        return list(map(str, self.findings)) or ["No rule is unreachable or subsumed."]

    def rows(self) -> list[list[str]]:
        return [
            [name, f"{result.accuracy:.2%}", figure(result.cost), figure(round(result.total, 6))]
            for name, result in (("original", self.before), ("edited", self.after))
        ]

    def around(self, lines: list[str]) -> list[str]:
        """The rules and their faults, then the lines of their outcome, then the comparison."""
        rules = views.rule_lines(self.edited)
        comparison = table(HEADER, self.rows(), "<>>>")
        return [*rules, *self.remarks(), "", *lines, "", *comparison, self.verdict()]

    def as_dict(self) -> dict[str, Any]:
        return {
            "original": self.before.as_dict(),
            "changed": self.changed,
            "rules": self.edited.rule_table().to_dict("records"),
            "findings": [attrs.asdict(finding) for finding in self.findings],
        }


def check_output(rules: Path | None, output: Path | None, *inputs: str | Path | None) -> None:
    if output and not rules:
        raise InputError("-o saves edited rules as a model, so it needs --rules FILE")
    keep_inputs(output, rules, *inputs)
