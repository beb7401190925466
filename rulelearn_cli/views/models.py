"""Models and outcomes as lines of text, and as JSON."""

from typing import Any

import attrs
import numpy as np

from evaluators import Outcome
from evaluators.protocols import Readable
from policies.model.fitted import Fitted, Summary, rule_table
from rulelearn import RuleSet
from rulelearn.base import Floats, quoted
from rulelearn.notation.parser import EVIDENCE_IN_WORDS
from rulelearn_cli.output import figure, table

_NEITHER = "counts as neither right nor an error."


def model_lines(fitted: Fitted) -> list[str]:
    ending = f" (stopped: {fitted.reason})" if fitted.reason else ""
    lines = [f"Policy: {fitted.policy}{', then edited' if fitted.was_edited else ending}"]
    lines += [costliest(fitted), ""]
    if isinstance(fitted.model, Readable):
        lines += rule_lines(fitted.rules(), fitted.training, len(fitted.classes))
    else:
        lines += fitted.description()
    if fitted.certificate:
        lines += ["", *str(fitted.certificate).split("\n")]
    summary = fitted.training
    if summary is None:
        why = "was edited after fitting" if fitted.was_edited else "has seen no cases"
        return [*lines, "", f"The model {why}; run evaluate for its figures."]
    lines += ["", *_headline(measured_rows(fitted, summary), summary)]
    if not isinstance(fitted.model, Readable):
        others = map(quoted, fitted.actions[len(fitted.classes) :])
        return [*lines, *(f"Choosing {action} {_NEITHER}" for action in others)]
    rules = fitted.rules()
    decided = np.bincount(
        rules.verdicts, [row.decides for row in summary.rules], len(rules.actions)
    )
    return [*lines, *_set_aside(fitted, decided.astype(float))]


def measured_rows(fitted: Fitted, summary: Summary) -> str:
    if fitted.was_edited:
        return f"the {figure(summary.cases)} cases given when it was edited"
    return f"its {figure(summary.cases)} training cases"


def model_data(fitted: Fitted) -> dict[str, Any]:
    data: dict[str, Any] = {
        "policy": fitted.policy,
        "stop_reason": fitted.reason,
        "target": fitted.target,
        "classes": fitted.classes,
        "actions": fitted.actions,
        "certificate": fitted.certificate and fitted.certificate.as_dict(),
        "training": fitted.training
        and attrs.asdict(fitted.training, filter=attrs.filters.exclude("rules")),
    }
    if isinstance(fitted.model, Readable):
        data["rules"] = rule_table(fitted.rules(), fitted.training).to_dict("records")
    return {**data, "history": fitted.history}


def costliest(fitted: Fitted) -> str:
    """The worst error in words, so that a cost table with its axes swapped is noticed."""
    costs = fitted.matrix()
    worst = costs.rates[0] if costs.columns else costs.fixed
    errors = np.where(np.eye(*worst.shape), -np.inf, worst)
    prices = np.unique(errors[np.isfinite(errors)])
    if len(prices) <= 1:
        return f"Every error costs {figure(prices[0])}." if len(prices) else "There is one class."
    true, action = np.unravel_index(errors.argmax(), errors.shape)
    unit = f" times its {quoted(costs.columns[0])}" if costs.columns else ""
    if costs.columns and costs.fixed[true, action]:
        unit += f", plus {figure(costs.fixed[true, action])}"
    return (
        f"Costliest error: predicting {quoted(costs.actions[action])} for a case that is truly "
        f"{quoted(costs.classes[true])} costs {figure(prices[-1])}{unit}."
    )


def rule_lines(rules: RuleSet, summary: Summary | None, classes: int) -> list[str]:
    figures = rule_table(rules, summary)[["decides", "errors", "cost"]].to_numpy()
    texts = str(rules).split("\n")
    if rules.evidence == "vote":
        texts[:-1] = [f"{rule} ({rule.votes / 1000:g})" for rule in rules.rules]
    for place, rule in enumerate(rules.rules):
        texts[place] += " LOCKED" * rule.locked
    rows = [
        [str(number), *map(figure, row), text]
        for number, (row, text) in enumerate(zip(figures, texts, strict=True), 1)
    ]
    for row, code in zip(rows, rules.verdicts, strict=True):
        if code >= classes:  # an action such as review is neither right nor wrong
            row[2] = "-"
    return [
        EVIDENCE_IN_WORDS[rules.evidence],
        *table(["#", "cases", "errors", "cost", "rule"], rows, ">>>><"),
    ]


def outcome_lines(outcome: Outcome, source: str) -> list[str]:
    errors = [
        [
            quoted(error["true"]),
            quoted(error["predicted"]),
            figure(error["cases"]),
            f"{error['rate']:.2%}",
            f"{error['class_rate']:.2%}",
        ]
        for error in outcome.errors()
        if error["cases"] or len(outcome.actions) <= 3
    ]
    header = ["true", "predicted", "cases", "of all", "of the class"]
    lines = _headline(f"the {figure(outcome.cases)} cases of {source}", outcome)
    lines += _set_aside(outcome, outcome.confusion.sum(axis=0))
    return [*lines, "", *table(header, errors, "<<>>>")] if errors else lines


def _set_aside(labels: Fitted | Outcome, decided: Floats) -> list[str]:
    """An action such as review lowers accuracy without being a mistake, so say by how much."""
    known = len(labels.classes)
    return [
        f"{cases / decided.sum():.2%} of cases get {quoted(action)}, which {_NEITHER}"
        for action, cases in zip(labels.actions[known:], decided[known:], strict=True)
        if cases
    ]


def _headline(rows: str, result: Summary | Outcome) -> list[str]:
    return [
        f"On {rows}: accuracy {result.accuracy:.2%}, cost {figure(result.cost)} per case "
        f"({figure(round(result.cost * result.cases, 6))} in all).",
        f"The best constant action, always {quoted(result.baseline_action)}, costs "
        f"{figure(result.baseline_cost)} per case "
        f"({figure(round(result.baseline_cost * result.cases, 6))} in all).",
    ]
