"""Which way to read 1.234 and 01/02/2024, from the best evidence that there is."""

from collections.abc import Sequence

import attrs
import numpy as np

from rulelearn.base import InputError, warn
from rulelearn.io.cells.columns import Distinct, Parsed
from rulelearn.io.layout.grid import Grid
from rulelearn.io.options import option, type_option
from rulelearn.io.reading import ColumnReading

NOUNS = {"numeric": "a number", "date": "a date", "boolean": "true or false"}
_WORDS = {
    ".": "a decimal point",
    ",": "a decimal comma",
    "day": "the day first",
    "month": "the month first",
}
_POINT_CURRENCIES = ("$", "US$", "USD", "£", "GBP", "¥", "₹")


@attrs.frozen(eq=False)
class Draft:
    """A column of text that has been parsed, but whose convention may still be open."""

    name: str
    grid: Grid
    lines: np.ndarray
    column: Distinct
    parsed: Parsed
    before: ColumnReading | None

    @property
    def earlier(self) -> str | None:
        """The convention that the column had in the earlier file."""
        if self.before is None or self.before.kind != self.parsed.kind:
            return None
        return self.before.decimal or self.before.first

    def quote(self, among: np.ndarray) -> str:
        """The start of a message about the first of these texts."""
        row, text = self.column.first(among)
        return f"{self.grid.place(self.lines[row])}: {text[:80]!r} in column {self.name!r}"


def _remedy(convention: str) -> str:
    if convention in ".,":
        return option("decimal", convention)
    return f"--{convention}-first (Python: day_first={convention == 'day'})"


def file_convention(shown: Sequence[tuple[str, str | None]]) -> tuple[str | None, bool]:
    """From what columns show now and had before: the one they agree on, and whether it is new."""
    if len({now for now, _ in shown}) != 1:
        return None, False
    return shown[0][0], any(earlier not in (None, now) for now, earlier in shown)


def settle(draft: Draft, forced: str | None, agreed: str | None, changed: bool) -> str | None:
    """The column's convention; None if nothing shows it and nothing depends on it.

    An option comes first, then the column's own values, then the earlier file (unless other
    columns show that this one was saved another way), then the other columns, then custom.
    """
    parsed = draft.parsed
    if parsed.kind == "boolean":
        return None
    inherited = agreed if changed else draft.earlier or agreed
    if convention := forced or parsed.shown or inherited:
        _check_all_fit(draft, convention)
        return convention
    _check_all_fit(draft, next(iter(parsed.values)))
    return _customary(draft) if parsed.ambiguous.any() else None


def _check_all_fit(draft: Draft, convention: str) -> None:
    misfits = ~draft.parsed.fits(convention)
    if misfits.any():
        other = next(name for name in draft.parsed.values if name != convention)
        raise InputError(
            f"{draft.quote(misfits)} has {_WORDS[other]}, but the column is being read with "
            f"{_WORDS[convention]}; write all its values one way, or if they already are, pass "
            f"{_remedy(other)}; for text, pass {type_option(draft.name, 'categorical')}"
        )


def _customary(draft: Draft) -> str:
    parsed, separator = draft.parsed, draft.grid.separator
    text = draft.column.first(parsed.ambiguous)[1]
    if parsed.kind == "date":
        if "." in text[:3]:
            return "day"
        raise InputError(
            f"{draft.quote(parsed.ambiguous)} could have the day or the month first; "
            f"pass {_remedy('day')} or {_remedy('month')}"
        )
    if parsed.unit in _POINT_CURRENCIES and "," in text:
        return "."
    if "." in text and separator != ";" and parsed.unit not in ("€", "EUR"):
        return "."
    at = draft.column.texts.index(text)
    point, comma = (f"{parsed.values[mark][at]:.12g}" for mark in ".,")
    if separator == "," and "," in text:
        warn(
            f"{draft.quote(parsed.ambiguous)} was read as {point}; for {comma}, pass {_remedy(',')}"
        )
        return "."
    raise InputError(
        f"{draft.quote(parsed.ambiguous)} could be {point} or {comma}; write it without a "
        f"thousands mark or with another decimal, or pass {_remedy('.')} or {_remedy(',')}"
    )
