"""Reading cost files and price files."""

import re
from collections.abc import Iterator
from typing import Any

from evaluators.costs.errors import Entry, Per, repeated
from evaluators.costs.moneytable import MoneyTable
from evaluators.costs.prices import Price, clash
from rulelearn import InputError
from rulelearn.io.cells.labels import fold, merge, name_key
from rulelearn.io.sources import Origin

_TRUE = ("true", "actual", "truth", "real", "observed")
_PREDICTED = ("predicted", "prediction", "pred", "decision", "action", "predict")
_AMOUNT = ("cost", "costs", "price", "prices", "amount", "unit cost", "unit price")
_AMOUNT_PER = [f"{word} per {unit}" for word in ("cost", "price") for unit in ("case", "test")]


def _of_labels(words: tuple[str, ...]) -> list[str]:
    ends = "", " class", " label", " value", " outcome", " as"
    return [f"{word}{end}" for end in ends for word in words]


_ERROR_COLUMNS = {
    "true": [*_of_labels(_TRUE), "y true", "class"],
    "predicted": [*_of_labels(_PREDICTED), "y pred", "classified as"],
    "cost": [*_AMOUNT, *_AMOUNT_PER, "loss", "penalty", "error cost", "misclassification cost"],
    "per": ["per", "per column", "times", "multiplied by"],
    "plus": ["plus", "fixed", "fixed part"],
}
_PRICE_COLUMNS = {
    "attribute": ["attribute", "test", "feature", "column", "variable", "field", "name"],
    "cost": [*_AMOUNT, *_AMOUNT_PER, "test cost", "test price", "full cost", "full price"],
    "discounted_cost": ["discounted cost", "discounted price", "discounted", "discount price"],
    "group": ["group", "test group", "panel"],
    "delayed": ["delayed", "delay", "is delayed"],
    "when": ["when", "if", "only when", "only if", "applies when", "applies if"],
}
_PRICE_COLUMNS["attribute"] += ["attribute name", "test name", "feature name", "column name"]
_PRICE_COLUMNS["when"] += ["condition", "conditions"]
_DELAYED = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "x", "delayed", "wahr", "vrai"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "immediate", "falsch", "faux"], False),
}
_BLANKS = ("", "-", "?", "n/a", "na", "nan", "null", "none", "\u2013", "\u2014")

_REMARKS = ("note", "notes", "remark", "remarks", "comment", "comments")

Numbered = Iterator[tuple[int, Entry]]


def read_errors(source: Origin, *, truth: str | None = None, **options: Any) -> list[Entry]:
    """Error costs, from rows of true,predicted,cost or from a grid.

    With a `per` column, a cost is a rate on that column of the data, and `plus` is added to it.
    Tools disagree on a grid's axes, so its corner cell must say (`true\\predicted`), or `truth`
    must be "rows" or "columns". `options` are those of `read_table` that describe the file.
    """
    if truth not in (None, "rows", "columns"):
        raise InputError(f"truth must be 'rows' or 'columns', not {truth!r}")
    table = MoneyTable.read(source, _ERROR_COLUMNS, options)
    is_list = "cost" in table.roles or {"true", "predicted"} <= table.roles.keys()
    if is_list and truth:
        raise InputError(f"{table.table.raw.name} is a list, not a grid; leave truth out")
    entries: dict[tuple[object, object], Entry] = {}
    found = list(_listed(table) if is_list else _gridded(table, truth))
    labels = [str(label) for _, entry in found for label in entry[:2]]
    merged = iter(merge(labels, [1] * len(labels), (), keep_case=True))  # the data settles case
    for row, (_, _, cost) in found:
        true, predicted, _ = entry = next(merged), next(merged), cost
        if not true or not predicted:
            raise table.error(row, "a label is empty; name it, or write * for any label")
        if entries.setdefault((true, predicted), entry) is not entry:
            raise table.error(row, repeated(true, predicted))
    return list(entries.values())


def _optional(cells: list[str]) -> list[str]:
    return ["" if cell.lower() in _BLANKS else cell for cell in cells]


def _listed(table: MoneyTable) -> Numbered:
    table.require(["true", "predicted", "cost"], "true,predicted,cost")
    written = table.texts("cost")
    fixed, rates, extras = table.amounts(
        {
            "cost": ["" if "%" in cell else cell for cell in written],
            "cost (%)": [cell if "%" in cell else "" for cell in written],
            "plus": _optional(table.texts("plus")),
        }
    )
    rows = zip(table.texts("true"), table.texts("predicted"), table.texts("per"), strict=True)
    for row, (true, predicted, per) in enumerate(rows):
        cost = fixed[row] if rates[row] is None else rates[row]
        if per not in ("", "-"):
            yield row, (true, predicted, Per(per, 1 if cost is None else cost, extras[row] or 0))
        elif rates[row] is not None:
            raise table.error(row, f"{written[row]} of what? Name a data column under `per`")
        elif cost is None:
            raise table.error(row, "the cost is empty; give a number, or delete the row")
        else:
            yield row, (true, predicted, cost + (extras[row] or 0))


def _axis(corner: str) -> str | None:
    """Where a corner cell puts the truth. Unless it says otherwise, it names the rows first.

    >>> [_axis(text) for text in ("actual", "predicted\\\\true", "true → / pred ↓", "label")]
    ['rows', 'columns', 'columns', None]
    """
    text = corner.lower().replace("_", " ")
    word = re.search(rf"\b({'|'.join(_TRUE + _PREDICTED)})\b", text)
    if not word:
        return None
    pointer = re.search(r"(?P<down>↓|\brows?\b|\bdown\b)|→|->|\bcol(umn)?s?\b|\bacross\b", text)
    names_rows = not pointer or bool(pointer["down"])
    return "rows" if (word[1] in _TRUE) == names_rows else "columns"


def _gridded(table: MoneyTable, truth: str | None) -> Numbered:
    name, header = table.table.raw.name, table.table.raw.header
    named = [at for at, text in enumerate(table.table.names) if text]
    first = next((at for at in named if "\\" in header[at] and _axis(header[at])), named[0])
    others = [at for at in named if at != first and name_key(header[at]) not in _REMARKS]
    said = _axis(header[first])
    if not others or not (said or truth):
        raise InputError(
            f"{name} does not say which labels are the true ones; use the header "
            f"true,predicted,cost, or if it is a grid, write true\\predicted in its corner cell "
            f"when each row is a true class, and predicted\\true when each column is"
        )
    if said and truth and said != truth:
        raise InputError(
            f"{name}: the corner cell {header[first]!r} puts the truth in the {said}, but "
            f"truth={truth!r}; change one of them"
        )
    table.check_unsplit(others)
    columns = table.amounts({table.table.names[at]: _optional(table.column(at)) for at in others})
    for row, side in enumerate(table.column(first)):
        for at, costs in zip(others, columns, strict=True):
            top = header[at].strip()
            true, predicted = (side, top) if (said or truth) == "rows" else (top, side)
            if (cost := costs[row]) is not None:
                yield row, (true, predicted, cost)


def read_prices(source: Origin, **options: Any) -> list[Price]:
    """Test prices, from attribute,cost and any of discounted_cost, group, delayed and when."""
    table = MoneyTable.read(source, _PRICE_COLUMNS, options)
    table.require(["attribute", "cost"], "attribute,cost")
    written, discounts = table.texts("cost"), _optional(table.texts("discounted_cost"))
    costs, lower = table.amounts({"cost": written, "discounted_cost": discounts})
    groups = _optional(table.texts("group"))
    groups = merge(groups, [1] * len(groups), (), keep_case=False)
    delays = _optional(table.texts("delayed"))
    whens = _optional(table.texts("when"))
    prices, latest = [], dict[str, Price]()
    for row, name in enumerate(table.texts("attribute")):
        if not name or (cost := costs[row]) is None:
            raise table.error(row, "an attribute and its cost are needed; or delete the row")
        if "%" in written[row] + discounts[row]:
            raise table.error(row, "a price cannot be a percentage; give the amount")
        if (delayed := _DELAYED.get(fold(delays[row] or "no"))) is None:
            raise table.error(row, f"delayed is {delays[row]!r}; write true or false")
        origin = table.table.place(row) if any(whens) else ""
        try:
            price = Price(name, cost, lower[row], groups[row], delayed, whens[row], origin=origin)
        except InputError as error:
            raise table.error(row, f"{error}; correct the row") from None
        if fault := clash(latest.get(name), price):
            raise table.error(row, fault)
        prices.append(price)
        latest[name] = price
    return prices
