"""`evaluate --rules`: edited rules, or a scorecard, beside the model before the edit."""

from functools import cached_property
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

_TESTS = {None: "", True: ", tests included", False: ", with no test charged for"}


@attrs.frozen(eq=False)
class Change:
    """The outcomes of a model before and after an edit, on the same rows."""

    before: Outcome
    after: Outcome

    @cached_property
    def difference(self) -> Difference:
        return self.after.against(self.before)

    def effect(self) -> str:
        gap = round(self.after.total - self.before.total, 6)
        effect = f"{figure(abs(gap))} {'more' if gap > 0 else 'less'}" if gap else "the same"
        return f"costs {effect} in all{_TESTS[self.after.includes_tests]}"

    def table(self) -> TextTable:
        bought = bool(self.after.includes_tests)
        rows = [
            [
                *(name, f"{one.accuracy:.2%}"),
                *(figure(round(n, 9)) for n in (one.cost, *[one.test_cost] * bought)),
                figure(round(one.total, 6)),
            ]
            for name, one in (("original", self.before), ("edited", self.after))
        ]
        header = "model", "accuracy", "cost per case", *["for tests"] * bought, "cost in all"
        return TextTable(header, rows, "<>>>" + ">" * bought)

    def as_dict(self) -> dict[str, Any]:
        return {"original": self.before.as_dict(), "difference": self.difference.as_dict()}


@attrs.frozen(eq=False)
class RuleEdit:
    """Edited rules and the original model, measured on the same rows.

    If the `change` leaves out the tests, `billed` has it with them. The rules' own figures, and the
    rows whose decision has `changed`, are with every value known; `changed_cases` is their weight.
    For each column whose `or missing` was edited, `changed_if_blank` has such rows without it.
    """

    edited: Fitted
    change: Change
    billed: Change | None
    changed: int
    changed_cases: float
    findings: tuple[Finding, ...]
    changed_if_blank: dict[str, int]

    @classmethod
    def of(
        cls, old: Fitted, new: Fitted, problem: Problem, change: Change, billed: Change | None
    ) -> "RuleEdit":
        changed = old.model.predict(problem.cases) != new.model.predict(problem.cases)
        counts = _count(changed, problem), float(problem.weigh(changed))
        findings, blanks = _findings(new), _changed_if_blank(old, new, problem)
        return cls(new.measured_on(problem), change, billed, *counts, findings, blanks)

    @property
    def shown(self) -> Change:
        """An edit may save on errors by spending more on tests, so it is judged by the total."""
        return self.billed or self.change

    def verdicts(self) -> list[str]:
        after = self.change.after
        weights = after.decisions.weights
        count = f"{figure(self.changed)} of {np.count_nonzero(weights):,} decisions"
        if not np.isin(weights, (0, 1)).all():
            cases, whole = (figure(round(n, 6)) for n in (self.changed_cases, after.cases))
            count += f" (one a row; by weight, {cases} of {whole})"
        count += " with every value known" * bool(self.shown.after.includes_tests)
        verdict = f"The edit changes {count}, and {self.shown.effect()}."
        return [verdict, str(self.shown.difference), *self.gap_remarks()]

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

    def around(self, lines: list[str]) -> list[str]:
        """The rules and their faults, then the lines of their outcome, then the comparison."""
        rules, comparison = rule_lines(self.edited), [*self.shown.table().lines(), *self.verdicts()]
        return [*rules, *self.remarks(), "", *lines, "", *comparison]

    def as_dict(self) -> dict[str, Any]:
        return {
            **self.change.as_dict(),
            "changed": self.changed,
            "changed_cases": self.changed_cases,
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
