"""Text from bytes in any usual encoding, in pieces that end at the end of a line."""

import codecs
import io
import re
from collections.abc import Iterator

from rulelearn.base import InputError, warn
from rulelearn.io.options import Options, known_encoding, option
from rulelearn.io.sources import Source

PIECE_BYTES = 4 * 2**20
MAX_LINE = 16 * 2**20  # characters
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LEGACY = ["cp1251", "cp932", "gb18030", "cp949", "cp950", "cp1250", "cp1253", "cp1255", "cp1256"]


class Decoder:
    """Iterates over the text of a source, with every line end as a newline.

    Without a byte-order mark or an option, the encoding stays open until the first bytes that
    are not ASCII, however late they come.
    """

    def __init__(self, source: Source, options: Options) -> None:
        self.source = source
        self.options = options
        self.encoding = _declared(source, options.encoding)
        self._lines = 0

    @property
    def legacy(self) -> str | None:
        """The encoding, if it is one that a later file could not announce."""
        return None if (self.encoding or "utf").startswith("utf") else self.encoding

    def __iter__(self) -> Iterator[str]:
        rest = ""
        for text in self._decoded():
            whole, end, rest = (rest + text).rpartition("\n")
            if len(rest) > MAX_LINE:
                raise InputError(
                    f"{self.source.name}, line {self._lines + 1}: longer than {MAX_LINE:,} "
                    f"characters, which is the limit; check that the file is a table"
                )
            if end:
                yield whole + end
        if rest := rest.rstrip("\x1a"):
            yield rest + "\n"

    def _decoded(self) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        decoder = None
        while True:
            data = self.source.read(PIECE_BYTES)
            if self.encoding is None and not data.isascii():
                data += self.source.read(2**12)
                self.encoding = self._guess(data)
            if decoder is None and self.encoding:
                decoder = codecs.getincrementaldecoder(self.encoding)()
            try:
                text = decoder.decode(data, not data) if decoder else data.decode("ascii")
            except UnicodeError as error:
                raise self._undecodable(error) from error
            text = newlines.decode(text, not data)
            yield text.replace("\0", "").replace("\ufeff", "")
            self._lines += text.count("\n")
            if not data:
                return

    def _guess(self, data: bytes) -> str:
        try:
            codecs.getincrementaldecoder("utf-8")().decode(data)
            return "utf-8"
        except UnicodeDecodeError:
            if _mostly_utf8(data):
                return "utf-8"  # so that the damaged line is named
        if self.options.reading and (before := known_encoding(self.options.reading.encoding)):
            return before
        lines = [line for line in data.splitlines() if not line.isascii()][:500]
        encoding = _legacy(b"\n".join(lines)[: 2**16])
        word = re.search(
            r"\w{0,20}[^\0-\x7f][^,;\t]{0,20}", lines[0].decode(encoding, errors="replace")
        )
        warn(
            f"{self.source.name} is not UTF-8 and was read as {encoding}, which gives "
            f"{word[0] if word else ''!r}; if that is wrong, pass {option('encoding', 'NAME')}"
        )
        return encoding

    def _undecodable(self, error: UnicodeError) -> InputError:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = self._lines + before.count(b"\n") + 1
        return InputError(
            f"{self.source.name}, line {line}: the text is not valid {self.encoding}; "
            f"save the file as UTF-8, or pass {option('encoding', 'NAME')}"
        )


def read_text(source: Source, options: Options) -> str:
    return "".join(Decoder(source, options))


def _declared(source: Source, encoding: str | None) -> str | None:
    if source.is_text:
        if encoding:
            raise InputError(f"{source.name} is open as text; open it as binary to set an encoding")
        return "utf-8"
    head = source.head[:4096]
    if found := next((name for mark, name in _MARKS if head.startswith(mark)), encoding):
        return found
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 6 and min(even, odd) <= max(even, odd) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    if len(re.findall(rb"[\1-\x08\x0e-\x19]", head)) > max(2, len(head) / 50):
        raise InputError(f"{source.name} is not text; save the table as CSV, Excel or Parquet")
    return None


def _mostly_utf8(data: bytes) -> bool:
    text = data.decode(errors="replace")
    bad = text.count("\ufffd")
    good = len(text) - len(text.encode("ascii", errors="ignore")) - bad
    return good >= 3 * bad


def _legacy(sample: bytes) -> str:
    """Western text has its accents one or two at a time; other scripts come in runs."""
    runs = re.findall(rb"[\x80-\xff]+", sample)
    western = sum(len(run) for run in runs if len(run) <= 2) >= 0.7 * sum(map(len, runs))
    undefined = re.search(rb"[\x81\x8d\x8f\x90\x9d]", sample)
    if western and not undefined:
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_LEGACY).best()
    return best.encoding if best else "latin-1"
