"""Reading one column: its type, its values, and the warnings and refusals that they call for."""

from typing import Any

import attrs
import numpy as np

from rulelearn.base import InputError, listing, warn
from rulelearn.io.cells import dates, labels, numbers
from rulelearn.io.cells.units import SECONDS, converted
from rulelearn.io.columns import distinct, doubts, typed
from rulelearn.io.columns.conventions import Evidence, ParsedColumn, settle
from rulelearn.io.columns.distinct import DistinctTexts, Interpretations
from rulelearn.io.layout.raw import Cells, RawTable
from rulelearn.io.options import Options, option, type_option
from rulelearn.io.reading import ColumnReading

_NOUNS = {"numeric": "a number", "date": "a date", "boolean": "true or false"}


@attrs.define(eq=False)
class ColumnReader:
    """Reads one column, a batch of rows at a time."""

    name: str
    position: int
    table: RawTable
    options: Options
    reading: ColumnReading | None  # of the earlier file, and then of the latest batch
    given_kind: str | None  # set by the `types` option
    missing: tuple[str, ...] = ()  # the markers of a gap that the options give it
    shown: Evidence | None = None  # what the latest batch shows of the file's conventions
    locked: str | None = None  # the convention that an earlier batch settled
    errors: int = 0  # cells with a spreadsheet's error
    first_error: tuple[str, str] | None = None  # its place and its text
    warned: set[str] = attrs.Factory(set)
    is_expected: bool = attrs.Factory(lambda self: self.reading is not None, takes_self=True)

    @property
    def _is_extra(self) -> bool:
        """A column that the earlier file lacked must not stop this one from being read."""
        earlier = self.options.reading
        return bool(earlier and earlier.columns) and not self.is_expected and not self.given_kind

    @property
    def _has_point(self) -> bool:
        return self.position in self.table.decimal_point

    @property
    def _is_listed(self) -> bool:
        """Whether the table lists the column's categories."""
        return self.position in self.table.values or self.position in self.table.levels

    @property
    def markers(self) -> tuple[str, ...]:
        earlier = self.reading.gaps if self.reading else ()
        return tuple(sorted({*earlier, *self.missing} - {""}))

    @property
    def _values(self) -> set[str]:
        """The usual markers of a gap that are values here, as a quoted ? is in ARFF."""
        texts = self.reading.spellings if self.reading else ()
        if not self.is_expected:
            texts += self.table.values.get(self.position, ())
        return {text.lower() for text in texts if text.startswith(("?", "#", "Err:"))}

    def _warn_once(self, topic: str, message: str | None) -> None:
        if message and topic not in self.warned and not self._is_extra:
            self.warned.add(topic)
            warn(message)

    def _record(self, kind: str, gaps: tuple[str, ...], **how: Any) -> None:
        markers = tuple(sorted({*self.markers, *gaps}))
        self.reading = ColumnReading(self.name, kind, gaps=markers, **how)

    def parse(self, batch: Cells) -> object:
        """The column's array, or a `ParsedColumn` for `finish` if other columns may bear on it."""
        cells, self.shown = batch.columns[self.position], None
        known = self.reading.kind if self.reading else self.table.kinds.get(self.position)
        kind = self.given_kind or known
        if (ready := self._ready(cells, kind)) is not None:
            return ready
        markers = frozenset(["", *{"?"} - self._values, *map(str.lower, self.markers)])
        if kind == "categorical" and not self.options.first_revision:  # as pandas writes -9
            markers |= {f"{text}.0" for text in markers if text.lstrip("-").isdecimal()}
        if kind in (None, "numeric") and (found := distinct.varied_numbers(cells, markers)):
            return self._pending(batch, *found)
        column = self._without_errors(DistinctTexts.of(cells).without(markers), batch)
        if kind is None and not column.texts:
            return np.full(len(batch), np.nan)
        values = column if kind == "categorical" else column.without(labels.GAP_WORDS)
        guess = kind or distinct.likely_kind(values, times=not self.options.first_revision)
        are_codes = not kind and guess == "numeric" and numbers.are_codes(values.texts)
        if are_codes:
            self._warn_once("padded", doubts.padded(self.name, list(values.texts)))
        if kind == "categorical" and not (self.given_kind or self.reading or self._is_listed):
            self._warn_once("text", doubts.stored_as_text(self.name, column))
        if guess == "categorical" or are_codes:
            return self._text(column)
        pending = self._pending(batch, values, distinct.parse(values, guess, declared=bool(kind)))
        if not pending.parsed.strays.any():
            return pending
        self.shown = None
        self._report_strays(pending, batch, declared=bool(kind))
        return self._text(column)

    def _pending(self, batch: Cells, texts: DistinctTexts, parsed: Interpretations) -> ParsedColumn:
        column = ParsedColumn(self.name, self.table, batch.lines, texts, parsed, self.reading)
        if parsed.shown and not self._has_point:
            self.shown = Evidence(parsed.kind, parsed.shown, column.earlier)
        return column

    def _ready(self, cells: np.ndarray, kind: str | None) -> object | None:
        """The array of a column that came as numbers or dates, if that is what is wanted."""
        if cells.dtype.kind == "M" and kind in (None, "date"):
            self._record("date", ())
            return self._without_marked(cells, None)
        unit = self.reading.unit if self.reading else SECONDS
        if cells.dtype.kind == "m" and kind in (None, "numeric") and unit == SECONDS:
            self._record("numeric", (), unit=SECONDS)
            seconds = cells / np.timedelta64(1, "s")
            return typed.numeric_array(self._without_marked(seconds, "."))
        if cells.dtype.kind not in "if" or kind not in (None, "numeric") or np.isinf(cells).any():
            return None
        if not self._has_point:
            self.shown = Evidence("numeric", ".", self.reading.decimal if self.reading else None)
        self._record("numeric", (), decimal=None if self._has_point else ".")
        return typed.numeric_array(self._without_marked(cells, "."))

    def _without_marked(self, values: np.ndarray, convention: str | None) -> np.ndarray:
        """With gaps for the values that mark one, however they are spelled: -999 or -999.0."""
        if values.dtype.kind != "M":
            marked: Any = [numbers.parse_number(text)[convention == ","] for text in self.markers]
        elif self.options.first_revision:
            return values
        else:
            marked = dates.parse_dates(self.markers, declared=False)[:, int(convention == "month")]
        if not (gaps := np.isin(values, marked)).any():
            return values
        return np.where(gaps, np.datetime64("NaT") if values.dtype.kind == "M" else np.nan, values)

    def _without_errors(self, column: DistinctTexts, batch: Cells) -> DistinctTexts:
        cleared = column.without(labels.SHEET_ERRORS - self._values)
        if cleared is not column:
            rows = np.flatnonzero((cleared.codes < 0) & (column.codes >= 0))
            self.errors += len(rows)
            first = self.table.place(batch.lines[rows[0]]), column.texts[column.codes[rows[0]]]
            self.first_error = self.first_error or first
        return cleared

    def report(self) -> None:
        """Warn of the spreadsheet errors in all the batches."""
        if self.first_error:
            (place, text), count = self.first_error, self.errors
            self._warn_once(
                "errors",
                f"{place}: the spreadsheet error {text!r} in column {self.name!r} was read as a "
                f"gap; the column has {count:,} error cell{'s' * (count > 1)}",
            )

    def _report_strays(self, column: ParsedColumn, batch: Cells, *, declared: bool) -> None:
        """Refuse or warn of texts that are not of the column's type. On return, it is text."""
        parsed = column.parsed
        verdict = "refuse" if declared else distinct.judge_strays(column.distinct, parsed)
        if verdict == "text" or self._is_extra:
            return
        row, text = column.distinct.first(parsed.strays)
        cause = f"is not {_NOUNS[parsed.kind]}"
        if parsed.kind == "numeric" and numbers.is_number(text):
            cause = f"is not in the unit of the other numbers ({parsed.unit or 'none'})"
        cause = f"{column.quote(parsed.strays)} {cause}"
        gap = f"correct it, or make it a gap with {option('missing', text[:80])}"
        if (
            self.table.laid_out
            and len(batch.columns) > 1
            and not any(map(numbers.is_number, batch.row(row)))
        ):
            cause += f"; if the row is no case, pass {option('skip_row', int(batch.lines[row]))}"
            gap = f"otherwise {gap}"
        as_category = type_option(self.name, "categorical")
        if verdict == "refuse":
            other = "" if self.is_expected else f", or read the column as text with {as_category}"
            raise InputError(f"{cause}; {gap}{other}")
        self._warn_once(
            "strays", f"{cause}, so the column was read as text; {gap}, or confirm {as_category}"
        )

    def finish(self, column: ParsedColumn, agreed: str | None, changed: bool) -> object:
        """The column's array. The other arguments are those of `conventions.settle`."""
        parsed = column.parsed
        if parsed.kind == "date":
            forced = {True: "day", False: "month", None: None}[self.options.day_first]
        else:
            forced = "." if self._has_point else self.options.decimal
        try:
            convention = settle(column, forced or self.locked, agreed, changed)
        except InputError:
            if not self._is_extra:
                raise
            return self._text(column.distinct)
        if convention and (parsed.shown or parsed.ambiguous.any()):
            self.locked = convention
        values = parsed.values[convention or next(iter(parsed.values))]
        is_guess = not (self.reading or self.given_kind)
        if parsed.kind == "numeric":
            column, values = self._in_earlier_unit(column, values)
            parsed = column.parsed
            self._check_unit(column, values)
            self._warn_once("serials", doubts.serials(column, values) if is_guess else None)
        elif parsed.kind == "date":
            self._warn_once("century", doubts.century(column, values))
            self._warn_once("months", doubts.months(column) if is_guess else None)
        if parsed.kind != "boolean":
            values = self._without_marked(values, convention)
        unit = parsed.unit or (self.reading.unit if self.reading else "")
        how = {"first" if parsed.kind == "date" else "decimal": convention}
        self._record(
            parsed.kind, column.distinct.gaps, unit=unit, formatted=parsed.formatted, **how
        )
        return typed.value_array(column.distinct, parsed.kind, values)

    def _in_earlier_unit(
        self, column: ParsedColumn, values: np.ndarray
    ) -> tuple[ParsedColumn, np.ndarray]:
        """A time, or a unit that is only spelled otherwise, in the unit of the earlier file."""
        earlier, unit = self.reading.unit if self.reading else "", column.parsed.unit
        if unit == earlier or self.options.first_revision or not converted(1, unit, earlier):
            return column, values
        values = np.array([converted(value, unit, earlier) for value in values.tolist()])
        return attrs.evolve(column, parsed=attrs.evolve(column.parsed, unit=earlier)), values

    def _check_unit(self, column: ParsedColumn, values: np.ndarray) -> None:
        """A later file may drop a unit, but 12 where 12% stood is a hundred times too large."""
        if self.reading is None or self.given_kind or self._is_extra:
            return
        earlier, unit, large = self.reading.unit, column.parsed.unit, np.abs(values) > 1
        if earlier == "%" and not unit and large.any() and not self._has_point:
            raise InputError(
                f"{column.quote(large)} has no % sign, but the column held percentages before; "
                f"add the sign, or if 1 means 100% here, pass {type_option(self.name, 'numeric')}"
            )
        if unit and unit != earlier and (earlier or unit in ("%", SECONDS)):
            now = "fractions, so 12% is 0.12" if unit == "%" else "they stand"
            self._warn_once(
                "unit",
                f"{self.table.name}: column {self.name!r} is in {unit}, but was in "
                f"{earlier or 'plain numbers'} before; its numbers were read as {now}",
            )

    def _text(self, column: DistinctTexts) -> object:
        declared = self.table.values.get(self.position, ()) * (
            self.position in self.table.keep_case
        )
        known = self.reading.spellings if self.reading else declared
        keep_case = self._keeps_case(column)
        values, spellings = typed.category_array(column, known, keep_case=keep_case)
        self._record("categorical", column.gaps, spellings=spellings, keep_case=keep_case)
        return values

    def _keeps_case(self, column: DistinctTexts) -> bool:
        if self.options.keep_case is not None:
            return self.options.keep_case
        if self.reading or self.position in self.table.keep_case:
            return self.reading.keep_case if self.reading else True
        if clash := labels.meaningful_case(column.texts, column.counts.tolist()):
            self._warn_once(
                "case",
                f"{self.table.name}: {listing(clash)} in column {self.name!r} were kept apart; "
                f"choose with --merge-case or --keep-case (Python: keep_case=False or True)",
            )
        return bool(clash)
