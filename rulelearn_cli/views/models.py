"""Models and outcomes as lines of text, and as JSON."""

import math
from typing import Any

import attrs
import numpy as np

from evaluators import Outcome
from policies.model.billing import Bill
from policies.model.display import (
    NO_ESTIMATE,
    RULES_UNCHARGED,
    UNCHARGED,
    capacity_lines,
    estimate_in_words,
    splitting_lines,
    terms_in_words,
    total_in_words,
)
from policies.model.fitted import Fitted
from policies.model.summary import Summary
from policies.model.weighting import counted, weighting_in_words, weighting_lines
from rulelearn.base import Floats, quoted
from rulelearn.data import Sampling
from rulelearn.notation.charts.printer import chart_lines
from rulelearn.notation.printer import evidence_in_words, gaps_in_words
from rulelearn_cli.output import TextTable, figure, total
from rulelearn_cli.views.cards import card_data, card_lines
from rulelearn_cli.views.certainty import cost_interval_line, error_table

_NEITHER = "counts as neither right nor an error."


def model_lines(fitted: Fitted) -> list[str]:
    ending = f" (stopped: {fitted.reason})" if fitted.reason else ""
    lines = [*estimate_in_words(fitted, figure), ""] if fitted.estimate else []
    lines += [f"Policy: {fitted.policy}{', then edited' if fitted.was_edited else ending}"]
    lines += [costliest(fitted), *splitting_lines(fitted), *weighting_lines(fitted), ""]
    lines += rule_lines(fitted) if fitted.rule_set or fitted.card else fitted.description()
    if fitted.limits:
        lines += ["", *capacity_lines(fitted, figure)]
    if fitted.certificate:
        lines += ["", *str(fitted.certificate).split("\n")]
    summary = fitted.training
    if summary is None:
        why = "was edited after fitting" if fitted.was_edited else "has seen no cases"
        return [*lines, "", f"The model {why}; run evaluate for its figures."]
    lines += ["", *_headline(measured_rows(fitted, summary), summary, summary.bill, fitted.priced)]
    if fitted.priced and not summary.bill:
        lines.append("For the cost with the tests, run evaluate.")
    if not (fitted.estimate or fitted.was_edited):
        lines.append(NO_ESTIMATE)
    if summary.card:
        return [*lines, *_set_aside(fitted, np.sum(summary.card.confusion, axis=0))]
    if (rules := fitted.rule_set) is None:
        others = map(quoted, fitted.actions[len(fitted.classes) :])
        return [*lines, *(f"Choosing {action} {_NEITHER}" for action in others)]
    cases = [row.decides for row in summary.rules]
    decided = np.bincount(rules.verdicts, cases, len(rules.actions))
    return [*lines, *_set_aside(fitted, decided.astype(float))]


def measured_rows(fitted: Fitted, summary: Summary) -> str:
    cases = counted(summary.cases, summary.sampling)
    if fitted.was_edited:
        return f"the {cases}cases given when it was edited"
    return f"its {cases}training cases"


def model_data(fitted: Fitted) -> dict[str, Any]:
    validated = {"measured_on": "validation", "includes_tests": fitted.priced or None}
    training = fitted.training and _summary_data(fitted.training) | fitted.basis
    data: dict[str, Any] = {
        "estimate": fitted.estimate and attrs.asdict(fitted.estimate) | validated,
        "size": fitted.size,
        "policy": fitted.policy,
        "stop_reason": fitted.reason,
        "target": fitted.target,
        "classes": fitted.classes,
        "actions": fitted.actions,
        "certificate": fitted.certificate and fitted.certificate.as_dict(),
        "limits": list(map(attrs.asdict, fitted.limits)),
        "with_tests": bill_data(fitted.bill, training) if fitted.bill and training else None,
        "training": training,
        "sampling": sampling_data(fitted.sampling),
        "splitting": fitted.splitting and attrs.asdict(fitted.splitting),
    }
    if fitted.rule_set:
        data["gaps"] = gaps_in_words(fitted.rule_set)
        data["rules"] = fitted.rule_table().to_dict("records")
    if fitted.chart:
        data["chart"] = fitted.chart.as_dict()
    if fitted.card:
        data |= card_data(fitted, fitted.card)
    return {**data, "history": fitted.history}


def _summary_data(summary: Summary) -> dict[str, Any]:
    """With its `sampling` only if the rows were weighted."""
    names = "cases", "accuracy", "cost", "baseline_action", "baseline_cost"
    weighted = {"sampling": sampling_data(summary.sampling)} if summary.sampling else {}
    return {name: getattr(summary, name) for name in names} | weighted


def bill_data(bill: Bill, uncharged: dict[str, Any]) -> dict[str, Any]:
    """The rows and the best constant are those of the figures without tests."""
    shared = "baseline_action", "baseline_cost", "measured_on"
    return bill.as_dict() | {name: uncharged[name] for name in shared}


def sampling_data(sampling: Sampling | None) -> dict[str, Any] | None:
    return attrs.asdict(sampling) if sampling else None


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


def rule_lines(fitted: Fitted) -> list[str]:
    """The rules, the flowchart or the scorecard, with their figures."""
    if fitted.chart:
        return chart_lines(fitted.chart)
    if fitted.card:
        return card_lines(fitted, fitted.card)
    names = ("cases", "errors", "cost")
    rows = [
        [str(rule.number), *(figure(rule.figures.get(n, math.nan)) for n in names), str(rule)]
        for rule in fitted.printed_rules()
    ]
    lines = TextTable(["#", *names, "rule"], rows, ">>>><").lines()
    lines = [evidence_in_words(fitted.rules()), *lines, gaps_in_words(fitted.rules())]
    return lines + [RULES_UNCHARGED] * bool(fitted.priced and fitted.training)


def outcome_lines(
    outcome: Outcome,
    source: str,
    bill: Bill | None = None,
    sampling: Sampling | None = None,
    billed: Outcome | None = None,
) -> list[str]:
    """`bill` and `billed` are of the same rows with their tests, if the outcome is without them."""
    rows = f"the {counted(outcome.cases, sampling)}cases of {source}"
    *costs, constant = _headline(rows, outcome, bill, outcome.includes_tests is False)
    lines = [*weighting_in_words(sampling), *costs, cost_interval_line(outcome, billed), constant]
    lines += _set_aside(outcome, outcome.confusion.sum(axis=0))
    return [*lines, "", *errors.lines()] if (errors := error_table(outcome)).rows else lines


def _set_aside(labels: Fitted | Outcome, decided: Floats) -> list[str]:
    """The share of cases that get each action that is no class, such as review."""
    known = len(labels.classes)
    return [
        f"{cases / decided.sum():.2%} of cases get {quoted(action)}, which {_NEITHER}"
        for action, cases in zip(labels.actions[known:], decided[known:], strict=True)
        if cases
    ]


def _headline(
    rows: str, result: Summary | Outcome, bill: Bill | None, uncharged: bool
) -> list[str]:
    def costs(figures: Summary | Outcome | Bill) -> str:
        cost = f"cost {figure(figures.cost)} per case"
        if isinstance(figures, Bill) or (isinstance(figures, Outcome) and figures.includes_tests):
            cost = total_in_words(figures, figure)
        in_all = total(figures.cost, figures.cases)
        return f"accuracy {figures.accuracy:.2%}, {cost} ({in_all} in all)."

    start = f"On {rows}" + f", {UNCHARGED}" * uncharged
    lines = [f"{start}: {costs(result)}"]
    if bill:
        lines = [f"On {rows}, {terms_in_words(bill, figure)}: {costs(bill)}"]
        lines.append(f"{UNCHARGED.capitalize()}: {costs(result)}")
    return [
        *lines,
        f"The best constant action, always {quoted(result.baseline_action)}, costs "
        f"{figure(result.baseline_cost)} per case "
        f"({total(result.baseline_cost, result.cases)} in all).",
    ]
