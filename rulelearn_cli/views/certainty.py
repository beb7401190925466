"""How sure an outcome is, in words: its intervals, and what it shows of the error caps."""

from collections.abc import Sequence

from evaluators import Outcome
from evaluators.bounds.check import BROKEN, OVER, UNSETTLED, UNTESTED, WITHIN, CapCheck
from rulelearn.base import quoted
from rulelearn.base.percents import percent
from rulelearn_cli.output import TextTable, figure

_FINDINGS = {
    WITHIN: "That is within the cap.",
    UNSETTLED: "That is within the cap, but these rows are too few to rule out a higher rate.",
    OVER: "That is over the cap, though chance could explain it.",
    BROKEN: "That is over the cap, by more than chance explains: it does not hold on these rows.",
}


def span(low: float, high: float) -> str:
    """An interval of amounts."""
    return f"{figure(round(low, 9))} to {figure(round(high, 9))}"


def share_span(low: float, high: float) -> str:
    return f"{low:.2%} to {high:.2%}"


def cost_interval_line(outcome: Outcome, billed: Outcome | None = None) -> str:
    """`billed` is of the same rows with their tests, if the outcome is without them."""
    own = span(outcome.cost_low, outcome.cost_high)
    if billed:
        own = f"{span(billed.cost_low, billed.cost_high)} with the tests, and {own} without"
    return f"95% interval for the cost per case: {own}."


def error_table(outcome: Outcome) -> TextTable:
    """Of many kinds of error, only those that were made, and the costliest."""
    rows = [
        [
            *(quoted(error[side]) for side in ("true", "predicted")),
            figure(error["cases"]),
            *(
                cell
                for n in ("rate", "class_rate")
                for cell in (f"{error[n]:.2%}", share_span(error[f"{n}_low"], error[f"{n}_high"]))
            ),
        ]
        for error in shown_errors(outcome)
    ]
    header = "true", "predicted", "cases", "of all", "95% interval", "of the class", "95% interval"
    return TextTable(header, rows, "<<>>>>>")


def shown_errors(outcome: Outcome) -> list[dict]:
    few, riskiest = len(outcome.actions) <= 3, outcome.riskiest
    return [
        error
        for error in outcome.errors()
        if few or error["cases"] or (error["true"], error["predicted"]) == riskiest
    ]


def cap_lines(checks: Sequence[CapCheck], certified: bool, edited: bool) -> list[str]:
    """For each cap, a line that states it, and indented lines on what the rows show."""
    standing = "certified" if certified else "asked for, but not certified,"
    standing += " before the edit" if edited else " at fitting"
    lines = []
    for check in checks:
        cases = "cases" if check.rate_of == "all" else f"true {quoted(check.true)} cases"
        lines.append(
            f"Error cap on predicting {quoted(check.predicted)} for a true {quoted(check.true)}: "
            f"{percent(check.max_rate)} of all {cases}, {standing.rstrip(',')}."
        )
        if check.status == UNTESTED:
            lines.append(f"  These rows have no {cases}, so they say nothing about it.")
            continue
        lines += [
            f"  On these rows it runs at {check.rate:.2%} (95% interval "
            f"{share_span(check.low, check.high)}): {figure(check.errors)} of "
            f"{figure(check.cases)} {cases}.",
            f"  {_FINDINGS[check.status]}",
        ]
    return lines


def cap_alert(checks: Sequence[CapCheck]) -> str:
    """A sentence for each cap that the rows exceed; or nothing."""
    return " ".join(
        f"On these rows, predicting {quoted(check.predicted)} for a true {quoted(check.true)} runs "
        f"at {check.rate:.2%}, over its cap of {percent(check.max_rate)}"
        f"{', though chance could explain that' * (check.status == OVER)}."
        for check in checks
        if check.exceeded
    )
