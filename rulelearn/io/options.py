"""The options that settle what a file leaves open, and how messages name them."""

import codecs
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np
from attrs.converters import optional

from rulelearn.base import InputError, suggest
from rulelearn.io.cells.labels import match_names
from rulelearn.io.cells.ordinal import ORDINAL, Types, stated_levels
from rulelearn.io.reading import KINDS, ColumnReading, Reading

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|", "space": " "}


class OptionNeededError(InputError):
    """A fault that the file's author can mend, or that an option can settle.

    The message joins the two arguments: `in_file`, and the words that point to the option.
    """

    @property
    def in_file(self) -> str:
        """The cause and its remedy in the file, for a caller whose user has no such option."""
        return str(self.args[0])

    def __str__(self) -> str:
        return "".join(self.args)


def option(name: str, value: object) -> str:
    """An option as the command line spells it, and as Python does.

    >>> print(option("header_row", 3))
    --header-row 3 (Python: header_row=3)
    """
    shown = ascii(value)[1:-1] if isinstance(value, str) and not value.isprintable() else value
    python = [value] if name in ("missing", "skip_row") else value
    return f"--{name.replace('_', '-')} {shlex.quote(str(shown))} (Python: {name}={python!r})"


def type_option(column: str, kind: str) -> str:
    return f"--type {shlex.quote(f'{column}={kind}')} (Python: types={ ({column: kind})!r})"


def _separator(text: str) -> str:
    mark = _SEPARATORS.get(str(text).lower(), str(text))
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
        raise InputError(
            f"the separator must be one ASCII character other than a quote or a line end, "
            f"or comma, semicolon, tab, pipe or space; got {text!r}"
        )
    return mark


def known_encoding(name: str) -> str:
    try:
        "a".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError, TypeError):
        raise InputError(f"unknown encoding {name!r}; try utf-8, utf-16 or cp1252") from None


def _texts(items: str | Iterable[object]) -> tuple[str, ...]:
    return (items,) if isinstance(items, str) else tuple(map(str, items))


def _skipped(rows: Any) -> tuple[str, ...]:
    texts = _texts(() if rows is None else rows if isinstance(rows, Iterable) else [rows])
    if not all(map(str.strip, texts)):
        raise InputError("a row to skip needs its number, or the text that it starts with")
    return tuple(map(str.strip, texts))


def named_rows(name: str, lines: np.ndarray, firsts: Iterable[str]) -> np.ndarray:
    """The rows that one of `skip_row` means: by their number, or by how their first text starts."""
    if name.isdecimal():
        return lines == int(name)
    return np.array([first.startswith(name) for first in firsts], dtype=bool)


def _markers(missing: Any) -> tuple[str | tuple[str, str], ...]:
    """Texts, and for a mapping the pairs of a column and a text."""
    if not isinstance(missing, Mapping):
        return _texts(missing if isinstance(missing, Iterable) else [missing])
    return tuple((str(name), str(one)) for name, own in missing.items() for one in _markers(own))


def _types(types: Types | None) -> dict[str, Any]:
    for column, kind in (types or {}).items():
        if stated_levels(column, kind) is None and kind not in KINDS:
            hint = suggest(kind, (*KINDS, ORDINAL))
            raise InputError(f"unknown type {kind!r} for column {column!r}; {hint}")
    return dict(types or {})


@attrs.frozen(kw_only=True, eq=False)
class Options:
    """The keyword options of `read_table`, checked. None leaves a choice to the file."""

    reading: Reading | None = None
    types: dict[str, Any] = attrs.field(default=None, converter=_types)
    ignore: tuple[str, ...] = attrs.field(default=(), converter=_texts)
    missing: tuple[str | tuple[str, str], ...] = attrs.field(default=(), converter=_markers)
    format: str | None = None
    separator: str | None = attrs.field(default=None, converter=optional(_separator))
    encoding: str | None = attrs.field(default=None, converter=optional(known_encoding))
    header_row: int | None = None
    skip_row: tuple[str, ...] = attrs.field(default=(), converter=_skipped)
    sheet: str | int | None = None
    decimal: str | None = None
    day_first: bool | None = None
    keep_case: bool | None = None
    empty_rows: bool = False

    @property
    def first_revision(self) -> bool:
        """Whether to read for a model of release 0.1, as that release did."""
        return self.reading is not None and not self.reading.current

    def skips(self, line: int, row: Iterable[str]) -> bool:
        first = next(filter(None, map(str.strip, row)), "")
        return any(named_rows(one, np.array([line]), [first])[0] for one in self.skip_row)

    def earlier(self, names: Sequence[str]) -> dict[int, ColumnReading]:
        """How the earlier file read the columns of these names, by their positions."""
        before = {column.name: column for column in self.reading.columns} if self.reading else {}
        places = {name: at for at, name in reversed(list(enumerate(names)))}
        return {places[now]: before[old] for old, now in match_names(before, list(places)).items()}

    def __attrs_post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"the decimal mark must be '.' or ','; got {self.decimal!r}")
        row = self.header_row
        if row is not None and (type(row) is not int or row < 0):
            raise InputError(f"the header row counts from 1, with 0 for no header; got {row!r}")
        if not isinstance(self.reading, Reading | None):
            raise InputError("reading must come from reading_of(frame) or from a fitted model")
