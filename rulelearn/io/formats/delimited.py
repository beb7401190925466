"""CSV and its kin, a block of lines at a time.

pandas' C parser takes every block that has one full row to a line. Any other block goes through
the csv module, which is slower but tells the line and the length of each row.
"""

import csv
import io
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

import attrs
import numpy as np
import pandas as pd

from rulelearn.base import InputError, warn
from rulelearn.io.cells.labels import match_names, tidy
from rulelearn.io.cells.numbers import plain_decimals, plain_numbers, shows_mark
from rulelearn.io.decoding import MAX_LINE, Decoder
from rulelearn.io.formats.separators import declared_separator, find_separator
from rulelearn.io.layout.grid import Cells, Grid, check_width
from rulelearn.io.layout.header import SAMPLE_ROWS, find_header, title_note
from rulelearn.io.layout.margins import is_footnote_text
from rulelearn.io.options import Options, option
from rulelearn.io.sources import Source

_GAPS = ["", "?"]
_FLOAT_SAMPLE = 2**16  # characters
# Before 3.1, pandas' default parser of floats could be off in the last digit.
_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT = {"float_precision": "round_trip"} if _OLD_PANDAS else {}


@attrs.frozen
class _Block:
    line: int
    text: str


def read_delimited(source: Source, options: Options, known: Collection[str], whole: bool) -> Grid:
    decoder = Decoder(source, options)
    blocks = _blocks(decoder)
    lines = _first_lines(blocks, (options.header_row or 0) + SAMPLE_ROWS)
    _check_is_table(source.name, lines)
    top = max((options.header_row or 1) - 1, 0)
    separator = options.separator or declared_separator(lines[0])
    parser = _Parser(source.name, separator or find_separator(lines[top:] or lines))
    if declared_separator(lines[0]):
        lines[0] = "\n"
    sample = list(islice(parser.records(lines[top:], top + 1), SAMPLE_ROWS))
    starts, rows = [start for start, _, _ in sample], [row for _, _, row in sample]
    check_width(source.name, max(map(len, rows), default=0))
    if not options.header_row and not any(tidy(cell) for row in rows for cell in row):
        raise InputError(f"{source.name} starts with no table, only empty cells; check the export")
    at = find_header(f"{source.name}, line", starts, rows, options.header_row, known)
    header = [""] * max(map(len, rows)) if at is None else rows[at]
    used = 0 if at is None else sample[at][1]
    parser.width = len(header)
    body = chain([_Block(used + 1, "".join(lines[used:]))], blocks)
    grid = Grid(source.name, header, (), separator=parser.separator, laid_out=True)
    grid.notes = title_note("line", starts, rows, at)

    def parts() -> Iterator[Cells]:
        floats = _may_be_floats(header, options)
        for part in parser.whole(list(body), floats) if whole else map(parser.cells, body):
            grid.encoding = decoder.legacy
            yield part

    grid.parts = parts()
    return grid


def _blocks(pieces: Iterable[str]) -> Iterator[_Block]:
    """Pieces, joined where one would end inside quotes."""
    line, text = 1, ""
    for piece in pieces:
        text += piece
        if text.count('"') % 2 == 0 or len(text) > MAX_LINE:
            yield _Block(line, text)
            line, text = line + text.count("\n"), ""
    if text:
        yield _Block(line, text)


def _first_lines(blocks: Iterator[_Block], count: int) -> list[str]:
    lines: list[str] = []
    while len(lines) <= count and (block := next(blocks, None)):
        lines += io.StringIO(block.text)
    return lines


def _check_is_table(name: str, lines: list[str]) -> None:
    start = "".join(islice(filter(None, map(str.strip, lines)), 2)).lower()
    if not start:
        raise InputError(f"{name} is empty; it needs a header and at least one row")
    others = {"JSON": ('{"', "[{"), "HTML or XML": ("<!doctype", "<html", "<?xml", "<table")}
    for kind, openings in (others | {"PDF": ("%pdf-",)}).items():
        if start.startswith(openings):
            raise InputError(f"{name} holds {kind}; save the table as CSV, Excel or Parquet")


def _may_be_floats(header: list[str], options: Options) -> set[int]:
    """The columns whose spelling is not needed, should they prove to be plain decimals."""
    if options.decimal == ",":
        return set()
    earlier = options.reading.columns if options.reading else ()
    spelled = [column.name for column in earlier if column.kind != "numeric" or column.unit]
    spelled += [name for name, kind in options.types.items() if kind != "numeric"]
    found = set(match_names(spelled, header).values())
    return {at for at, name in enumerate(header) if name not in found}


@attrs.define
class _Parser:
    name: str
    separator: str
    width: int = 0
    warned: bool = False

    def whole(self, blocks: list[_Block], allowed: set[int]) -> list[Cells]:
        """Every block, with columns of plain decimals parsed straight to floats."""
        floats = self._float_columns(blocks) & allowed
        parts = [self.cells(block, floats) for block in blocks]
        sound = {at for at in floats if all(part.columns[at].dtype != object for part in parts)}
        return parts if sound == floats else [self.cells(block, sound) for block in blocks]

    def _float_columns(self, blocks: list[_Block]) -> set[int]:
        if sum(len(block.text) for block in blocks) < 4 * _FLOAT_SAMPLE:
            return set()
        text = blocks[0].text[:_FLOAT_SAMPLE].rpartition("\n")[0] or blocks[0].text
        sample = self._regular(_Block(1, text), ())
        columns = (
            [[cell for cell in c if cell not in _GAPS] for c in sample.columns] if sample else []
        )
        return {
            at
            for at, cells in enumerate(columns)
            if shows_mark(cells, ".") and plain_numbers(cells) is not None
        }

    def cells(self, block: _Block, floats: Collection[int] = ()) -> Cells:
        if floats and (cells := self._regular(block, floats)):
            return cells
        cells = self._regular(block, ()) or self._irregular(block)
        for at in floats:
            if (values := plain_decimals(cells.columns[at])) is not None:
                cells.columns[at] = values
        return cells

    def _regular(self, block: _Block, floats: Collection[int]) -> Cells | None:
        text = block.text.rstrip("\n")
        if text.partition("\n")[0].count(self.separator) > 2 * self.width + 1000:
            return None
        try:
            frame = pd.read_csv(
                io.BytesIO(text.encode(errors="replace")),
                sep=self.separator,
                header=None,
                dtype={at: float if at in floats else object for at in range(self.width + 1)},
                na_values=dict.fromkeys(floats, _GAPS),
                na_filter=bool(floats),
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=self.separator == " " or f'{self.separator} "' in text,
                low_memory=False,
                **_EXACT,
            )
        except ValueError:
            return None
        if len(frame) != text.count("\n") + 1 or frame.shape[1] - self.width not in (0, 1):
            return None
        columns = [column.to_numpy() for _, column in frame.items()]
        if any((extra != "").any() for extra in columns[self.width :]):
            return None
        if self._has_short_rows(text, columns) or any(np.isinf(columns[at]).any() for at in floats):
            return None
        return Cells(block.line + np.arange(len(frame)), columns[: self.width])

    def _has_short_rows(self, text: str, columns: list[np.ndarray]) -> bool:
        last = columns[-1]
        if not (last == "" if last.dtype == object else np.isnan(last)).any():
            return False
        marks = text.count(self.separator)
        if '"' in text:
            marks -= sum("".join(c).count(self.separator) for c in columns if c.dtype == object)
        return self.separator == " " or marks != len(last) * (len(columns) - 1)

    def _irregular(self, block: _Block) -> Cells:
        lines, rows = [], []
        for line, _, row in self.records(list(io.StringIO(block.text)), block.line):
            if len(row) == self.width or any(map(str.strip, row)):
                lines.append(line)
                rows.append(row if len(row) == self.width else self._fitted(row, line))
        return Cells.of_rows(lines, rows, self.width)

    def _fitted(self, row: list[str], line: int) -> list[str]:
        cause = f"{self.name}, line {line}: {len(row)} cells, where the header has {self.width}"
        if any(map(str.strip, row[self.width :])):
            raise InputError(
                f"{cause}; put quotes around a value that contains {self.separator!r}, or pass "
                f"{option('separator', 'CHARACTER')} or {option('header_row', 'LINE')}"
            )
        if len(row) < self.width and not self.warned and not is_footnote_text(row[0]):
            self.warned = True
            warn(f"{cause}; in such rows the last columns were read as gaps")
        return row[: self.width] + [""] * (self.width - len(row))

    def records(self, lines: list[str], first: int) -> Iterator[tuple[int, int, list[str]]]:
        """Each row, after the numbers of its first and last lines."""
        spaced = self.separator == " " or any(f'{self.separator} "' in line for line in lines)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=spaced)
        done = 0
        try:
            for row in reader:
                if reader.line_num > done + 1 or (row and row[-1].endswith("\n")):
                    # Over several lines, a loose quote would swallow whole rows.
                    span = lines[done : reader.line_num]
                    next(csv.reader(span, reader.dialect, strict=True))
                yield first + done, first + reader.line_num - 1, row
                done = reader.line_num
        except csv.Error as error:
            raise InputError(
                f"{self.name}, line {first + done}: a quote is never closed, or a cell is too long "
                f'({error}); close it, and write a quote inside a value as ""'
            ) from error
