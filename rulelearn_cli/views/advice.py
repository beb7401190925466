"""Advice on one case, and the worth of a model's buying, as lines of text."""

from evaluators.buying import Buying
from policies.model.advice import Advice
from rulelearn.base import quoted
from rulelearn_cli.output import TextTable, figure

_SHOWN = 8  # alternatives listed, unless all are asked for


def advice_lines(advice: Advice) -> list[str]:
    risk = "" if advice.risk is None else f" (risk: an expected cost of {_about(advice.risk)})"
    lines = [f"Decision{' so far' if advice.order else ''}: {quoted(advice.prediction)}{risk}"]
    if advice.probabilities:
        ranked = sorted(advice.probabilities.items(), key=lambda item: -item[1])
        lines.append("Chances: " + ", ".join(f"{quoted(c)} {p:.1%}" for c, p in ranked))
    if advice.cheaper is not None:
        lines.append(f"On these chances, {quoted(advice.cheaper)} has less risk.")
    if advice.rule:
        lines.append(f"Rule: {advice.rule}")
    tests = f" on {_names(advice.tests)}" if advice.tests else ""
    left = "" if advice.left is None else f"; {figure(advice.left)} of the budget is left"
    lines.append(f"Spent: {figure(advice.spent)}{tests}{left}")
    if advice.order:
        kind = "Order together" if len(advice.order) > 1 else "Next test"
        final = " (the last order)" if advice.final else ""
        lines.append(f"{kind}: {_names(advice.order)}, for {figure(advice.price)}{final}")
        if advice.unpriced:
            lines.append(f"Not for sale, but of use if you know it: {_names(advice.unpriced)}")
    else:
        lines.append(f"Stop: {advice.stop_reason}.")
    return [*lines, "", *alternative_lines(advice, _SHOWN)] if advice.alternatives else lines


def alternative_lines(advice: Advice, most: int | None = None) -> list[str]:
    shown = advice.alternatives[:most]
    appraised = any(option.saving is not None for option in shown)
    rows = []
    for option in shown:
        saving = float("nan") if option.saving is None else option.saving
        worth = [_about(saving), _about(saving - option.price)] if appraised else []
        mark = "ordered" if option.test in advice.order else "" if option.affordable else "too dear"
        rows.append([quoted(option.test), figure(option.price), *worth, mark])
    header = ["on sale", "price", *(["expected saving", "net"] if appraised else []), ""]
    more = len(advice.alternatives) - len(shown)
    lines = TextTable(header, rows, "<" + ">" * (len(header) - 2) + "<").lines()
    return [*lines, f"and {more} more"] if more else lines


def buying_lines(buying: Buying, hide: float, budget: float | None, batch: bool) -> list[str]:
    limit = "no budget" if budget is None else f"a budget of {figure(budget)} per case"
    ways = {
        "as the model chooses": buying.model,
        "nothing": buying.nothing,
        "everything" + ("" if budget is None else " (no budget)"): buying.everything,
    }
    rows = [
        [way, *map(figure, (o.test_cost, o.error_cost, o.cost)), f"{o.accuracy:.2%}"]
        for way, o in ways.items()
    ]
    header = ["buying", "test cost", "error cost", "total cost", "accuracy"]
    lines = [
        f"With {hide * 100:g}% of test results hidden, {limit}, and tests ordered "
        f"{'in one batch' if batch else 'in turn'}. Costs are per case.",
        "",
        *TextTable(header, rows, "<>>>>").lines(),
        "",
    ]
    if not buying.ordered:
        return [*lines, "The model bought no test."]
    shares = ", ".join(f"{quoted(test)} {share:.1%}" for test, share in buying.ordered.items())
    return [*lines, f"Cases tested: {shares}.", f"The largest bill: {figure(buying.most_spent)}."]


def _about(amount: float) -> str:
    """An expectation, without the rounding error that would print 120 as 120.00."""
    return figure(float(f"{amount:.12g}"))


def _names(tests: tuple[str, ...]) -> str:
    return ", ".join(map(quoted, tests))
