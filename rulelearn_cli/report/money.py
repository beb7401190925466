"""Where a model's money goes on one set of rows, and a report's tables about it."""

from collections.abc import Iterator

import attrs
import numpy as np

from evaluators import Outcome, Problem
from evaluators.audit.judging import judged
from evaluators.capacity.limits import limiting
from evaluators.costs import CostMatrix
from policies.model.billing import Bill, billed_outcome
from policies.model.fitted import Fitted, Summary, summarise
from rulelearn.base import Floats, as_text
from rulelearn_cli.output import TextTable, figure, total
from rulelearn_cli.report.capacity import SavingsCurve, savings_curves
from rulelearn_cli.report.page import Bar, Content

MOST_ROWS = 20  # of a table that grows with the square of the number of classes


@attrs.frozen(eq=False)
class Measured:
    """A model's figures on one set of rows, from the rows themselves or from its file.

    `summary` has each rule's figures, with every value known. `outcome` includes what was `bought`.
    `money` is classes by actions: what the cases of each kind cost in all. Either of the last two
    is None where it cannot be worked out exactly. `bill` is the consultation that they are of,
    unless the user stated its terms.
    """

    prices: CostMatrix
    summary: Summary | None
    outcome: Outcome | None = None
    money: Floats | None = None
    bought: bool = False
    bill: Bill | None = None
    curves: tuple[SavingsCurve, ...] = ()

    @classmethod
    def on(cls, fitted: Fitted, problem: Problem, buying: Outcome | None = None) -> "Measured":
        problem = attrs.evolve(problem, costs=limiting(problem.costs, fitted.limits))
        prices, summary = problem.costs, summarise(fitted.model, problem)[1]
        curves = savings_curves(fitted, problem)
        if buying is not None:
            return cls(prices, summary, buying, _money(buying, prices), bought=True, curves=curves)
        outcome = judged(problem, fitted.model.predict(problem.cases))
        return cls(prices, summary, outcome, _money(outcome, prices), curves=curves)

    @classmethod
    def trained(cls, fitted: Fitted, problem: Problem) -> "Measured":
        """On the training rows. A bill has no amounts, so per-row costs take a new consultation."""
        measured = cls.on(fitted, problem)
        if not (fitted.bill and problem.costs.columns):
            return measured
        problem = attrs.evolve(problem, costs=measured.prices)
        return measured.billed(*billed_outcome(fitted.model, problem, *fitted.terms, effort=1))

    @classmethod
    def stored(cls, fitted: Fitted) -> "Measured":
        """The figures in a model file. It has no rows, but a card or each rule has counts."""
        prices, summary = fitted.matrix(), fitted.training
        rules = fitted.rule_set
        if summary is None or prices.columns:
            return cls(prices, summary)
        if summary.card:
            confusion = np.array(summary.card.confusion)
        elif rules and rules.counts:
            confusion = np.array(rules.counts).T @ np.eye(len(rules.actions))[rules.verdicts]
        else:
            return cls(prices, summary)
        money, constants = confusion * prices.fixed, confusion.sum(axis=1) @ prices.fixed
        labels = prices.classes, prices.actions
        outcome = Outcome(
            *labels, confusion, prices.fixed, constants, money.sum(), limited=prices.limited
        )
        # A tree's counts may be of the rows that it was grown on, rather than of all.
        agrees = np.allclose([outcome.cases, outcome.cost], [summary.cases, summary.cost])
        return cls(prices, summary, outcome, money) if agrees else cls(prices, summary)

    def billed(self, bill: Bill | None, outcome: Outcome | None = None) -> "Measured":
        """With the bill of a consultation of the same rows, if any, and perhaps its `outcome`."""
        if bill is None or self.bill:
            return self
        outcome = outcome or bill.outcome(self.prices)
        money = _money(outcome, self.prices)
        return attrs.evolve(self, outcome=outcome, money=money, bought=True, bill=bill)

    @property
    def result(self) -> Outcome | Summary | None:
        return self.outcome or self.summary


def _money(outcome: Outcome, prices: CostMatrix) -> Floats | None:
    if not prices.columns:
        return outcome.confusion * prices.fixed
    return outcome.rows.tally(outcome.rows.lost) if outcome.rows else None


def spending(measured: Measured) -> Iterator[Content]:
    outcome, money = measured.outcome, measured.money
    if outcome is None:
        return
    amounts = np.full(outcome.confusion.shape, np.nan) if money is None else money
    sizes = np.abs(np.nan_to_num(amounts))
    kinds = [(t, a) for t, a in np.argwhere(outcome.confusion).tolist() if t != a or sizes[t, a]]
    kinds.sort(key=lambda kind: -sizes[kind])
    rows: list[list[object]] = []
    for t, a in kinds[:MOST_ROWS]:
        kind = f"Truly {as_text(outcome.classes[t])}, decided {as_text(outcome.actions[a])}"
        share = outcome.confusion[t, a] / outcome.confusion[t].sum()
        rows.append([kind, figure(outcome.confusion[t, a]), f"{share:.1%}", Bar.of(amounts[t, a])])
    if rest := kinds[MOST_ROWS:]:
        cases, cost = (sum(cells[at] for at in rest) for cells in (outcome.confusion, amounts))
        rows.append([f"{len(rest)} other kinds", figure(cases), "", Bar.of(cost)])
    if outcome.test_total:
        rows.append(["Tests bought", "", "", Bar.of(outcome.test_total)])
    header = ["What happened", "Cases", "Share of that class", "Cost in all"]
    yield TextTable(header, rows, "<>><") if rows else "Every case was given its true class."


def baselines(measured: Measured) -> Iterator[Content]:
    result, outcome = measured.result, measured.outcome
    if result is None:
        return
    constants = [(result.baseline_cost, result.baseline_action)]
    if outcome is not None:
        every = zip(outcome.constants / outcome.cases, outcome.actions, strict=True)
        allowed = (pair for code, pair in enumerate(every) if code not in outcome.limited)
        constants = sorted(allowed, key=lambda pair: pair[0])[:4]
    rows = [["The model", total(result.cost, result.cases), Bar.of(result.cost)]]
    for cost, act in constants:
        rows.append([f"Always {as_text(act)}", total(cost, result.cases), Bar.of(cost, muted=True)])
    yield TextTable(["Way of deciding", "Cost in all", "Cost per case"], rows, "<><")


def assumed(prices: CostMatrix) -> Iterator[Content]:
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
    yield TextTable(header, rows, "<" + ">" * len(prices.actions))
