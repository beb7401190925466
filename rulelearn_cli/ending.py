"""How a command ends when its output fails or it crashes. `--help` needs this, so it is light."""

import errno
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import typer

_BROKEN_PIPE = 141  # as a shell reports it
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def tidily() -> Iterator[None]:
    """A closed pipe is quiet, a full disk is one line, and a usage error is safe to show."""
    try:
        yield
    except BrokenPipeError:  # the reader has left, as `head` does
        raise typer.Exit(_BROKEN_PIPE) from None
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        _tell(f"error: cannot write {error.filename or 'the output'}: {error.strerror}\n")
        raise typer.Exit(2) from None
    except Exception as error:
        if isinstance(message := getattr(error, "message", None), str):  # a usage error of typer's
            vars(error)["message"] = _printable(message)
        raise


def print_crash(error: BaseException) -> None:
    _tell("".join(traceback.format_exception(error)))


def _tell(text: str) -> None:
    with suppress(OSError):
        print(_printable(text), end="", file=sys.stderr, flush=True)


def _printable(text: str) -> str:
    if text.replace("\n", "").isprintable():
        return text
    from rulelearn.base.escaping import printable_lines

    return printable_lines(text)


@contextmanager
def own_streams() -> Iterator[None]:
    """Prepare the process's stdout and stderr, and drop what they could not take.

    Python would try it again on exit, with a message and a status of its own.
    """
    for number, name in ((1, "stdout"), (2, "stderr")):
        if getattr(sys, name) is None:  # it was closed: writes fail, and no file takes its number
            os.dup2(os.open(os.devnull, os.O_RDONLY), number)
            setattr(sys, name, open(number, "w", closefd=False))  # noqa: SIM115
        getattr(sys, name).reconfigure(errors="backslashreplace")
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
