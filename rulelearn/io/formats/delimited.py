"""CSV and its kin, a block of lines at a time."""

import io
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, takewhile

import attrs
import numpy as np

from rulelearn.base import InputError
from rulelearn.io.cells.labels import match_names, tidy
from rulelearn.io.cells.numbers import plain_numbers, shows_mark
from rulelearn.io.decoding import MAX_LINE, Decoder, count
from rulelearn.io.formats import splitting
from rulelearn.io.formats.separators import declared_separator, find_separator
from rulelearn.io.layout.header import SAMPLE_ROWS, find_header, title_note
from rulelearn.io.layout.raw import Cells, RawTable, check_width
from rulelearn.io.options import OptionNeededError, Options, option
from rulelearn.io.sources import Source

_LARGE = 2**18  # bytes, from which plain decimals are parsed straight to floats
_WIDER = {"S8": "S16", "S16": "S24", "S24": "S40", "S40": "O"}

Block = tuple[int, bytes]  # whole lines, after the number of the first


def read_delimited(source: Source, options: Options, known: Collection[str]) -> RawTable:
    decoder = Decoder(source, options)
    blocks = _blocks(decoder)
    lines: list[bytes] = []
    while len(lines) <= (options.header_row or 0) + SAMPLE_ROWS and (block := next(blocks, None)):
        lines += io.BytesIO(block[1])
    _check_is_table(source.name, lines)
    top = max((options.header_row or 1) - 1, 0)
    declared = declared_separator(lines[0])
    separator = options.separator or declared or find_separator(lines[top:] or lines)
    if declared:
        lines[0] = b"\n"
    parser = _BlockParser(source.name, separator, options)
    sample = list(islice(parser.records(top + 1, b"".join(lines[top:])), SAMPLE_ROWS))
    starts, rows = [record.line for record in sample], [record.cells for record in sample]
    check_width(source.name, max(map(len, rows), default=0))
    if not options.header_row and not any(tidy(cell) for row in rows for cell in row):
        raise InputError(f"{source.name} starts with no table, only empty cells; check the export")
    at = find_header(f"{source.name}, line", starts, rows, options.header_row, known)
    header = [""] * max(map(len, rows)) if at is None else rows[at]
    used = 0 if at is None else sample[at].last_line
    below = [row for row in rows[0 if at is None else at + 1 :] if len(row) >= len(header)]
    firsts = [[row[n] for row in below] for n in range(len(header))]
    parser.dtypes, parser.trailing = list(map(_dtype, firsts)), len(rows[-1]) == len(header) + 1
    body: Iterator[Block] = chain([(used + 1, b"".join(lines[used:]))], blocks)
    body = body if len(header) > 1 else _without_last_blanks(body)

    def parts() -> Iterator[Cells]:
        floats = _decimal_columns(header, firsts, options)
        for part in parser.whole(list(body), floats) if source.whole else map(parser.cells, body):
            table.encoding = decoder.legacy
            yield part

    notes = title_note("line", starts, rows, at)
    table = RawTable(source.name, header, parts(), notes, separator=separator, laid_out=True)
    table.titles, table.short = rows[: at or 0], parser.short
    return table


def _without_last_blanks(blocks: Iterable[Block]) -> Iterator[Block]:
    """Where there is one column, a blank line is a row with a gap, unless no other follows."""
    blanks = b""
    for line, data in blocks:
        if filled := data.rstrip(b"\n"):
            yield line - len(blanks), blanks + filled + b"\n"
            blanks = data[len(filled) + 1 :]
        else:
            blanks += data


def _blocks(pieces: Iterable[Block]) -> Iterator[Block]:
    """The pieces, joined where one would end inside quotes."""
    line, held = 1, b""
    for start, data in pieces:
        line, held = line if held else start, held + data
        if b'"' not in held or count(held, ord('"')) % 2 == 0 or len(held) > MAX_LINE:
            yield line, held
            held = b""
    if held:
        yield line, held


def _check_is_table(name: str, lines: list[bytes]) -> None:
    start = "".join(islice(filter(None, (line.decode().strip() for line in lines)), 2)).lower()
    if not start:
        raise InputError(f"{name} is empty; it needs a header and at least one row")
    others = {"JSON": ('{"', "[{"), "HTML or XML": ("<!doctype", "<html", "<?xml", "<table")}
    for kind, openings in (others | {"PDF": ("%pdf-",)}).items():
        if start.startswith(openings):
            raise InputError(f"{name} holds {kind}; save the table as CSV, Excel or Parquet")


def _dtype(cells: list[str]) -> str:
    """The narrowest dtype with room to spare for these cells."""
    longest = max((len(cell.encode()) for cell in cells), default=0)
    return next((dtype for dtype in _WIDER if int(dtype[1:]) > longest), "O")


def _decimal_columns(header: list[str], firsts: list[list[str]], options: Options) -> set[int]:
    """The columns that start with plain decimals, and whose spelling is not needed."""
    earlier = options.reading.columns if options.reading else ()
    spelled = [column.name for column in earlier if column.kind != "numeric" or column.unit]
    spelled += [name for name, kind in options.types.items() if kind != "numeric"]
    found = set(match_names(spelled, header).values())
    return {
        at
        for at, cells in enumerate(firsts)
        if header[at] not in found and options.decimal != "," and shows_mark(cells, ".")
        if plain_numbers([cell for cell in cells if cell not in ("", "?")]) is not None
    }


@attrs.define
class _BlockParser:
    """Turns blocks into cells of the header's width."""

    name: str
    separator: str
    options: Options
    dtypes: list[str] = attrs.Factory(list)  # wide enough for each column's text so far
    trailing: bool = False  # rows end in a separator that the header lacks
    short: dict[int, int] = attrs.Factory(dict)

    def whole(self, blocks: list[Block], floats: Collection[int]) -> list[Cells]:
        """Every block. The `floats` columns are floats, if all the blocks are even and allow it."""
        if floats and sum(len(data) for _, data in blocks) >= _LARGE:
            parts = (self._even(block, floats) for block in blocks)
            if len(even := list(takewhile(lambda part: part is not None, parts))) == len(blocks):
                return list(filter(None, even))
        return list(map(self.cells, blocks))

    def cells(self, block: Block) -> Cells:
        return self._even(block, ()) or self._uneven(*block)

    def _even(self, block: Block, floats: Collection[int]) -> Cells | None:
        """The block, if each line is one full row.

        A cell that fills its dtype may have been cut short, so it is read again with a wider one.
        """
        dtypes = ["f8" if at in floats else dtype for at, dtype in enumerate(self.dtypes)]
        line, data = block
        data = data.rstrip(b"\n") + b"\n" if data.endswith(b"\n\n") else data
        columns = splitting.split_columns(data, self.separator, dtypes, trailing=self.trailing)
        if columns is None:
            return None
        for at, column in enumerate(columns):
            if dtypes[at] in _WIDER and column[:, None].view(np.uint8)[:, -1].any():
                self.dtypes[at] = _WIDER[dtypes[at]]
        if any(self.dtypes[at] != dtype != "f8" for at, dtype in enumerate(dtypes)):
            return self._even(block, floats)
        return Cells(line + np.arange(len(columns[0])), columns)

    def _uneven(self, first: int, data: bytes) -> Cells:
        """A block with empty lines, cells of several lines, or rows of the wrong length."""
        lines, rows, width = [], [], len(self.dtypes)
        for line, _, row in self.records(first, data):
            if len(row) > 1 or width == 1 or any(map(str.strip, row)):
                lines.append(line)
                rows.append(row if len(row) == width else self._fitted(row, line, width))
        return Cells.of_rows(lines, rows, width)

    def _fitted(self, row: list[str], line: int, width: int) -> list[str]:
        cause = f"{self.name}, line {line}: {len(row)} cells, where the header has {width}"
        if any(map(str.strip, row[width:])) and not self.options.skips(line, row):
            raise OptionNeededError(
                f"{cause}; put quotes around a value that contains {self.separator!r}",
                f", or pass {option('separator', 'CHARACTER')} or {option('header_row', 'LINE')}"
                f"; if it is no case, pass {option('skip_row', line)}",
            )
        if len(row) < width and any(map(str.strip, row)):
            self.short[line] = len(row)
        return row[:width] + [""] * (width - len(row))

    def records(self, line: int, data: bytes) -> Iterator[splitting.Record]:
        padded = splitting.is_padded(data, self.separator)
        try:
            yield from splitting.split_rows(data, self.separator, line, padded=padded)
        except splitting.UnclosedQuoteError as error:
            raise InputError(
                f"{self.name}, line {error.args[0]}: a quote is never closed; "
                f'close it, and write a quote inside a value as ""'
            ) from None
