"""Categories that have an order: how `types` states one, and the column that keeps it."""

import csv
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rulelearn.base import Codes, InputError, as_text, listing, suggest
from rulelearn.io.cells.labels import merge, tidy

ORDINAL = "ordinal"
Types = Mapping[str, str | Sequence[Any]]  # by column, its kind or its levels


def stated_levels(name: str, kind: Any) -> tuple[str, ...] | None:
    """The levels in one of `types`, lowest first. None if it is another kind of type.

    >>> stated_levels("g", "ordinal:low, high"), stated_levels("g", [1, 2])
    (('low', 'high'), ('1', '2'))
    """
    if isinstance(kind, str):
        word, _, listed = kind.partition(":")
        if word.strip().lower() not in (ORDINAL, "ordered"):
            return None
        cells = next(csv.reader([" ".join(listed.splitlines())], skipinitialspace=True), [])
        levels = tuple(map(str.strip, cells))
    elif isinstance(kind, Sequence | np.ndarray | pd.Index):
        levels = tuple(map(as_text, kind))
    else:
        return None
    if "" in levels or len(set(levels)) < len(levels):
        raise InputError(
            f"the order of column {name!r} has a blank or repeated level: {listing(levels)}; "
            "list each once, lowest first"
        )
    return levels


def positions(values: Any, levels: Sequence[str]) -> tuple[Codes, list[str]]:
    """Each value's place among the levels or else -1, and the texts that are no level and no gap.

    A value that differs from a level only in case, spacing or a number's padding is that level.
    """
    codes, distinct = pd.factorize(values)
    texts, places = list(map(as_text, distinct)), {level: at for at, level in enumerate(levels)}
    texts = [text if text in places else tidy(text) for text in texts]
    texts = merge(texts, [1] * len(texts), levels, keep_case=False)
    table = np.array([*(places.get(text, -1) for text in texts), -1])
    return table[codes], [text for text in texts if text and text not in places]


def in_order(values: Any, levels: Sequence[str], name: str) -> pd.Categorical:
    """The values as an ordered Categorical of these levels. Any other value is refused."""
    if not levels:
        raise InputError(
            f"column {name!r} has no order of its own; list its levels from the lowest, "
            "as in ordinal:low,medium,high"
        )
    codes, others = positions(values, levels)
    if others:
        raise InputError(
            f"column {name!r} has {listing(others, 4)}, which its order lacks; "
            f"add that to the levels, or correct it; {suggest(others[0], levels)}"
        )
    return pd.Categorical.from_codes(codes, pd.Index(levels, dtype=str), ordered=True)
