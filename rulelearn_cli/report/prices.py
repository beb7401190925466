"""The price list in a report."""

from collections.abc import Iterator

from evaluators import Costs
from rulelearn_cli.output import TextTable, figure
from rulelearn_cli.report.page import Content


def price_list(costs: Costs) -> Iterator[Content]:
    """Only the columns that some price fills, and a sentence on each."""
    columns: dict[str, list[str]] = {"Test": [], "When": [], "Price": []}
    columns |= {"Discounted": [], "Group": [], "Delayed": []}
    varying = {price.attribute for price in costs.tests if price.when}
    for price in costs.tests:
        when = price.when_text or "otherwise" * (price.attribute in varying)
        discounted = figure(price.least) * (price.least < price.cost)
        cells = price.attribute, when, figure(price.cost), discounted, price.group or ""
        for column, cell in zip(columns.values(), (*cells, "yes" * price.delayed), strict=True):
            column.append(cell)
    shown = {name: column for name, column in columns.items() if any(column)}
    align = "".join(">" if name in ("Price", "Discounted") else "<" for name in shown)
    yield TextTable(list(shown), list(zip(*shown.values(), strict=True)), align)
    remarks = {
        "Test": "A value that is not listed is free if it is known, and cannot be bought.",
        "When": "The first of a test's rows that holds sets its price. While a value that it "
        "needs is unknown, the dearest price still possible is charged.",
        "Discounted": "A test is discounted once another of its group has been bought.",
        "Delayed": "Whatever may follow a delayed test is ordered and paid for with it."
        if costs.delays
        else "Delay accounting is off, so a delayed test is charged like any other.",
    }
    yield " ".join(remark for name, remark in remarks.items() if name in shown)
