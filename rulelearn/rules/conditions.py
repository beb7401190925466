"""A test on one attribute."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from operator import eq, ge, gt, le, lt, ne
from typing import Any

import attrs
import numpy as np

from rulelearn import released
from rulelearn.base import Array, Floats, InputError, Mask, as_text, checks, plain, quoted, suggest
from rulelearn.base.values import to_seconds
from rulelearn.data import MISSING, UNSEEN, Attribute, Cases
from rulelearn.data.bins import in_units
from rulelearn.data.thresholds import BinaryCut, Seconds, spelled

Value = str | float | datetime | tuple[str, ...] | None

_COMPARE = {"=": eq, "!=": ne, ">": gt, ">=": ge, "<=": le, "<": lt}
ORDERED = ("<=", "<", ">", ">=")  # the operators that have a threshold
OPERATORS = (*_COMPARE, "in", "not in", "is missing")


def _value(value: Any) -> Value:
    if isinstance(value, timedelta | np.timedelta64):
        return Seconds(value / np.timedelta64(1, "s"))
    value = plain(value)
    if isinstance(value, tuple | list | set | frozenset):
        return tuple(sorted({as_text(member) for member in value}))
    if isinstance(value, bool):
        return as_text(value)
    return float(value) if isinstance(value, int) else value


@released.with_later_fields
@attrs.frozen(cache_hash=True)
class Condition:
    """A test of one attribute, in the table's own units.

    It is false on a gap, unless it is `is missing` or has `or_missing`.

    Parameters
    ----------
    attribute
        The column's name.
    op
        `"="`, `"!="` or `"is missing"` for any attribute; `"<"`, `"<="`, `">"` or `">="` for
        numbers, dates and ordered categories; `"in"` or `"not in"` for any categories.
    value
        A text, number, boolean, `datetime` or `timedelta`. A list for `in` and `not in`, and
        nothing for `is missing`.
    group
        The name of the hierarchy node that a list of values stands for.
    or_missing
        Whether it also holds on a gap. This adds nothing to a model's size.

    Examples
    --------
    >>> from rulelearn import Condition
    >>> print(Condition("age", "<=", 40))
    age <= 40
    >>> print(Condition("hue", "in", ["red", "pink"], "warm"))
    hue in warm {pink, red}
    >>> print(Condition("age", ">", 60, or_missing=True))
    age > 60 or missing
    """

    attribute: str
    op: str = attrs.field(validator=checks.one_of(*OPERATORS))
    value: Value = attrs.field(default=None, converter=_value)
    group: str | None = None
    or_missing: bool = attrs.field(default=False, converter=plain, validator=checks.flag)

    def __attrs_post_init__(self) -> None:
        if self.op == "is missing":
            fits = self.value is None
        elif self.op in ("in", "not in"):
            fits = isinstance(self.value, tuple) and len(self.value) > 0
        else:
            fits = checks.is_number(self.value) or isinstance(self.value, str | datetime)
        if not fits:
            raise InputError(f"{self.attribute} {self.op} {self.value!r} is not a valid condition")
        if self.or_missing and self.op == "is missing":
            raise InputError(
                f"{self.attribute} is missing holds on a gap already; drop `or missing`"
            )

    def __str__(self) -> str:
        return self._comparison() + " or missing" * self.or_missing

    def _comparison(self) -> str:
        op, value = self.shown
        start = f"{quoted(self.attribute)} {op}"
        if isinstance(self.value, tuple):
            node = f"{quoted(self.group)} " if self.group else ""
            return f"{start} {node}{{{', '.join(map(quoted, self.value))}}}"
        return start if value is None else f"{start} {spelled(value)}"

    @property
    def shown(self) -> tuple[str, Value]:
        """The operator and the value to print. On a column of 0 and 1, `> 0` is shown as `= 1`."""
        if isinstance(self.value, BinaryCut) and self.value == 0 and self.op in (">", "<="):
            return "=", float(self.op == ">")
        return self.op, self.value

    @cached_property
    def key(self) -> tuple[str, int, str, bool]:
        """Its place in the one total order that breaks ties between rules."""
        return self.attribute, OPERATORS.index(self.op), as_text(self.value), self.or_missing

    @property
    def holds_on_gap(self) -> bool:
        """Whether it is true of a case that lacks the value."""
        return self.or_missing or self.op == "is missing"

    @property
    def members(self) -> tuple[str, ...]:
        """The categorical values that it names."""
        return self.value if isinstance(self.value, tuple) else (as_text(self.value),)

    def holds(self, cases: Cases) -> Mask:
        """For each case, whether the condition is true.

        Parameters
        ----------
        cases
            The encoded cases.
        """
        return self.test(cases.schema[self.attribute], cases.column(self.attribute))

    def test(self, attribute: Attribute, column: Array) -> Mask:
        """As `holds`, on one encoded column.

        Parameters
        ----------
        attribute
            The schema's entry for the column.
        column
            The encoded values.
        """
        if self.op == "is missing":
            return np.isnan(column) if attribute.ordered else column == MISSING
        if attribute.ordinal:  # a probe between two levels stands for the higher
            places = np.ceil(column).clip(0, len(attribute.values) - 1)
            table = np.append(self._by_level(attribute), self.or_missing)
            return table[np.nan_to_num(places, nan=MISSING).astype(np.intp)]
        if attribute.ordered:
            holds = _COMPARE[self.op](column, self.threshold(attribute))
            if self.or_missing:
                return holds | np.isnan(column)
            return holds & ~np.isnan(column) if self.op == "!=" else holds
        if self.op not in ("=", "!=", "in", "not in"):
            raise InputError(f"{self} cannot be tested: {attribute.name!r} is {attribute.kind}")
        codes = [attribute.codes[value] for value in self.members if value in attribute.codes]
        if self.op == "=" and codes and not self.or_missing:
            return column == codes[0]
        negated = self.op in ("!=", "not in")
        table = np.full(len(attribute.values) - UNSEEN, negated)
        table[codes] = not negated
        table[MISSING] = self.or_missing
        return table[column]

    def _by_level(self, attribute: Attribute) -> Mask:
        if self.op in ORDERED:
            return _COMPARE[self.op](np.arange(len(attribute.values)), self.threshold(attribute))
        return np.isin(attribute.values, self.members) != (self.op in ("!=", "not in"))

    def threshold(self, attribute: Attribute) -> float:
        """The value on an encoded column's scale: a date in seconds, and a level as its position.

        Parameters
        ----------
        attribute
            The schema's entry for a numeric, date or ordinal column.
        """
        if attribute.ordinal and not isinstance(self.value, tuple):
            if (level := as_text(self.value)) and level not in attribute.codes:
                raise InputError(f"{self} cannot be tested; {suggest(level, attribute.values)}")
            return float(attribute.codes.get(level, -1))
        if attribute.kind == "date" and isinstance(self.value, datetime):
            return to_seconds(self.value)
        if attribute.kind == "numeric" and isinstance(self.value, float):
            return float(self.value)
        raise InputError(f"{self} cannot be tested: {attribute.name!r} is {attribute.kind}")


def edges(attribute: Attribute, conditions: Iterable[Condition]) -> Floats:
    """The points of an ordered column at which any of its conditions may change, in rising order.

    Of an ordinal column, each is the last level before a change.
    """
    tests = [test for test in conditions if attribute.ordered and test.op != "is missing"]
    if not attribute.ordinal:
        return np.unique([test.threshold(attribute) for test in tests]).astype(float)
    levels = np.arange(len(attribute.values))
    changes = [np.diff(test.test(attribute, levels)) for test in tests]
    return np.flatnonzero(np.any(changes, axis=0)).astype(float)


def unordered(condition: Condition, attribute: Attribute) -> tuple[Condition, Attribute]:
    """A test of an ordinal attribute as one of plain categories. Any other is left as it is.

    A value that is no level counts as a gap, so a test that takes gaps lists what it does not take.
    """
    if not attribute.ordinal:
        return condition, attribute
    holds = condition.test(attribute, np.arange(len(attribute.values)))
    gaps = condition.holds_on_gap
    levels = np.array(attribute.values, dtype=object)[holds != gaps].tolist() or [""]
    test = Condition(attribute.name, "not in" if gaps else "in", levels, or_missing=gaps)
    return test, attrs.evolve(attribute, kind="categorical")


def conjunction(conditions: Sequence[Condition]) -> str:
    """Conditions joined by AND. Beside others, one with `or missing` stands in brackets."""
    several = len(conditions) > 1
    return " AND ".join(f"({c})" if c.or_missing and several else str(c) for c in conditions)


def interval(attribute: Attribute, cuts: Sequence[float], low: int, high: int) -> list[Condition]:
    """The conditions that hold for the bins `low` to `high` of an ordered attribute."""
    return [
        Condition(attribute.name, op, in_units(attribute, cuts[edge]))
        for op, edge in ((">", low - 1), ("<=", high))
        if 0 <= edge < len(cuts)
    ]
