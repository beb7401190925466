"""Standard output and the other open streams: pipes, terminals and redirected files."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from rulelearn.base.escaping import printable_lines

_MOST_LINKS = 40  # as the kernel allows
_results: ContextVar[TextIO] = ContextVar("results")


def standard_output() -> TextIO:
    """Where results go, even while printing is `diverted`."""
    return _results.get(sys.stdout)


@contextmanager
def diverted() -> Iterator[None]:
    """Send all that is printed to stderr, also by C code and by processes started in the block."""
    with ExitStack() as stack:
        kept: Any = sys.stdout
        if sys.__stdout__ and kept is sys.__stdout__:
            kept.flush()
            # Unbuffered, so that closing it cannot fail again after a write has.
            raw = io.FileIO(os.dup(1), "w")
            kept = stack.enter_context(io.TextIOWrapper(raw, kept.encoding, write_through=True))
            os.dup2(2, 1)
            stack.callback(os.dup2, raw.fileno(), 1)
            stack.callback(sys.stdout.flush)
        stack.callback(_results.reset, _results.set(kept))
        stack.enter_context(redirect_stdout(sys.stderr))
        yield


@contextmanager
def stream_at(path: str) -> Iterator[BinaryIO | None]:
    """The stream that `path` names, to write on from where it stands; None for an ordinary file.

    Opening /dev/stdout by its name would start again at the top of a redirected file.
    """
    out, (own, number) = standard_output(), _descriptor(path)
    with ExitStack() as stack:
        if path == "-" and not hasattr(out, "buffer"):  # as in a notebook
            stream: Any = _Decoding(out.write)
        elif path == "-" or (own and number == 1 and out is not sys.stdout):
            out.flush()
            stream = out.buffer
            if isinstance(stream, io.RawIOBase):  # which may take only part of what it is given
                stream = stack.enter_context(open(stream.fileno(), "wb", closefd=False))
        elif own:
            for printed in filter(None, (sys.stdout, sys.stderr)):
                printed.flush()
            stream = stack.enter_context(open(number, "wb", closefd=False))
        elif number >= 0 or (os.path.exists(path) and not os.path.isfile(path)):
            stream = stack.enter_context(open(path, "ab"))
        else:
            yield None
            return
        yield shown(stream)
        stream.flush()


def is_stream(path: str) -> bool:
    """Whether it is standard output, an open descriptor, a device or a pipe."""
    special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return path == "-" or special or _descriptor(path)[1] >= 0


def _descriptor(path: str) -> tuple[bool, int]:
    """Whether a path leads to a descriptor of this process, and its number or else -1."""
    step = Path(path)
    for _ in range(_MOST_LINKS):
        step = Path(os.path.realpath(step.parent), step.name)
        if found := re.fullmatch(r"/(?:dev|proc/(\d+)(?:/task/\d+)?)/fd/(\d{1,9})", str(step)):
            return found[1] in (None, str(os.getpid())), int(found[2])
        if not os.path.islink(step):
            break
        step = step.parent / step.readlink()
    return False, -1


def shown(file: BinaryIO) -> BinaryIO:
    """The file itself; or for a terminal, one that spells out control characters."""
    if not (isinstance(file, io.IOBase) and file.isatty()):
        return file
    return cast(BinaryIO, _Decoding(lambda text: file.write(printable_lines(text).encode())))


class _Decoding(io.RawIOBase):
    """A binary file that hands what is written to `take`, as text."""

    def __init__(self, take: Callable[[str], object]) -> None:
        self._take = take

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._take(bytes(data).decode(errors="backslashreplace"))
        return len(data)
