"""A report's tables about money."""

from collections.abc import Iterator

import numpy as np

from evaluators.costs import CostMatrix
from rulelearn.base import as_text
from rulelearn_cli.output import figure
from rulelearn_cli.report.measured import Measured
from rulelearn_cli.report.page import (
    Bar,
    Block,
    Table,
)

_MOST_ROWS = 20  # of a table that grows with the square of the number of classes


def total(cost: float, cases: float) -> str:
    return figure(round(cost * cases, 6))


def spending(measured: Measured) -> Iterator[Block]:
    outcome, money = measured.outcome, measured.money
    if outcome is None:
        return
    amounts = np.full(outcome.confusion.shape, np.nan) if money is None else money
    sizes = np.abs(np.nan_to_num(amounts))
    kinds: list[tuple[int, int]] = [
        (t, a) for t, a in np.argwhere(outcome.confusion).tolist() if t != a or sizes[t, a]
    ]
    kinds.sort(key=lambda kind: -sizes[kind])
    rows: list[list[str | Bar]] = [
        [
            f"Truly {as_text(outcome.classes[t])}, decided {as_text(outcome.actions[a])}",
            figure(outcome.confusion[t, a]),
            f"{outcome.confusion[t, a] / outcome.confusion[t].sum():.1%}",
            Bar.of(amounts[t, a]),
        ]
        for t, a in kinds[:_MOST_ROWS]
    ]
    if rest := kinds[_MOST_ROWS:]:
        cases, cost = (sum(cells[at] for at in rest) for cells in (outcome.confusion, amounts))
        rows.append([f"{len(rest)} other kinds", figure(cases), "", Bar.of(cost)])
    if outcome.test_total:
        rows.append(["Tests bought", "", "", Bar.of(outcome.test_total)])
    header = ["What happened", "Cases", "Share of that class", "Cost in all"]
    yield Table(header, rows, "<>><") if rows else "Every case was given its true class."


def baselines(measured: Measured) -> Iterator[Block]:
    result, outcome = measured.result, measured.outcome
    if result is None:
        return
    constants = [(result.baseline_cost, result.baseline_action)]
    if outcome is not None:
        every = zip(outcome.constants / outcome.cases, outcome.actions, strict=True)
        constants = sorted(every, key=lambda pair: pair[0])[:4]
    rows = [("The model", result.cost), *((f"Always {as_text(a)}", cost) for cost, a in constants)]
    yield Table(
        ["Way of deciding", "Cost in all", "Cost per case"],
        [
            [name, total(cost, result.cases), Bar.of(cost, muted=place > 0)]
            for place, (name, cost) in enumerate(rows)
        ],
        "<><",
    )


def assumed(prices: CostMatrix) -> Iterator[Block]:
    def price(true: int, action: int) -> str:
        rates = zip(prices.rates[:, true, action], prices.columns, strict=True)
        parts = [f"{figure(rate)} \u00d7 {name}" for rate, name in rates if rate]
        fixed = prices.fixed[true, action]
        return " + ".join(parts + [figure(fixed)] * bool(fixed or not parts))

    if len(prices.actions) > 8:
        yield f"There are {len(prices.classes)} classes, too many to show the cost of each error."
        return
    header = ["Cost of one case", *(f"Decided {as_text(action)}" for action in prices.actions)]
    rows = [
        [f"Truly {as_text(label)}", *(price(true, a) for a in range(len(prices.actions)))]
        for true, label in enumerate(prices.classes)
    ]
    yield Table(header, rows, "<" + ">" * len(prices.actions))
