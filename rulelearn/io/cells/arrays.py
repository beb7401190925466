"""The three ways in which a column of cells is held, and the operations that they share.

A column is a numpy array of Python strings; of UTF-8 bytes, whose width is a multiple of 8 and
which hold no line end; or of numbers, dates or durations that need no parsing. Bytes spare a large
file the cost of a Python object for each cell.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd

from rulelearn.io.cells.units import duration_text

_ODD = np.uint64(0x9E3779B97F4A7C15)  # multiplying by it mixes the bits, and loses none


def is_text(column: np.ndarray) -> bool:
    return column.dtype.kind in "OS"


def is_varied(column: np.ndarray) -> bool:
    """Whether a column is long, and a sample of it has few repeats."""
    sample = column[:: len(column) // 4000 + 1].tolist()
    return len(set(sample)) > max(1500, 0.8 * len(sample))


def as_lines(column: np.ndarray) -> bytes:
    """A column of bytes with a line end after each cell."""
    return np.strings.add(column, b"\n").tobytes().translate(None, b"\0")


def factorize(column: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each cell's position among the column's distinct texts, and those texts.

    A number or date becomes the text that reads back as it, and a gap the empty text.
    """
    if column.dtype.kind == "S":
        codes, rows = _group_by_sorting(column) if is_varied(column) else _group_by_hashing(column)
        return codes, as_lines(column[rows]).decode().split("\n")[:-1]
    codes, values = pd.factorize(column, use_na_sentinel=is_text(column))
    if is_text(column):
        return codes, values.tolist()
    if column.dtype.kind == "m":
        counts = values.astype("timedelta64[us]").view(np.int64).tolist()
        return codes, ["" if n == pd.NaT.value else duration_text(n) for n in counts]
    cells = (pd.DatetimeIndex(values) if column.dtype.kind == "M" else values).tolist()
    return codes, ["" if cell != cell else value_text(cell) for cell in cells]


def value_text(value: object) -> str:
    """A value as a person would type it: 3 for 3.0, and a date without its midnight."""
    if isinstance(value, str):
        return value
    return str(value).removesuffix(".0" if isinstance(value, float) else " 00:00:00")


def _words(column: np.ndarray, dtype: str) -> np.ndarray:
    """The cells as 8-byte integers, a row for each 8 bytes of the width."""
    return np.ascontiguousarray(column).view(dtype).reshape(-1, column.itemsize // 8).T


def _group_by_hashing(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A code for each cell, equal for equal cells, and a row that has each code."""
    words = _words(column, "u8")
    digests = reduce(lambda digest, word: digest * _ODD + word, words)
    codes, values = pd.factorize(digests, size_hint=1024)
    rows = np.empty(len(values), dtype=np.intp)
    rows[codes] = np.arange(len(codes))
    # Equal digests and equal later words leave no room for the first words to differ.
    is_exact = all(np.array_equal(word[rows][codes], word) for word in words[1:])
    return (codes, rows) if is_exact else _group_by_sorting(column)


def _group_by_sorting(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `_group_by_hashing`, with the codes in sorted order, which saves a later sort."""
    order = np.lexsort(_words(column, ">u8")[::-1])
    ordered = column[order]
    is_new = np.append(True, ordered[1:] != ordered[:-1])
    codes = np.empty(len(column), dtype=np.intp)
    codes[order] = np.cumsum(is_new) - 1
    return codes, order[is_new]


def as_strings(column: np.ndarray) -> np.ndarray:
    """The column as Python strings."""
    if column.dtype == object:
        return column
    codes, texts = factorize(column)
    return np.array(texts, dtype=object)[codes]


def concatenate(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Parts of a column joined, as text if they are held in different ways."""
    is_mixed = len({part.dtype.kind for part in parts}) > 1
    return np.concatenate([as_strings(part) for part in parts] if is_mixed else parts)
