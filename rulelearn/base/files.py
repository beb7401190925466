"""The one way out. A file stays whole if writing fails, and a stream is only ever added to."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, BinaryIO

from rulelearn.base.errors import InputError
from rulelearn.base.streams import stream_at

StrPath = str | os.PathLike[str]
"""A file's path, as text or a `Path`."""

_outputs: ContextVar[Mapping[str, os.stat_result]] = ContextVar("outputs")


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` once the block has succeeded.

    A link is followed and the old file's permissions are kept. A device, a pipe or an open
    descriptor such as /dev/stdout is written to directly, and `-` is standard output. On a
    terminal, control characters are spelled out.
    """
    name = os.path.expanduser(path)
    with writing_to(name), stream_at(name) as stream:
        if stream is not None:
            yield stream
            return
        target = Path(os.path.realpath(name))
        draft = target.parent / f".{target.name[:50]}.{secrets.token_hex(4)}.tmp"
        try:
            with open(draft, "xb") as file:
                yield file
                _to_disk(file)
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def append_text(path: StrPath, text: str) -> None:
    with writing_to(path), open(path, "ab") as file:
        file.write(text.encode())
        _to_disk(file)


def _to_disk(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def writing_to(path: StrPath) -> Iterator[None]:
    """Turn a failed write into one message. A reader that has left is no fault of the input."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "to standard output" if os.fspath(path) == "-" else path
        raise InputError(f"cannot write {name}: {error.strerror or error}") from error


def declare_outputs(outputs: Mapping[str, Any]) -> None:
    """Name the paths or open files that this context will write, for `check_input`."""
    _outputs.set({name: found for name, file in outputs.items() if (found := _status(file))})


def check_input(file: Any) -> None:
    """Refuse to read a path or an open file that is a declared output, under whatever name."""
    if (outputs := _outputs.get(None)) and (found := _status(file)):
        for name, output in outputs.items():
            if os.path.samestat(found, output):
                raise InputError(f"{name} is one of the inputs; choose another name for the output")


def _status(file: Any) -> os.stat_result | None:
    """That of an ordinary file. A terminal or /dev/null can well be both input and output."""
    with suppress(OSError, ValueError, AttributeError):
        named = isinstance(file, str | os.PathLike)
        found = os.stat(os.path.expanduser(file) if named else file.fileno())
        return found if stat.S_ISREG(found.st_mode) else None
    return None
