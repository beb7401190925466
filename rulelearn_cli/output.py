"""Printing: results on stdout, progress and notes on stderr. Users' text is never markup."""

import json
import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from rulelearn.base import plain, printable, progress
from rulelearn_cli.flags import Flags

_QUIET_SECONDS = 3  # between progress lines when stderr is no terminal


def say(*lines: str) -> None:
    for line in lines or ("",):
        print(printable(line))


def note(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def answer(flags: Flags, data: Any, lines: Sequence[str]) -> None:
    """A command's result: `data` under --json, or else the `lines`."""
    if flags.as_json:
        print(json.dumps(_jsonable(data), indent=2, default=str))
    elif lines:
        say(*lines)


def save(path: Path | None, write: Callable[[Path], object]) -> None:
    """Write to `path` if the user gave one, and say so."""
    if path:
        write(path)
        note(f"saved {path}")


def _jsonable(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    value = plain(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def figure(value: float) -> str:
    """A count or an amount: whole where it is, else to four significant digits or to the cent."""
    if math.isnan(value):
        return "-"
    if value % 1 == 0:
        return f"{value + 0:,.0f}"
    cents = abs(value) >= 10 or (abs(value) > 1 and round(value, 2) == value)
    return f"{value:,.2f}" if cents else f"{value:.4g}"


def total(cost: float, cases: float) -> str:
    """A cost per case as an amount for all the cases."""
    return figure(round(cost * cases, 6))


@attrs.frozen
class TextTable:
    """A table for the terminal or a report. `align` has "<" or ">" for each column.

    Cells are text. A report's table may also hold a `Bar` or `Clauses`.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    align: str

    def lines(self) -> list[str]:
        """The table in columns that never wrap."""
        cells = [[printable(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
        return ["  ".join(map(_padded, row, widths, self.align)).rstrip() for row in cells]


def _padded(cell: str, width: int, side: str) -> str:
    gap = " " * (width - cell_len(cell))
    return cell + gap if side == "<" else gap + cell


@contextmanager
def showing_progress(task: str) -> Iterator[None]:
    """A live status line on a terminal; elsewhere a line now and then, once the work is slow."""
    console, last = Console(stderr=True), time.monotonic()

    def log(status: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _QUIET_SECONDS:
            note(f"{task}: {status}")
            last = time.monotonic()

    if console.is_terminal:
        with (
            console.status(Text(task)) as live,
            progress.listening(lambda status: live.update(Text(printable(f"{task}: {status}")))),
        ):
            yield
    else:
        with progress.listening(log):
            yield
