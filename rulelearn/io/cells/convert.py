"""From cells to a typed frame, with a record of how each column was read."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from rulelearn.base import InputError, listing, suggest, warn
from rulelearn.io.cells import columns, labels
from rulelearn.io.cells.columns import Distinct
from rulelearn.io.cells.conventions import NOUNS, Draft, file_convention, settle
from rulelearn.io.cells.numbers import (
    are_codes,
    is_number,
    parse_number,
    plain_decimals,
    shows_mark,
    to_ascii,
)
from rulelearn.io.layout.grid import Cells, Grid, as_text
from rulelearn.io.options import Options, option, type_option
from rulelearn.io.reading import ColumnReading, Reading, attach

Read = tuple[object, ColumnReading | None]


class Converter:
    """Types the columns of one grid. What a batch of rows settles holds for the later ones."""

    def __init__(self, grid: Grid, names: Sequence[str], options: Options) -> None:
        self.grid, self.names, self.options = grid, names, options
        self.before = {column.name: column for column in (options.reading or Reading()).columns}
        self.expected = set(self.before)
        present = [name for name in names if name]
        renamed = {now: name for name, now in labels.match_names(self.before, present).items()}
        self.positions = {renamed.get(name, name): at for at, name in enumerate(names) if name}
        self.types = {name: options.types[key] for key, name in self._find(options.types).items()}
        for name in self._find(options.ignore).values():
            del self.positions[name]
        if not self.positions:
            raise InputError(f"{grid.name} has no column left to read; keep at least one")
        self.locked: dict[str, str] = {}
        self.warned: set[tuple[str, str]] = set()

    def _find(self, wanted: Iterable[str]) -> dict[str, str]:
        found = labels.match_names(wanted, list(self.positions))
        for name in wanted:
            if name not in found:
                hint = suggest(name, self.positions)
                raise InputError(f"{self.grid.name} has no column {name!r}; {hint}")
        return found

    def convert(self, cells: Cells, start: int = 0) -> pd.DataFrame:
        drafts = {name: self._draft(name, cells) for name in self.positions}
        agreed = {kind: file_convention(self._shown(drafts, kind)) for kind in NOUNS}
        arrays = {}
        for name, draft in drafts.items():
            read = self._finish(draft, agreed) if isinstance(draft, Draft) else draft
            arrays[name], reading = read
            if reading:
                self.before[name] = reading
        frame = pd.DataFrame(arrays, index=pd.RangeIndex(start, start + len(cells)), copy=False)
        readings = tuple(self.before[name] for name in arrays if name in self.before)
        return attach(frame, Reading(readings, self.grid.encoding), self.grid.notes)

    def _shown(self, drafts: dict[str, Draft | Read], kind: str) -> list[tuple[str, str | None]]:
        shown = []
        for name, draft in drafts.items():
            if self.positions[name] in self.grid.pointed:
                continue
            if isinstance(draft, Draft):
                if draft.parsed.kind == kind and (now := draft.parsed.shown):
                    shown.append((now, draft.earlier))
            elif kind == "numeric" and draft[1] and draft[1].decimal:
                shown.append((".", self.before[name].decimal if name in self.before else None))
        return shown

    def _is_extra(self, name: str) -> bool:
        """A column that the model never saw must not stop it from reading the file."""
        return bool(self.expected) and name not in self.expected and name not in self.types

    def _warn_once(self, name: str, topic: str, message: str) -> None:
        if (name, topic) not in self.warned and not self._is_extra(name):
            self.warned.add((name, topic))
            warn(message)

    def _markers(self, name: str) -> tuple[str, ...]:
        earlier = self.before[name].gaps if name in self.before else ()
        return tuple(sorted({*earlier, *map(labels.tidy, self.options.missing)} - {""}))

    def _draft(self, name: str, cells: Cells) -> Draft | Read:
        at, before = self.positions[name], self.before.get(name)
        kind = self.types.get(name) or (before.kind if before else self.grid.kinds.get(at))
        if ready := self._ready(name, cells.columns[at], kind):
            return ready
        markers = frozenset(["", "?", *map(str.lower, self._markers(name))])
        column = Distinct.of(as_text(cells.columns[at])).without(markers)
        column = self._without_errors(name, column, cells.lines)
        if kind is None and not column.texts:
            return np.full(len(cells), np.nan), None
        values = column if kind == "categorical" else column.without(columns.GAP_WORDS)
        guess = kind or (columns.likely_kind(values) if values.texts else "categorical")
        if guess == "categorical" or (not kind and guess == "numeric" and are_codes(values.texts)):
            return self._text(name, column)
        parsed = columns.parse(values, guess, declared=bool(kind))
        draft = Draft(name, self.grid, cells.lines, values, parsed, before)
        if parsed.strays.any():
            self._report_strays(draft, declared=bool(kind))
            return self._text(name, column)
        return draft

    def _ready(self, name: str, cells: np.ndarray, kind: str | None) -> Read | None:
        """A column that came as numbers or dates, if that is what is wanted."""
        if cells.dtype == object and kind == "numeric":
            cells = self._decimals(name, cells)
        if cells.dtype.kind == "M" and kind in (None, "date"):
            return cells, ColumnReading(name, "date")
        if cells.dtype.kind not in "if" or kind not in (None, "numeric") or np.isinf(cells).any():
            return None
        markers = self._markers(name)
        gaps = np.isin(cells, [parse_number(marker).point for marker in markers])
        values = columns.numeric_array(np.where(gaps, np.nan, cells) if gaps.any() else cells)
        decimal = None if self.positions[name] in self.grid.pointed else "."
        return values, ColumnReading(name, "numeric", decimal, gaps=markers)

    def _decimals(self, name: str, cells: np.ndarray) -> np.ndarray:
        """Plain decimals as floats, since nearly all are distinct; any other cells unchanged."""
        if "," in (self.options.decimal, self.locked.get(name)):
            return cells
        if (name in self.before and self.before[name].unit) or not shows_mark(cells[:99], "."):
            return cells
        if (values := plain_decimals(cells)) is None:
            return cells
        self.locked[name] = "."
        return values

    def _without_errors(self, name: str, column: Distinct, lines: np.ndarray) -> Distinct:
        cleared = column.without(columns.SHEET_ERRORS)
        if cleared is not column:
            row = int(((cleared.codes < 0) & (column.codes >= 0)).argmax())
            self._warn_once(
                name,
                "errors",
                f"{self.grid.place(lines[row])}: the spreadsheet error "
                f"{column.texts[column.codes[row]]!r} in column {name!r} was read as a gap",
            )
        return cleared

    def _report_strays(self, draft: Draft, *, declared: bool) -> None:
        """Refuse or warn; on return, the column is read as text."""
        name, parsed = draft.name, draft.parsed
        verdict = "refuse" if declared else columns.judge_strays(draft.column, parsed)
        if verdict == "text" or self._is_extra(name):
            return
        text = draft.column.first(parsed.strays)[1]
        cause = f"is not {NOUNS[parsed.kind]}"
        if parsed.kind == "numeric" and is_number(text):
            cause = f"is not in the unit of the other numbers ({parsed.unit or 'none'})"
        gap = f"correct it, or make it a gap with {option('missing', text[:80])}"
        as_category = type_option(name, "categorical")
        if verdict == "warn":
            message = f"{cause}, so the column was read as text; {gap}, or confirm {as_category}"
            self._warn_once(name, "strays", f"{draft.quote(parsed.strays)} {message}")
            return
        other = "" if name in self.expected else f", or read the column as text with {as_category}"
        raise InputError(f"{draft.quote(parsed.strays)} {cause}; {gap}{other}")

    def _finish(self, draft: Draft, agreed: dict[str, tuple[str | None, bool]]) -> Read:
        name, parsed = draft.name, draft.parsed
        try:
            convention = settle(draft, self._forced(draft), *agreed[parsed.kind])
        except InputError:
            if not self._is_extra(name):
                raise
            return self._text(name, draft.column)
        if convention and (parsed.shown or parsed.ambiguous.any()):
            self.locked[name] = convention
        values = parsed.values[convention or next(iter(parsed.values))]
        markers = self._markers(name)
        if parsed.kind == "numeric":
            self._check_unit(draft, values)
            self._check_serials(draft, values)
            marked = [parse_number(marker)[convention == ","] for marker in markers]
            values = np.where(np.isin(values, marked), np.nan, values)  # -999 is also -999.0
        elif parsed.kind == "date":
            self._check_century(draft, values)
        reading = ColumnReading(
            name,
            parsed.kind,
            decimal=convention if parsed.kind == "numeric" else None,
            first=convention if parsed.kind == "date" else None,
            unit=parsed.unit or (draft.before.unit if draft.before else ""),
            formatted=parsed.formatted,
            gaps=tuple(sorted({*markers, *draft.column.gaps})),
        )
        return columns.typed_array(draft.column, parsed.kind, values), reading

    def _forced(self, draft: Draft) -> str | None:
        if draft.parsed.kind == "date":
            first = {True: "day", False: "month", None: None}[self.options.day_first]
            return first or self.locked.get(draft.name)
        if self.positions[draft.name] in self.grid.pointed:
            return "."
        return self.options.decimal or self.locked.get(draft.name)

    def _check_unit(self, draft: Draft, values: np.ndarray) -> None:
        """A later file may drop a unit, but 12 where 12% stood is a hundred times too large."""
        name, unit = draft.name, draft.parsed.unit
        if draft.before is None or name in self.types or self._is_extra(name):
            return
        earlier, large = draft.before.unit, np.abs(values) > 1
        typed = self.positions[name] in self.grid.pointed
        if earlier == "%" and not unit and large.any() and not typed:
            raise InputError(
                f"{draft.quote(large)} has no % sign, but the column held percentages before; "
                f"add the sign, or if 1 means 100% here, pass {type_option(name, 'numeric')}"
            )
        if unit and unit != earlier and (earlier or unit == "%"):
            now = "fractions, so 12% is 0.12" if unit == "%" else "they stand"
            self._warn_once(
                name,
                "unit",
                f"{self.grid.name}: column {name!r} is in {unit}, but was in "
                f"{earlier or 'plain numbers'} before; its numbers were read as {now}",
            )

    def _check_serials(self, draft: Draft, values: np.ndarray) -> None:
        name = draft.name
        if draft.before or name in self.types or "date" not in labels.name_key(name).split():
            return
        if len(values) and ((values > 10_000) & (values < 80_000)).all():
            self._warn_once(
                name,
                "serials",
                f"{draft.quote(values > 0)} was read as a number; if it is a spreadsheet's serial "
                f"date, pass {type_option(name, 'date')}",
            )

    def _check_century(self, draft: Draft, values: np.ndarray) -> None:
        """3/4/55 is as likely to be a birth in 1955 as a maturity in 2055."""
        years = values.astype("datetime64[Y]").astype(int) + 1970
        guessed = (years >= 2035) & (years <= 2068)
        for at in np.flatnonzero(guessed):
            guessed[at] = str(years[at]) not in to_ascii(draft.column.texts[at])
        if guessed.any():
            year = years[draft.column.texts.index(draft.column.first(guessed)[1])]
            self._warn_once(
                draft.name,
                "century",
                f"{draft.quote(guessed)} was read as in {year}; if it is in {year - 100}, save "
                f"the file with years of four digits",
            )

    def _text(self, name: str, column: Distinct) -> Read:
        known = self.before[name].spellings if name in self.before else ()
        keep_case = self._keeps_case(name, column)
        values, spellings = columns.text_array(column, known, keep_case=keep_case)
        gaps = tuple(sorted({*self._markers(name), *column.gaps}))
        return values, ColumnReading(
            name, "categorical", spellings=spellings, keep_case=keep_case, gaps=gaps
        )

    def _keeps_case(self, name: str, column: Distinct) -> bool:
        if self.options.keep_case is not None:
            return self.options.keep_case
        if name in self.before:
            return self.before[name].keep_case
        if self.positions[name] in self.grid.cased:
            return True
        if clash := labels.meaningful_case(column.texts, column.counts.tolist()):
            self._warn_once(
                name,
                "case",
                f"{self.grid.name}: {listing(clash)} in column {name!r} were kept apart; choose "
                f"with --merge-case or --keep-case (Python: keep_case=False or True)",
            )
        return bool(clash)
