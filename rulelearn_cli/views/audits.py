"""`evaluate --by`: the groups' costs, actions and errors, as tables for a terminal or a report."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from rich.cells import cell_len, set_cell_size

from evaluators.audit.table import FEWEST, Audit, Group
from policies.model.display import UNCHARGED
from rulelearn.base import printable, quoted
from rulelearn.base.percents import rough
from rulelearn_cli.output import TextTable, figure
from rulelearn_cli.views.certainty import span

_MOST = 8  # actions, or kinds of error
_PAGE = 100  # characters across
_WIDEST = 40  # of a group's name


def audit_blocks(audit: Audit) -> Iterator[str | TextTable]:
    """Each table after its caption, then the notes."""
    groups = audit.groups
    how = f", {UNCHARGED}" * (audit.whole.includes_tests is False)
    yield f"Cost per case by {quoted(audit.column)}{how}:"
    yield _costs(audit)
    if groups[0].original:
        yield f"The edit's cost per case less the original's{how}:"
        yield _differences(audit)

    taken = audit.whole.confusion.sum(axis=0)
    actions, shares = _largest(taken), [group.outcome.shares() for group in groups]
    yield "Share of cases that get each action (95% interval):"
    columns = {
        quoted(audit.whole.actions[n]): [
            _share(own[n], "share", group.too_small)
            for group, own in zip(groups, shares, strict=True)
        ]
        for n in actions
    }
    yield from _side_by_side(audit, columns)

    wrong = np.eye(*audit.whole.confusion.shape) == 0
    stakes = np.abs(audit.whole.decisions.tally(audit.whole.decisions.lost))[wrong]
    kinds, errors = _largest(stakes), [group.errors() for group in groups]
    if kinds:
        yield "Errors, as a share of the true class (95% interval):"
    columns = {
        "true {}, predicted {}".format(*(quoted(errors[0][n][k]) for k in ("true", "predicted"))): [
            _share(own[n], "class_rate", own[n]["too_small"])
            if own[n]["class_cases"]
            else "  none of the class"
            for own in errors
        ]
        for n in kinds
    }
    yield from _side_by_side(audit, columns)

    if any(group.too_small for group in groups) or any(
        own[n]["too_small"] for own in errors for n in kinds
    ):
        equal = "" if np.ptp(audit.whole.decisions.units) == 0 else ", allowing for their weights"
        yield f"* Too small to judge: under {FEWEST} cases in the group, or of that class{equal}."
    if len(actions) < len(taken) or len(kinds) < len(stakes):
        yield f"Only the {_MOST} commonest actions and costliest errors are shown; --json has all."
    if any(group.kind == "others" for group in groups):
        yield "The rarer values are pooled; --max-groups N keeps more apart, if they recur."


def audit_lines(audit: Audit) -> list[str]:
    lines: list[str] = []
    for block in audit_blocks(audit):
        lines += [block] if isinstance(block, str) else [*block.lines(), ""]
    return lines if lines[-1] else lines[:-1]


def _costs(audit: Audit) -> TextTable:
    bought, rows = bool(audit.whole.includes_tests), []
    weighted = bool((audit.whole.decisions.weights != 1).any())
    for group in audit.groups:
        own = group.outcome
        costs = own.cost, *[own.test_cost] * bought, own.baseline_cost
        cost, *others = (figure(round(n, 9)) for n in costs)
        mark = "* too small to judge" * group.too_small
        interval, right = span(own.cost_low, own.cost_high), f"{own.accuracy:.2%}"
        sizes = map(figure, [*[group.rows] * weighted, round(own.cases, 6)])
        rows.append([_name(group), *sizes, cost, interval, *others, right, mark])
    names = [*["rows"] * weighted, "cases", "cost", "95% interval", *["for tests"] * bought]
    names += ["best constant", "accuracy"]
    return TextTable([audit.column, *names, ""], rows, "<" + ">" * len(names) + "<")


def _differences(audit: Audit) -> TextTable:
    rows = []
    for group in audit.groups:
        if group.original and (gap := group.difference):
            verdict = "within noise" if gap.changed else "no case changes"
            verdict = ("cheaper" if gap.cost < 0 else "dearer") if gap.beyond_noise else verdict
            costs = (figure(round(n, 9)) for n in (group.original.cost, gap.cost))
            interval = span(gap.low, gap.high)
            rows.append([_name(group), *costs, interval, verdict + " *" * group.too_small])
    header = audit.column, "original", "difference", "paired 95% interval", ""
    return TextTable(header, rows, "<>>><")


def _side_by_side(audit: Audit, columns: dict[str, list[str]]) -> Iterator[TextTable]:
    """As few tables as fit the page, of about as many columns each."""
    names, headings = list(map(_name, audit.groups)), list(columns)
    if not headings:
        return
    first = max(map(cell_len, [audit.column, *names]))
    widest = max(cell_len(cell) for name in headings for cell in (name, *columns[name]))
    tables = math.ceil(len(headings) / max((_PAGE - first) // (widest + 2), 1))
    across = math.ceil(len(headings) / tables)
    for start in range(0, len(headings), across):
        some = headings[start : start + across]
        rows = list(zip(names, *(columns[heading] for heading in some), strict=True))
        yield TextTable([audit.column, *some], rows, "<" * (len(some) + 1))


def _share(figures: dict[str, Any], name: str, too_small: bool) -> str:
    share, low, high = (rough(round(figures[name + end], 9))[:-1] for end in ("", "_low", "_high"))
    return f"{share:>5}% ({low} to {high})" + " *" * too_small


def _largest(sizes: Sequence[float] | np.ndarray) -> list[int]:
    """The places of those to show, in their own order."""
    return sorted(np.argsort(-np.asarray(sizes), kind="stable")[:_MOST].tolist())


def _name(group: Group) -> str:
    """A long one loses its middle, since such names tend to differ at an end."""
    name = printable(group.name)
    if cell_len(name) <= _WIDEST or group.kind == "range":
        return name
    return f"{set_cell_size(name, _WIDEST - 15)}...{name[-12:]}"
