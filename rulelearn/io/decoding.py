"""Text from bytes, in pieces that end at the end of a line."""

import codecs
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from rulelearn.base import InputError, warn
from rulelearn.io.options import OptionNeededError, Options, known_encoding, option
from rulelearn.io.sources import Source

PIECE_BYTES = 2 * 2**20  # of the sizes tried, the quickest to parse
MAX_LINE = 16 * 2**20  # bytes of UTF-8
NEWLINE = ord("\n")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950"),
)
_LEAST_CONFIDENCE = 0.05  # a lone é or £ scores below this in every encoding


class Decoder:
    """Iterates over the UTF-8 text of a source: whole lines, after the number of the first.

    Every line end becomes a newline. The encoding is that of a byte-order mark, or else of the
    option, or else is detected from the first lines that are not ASCII, however late they come.
    """

    def __init__(self, source: Source, options: Options) -> None:
        if source.is_text and options.encoding:
            raise InputError(f"{source.name} is open as text; open it as binary to set an encoding")
        self.source = source
        self.earlier = options.reading.encoding if options.reading else None
        given = None if source.head.startswith(_MARKS) else options.encoding
        self.encoding = "utf-8" if source.is_text else given

    @property
    def legacy(self) -> str | None:
        """The encoding, if it is one that a later file could not announce."""
        return None if (self.encoding or "utf").startswith("utf") else self.encoding

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        name, line, rest, ended, decoder = self.source.name, 1, b"", False, None
        while not ended:
            ended = not (data := self.source.read(PIECE_BYTES))
            if self.encoding is None and (not data.isascii() or (line == 1 and b"\0" in data)):
                data += self.source.read(2**12)  # completes a character that was cut
                self.encoding = self._detect(data)
            if self.encoding:
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                data = self._as_utf8(decoder, data, ended, line)
            data = rest + (data.replace(b"\0", b"") if b"\0" in data else data)
            if b"\r" in data:  # a last one may be half of a pair, so it waits for the next piece
                held = b"\r" * (not ended and data.endswith(b"\r"))
                data = data.removesuffix(held).replace(b"\r\n", b"\n").replace(b"\r", b"\n") + held
            head = data[:4096] if line == 1 else b""
            if len(re.findall(rb"[\1-\x08\x0e-\x19]", head)) > max(2, len(head) / 50):
                raise InputError(f"{name} is not text; save the table as CSV, Excel or Parquet")
            if ended and (data := data.rstrip(b"\x1a")) and not data.endswith(b"\n"):
                data += b"\n"
            end = data.rfind(b"\n") + 1
            if len(rest := data[end:]) > MAX_LINE:
                raise InputError(
                    f"{name}, line {line}: longer than {MAX_LINE:,} "
                    f"bytes, which is the limit; check that the file is a table"
                )
            if end:
                yield line, data[:end]
                line += count(data, NEWLINE)

    def _detect(self, data: bytes) -> str | None:
        """None if the bytes are still ASCII. Lines of plain ASCII would only dilute the sample."""
        import chardet

        lines = [line for line in data.splitlines(True) if not line.isascii() or b"\0" in line]
        found = chardet.detect(b"".join(lines), include_encodings=_ENCODINGS, compat_names=False)
        name = (found["confidence"] > _LEAST_CONFIDENCE and found["encoding"]) or "cp1252"
        if name.startswith("utf"):
            return name
        if data.isascii() or self.earlier:
            return known_encoding(self.earlier) if self.earlier and not data.isascii() else None
        word = re.search(r"\w{0,20}[^\0-\x7f][^,;\t\r\n]{0,20}", lines[0].decode(name, "replace"))
        warn(
            f"{self.source.name} is not UTF-8 and was read as {name}, which gives "
            f"{word[0] if word else ''!r}; if that is wrong, pass {option('encoding', 'NAME')}"
        )
        return name

    def _as_utf8(self, decoder: Any, data: bytes, ended: bool, line: int) -> bytes:
        try:
            return decoder.decode(data, ended).replace("\ufeff", "").encode(errors="replace")
        except UnicodeError as error:
            line += getattr(error, "object", b"")[: getattr(error, "start", 0)].count(b"\n")
            raise OptionNeededError(
                f"{self.source.name}, line {line}: the text is not valid {self.encoding}; "
                "save the file as UTF-8",
                f", or pass {option('encoding', 'NAME')}",
            ) from error


def count(data: bytes, byte: int) -> int:
    """As `data.count(byte)`, several times faster."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == byte))


def read_text(source: Source, options: Options) -> str:
    return "".join(data.decode() for _, data in Decoder(source, options))
