"""Finding the header among the titles and remarks at the top of a sheet, and naming columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from rulelearn.base import InputError, warn
from rulelearn.io.cells.dates import is_date
from rulelearn.io.cells.labels import GAP_WORDS, SHEET_ERRORS, name_key, tidy
from rulelearn.io.cells.numbers import is_number
from rulelearn.io.options import OptionNeededError, option

SAMPLE_ROWS = 100
_MOST_TITLES = 40
_MOST_COLUMNS = 200  # enough to judge a row by

_TARGETS = ("class", "label", "target", "y")
_GAPS = GAP_WORDS | SHEET_ERRORS | {"?"}

Row = Sequence[str]


def find_header(
    place: str, lines: Sequence[int], rows: Sequence[Row], given: int | None, known: Collection[str]
) -> int | None:
    """The position of the header among the first rows, or None if `given` is 0.

    `place` ends in "line" or "row", and `known` holds names that the header probably has.
    """
    if given == 0:
        return None
    if given is not None:
        if given not in lines or not any(map(tidy, rows[lines.index(given)])):
            raise InputError(f"{place} {given}: there is no header here; check --header-row")
        return lines.index(given)
    filled = [at for at, row in enumerate(rows) if any(map(tidy, row))]
    if (named := _by_name([rows[at] for at in filled[:_MOST_TITLES]], known)) is not None:
        return filled[named]
    table = _used_columns([rows[at] for at in filled])
    breaks = [at for at in range(1, len(filled)) if filled[at] > filled[at - 1] + 1]
    best = _by_shape(table, breaks)
    under_title = best > 0 and all(map(_is_value, table[best]))  # as when commas cut 1,5 in two
    if under_title or _is_data(table[best], table[best + 1 :]):
        line = lines[filled[best]]
        raise OptionNeededError(
            f"{place} {line}: this looks like data, not column names; add a header",
            f", or pass {option('header_row', 0)} to have the columns numbered, or "
            f"--header-row {line} if these are the names",
        )
    return filled[best]


def _by_name(rows: Sequence[Row], known: Collection[str]) -> int | None:
    """The row with the most known names, if it has at least two."""
    keys = set(map(name_key, known))
    hits = [len(keys.intersection(map(name_key, row))) for row in rows] if keys else [0]
    return hits.index(max(hits)) if max(hits) >= 2 else None


def _used_columns(rows: Sequence[Row]) -> list[list[str]]:
    """The rows, cut to the columns in which the body of the table has values."""
    body = rows[len(rows) // 2 :]
    width = min(Counter(map(len, body)).most_common(1)[0][0], _MOST_COLUMNS)
    table = [[tidy(cell) for cell in row[:width]] + [""] * (width - len(row)) for row in rows]
    used = [at for at in range(width) if any(row[at] for row in table[len(rows) // 2 :])]
    return [[row[at] for at in used or range(width)] for row in table]


def _by_shape(table: list[list[str]], breaks: Sequence[int]) -> int:
    """The first row that spans the table, unless a later one is clearly the header.

    `breaks` holds the rows that follow an empty one.
    """
    top = range(min(len(table), _MOST_TITLES))
    start = next((at for at in top if _spans(table[at])), 0)
    if start and start not in breaks and _is_data(table[start], table[start + 1 :]):
        above = table[start - 1]
        if any(above[1:]) and not any(map(_is_value, above)):
            return start - 1  # a header in which most columns have no name
    for at in breaks:
        if start < at <= start + 10 and _heads_values(table[at], table[at + 1 :]):
            return at if table[at] != table[start] else start
    if _is_complete(table[start]):
        return start
    for at in top[start + 1 :]:
        if _is_complete(table[at]) or _heads_values(table[at], table[at + 1 :]):
            if _are_names(table[at], table[at + 1 :]):
                return at
            if at > start + 1 and not _is_data(table[at], table[at + 1 :]):
                continue
            break
    return start


def _spans(row: Row) -> bool:
    """Whether over half of the cells are filled, or the second of two, as beside an index."""
    return 2 * sum(map(bool, row)) > len(row) or (len(row) == 2 and bool(row[1]))


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _is_complete(row: Row) -> bool:
    """Every column has a name of its own (an index column needs none), and it is no remark."""
    remark = row[0].endswith(":") or bool(re.match(r"# |//|```", row[0]))
    return all(row[1:]) and len(set(row)) == len(row) and not remark


def _are_names(row: Row, below: Sequence[Row]) -> bool:
    """Whether no cell is a number, a date or a gap, or comes again lower in its column."""
    below = [other for other in below if other != row]
    return bool(below) and not any(
        _is_value(cell) or cell.lower() in _GAPS or any(other[at] == cell for other in below)
        for at, cell in enumerate(row)
        if cell
    )


def _heads_values(row: Row, below: Sequence[Row]) -> bool:
    """A full row of words, right above a number or a date."""
    full = all(row[1:]) and not row[0].endswith(":")
    return full and _are_names(row, below) and any(map(_is_value, below[0]))


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    """Whether nearly every cell is like those under it. Rising whole numbers may be names."""
    below = [other for other in below if other != row]
    cells = [(at, cell) for at, cell in enumerate(row) if cell]
    values = [c for at, c in cells if _is_value(c) and any(_is_value(r[at]) for r in below[:5])]
    words = [c for at, c in cells if not _is_value(c) and any(r[at] == c for r in below)]
    if any(cell.lower() in _TARGETS and cell not in words for _, cell in cells):
        return False
    if not words and all(value.isdecimal() for value in values):
        whole = [int(value) for value in values]
        if whole == sorted(set(whole)) and (len(whole) > 1 or whole == [0]):
            return False
    return len(values) + len(words) > 0.75 * len(cells)


def column_names(name: str, header: Row, has_values: Sequence[bool]) -> list[str]:
    """A distinct name for each column; an empty one for a column with no name and no values."""
    names = [" ".join(tidy(cell).split()) for cell in header]
    taken, seen = set(names), set()
    for at, text in enumerate(names):
        if text in seen or (not text and has_values[at]):
            fresh = f"{text or 'column'}_{at + 1}"
            while fresh in taken:
                fresh += "_"
            if text:
                warn(f"{name}: two columns are named {text!r}; the later one is now {fresh!r}")
            names[at] = fresh
            taken.add(fresh)
        elif text:
            seen.add(text)
    return names


def title_note(word: str, lines: Sequence[int], rows: Sequence[Row], at: int | None) -> list[str]:
    if at is None or not any(any(map(tidy, row)) for row in rows[:at]):
        return []
    return [f"the header is on {word} {lines[at]}; what stands above it was passed over"]
