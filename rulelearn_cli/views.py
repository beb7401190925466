"""Models and outcomes as lines of text, and as JSON."""

from typing import Any

import attrs
import numpy as np

from evaluators import Outcome
from evaluators.protocols import Readable
from policies.fitted import Fitted, Summary, rule_table
from rulelearn.rules import RuleSet
from rulelearn.text import EVIDENCE_IN_WORDS
from rulelearn.values import quoted
from rulelearn_cli.output import figure, table


def model_lines(fitted: Fitted) -> list[str]:
    lines = [f"Policy: {fitted.policy}" + (f" (stopped: {fitted.reason})" if fitted.reason else "")]
    lines += [costliest(fitted), ""]
    if isinstance(fitted.model, Readable):
        lines += rule_lines(fitted.rules(), fitted.training)
    else:
        lines += fitted.description()
    if fitted.certificate:
        lines += ["", *str(fitted.certificate).split("\n")]
    summary = fitted.training
    if summary is None:
        return [*lines, "", "The model was edited after fitting; run evaluate for its figures."]
    return [*lines, "", *_headline(measured_rows(fitted, summary), summary)]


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
    return (
        f"Costliest error: predicting {quoted(costs.actions[action])} for a case that is truly "
        f"{quoted(costs.classes[true])} costs {figure(prices[-1])}{unit}."
    )


def rule_lines(rules: RuleSet, summary: Summary | None) -> list[str]:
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
    return [*lines, "", *table(header, errors, "<<>>>")] if errors else lines


def _headline(rows: str, result: Summary | Outcome) -> list[str]:
    return [
        f"On {rows}: accuracy {result.accuracy:.2%}, cost {figure(result.cost)} per case "
        f"({figure(round(result.cost * result.cases, 6))} in all).",
        f"The best constant action, always {quoted(result.baseline_action)}, costs "
        f"{figure(result.baseline_cost)} per case "
        f"({figure(round(result.baseline_cost * result.cases, 6))} in all).",
    ]
