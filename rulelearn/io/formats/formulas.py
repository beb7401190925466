"""C5.0's attributes that are defined by a formula, such as `bmi := weight / height ^ 2`."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rulelearn.io.cells.dates import parse_dates
from rulelearn.io.cells.units import duration

_FUNCTIONS: dict[str, Any] = {"sin": np.sin, "cos": np.cos, "tan": np.tan}
_FUNCTIONS |= {"log": np.log, "exp": np.exp, "int": np.trunc}
_LEVELS: list[dict[str, Any]] = [  # from the loosest binding
    {"or": np.logical_or},
    {"and": np.logical_and},
    {"=": np.equal, "<>": np.not_equal, "!=": np.not_equal}
    | {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal},
    {"+": np.add, "-": np.subtract},
    {"*": np.multiply, "/": np.divide, "%": lambda a, b: np.fmod(np.trunc(a), np.trunc(b))},
]
_DATE, _TIME = r"\d{4}[-/]\d\d[-/]\d\d", r"\d\d?:\d\d:\d\d"
_CONSTANTS = {
    "timestamp": f"{_DATE} {_TIME}",
    "date": _DATE,
    "time": _TIME,
    "continuous": r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?",
    "discrete": r'"[^"]*"|\?|N/A',
}
_DAY_ZERO = np.datetime64("0001-01-01") - 307  # C5.0 counts days from March of the year 0


class Values(NamedTuple):
    """A value for each case, as a number or NaN, and as text where it has that."""

    numbers: Any
    texts: Any = None
    is_truth: bool = False

    @classmethod
    def of(cls, texts: np.ndarray, declared: str) -> "Values":
        """Dates count days, times seconds and timestamps minutes."""
        if declared in ("date", "timestamp"):
            moments = parse_dates(texts.tolist(), declared=True)[:, 0]
            unit = np.timedelta64(1440 if declared == "date" else 1, "m")
            return cls((moments - _DAY_ZERO) / unit, texts)
        if declared == "time":
            return cls(np.array(list(map(duration, texts))), texts)
        if declared == "continuous":
            return cls(pd.to_numeric(texts, errors="coerce").astype(float), texts)
        return cls(None, texts)

    def cells(self, rows: int) -> np.ndarray:
        if self.numbers is None:
            return np.broadcast_to(self.texts, rows)
        numbers = np.broadcast_to(self.numbers, rows)
        texts = np.where(numbers > 0, "t", "f") if self.is_truth else numbers.astype(str)
        return np.where(np.isfinite(numbers), texts, "?").astype(object)


def evaluate(formula: str, attributes: Mapping[str, Callable[[], Values]]) -> Values:
    """What cannot be worked out for a case is NaN. A faulty formula is a ValueError.

    >>> evaluate("-a ^ 2 + 1", {"a": lambda: Values(np.array([3.0]))}).numbers.tolist()
    [-8.0]
    """
    names = [re.escape(name) + r"(?!\w)" for name in sorted(attributes, key=len, reverse=True)]
    token = "|".join([*names, *_CONSTANTS.values(), r"[<>!]=|<>|\w+|\S"])
    parser = _Parser(["", *reversed(re.findall(token, " ".join(formula.split())))], attributes)
    with np.errstate(all="ignore"):
        values = parser.expression()
    parser.expect("")
    return values


class _Parser(NamedTuple):
    """`tokens` has the next one last."""

    tokens: list[str]
    attributes: Mapping[str, Callable[[], Values]]

    def expect(self, token: str) -> None:
        if (found := self.tokens.pop()) != token:
            raise ValueError(f"{found!r} is out of place" if found else f"it lacks a {token!r}")

    def expression(self, level: int = 0) -> Values:
        if level == len(_LEVELS):
            return self._power()
        left = self.expression(level + 1)
        while operate := _LEVELS[level].get(self.tokens[-1].lower()):
            self.tokens.pop()
            left = _applied(operate, left, self.expression(level + 1))
        return left

    def _power(self) -> Values:
        if self.tokens[-1] == "-":
            self.tokens.pop()
            return _applied(np.negative, self._power())
        base = self._atom()
        if self.tokens[-1] != "^":
            return base
        self.tokens.pop()
        return _applied(np.power, base, self._power())

    def _atom(self) -> Values:
        token = self.tokens.pop()
        if token in self.attributes:
            return self.attributes[token]()
        if token.lower() in _FUNCTIONS and self.tokens[-1] == "(":
            return _applied(_FUNCTIONS[token.lower()], self._atom())
        if token == "(":
            inner = self.expression()
            self.expect(")")
            return inner
        for declared, shape in _CONSTANTS.items():
            if re.fullmatch(shape, token):
                return Values.of(np.array([token.strip('"')], dtype=object), declared)
        raise ValueError(f"{token!r} is no earlier attribute" if token else "it ends too soon")


def _applied(operate: Any, *operands: Values) -> Values:
    if all(one.numbers is not None for one in operands):
        result = operate(*(one.numbers for one in operands))
        known = np.isfinite(sum(one.numbers for one in operands))
        return Values(np.where(known, result, np.nan), is_truth=result.dtype == bool)
    if operate not in (np.equal, np.not_equal):
        raise ValueError("it does arithmetic on values that are no numbers")
    rows = max(len(one.texts if one.numbers is None else one.numbers) for one in operands)
    left, right = (one.cells(rows) if one.texts is None else one.texts for one in operands)
    asks = any(list(texts) == ["?"] for texts in (left, right))  # whether a value is unknown
    known = asks | ((left != "?") & (right != "?"))
    return Values(np.where(known, operate(left, right), np.nan), is_truth=True)
