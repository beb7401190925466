"""Reading one column: its type, its values, and the warnings and refusals that they call for."""

from typing import Any

import attrs
import numpy as np

from rulelearn.base import InputError, listing, warn
from rulelearn.io.cells import labels, numbers
from rulelearn.io.columns import distinct, typed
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
    shown: Evidence | None = None  # what the latest batch shows of the file's conventions
    locked: str | None = None  # the convention that an earlier batch settled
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
    def _markers(self) -> tuple[str, ...]:
        earlier = self.reading.gaps if self.reading else ()
        return tuple(sorted({*earlier, *map(labels.tidy, self.options.missing)} - {""}))

    def _warn_once(self, topic: str, message: str) -> None:
        if topic not in self.warned and not self._is_extra:
            self.warned.add(topic)
            warn(message)

    def _record(self, kind: str, gaps: tuple[str, ...], **how: Any) -> None:
        markers = tuple(sorted({*self._markers, *gaps}))
        self.reading = ColumnReading(self.name, kind, gaps=markers, **how)

    def parse(self, batch: Cells) -> object:
        """The column's array, or a `ParsedColumn` for `finish` if other columns may bear on it."""
        cells, self.shown = batch.columns[self.position], None
        known = self.reading.kind if self.reading else self.table.kinds.get(self.position)
        kind = self.given_kind or known
        if (ready := self._ready(cells, kind)) is not None:
            return ready
        markers = frozenset(["", "?", *map(str.lower, self._markers)])
        if kind in (None, "numeric") and (found := distinct.varied_numbers(cells, markers)):
            return self._pending(batch, *found)
        column = self._without_errors(DistinctTexts.of(cells).without(markers), batch)
        if kind is None and not column.texts:
            return np.full(len(batch), np.nan)
        values = column if kind == "categorical" else column.without(labels.GAP_WORDS)
        guess = kind or (distinct.likely_kind(values) if values.texts else "categorical")
        are_codes = not kind and guess == "numeric" and numbers.are_codes(values.texts)
        if guess == "categorical" or are_codes:
            return self._text(column)
        pending = self._pending(batch, values, distinct.parse(values, guess, declared=bool(kind)))
        if not pending.parsed.strays.any():
            return pending
        self.shown = None
        self._report_strays(pending, declared=bool(kind))
        return self._text(column)

    def _pending(self, batch: Cells, texts: DistinctTexts, parsed: Interpretations) -> ParsedColumn:
        column = ParsedColumn(self.name, self.table, batch.lines, texts, parsed, self.reading)
        if parsed.shown and not self._has_point:
            self.shown = Evidence(parsed.kind, parsed.shown, column.earlier)
        return column

    def _ready(self, cells: np.ndarray, kind: str | None) -> object | None:
        """The array of a column that came as numbers or dates, if that is what is wanted."""
        if cells.dtype.kind == "M" and kind in (None, "date"):
            self.reading = ColumnReading(self.name, "date")
            return cells
        if cells.dtype.kind not in "if" or kind not in (None, "numeric") or np.isinf(cells).any():
            return None
        if not self._has_point:
            self.shown = Evidence("numeric", ".", self.reading.decimal if self.reading else None)
        self._record("numeric", (), decimal=None if self._has_point else ".")
        return typed.numeric_array(self._without_marked(cells, "."))

    def _without_marked(self, values: np.ndarray, mark: str | None) -> np.ndarray:
        """With NaN for the numbers that mark a gap, however they are spelled: -999 or -999.0."""
        gaps = np.isin(values, [numbers.parse_number(text)[mark == ","] for text in self._markers])
        return np.where(gaps, np.nan, values) if gaps.any() else values

    def _without_errors(self, column: DistinctTexts, batch: Cells) -> DistinctTexts:
        cleared = column.without(labels.SHEET_ERRORS)
        if cleared is not column:
            row = int(((cleared.codes < 0) & (column.codes >= 0)).argmax())
            self._warn_once(
                "errors",
                f"{self.table.place(batch.lines[row])}: the spreadsheet error "
                f"{column.texts[column.codes[row]]!r} in column {self.name!r} was read as a gap",
            )
        return cleared

    def _report_strays(self, column: ParsedColumn, *, declared: bool) -> None:
        """Refuse or warn of texts that are not of the column's type. On return, it is text."""
        parsed = column.parsed
        verdict = "refuse" if declared else distinct.judge_strays(column.distinct, parsed)
        if verdict == "text" or self._is_extra:
            return
        text = column.distinct.first(parsed.strays)[1]
        cause = f"is not {_NOUNS[parsed.kind]}"
        if parsed.kind == "numeric" and numbers.is_number(text):
            cause = f"is not in the unit of the other numbers ({parsed.unit or 'none'})"
        cause = f"{column.quote(parsed.strays)} {cause}"
        gap = f"correct it, or make it a gap with {option('missing', text[:80])}"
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
        if parsed.kind == "numeric":
            self._check_unit(column, values)
            self._check_serials(column, values)
            values = self._without_marked(values, convention)
        elif parsed.kind == "date":
            self._check_century(column, values)
        unit = parsed.unit or (self.reading.unit if self.reading else "")
        how = {"first" if parsed.kind == "date" else "decimal": convention}
        self._record(
            parsed.kind, column.distinct.gaps, unit=unit, formatted=parsed.formatted, **how
        )
        return typed.value_array(column.distinct, parsed.kind, values)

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
        if unit and unit != earlier and (earlier or unit == "%"):
            now = "fractions, so 12% is 0.12" if unit == "%" else "they stand"
            self._warn_once(
                "unit",
                f"{self.table.name}: column {self.name!r} is in {unit}, but was in "
                f"{earlier or 'plain numbers'} before; its numbers were read as {now}",
            )

    def _check_serials(self, column: ParsedColumn, values: np.ndarray) -> None:
        """A spreadsheet stores a date as its count of days since 1900."""
        if self.reading or self.given_kind or "date" not in labels.name_key(self.name).split():
            return
        if len(values) and ((values > 10_000) & (values < 80_000)).all():
            self._warn_once(
                "serials",
                f"{column.quote(values > 0)} was read as a number; if it is a spreadsheet's serial "
                f"date, pass {type_option(self.name, 'date')}",
            )

    def _check_century(self, column: ParsedColumn, values: np.ndarray) -> None:
        """3/4/55 is as likely to be a birth in 1955 as a maturity in 2055."""
        years = values.astype("datetime64[Y]").astype(int) + 1970
        guessed = (years >= 2035) & (years <= 2068)
        for at in np.flatnonzero(guessed).tolist():
            guessed[at] = str(years[at]) not in numbers.to_ascii(column.distinct.texts[at])
        if guessed.any():
            year = years[column.distinct.codes[column.distinct.first(guessed)[0]]]
            self._warn_once(
                "century",
                f"{column.quote(guessed)} was read as in {year}; if it is in {year - 100}, save "
                f"the file with years of four digits",
            )

    def _text(self, column: DistinctTexts) -> object:
        known = self.reading.spellings if self.reading else ()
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
