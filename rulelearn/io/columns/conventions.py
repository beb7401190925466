"""Which way to read 1.234 and 01/02/2024, from the best evidence that there is."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from rulelearn.base import InputError, warn
from rulelearn.io.columns.distinct import DistinctTexts, Interpretations
from rulelearn.io.layout.raw import RawTable
from rulelearn.io.options import OptionNeededError, option, type_option
from rulelearn.io.reading import ColumnReading

_WORDS = {".": "a decimal point", ",": "a decimal comma"}
_WORDS |= {"day": "the day first", "month": "the month first"}
_POINT_CURRENCIES = ("$", "US$", "USD", "£", "GBP", "¥", "₹")


class Evidence(NamedTuple):
    """The convention that a column's own values show, and the one that it had before."""

    kind: str
    now: str
    earlier: str | None


@attrs.frozen(eq=False)
class ParsedColumn:
    """A column of text that has been parsed, but whose convention may still be open."""

    name: str
    table: RawTable
    lines: np.ndarray
    distinct: DistinctTexts
    parsed: Interpretations
    before: ColumnReading | None

    @property
    def earlier(self) -> str | None:
        """The convention that the column had in the earlier file."""
        if self.before is None or self.before.kind != self.parsed.kind:
            return None
        return self.before.decimal or self.before.first

    def quote(self, among: np.ndarray) -> str:
        """The start of a message about the first of these texts."""
        row, text = self.distinct.first(among)
        return f"{self.table.place(self.lines[row])}: {text[:80]!r} in column {self.name!r}"


def _remedy(convention: str) -> str:
    if convention in ".,":
        return option("decimal", convention)
    return f"--{convention}-first (Python: day_first={convention == 'day'})"


def file_convention(shown: Sequence[Evidence]) -> tuple[str | None, bool]:
    """The convention that the columns agree on, if any, and whether one of them had another."""
    if len({each.now for each in shown}) != 1:
        return None, False
    return shown[0].now, any(each.earlier not in (None, each.now) for each in shown)


def settle(
    column: ParsedColumn, forced: str | None, agreed: str | None, changed: bool
) -> str | None:
    """The column's convention; None if nothing shows it and nothing depends on it.

    In order: the one `forced` by an option; the column's own values; the earlier file, unless
    this one has `changed` conventions; the one `agreed` by the other columns; and custom.
    """
    parsed = column.parsed
    if parsed.kind == "boolean":
        return None
    inherited = agreed if changed else column.earlier or agreed
    if convention := forced or parsed.shown or inherited:
        _check_all_fit(column, convention)
        return convention
    _check_all_fit(column, next(iter(parsed.values)))
    return _customary(column) if parsed.ambiguous.any() else None


def _check_all_fit(column: ParsedColumn, convention: str) -> None:
    misfits = ~column.parsed.fits(convention)
    if misfits.any():
        other = next(name for name in column.parsed.values if name != convention)
        raise OptionNeededError(
            f"{column.quote(misfits)} has {_WORDS[other]}, but the column is being read with "
            f"{_WORDS[convention]}; write all its values one way",
            f", or if they already are, pass {_remedy(other)}; "
            f"for text, pass {type_option(column.name, 'categorical')}",
        )


def _customary(column: ParsedColumn) -> str:
    """The convention that is usual for such a text. Where none is, the column is refused."""
    parsed, separator = column.parsed, column.table.separator
    text, quote = column.distinct.first(parsed.ambiguous)[1], column.quote(parsed.ambiguous)
    if parsed.kind == "date":
        if "." in text[:3]:
            return "day"
        raise InputError(
            f"{quote} could have the day or the month first; "
            f"pass {_remedy('day')} or {_remedy('month')}"
        )
    if parsed.unit in _POINT_CURRENCIES and "," in text:
        return "."
    if "." in text and separator != ";" and parsed.unit not in ("€", "EUR"):
        return "."
    at = column.distinct.texts.index(text)
    point, comma = (f"{parsed.values[mark][at]:.12g}" for mark in ".,")
    if separator == "," and "," in text:
        warn(f"{quote} was read as {point}; for {comma}, pass {_remedy(',')}")
        return "."
    raise OptionNeededError(
        f"{quote} could be {point} or {comma}; write it without a "
        f"thousands mark or with another decimal",
        f", or pass {_remedy('.')} or {_remedy(',')}",
    )
