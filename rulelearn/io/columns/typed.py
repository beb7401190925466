"""The arrays that a frame's columns are made of."""

import operator
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rulelearn.io.cells.labels import merge
from rulelearn.io.columns.distinct import DistinctTexts

MAX_SPELLINGS = 5_000  # recorded for a column, commonest first


def numeric_array(values: np.ndarray) -> np.ndarray | pd.arrays.IntegerArray:
    """Whole numbers as int64, or Int64 if there are gaps; any others as float64."""
    if values.dtype.kind == "i":
        return values.astype(np.int64)
    if (values[:99] % 1 > 0).any():
        return values
    gaps = np.isnan(values)
    known = values[~gaps]
    if not len(known) or (known != np.trunc(known)).any() or np.abs(known).max() > 2**53:
        return values
    whole = np.where(gaps, 0, values).astype(np.int64)
    return pd.arrays.IntegerArray(whole, gaps) if gaps.any() else whole


def value_array(column: DistinctTexts, kind: str, values: np.ndarray) -> object:
    """The value of each row, from those of the distinct texts."""
    gaps = column.codes < 0
    if kind == "date":
        return np.append(values, np.datetime64("NaT", "us"))[column.codes]
    if kind == "boolean":
        return pd.arrays.BooleanArray(np.append(values == 1, False)[column.codes], gaps)
    if len(values) and 2**53 <= np.abs(values).max() <= 2**63:
        try:  # long identifiers, whose last digits a float would lose
            whole = np.array([*map(int, column.texts), 0], dtype=np.int64)[column.codes]
            return pd.arrays.IntegerArray(whole, gaps) if gaps.any() else whole
        except (ValueError, OverflowError):
            pass
    return numeric_array(np.append(values, np.nan) if gaps.any() else values)[column.codes]


def category_array(
    column: DistinctTexts, known: Sequence[str], *, keep_case: bool
) -> tuple[pd.Categorical, tuple[str, ...]]:
    """The rows with their spellings merged, and the spellings to record, `known` ones first."""
    merged = merge(column.texts, column.counts.tolist(), known, keep_case=keep_case)
    categories, moved = pd.Index(merged, dtype=str), np.arange(len(merged))
    if not all(map(operator.lt, merged, merged[1:])):
        categories = pd.Index(sorted(set(merged)), dtype=str)
        moved = categories.get_indexer(merged)
    common = np.arange(len(categories))
    if len(categories) > MAX_SPELLINGS:
        totals = np.bincount(moved, weights=column.counts)
        repeated = common[totals > 1]
        common = repeated[np.argsort(-totals[repeated], kind="stable")[:MAX_SPELLINGS]]
    codes = np.append(moved, -1).astype(np.min_scalar_type(-len(moved) - 1))[column.codes]
    recorded = tuple(dict.fromkeys([*known, *categories[common].tolist()]))[:MAX_SPELLINGS]
    return pd.Categorical.from_codes(codes, categories, validate=False), recorded
