"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Collection
from datetime import datetime, time
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rulelearn.base import InputError, listing, suggest, warn
from rulelearn.io.cells.arrays import value_text
from rulelearn.io.cells.labels import SHEET_ERRORS, match_names, name_key, tidy
from rulelearn.io.formats.error_cells import column_number, error_cells
from rulelearn.io.layout.header import SAMPLE_ROWS, find_header, title_note
from rulelearn.io.layout.raw import Cells, RawTable, check_width
from rulelearn.io.options import Options, option
from rulelearn.io.sources import Source

MAX_SHEET_CELLS = 200_000_000  # the reader holds the whole rectangle, empty cells included
# A formula cell with no value, unless it is typed as text: then its value is the empty text.
_UNSAVED = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')

Sheet = list[list[object]]
Merged = list[tuple[tuple[int, int], tuple[int, int]]]  # first and last cells, as (row, column)


def is_excel(source: Source) -> bool:
    return source.head.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))


def read_excel(source: Source, options: Options, known: Collection[str]) -> RawTable:
    sheets, merged = _load(source, options.sheet)
    title = _choose(source.name, sheets, known)
    name, values = f"{source.name}, sheet {title!r}", sheets[title]
    check_width(name, len(values[0]))
    rows = [[value_text(value) for value in row] for row in values]
    lines = range(1, len(rows) + 1)
    top = next(at for at, row in enumerate(rows) if any(map(tidy, row)))
    sample = rows[: max(top, options.header_row or 0) + SAMPLE_ROWS]
    at = find_header(f"{name}, row", lines, sample, options.header_row, known)
    start, width = 0 if at is None else at + 1, len(rows[0])
    if at is not None:
        start = _join_header(rows, merged[title], at)
    _fill_down(rows, merged[title], start)
    if not options.first_revision:
        _long_times(values[start:], rows[start:])
    part = Cells.of_rows(lines[start:], rows[start:], width)
    notes = [f"read from sheet {title!r}", *title_note("row", lines, sample, at)]
    pointed = {n for row in values[start:] for n, v in enumerate(row) if type(v) is float and v % 1}
    names = [""] * width if at is None else rows[at]
    how: Any = {"row_word": "row", "laid_out": True, "titles": rows[: at or 0]}
    return RawTable(name, names, [part], notes, {}, pointed, **how)


def _long_times(values: Sheet, rows: list[list[str]]) -> None:
    """Among times, one of 24 hours or more comes as a date early in 1900. Make it a duration."""
    for at in {n for row in values for n, value in enumerate(row) if type(value) is time}:
        for row, texts in zip(values, rows, strict=True):
            if "1899" < texts[at] < "1900-03" and not isinstance(row[at], str | int | float):
                texts[at] = str(datetime.fromisoformat(texts[at]) - datetime(1899, 12, 31))


def _join_header(rows: list[list[str]], merged: Merged, at: int) -> int:
    """Where the cases start. Names merged downwards show a header of two or three rows.

    Each column takes its lowest name, since those above it are of groups of columns.
    """
    ends = [end for (top, left), (end, right) in merged if left == right and top <= at < end]
    start = max((end for end in ends if end <= at + 2), default=at) + 1
    for row in rows[at + 1 : start]:
        rows[at] = [lower or upper for upper, lower in zip(rows[at], row, strict=True)]
    return start


def _fill_down(rows: list[list[str]], merged: Merged, start: int) -> None:
    """A cell merged down a column holds its value only at the top, but shows it on every row.

    A name merged into the header from above is the header's, and never reaches the cases.
    """
    for (top, column), (bottom, last) in merged:
        if column == last and column < len(rows[0]) and top < len(rows):
            for row in rows[top + 1 : bottom + 1 if top >= start else min(bottom + 1, start)]:
                if any(row) and not row[column]:
                    row[column] = rows[top][column]


def _load(source: Source, wanted: str | int | None) -> tuple[dict[str, Sheet], dict[str, Merged]]:
    """The wanted sheet, or else all the visible ones; only those that have something in them."""
    data = b"".join(iter(lambda: source.read(2**20), b""))
    try:
        merges = True
        if data.startswith(b"PK"):
            _check_cells(source.name, data)
            # The reader gives no merged cells of OpenDocument, and refuses to be asked.
            merges = "content.xml" not in zipfile.ZipFile(io.BytesIO(data)).namelist()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            titles = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        else:
            titles = [_named(source.name, [sheet.name for sheet in sheets], wanted)]
        found = {title: book.get_sheet_by_name(title, load_merged_cells=merges) for title in titles}
        loaded: Any = {title: s.to_python(skip_empty_area=False) for title, s in found.items()}
        merged = {title: s.merged_cell_ranges if merges else [] for title, s in found.items()}
        for title, rows in loaded.items():
            for row, column, text in error_cells(data, title):
                if row < len(rows) and column < len(rows[row]):
                    rows[row][column] = text if text.lower() in SHEET_ERRORS else "#ERROR!"
    except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in the reader is no Exception
        raise InputError(
            f"cannot read {source.name} as a workbook ({error}); if it is damaged or has a "
            f"password, save it again without one"
        ) from error
    filled = (t for t, rows in loaded.items() if any(tidy(str(v)) for row in rows for v in row))
    return {title: loaded[title] for title in filled}, merged


def _check_cells(name: str, data: bytes) -> None:
    """Refuse a sheet that a stray far-off cell stretches beyond what memory holds.

    Warn of formulas that were never calculated, which the reader takes for empty cells.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            columns, rows, unsaved = {b"A"}, {b"1"}, None
            with archive.open(member) as xml:
                while piece := xml.read(2**24):
                    filled = re.findall(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*>', piece)
                    columns.update(column for column, _ in filled)
                    rows.update(row for _, row in filled[-1:])
                    unsaved = unsaved or (_UNSAVED.search(piece) if b"</f>" in piece else None)
            if unsaved:
                warn(
                    f"{name} has formulas with no saved value, first in cell {unsaved[1].decode()} "
                    "of a sheet; they are read as gaps. Open it in a spreadsheet and save it again"
                )
            letters = max(columns, key=lambda column: (len(column), column))
            width = column_number(letters.decode())
            if width * (height := max(map(int, rows))) > MAX_SHEET_CELLS:
                raise InputError(
                    f"{name} has a sheet that reaches column {letters.decode()} and row {height}, "
                    f"past the limit of {MAX_SHEET_CELLS:,} cells; delete the cells outside the "
                    f"table, or save it as CSV"
                )


def _named(name: str, titles: list[str], wanted: str | int) -> str:
    if isinstance(wanted, str) and (found := match_names([wanted], titles)):
        return found[wanted]
    numbered = {str(number): title for number, title in enumerate(titles, 1)}
    if str(wanted) in numbered:
        return numbered[str(wanted)]
    raise InputError(f"{name} has no sheet {wanted!r}; {suggest(wanted, titles)}")


def _choose(name: str, sheets: dict[str, Sheet], known: Collection[str]) -> str:
    """The sheet with the most known names, then the largest; with a warning if it had rivals."""
    if not sheets:
        raise InputError(f"{name} is empty; its sheet needs a header and at least one row")
    keys = set(map(name_key, known))
    hits = {
        title: max(len(keys.intersection(map(name_key, row))) for row in rows[:SAMPLE_ROWS])
        for title, rows in sheets.items()
    }
    rivals = [title for title in sheets if hits[title] == max(hits.values())]
    best = max(rivals, key=lambda title: len(sheets[title]) * len(sheets[title][0]))
    if len(rivals) > 1:
        warn(
            f"{name} has the sheets {listing(rivals)}; the largest, {best!r}, was read; "
            f"choose with {option('sheet', best)}"
        )
    return best
