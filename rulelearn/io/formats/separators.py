"""Which character separates the cells of a text table."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from rulelearn.io.cells.numbers import is_number
from rulelearn.io.formats.splitting import UnclosedQuoteError, split_rows
from rulelearn.io.layout.header import SAMPLE_ROWS

_CANDIDATES = "\t;|,"  # on a tie the comma loses, since it is also found inside numbers and text


def find_separator(lines: list[bytes]) -> str:
    """The candidate that splits the most lines evenly; a comma for a single column."""
    if declared := declared_separator(lines[0]):
        return declared
    samples = {mark: _rows(b"".join(lines), mark) for mark in _CANDIDATES}
    best = max(samples, key=lambda mark: _evenness(samples[mark]))
    split = sum(len(row) > 1 for row in samples[best])
    if split and (len(samples[best][0]) > 1 or split > 1):
        return best
    spaced = [words for line in lines[:SAMPLE_ROWS] if (words := line.decode().split())]
    even = len(spaced) > 1 and len(set(map(len, spaced))) == 1 and len(spaced[0]) > 1
    numbers = even and any(map(is_number, spaced[1])) and not is_number(" ".join(spaced[1]))
    return " " if numbers or (even and len(spaced[0]) > 2 and is_number(spaced[1][0])) else ","


def declared_separator(line: bytes) -> str | None:
    """From a first line such as `sep=;`, which tells Excel how to split the file."""
    found = re.fullmatch(r'(?i)"?sep=([\t -!#-~])"?[,;\t]*\n', line.decode())
    return found[1] if found else None


def _rows(data: bytes, separator: str) -> list[list[str]]:
    found = (record.cells for record in split_rows(data, separator, 1, padded=True))
    rows: list[list[str]] = []
    with suppress(UnclosedQuoteError):
        rows.extend(islice((row for row in found if any(map(str.strip, row))), SAMPLE_ROWS))
    return rows


def _evenness(rows: list[list[str]]) -> tuple[float, int]:
    """Half a point for a row that is split at all, and half for having the usual width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, 0
    cut_quotes = sum(cell.count('"') % 2 for row in rows for cell in row)
    return (widths.total() + max(widths.values())) / 2 / len(rows), -cut_quotes
