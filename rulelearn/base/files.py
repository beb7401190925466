"""Writing that leaves the old file whole when it fails or is interrupted."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from rulelearn.base.errors import InputError

StrPath = str | os.PathLike[str]
"""A file's path, as text or a `Path`."""


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` once the block has succeeded.

    A link is followed and the old file's permissions are kept. A device or a pipe cannot be
    replaced, so it is written directly.
    """
    target = Path(path).resolve()
    draft = target.parent / f".{target.name[:100]}.{secrets.token_hex(4)}.tmp"
    try:
        direct = Path(path).exists() and not Path(path).is_file()
        with open(path, "wb") if direct else open(draft, "xb") as file:
            yield file
            if direct:
                return
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
