"""The rows of a table that are cases, and warnings of those that were passed over."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator

import numpy as np

from rulelearn.base import warn
from rulelearn.io.cells.arrays import as_strings, factorize
from rulelearn.io.cells.markers import markers_by_column
from rulelearn.io.layout import headings, margins
from rulelearn.io.layout.raw import Cells, RawTable
from rulelearn.io.options import Options, named_rows


def case_rows(table: RawTable, options: Options) -> Iterator[Cells]:
    """The parts of the table, without the rows that are not cases."""
    return _Sieve(table, options).cases() if table.laid_out else iter(table.parts)


class _Sieve:
    """Goes through the parts of a table that a person may have laid out."""

    def __init__(self, table: RawTable, options: Options) -> None:
        self.table, self.options = table, options
        self.unmet = set(options.skip_row)
        earlier = options.earlier(table.header)
        self.typed = {at for at, column in earlier.items() if column.kind in ("numeric", "date")}
        self.markers = {text for column in earlier.values() for text in column.gaps}
        self.markers.update(*markers_by_column(options.missing, table.header))
        self.headers = [[cell.strip() for cell in table.header]] if len(table.header) > 1 else []
        self.empty: list[Cells] = []  # rows of gaps, until it is known what follows them
        self.passed: dict[int, tuple[str, str]] = {}  # by line: what it is, and its first text
        self.warned_of_short = False

    def cases(self) -> Iterator[Cells]:
        held, begun = None, False  # the latest part is held back, since it may be the last
        for part in map(self._filled, self.table.parts):
            if held is None or len(part) > margins.TAIL:
                if held is not None:
                    yield self._body(held, last=False)
                    begun = True
                held = part if begun or len(part) < 2 else self._under_headers(part)
            else:
                held = Cells.join([held, part])
        if held is not None:
            yield self._body(self._without(held, margins.ending(self.table, held)), last=True)
        self._report()

    def _not_skipped(self, part: Cells) -> Cells:
        firsts = np.full(len(part), "", dtype=object)
        for column in part.columns:
            if len(rows := np.flatnonzero(firsts == "")):
                firsts[rows] = [cell.strip() for cell in as_strings(column[rows])]
        skipped = np.zeros(len(part), dtype=bool)
        for one in self.options.skip_row:
            if (rows := named_rows(one, part.lines, firsts)).any():
                self.unmet.discard(one)
                skipped |= rows
        return part.dropping(np.flatnonzero(skipped))

    def _filled(self, part: Cells) -> Cells:
        part = self._not_skipped(part) if self.options.skip_row else part
        empty = part.equal_to([""] * len(part.columns))
        if len(empty) and self.options.empty_rows:
            self.empty.append(part.take(empty))
        return self._without_headers(part.dropping(empty))

    def _without_headers(self, part: Cells) -> Cells:
        """A header comes again where files are joined end to end, or on each page."""
        for header in self.headers:
            part = part.dropping(part.equal_to(header))
        return part

    def _under_headers(self, cells: Cells) -> Cells:
        if margins.is_rule(cells.row(0)):
            return cells.take(slice(1, None))
        found = ["units"] if margins.starts_with_units(cells) else []
        rest = cells.take(slice(len(found), None))
        found += ["a second header"] * headings.second_headers(rest, self.typed, self.markers)
        if not found:
            return cells
        self.headers += map(cells.row, range(len(found))) if self.headers else []
        return self._without_headers(self._without(cells, enumerate(found)))

    def _without(self, cells: Cells, found: Iterable[tuple[int, str]]) -> Cells:
        rows = dict(found)
        for row, what in rows.items():
            self.passed[int(cells.lines[row])] = what, next(filter(None, cells.row(row)))[:60]
        return cells.dropping(np.array(list(rows), dtype=int))

    def _body(self, cells: Cells, *, last: bool) -> Cells:
        found = headings.interruptions(cells, self.table.titles, self.typed, self.markers)
        cells = self._without(cells, found)
        self._check_short(cells)
        return self._with_empty(cells, last) if self.empty else cells

    def _check_short(self, cells: Cells) -> None:
        short = self.table.short
        if short and not self.warned_of_short:
            for line in cells.lines[np.isin(cells.lines, list(short))][:1].tolist():
                self.warned_of_short = True
                warn(
                    f"{self.table.place(line)}: {short[line]} cells, where the header has "
                    f"{len(cells.columns)}; in such rows the last columns were read as gaps"
                )
        if self.warned_of_short:
            short.clear()

    def _with_empty(self, cells: Cells, last: bool) -> Cells:
        """With the rows of gaps back in their places, but for those that set off a remark."""
        empty = Cells.join(self.empty)
        is_due = last | (empty.lines < cells.lines.max(initial=0))
        self.empty = [] if is_due.all() else [empty.take(~is_due)]
        others = np.sort(np.append(cells.lines, list(self.passed)))
        if len(others):  # each is judged by the next row, or at the end by the last
            beside = others[np.searchsorted(others, empty.lines).clip(max=len(others) - 1)]
            is_due &= ~np.isin(beside, list(self.passed))
        joined = Cells.join([cells, empty.take(is_due)])
        return joined.take(np.argsort(joined.lines, kind="stable"))

    def _report(self) -> None:
        table = self.table
        for one in sorted(self.unmet):
            how = f"{table.row_word} {one}" if one.isdecimal() else f"row that starts with {one!r}"
            warn(f"{table.name} has no {how} under its header, so none was skipped")
        for what in dict.fromkeys(what for what, _ in self.passed.values() if what):
            first, *more = sorted(line for line, (kind, _) in self.passed.items() if kind == what)
            lines = ", ".join([*map(str, more[:5]), *["..."] * (len(more) > 5)])
            fate = f"was passed over as {what}"
            fate += f", like {len(more):,} more ({lines})" if more else ""
            table.notes.append(f"{table.row_word} {first} {fate}")
            warn(f"{table.place(first)}: the row with {self.passed[first][1]!r} {fate}")


def used_columns(table: RawTable, parts: Iterator[Cells]) -> tuple[list[bool], Iterator[Cells]]:
    """Whether each column has a name or a value, and the same parts.

    A column with no name may start empty. The parts wait in a temporary file until that is known.
    """
    if all(used := named(table)):
        return used, parts
    file, count = tempfile.TemporaryFile(), 0  # noqa: SIM115
    try:
        for part in parts:
            pickle.dump(part, file)
            count += 1
            if all(used := with_values(used, part)):
                break
    except BaseException:
        file.close()
        raise

    def again() -> Iterator[Cells]:
        with file:
            file.seek(0)
            yield from (pickle.load(file) for _ in range(count))
        yield from parts

    return used, again()


def named(table: RawTable) -> list[bool]:
    """Whether each column has a name. Without a header, each has its number."""
    headless = not any(table.header)
    return [headless or bool(name.strip()) for name in table.header]


def with_values(used: list[bool], cells: Cells) -> list[bool]:
    pairs = zip(used, cells.columns, strict=True)
    return [known or any(map(str.strip, factorize(column)[1])) for known, column in pairs]
