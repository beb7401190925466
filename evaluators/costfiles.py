"""Reading cost files and price files."""

from typing import Any

import pandas as pd

from evaluators.costs import Entry
from evaluators.prices import Price
from rulelearn.errors import InputError
from rulelearn.io import read_table


def _rows(source: Any, needed: list[str], text: list[str]) -> list[dict[str, Any]]:
    frame = read_table(source, types=dict.fromkeys(text, "categorical"))
    if not set(needed) <= set(frame.columns):
        raise InputError(f"{source}: the header must have the columns {', '.join(needed)}")
    return [
        {name: value for name, value in row.items() if pd.notna(value)}
        for row in frame.to_dict("records")
    ]


def read_errors(source: Any) -> list[Entry]:
    rows = _rows(source, ["true", "predicted", "cost"], ["true", "predicted"])
    return [(row["true"], row["predicted"], row["cost"]) for row in rows]


def read_prices(source: Any) -> list[Price]:
    return [Price(**row) for row in _rows(source, ["attribute", "cost"], ["attribute"])]
