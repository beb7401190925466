"""The groups that a column parts rows into."""

import warnings
from itertools import pairwise
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators.uncertainty import Decisions
from rulelearn.base import Codes, Floats, InputError, InputWarning, as_text, checks
from rulelearn.data import Attribute, as_frame, encode
from rulelearn.data.bins import UNKNOWN, bin_column, quantile_cuts
from rulelearn.data.encoding import encode_roughly
from rulelearn.io.cells.labels import locate_name

MISSING = "(missing)"
_MOST_VALUES = 20  # of text, each a group
_MOST_NUMBERS, _RANGES = 12, 5  # a column of more numbers or dates is cut into that many ranges


@attrs.frozen(eq=False)
class Groups:
    """Each row's position in `names`. A kind is "value", "range", "others" or "missing"."""

    column: str
    names: tuple[str, ...]
    kinds: tuple[str, ...]
    codes: Codes

    @classmethod
    def of(cls, values: pd.Series, rows: Decisions, most: int | None = None) -> "Groups":
        """At most `most` groups, and one for the gaps. A group without weight is left out."""
        if most is not None and not (checks.is_number(most) and most % 1 == 0 and most >= 2):
            raise InputError(f"the most groups must be a whole number of at least 2, not {most!r}")
        (attribute, column), weights = _encoded(values), rows.weights
        usual = _MOST_VALUES if attribute.ordinal else _MOST_NUMBERS
        if attribute.ordered and values[weights > 0].nunique() > (most or usual):
            names, codes = _ranges(attribute, column.astype(float), weights, int(most or _RANGES))
            kinds = ["range"] * len(names)
        else:
            names, codes = _values(attribute, column, values)
            names, kinds, codes = _pooled(names, codes, rows, int(most or _MOST_VALUES))
        codes = np.where(codes == UNKNOWN, len(names), codes)
        names, kinds = [*names, MISSING], [*kinds, "missing"]
        kept = np.flatnonzero(np.bincount(codes, weights, len(names)))
        places = np.full(len(names), UNKNOWN)
        places[kept] = np.arange(len(kept))
        shown, of_kinds = (tuple(part[place] for place in kept) for part in (names, kinds))
        return cls(attribute.name, shown, of_kinds, places[codes])


def grouping_values(by: Any, frame: pd.DataFrame, y: Any) -> pd.Series:
    """`by` names a column of the table or the target, or has a value for each row, in order."""
    if by is None:
        raise InputError("by must be a column's name, or have a value for each row")
    if np.isscalar(by):
        columns = dict(frame.items())
        if isinstance(y, pd.Series) and y.name is not None:
            columns.setdefault(str(y.name), y)
        names = list(columns)
        name = names[locate_name(by, names, f"there is no column {by!r} to group by")]
        return columns[name].rename(name)
    if getattr(by, "ndim", 1) != 1 or not hasattr(by, "__len__") or isinstance(by, set | dict):
        raise InputError("by must be one column's name, or have one value for each row")
    if len(by) != len(frame):
        raise InputError(
            f"the table has {len(frame)} rows but by has {len(by)} values; give one column's "
            "name, or a value for each row"
        )
    values = pd.Series(by)
    return values.rename("group" if values.name is None else str(values.name))


def _encoded(values: pd.Series) -> tuple[Attribute, Any]:
    frame = as_frame(values.to_frame())
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        cases = encode_roughly(frame)
    if not cases.columns:  # left out, as an identifier
        cases = encode(frame, types={frame.columns[0]: "categorical"})
    return cases.schema.attributes[0], cases.columns[0]


def _ranges(
    attribute: Attribute, column: Floats, weights: Floats, count: int
) -> tuple[list[str], Codes]:
    counted = weights > 0
    cuts = quantile_cuts(attribute, column[counted], weights[counted], count - 1)
    marks = [attribute.spell(cut) for cut in cuts]
    inner = [f"> {low}, <= {high}" for low, high in pairwise(marks)]
    names = [f"<= {marks[0]}", *inner, f"> {marks[-1]}"] if marks else ["any value"]
    return names, bin_column(attribute, column, cuts)


def _values(attribute: Attribute, column: Any, values: pd.Series) -> tuple[list[str], Codes]:
    """In rising order, or in that of an ordered Categorical."""
    codes = bin_column(attribute, column, ())
    if attribute.ordered:
        codes, found = pd.factorize(values.mask(codes == UNKNOWN, None), sort=True)
        return list(map(as_text, found)), codes
    return list(attribute.values), codes.astype(np.intp)


def _pooled(
    names: list[str], codes: Codes, rows: Decisions, most: int
) -> tuple[list[str], list[str], Codes]:
    """Of too many values the largest stay apart, if they recur, and the rest become one group."""
    known = codes != UNKNOWN
    sizes, cases = (
        np.bincount(codes[known], n[known], len(names)) for n in (rows.weights, rows.repeats)
    )
    if np.count_nonzero(sizes) <= most:
        return names, ["value"] * len(names), codes
    largest = np.argsort(-sizes, kind="stable")
    kept = np.sort(largest[cases[largest] > 1][: most - 1])
    places = np.full(len(names), len(kept))
    places[kept] = np.arange(len(kept))
    others = f"({np.count_nonzero(sizes) - len(kept):,} other values)"
    kinds = [*["value"] * len(kept), "others"]
    return [*(names[n] for n in kept), others], kinds, np.where(known, places[codes], UNKNOWN)
