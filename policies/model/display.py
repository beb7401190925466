"""A fitted model in a notebook, and the sentences that its other views share."""

from collections.abc import Callable
from html import escape
from typing import Any

import attrs
import pandas as pd

from evaluators import Outcome
from policies.model.billing import Bill
from policies.model.fitted import Fitted
from policies.model.limits import limits_in_words
from policies.model.weighting import weighted, weighting_lines
from rulelearn import Scorecard
from rulelearn.base import as_text, printable
from rulelearn.base.percents import percent
from rulelearn.notation.cards import printer as cards
from rulelearn.notation.charts.printer import chart_lines
from rulelearn.notation.printer import evidence_in_words, gaps_in_words

# The classes stop Jupyter from reading the text between two dollar signs as mathematics.
_OPENING = (
    '<div class="rulelearn-model tex2jax_ignore mathjax_ignore">'
    "<style>.rulelearn-model table :is(td, th):nth-child(2) { text-align: left }"
    " .rulelearn-model pre { max-height: 60em; overflow: auto; white-space: pre }</style>"
)


NO_ESTIMATE = "These figures are of the training rows, so expect new cases to cost more."
UNCHARGED = "with every value known and no test charged for"
RULES_UNCHARGED = f"Each rule's figures are {UNCHARGED}."
EITHER_WAY = " That share is the larger of those with and without buying."
NOT_CLINICAL = (
    "This is not a validated clinical device. Do not use it to decide on a person's care."
)


def estimate_in_words(fitted: Fitted, figure: Callable[[float], str]) -> list[str]:
    """The cost to expect and the constant's, a sentence each. `figure` spells an amount."""
    if (estimate := fitted.estimate) is None:
        return []
    cost, low, high, constant, tests = (figure(round(n, 9)) for n in attrs.astuple(estimate))
    errors = figure(round(estimate.cost - estimate.tests, 9))
    part = f", of which {tests} is for tests and {errors} for errors"
    part *= fitted.priced or bool(estimate.tests)
    lines = [f"Expected cost on new cases: {cost} per case (95% interval {low} to {high}){part}."]
    if fitted.bill and fitted.terms != (1, None):
        lines.append(f"That is {terms_in_words(attrs.evolve(fitted.bill, sample=None), figure)}.")
    return [*lines, f"The best constant action costs {constant} per case."]


def capacity_lines(fitted: Fitted, figure: Callable[[float], str]) -> list[str]:
    rows = "the cases given with the edit" if fitted.was_edited else "its training cases"
    return limits_in_words(fitted.limits, figure, rows, EITHER_WAY * fitted.priced)


def splitting_lines(fitted: Fitted) -> list[str]:
    """How the rows were split in fitting, if by groups or times."""
    if fitted.splitting is None or fitted.was_edited:
        return []
    lines = [f"In fitting, any validation {fitted.splitting.in_words()}."]
    if fitted.splitting.first is not None:
        tested = "; the expected cost and the constant's are of the periods tested"
        lines.append(
            f"The rows run from {fitted.splitting.period}{tested * bool(fitted.estimate)}."
        )
    return lines


def terms_in_words(bill: Bill, figure: Callable[[float], str]) -> str:
    share = "every priced value" if bill.hidden == 1 else f"{bill.hidden * 100:g}% of priced values"
    budget = "" if bill.budget is None else f", within a budget of {figure(bill.budget)}"
    sample = f" (estimated from a sample of {bill.sample:,})" if bill.sample else ""
    return f"with {share} hidden and for sale{budget}{sample}"


def total_in_words(bill: Bill | Outcome, figure: Callable[[float], str]) -> str:
    """The cost per case, and its two parts."""
    cost, tests, errors = (
        figure(round(n, 9)) for n in (bill.cost, bill.test_cost, bill.error_cost)
    )
    return f"total cost {cost} per case, of which {tests} is for tests and {errors} for errors"


def notebook_html(fitted: Fitted) -> str:
    parts = [f"<p><b>PolicyClassifier</b>: {_safe(fitted.policy)}</p>"]
    if fitted.estimate:
        parts.append(f"<p>{' '.join(estimate_in_words(fitted, _number))}</p>")
    if weighting := [*splitting_lines(fitted), *weighting_lines(fitted)]:
        parts.append(f"<p>{_safe(' '.join(weighting))}</p>")
    if rules := fitted.rule_set:
        table = fitted.rule_table().drop(columns="covers").dropna(axis=1, how="all")
        table["prediction"] = table["prediction"].map(as_text)
        if "name" in table:
            table["name"] = [printable(name or "") for name in rules.names]
        if "errors" in table:
            counted = ["errors" in rule.figures for rule in fitted.printed_rules()]
            table["errors"] = table["errors"].where(counted)
        shown = table.to_html(index=False, max_rows=60, na_rep="", float_format=_number, border=0)
        listed = [f"<p>{evidence_in_words(rules)} {gaps_in_words(rules)}</p>", shown]
        listed += [f"<p>{RULES_UNCHARGED}</p>"] * bool(fitted.priced and fitted.training)
        if fitted.chart:
            drawn = _lines(chart_lines(fitted.chart))
            listed = [drawn, "<details><summary>As rules</summary>", *listed, "</details>"]
        parts += listed
    elif card := fitted.card:
        parts += _card(fitted, card)
    else:
        parts.append(_lines(fitted.description()))
    if summary := fitted.training:
        rows = "cases given with the edit" if fitted.was_edited else "training cases"
        start = f"On the {_number(summary.cases)} {weighted(summary.sampling)}{rows}"
        if bill := summary.bill:
            billed = f"{terms_in_words(bill, _number)}: {total_in_words(bill, _number)}"
            parts.append(f"<p>{start}, {billed}.</p>")
        start += f", {UNCHARGED}" * fitted.priced
        parts.append(
            f"<p>{start}: accuracy {summary.accuracy:.2%}, cost "
            f"{_number(summary.cost)} per case. Always {_safe(as_text(summary.baseline_action))} "
            f"costs {_number(summary.baseline_cost)}.</p>"
        )
        if not (fitted.estimate or fitted.was_edited):
            parts.append(f"<p>{NO_ESTIMATE}</p>")
    parts += (f"<p>{_safe(line)}</p>" for line in capacity_lines(fitted, _number))
    if fitted.certificate:
        parts.append(_lines(str(fitted.certificate).split("\n")))
    return "\n".join([_OPENING, *parts, "</div>"])


def _card(fitted: Fitted, card: Scorecard) -> list[str]:
    parts = [f"<p>{_safe(cards.direction_in_words(card))} {cards.card_gaps_in_words(card)}</p>"]
    if card.lines:
        rows = [
            (x.number, x.premise + " LOCKED" * x.locked, *x.points, x.covers, x.name)
            for x in fitted.printed_lines()
        ]
        header = ["line", "conditions", *cards.point_headings(card), "covers", "name"]
        parts.append(_table(header, rows))
    parts.append(_lines(cards.decision_in_words(card)))
    if card.risks:
        rows = [(r.totals, r.action, percent(r.risk, 17), r.cases) for r in fitted.printed_ranges()]
        parts.append(_table(["total", "action", f"risk of {as_text(card.toward)}", "cases"], rows))
    return parts


def _table(header: list[str], rows: list[Any]) -> str:
    """Without the columns that are empty."""
    table = pd.DataFrame(rows, columns=list(map(printable, header))).dropna(axis=1, how="all")
    return table.map(_cell, na_action="ignore").fillna("").to_html(index=False, border=0)


def _cell(value: object) -> str:
    return _number(value) if isinstance(value, float) else printable(as_text(value))


def _lines(lines: list[str]) -> str:
    return "<pre>" + "\n".join(map(_safe, lines)) + "</pre>"


def _safe(text: str) -> str:
    return escape(printable(text))


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
