"""Printing: results on stdout, progress and notes on stderr. Users' text is never markup."""

import json
import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text
from typer import Exit

from rulelearn.base import InputError, plain, printable, progress, write_text
from rulelearn.base.files import writing_to
from rulelearn.notation.layout import TextTable as TextTable, figure as figure
from rulelearn_cli.flags import Flags

_QUIET_SECONDS = 3  # between progress lines when stderr is no terminal
_failures: ContextVar[list[Exception]] = ContextVar("failures")


def say(*lines: str) -> None:
    with writing_to("-"):
        print("\n".join(map(printable, lines)), flush=True)


def note(line: str) -> None:
    """A line on stderr. If nobody can be told, the work goes on."""
    with suppress(OSError):
        print(printable(line), file=sys.stderr, flush=True)


def answer(flags: Flags, data: Any, lines: Sequence[str]) -> None:
    """A command's result: `data` under --json, or else the `lines`."""
    try:
        if flags.as_json:
            write_text("-", json.dumps(_jsonable(data), indent=2, default=str) + "\n")
        elif lines:
            say(*lines)
    except (InputError, BrokenPipeError) as error:
        _failures.get().append(error)


@contextmanager
def failing_last() -> Iterator[None]:
    """If the `answer` cannot be printed, let the command write its files before it fails."""
    failures: list[Exception] = []
    _failures.set(failures)
    try:
        yield
    except Exit:
        if not failures:
            raise
    if failures:
        raise failures[0]


def save(path: Path | None, write: Callable[[Path], object]) -> None:
    """Write to `path` if the user gave one, and say so."""
    if path:
        write(path)
    if path and str(path) != "-":
        note(f"saved {path}")


def _jsonable(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    value = plain(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def total(cost: float, cases: float) -> str:
    """A cost per case as an amount for all the cases."""
    return figure(round(cost * cases, 6))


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
