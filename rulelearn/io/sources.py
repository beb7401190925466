"""Bytes from a path, standard input or an open file, unpacked and held to the size limits."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import attrs

from rulelearn.base import InputError, StrPath, limits, listing
from rulelearn.base.files import check_input

Origin = StrPath | IO[Any]

MAX_EXPANSION = 500  # unpacked bytes per packed byte; real tables stay under 100
EXPANSION_GRACE = 64 * 2**20  # bytes that may come out at any ratio
_HEAD = 2**16
_PACKED: Any = (rb"\x1f\x8b", gzip.open), (rb"BZh\d1AY&SY", bz2.open), (rb"\xfd7zXZ\0", lzma.open)
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, UnicodeError)


@attrs.define(eq=False)
class Source:
    """An open input whose first bytes, `head`, can be looked at without being used up."""

    name: str
    file: IO[Any]
    stack: ExitStack  # closes what is opened on its behalf
    whole: bool  # it is to be held in memory, so the size limit applies
    path: Path | None = None
    inner: str = ""  # the name that tells the format: no .gz, or the member of a zip file
    packed: "Source | None" = None
    is_text: bool = attrs.field(default=False, init=False)  # opened as text, handed on as UTF-8
    head: bytes = attrs.field(default=b"", init=False)
    count: int = attrs.field(default=0, init=False)  # bytes read so far
    _ahead: io.BytesIO = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        while len(self.head) < _HEAD and (more := self._pull(_HEAD)):
            self.head += more
        self._ahead = io.BytesIO(self.head)

    @property
    def suffix(self) -> str:
        return Path(self.inner).suffix.lower()

    def read(self, size: int = _HEAD, /) -> bytes:
        return self._ahead.read(size) or self._pull(size)

    def _pull(self, size: int) -> bytes:
        try:
            data = self.file.read(size)
        except _DAMAGE as error:
            remedy = "; it is damaged or cut short, so fetch it again" if self.packed else ""
            raise InputError(f"cannot read {self.name}: {error}{remedy}") from error
        if isinstance(data, str):
            self.is_text, data = True, data.encode(errors="replace")
        self.count += len(data)
        check_size(self.name, self.count, self.whole, self.packed.count if self.packed else None)
        return data

    def seekable(self) -> IO[bytes]:
        """The whole input with random access; a pipe is first copied to a temporary file."""
        file = self.file
        if self.packed or not (self.path and self.path.is_file()):
            file = self.stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(self, file)
        file.seek(0)
        return file


def check_size(name: str, size: int, whole: bool = True, packed: int | None = None) -> None:
    if whole and size > (limit := limits.MAX_FILE_BYTES):
        raise InputError(
            f"{name} holds more than {limit:,} bytes, the limit for a table that is read whole; "
            f"use a sample of its rows (predict reads CSV and Parquet of any size)"
        )
    if packed is not None and size > max(EXPANSION_GRACE, MAX_EXPANSION * packed):
        raise InputError(
            f"{name} unpacks to more than {MAX_EXPANSION} times its size, which is the limit; "
            f"if you trust it, unpack it yourself or save it as plain CSV"
        )


@contextmanager
def opened(origin: Origin, *, whole: bool = True) -> Iterator[Source]:
    """Open and unpack `origin`. The size limit applies only to what is to be held `whole`."""
    with ExitStack() as stack:
        source = _open(origin, stack, whole)
        if unpack := next((how for magic, how in _PACKED if re.match(magic, source.head)), None):
            inner = re.sub(r"(?i)\.(gz|bz2|xz)$", "", source.inner)
            file = stack.enter_context(unpack(source))
            yield attrs.evolve(source, file=file, inner=inner, packed=source)
        else:
            yield _unzipped(source) if source.head.startswith(b"PK\3\4") else source


def _open(origin: Origin, stack: ExitStack, whole: bool) -> Source:
    if isinstance(origin, str) and origin == "-":
        return Source("standard input", getattr(sys.stdin, "buffer", sys.stdin), stack, whole)
    if not isinstance(origin, str | os.PathLike):
        if not hasattr(origin, "read"):
            raise InputError(f"expected a path, '-' or an open file; got {type(origin).__name__}")
        name = name if isinstance(name := getattr(origin, "name", None), str) else "the input"
        return Source(name, origin, stack, whole, inner=name)
    check_input(name := os.fspath(origin))
    try:
        path = Path(os.path.expanduser(name))
        file = stack.enter_context(path.open("rb"))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name[:300]}: {cause}; check the path") from error
    check_size(name, os.fstat(file.fileno()).st_size, whole)
    return Source(name, file, stack, whole, path, path.name)


def _unzipped(source: Source) -> Source:
    """A workbook as it is, or else the one file of a zip archive."""
    file, stack = source.seekable(), source.stack
    try:
        archive = stack.enter_context(zipfile.ZipFile(file))
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        check_size(source.name, size, source.whole, file.seek(0, os.SEEK_END))
        if {"[Content_Types].xml", "mimetype", "xl/workbook.xml"} & set(archive.namelist()):
            file.seek(0)
            return attrs.evolve(source, file=file)
        names = [m.filename for m in members if not m.is_dir() and "__MACOSX" not in m.filename]
        if len(names) != 1:
            raise InputError(f"{source.name} holds {listing(names)}; unzip it and name one file")
        member = stack.enter_context(archive.open(names[0]))
    except InputError:
        raise
    except (*_DAMAGE, RuntimeError, ValueError) as error:
        raise InputError(
            f"cannot read {source.name}: it is a damaged or locked zip file or workbook "
            f"({error}); save it again"
        ) from error
    return Source(source.name, member, stack, source.whole, inner=names[0])
