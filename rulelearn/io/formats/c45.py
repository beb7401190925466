"""Quinlan's C4.5 files: a .names file that describes the rows of a .data and a .test file."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from rulelearn.base import InputError
from rulelearn.io.decoding import read_text
from rulelearn.io.formats.declared import Declaration, declared_table
from rulelearn.io.layout.raw import RawTable
from rulelearn.io.options import Options, option
from rulelearn.io.sources import Source, opened

_KINDS = {"continuous": "numeric", "date": "date", "timestamp": "date", "label": "categorical"}


def sibling(source: Source, suffix: str) -> Path | None:
    """The file beside `source` that differs from it only in its ending."""
    if source.path is None:
        return None
    stem = source.path.with_name(Path(source.inner).stem or "_")
    paths = (Path(f"{stem}{end}") for end in (suffix, suffix.upper(), f"{suffix}.gz"))
    return next((path for path in paths if path.is_file()), None)


def sibling_text(source: Source, suffix: str, options: Options) -> tuple[str, str] | None:
    """The name and the text of the file with this ending, which may be `source` itself."""
    if source.suffix == suffix:
        return source.name, read_text(source, options)
    if path := sibling(source, suffix):
        with opened(path) as other:
            return other.name, read_text(other, options)
    return None


def is_c45(source: Source) -> bool:
    is_data = source.suffix in (".data", ".test")
    return source.suffix == ".names" or (is_data and sibling(source, ".names") is not None)


def read_c45(source: Source, options: Options, known: Collection[str]) -> RawTable:
    names = sibling_text(source, ".names", options)
    data = sibling_text(source, ".data" if source.suffix == ".names" else source.suffix, options)
    if not names or not data:
        raise InputError(
            f"{source.name} needs a {'.data' if names else '.names'} file of the same name "
            f"beside it, to be read as C4.5"
        )
    attributes = _attributes(*names)
    rows = [(at, _split(line.removesuffix("."))) for at, line in content_lines(data[1])]
    return declared_table(data[0], attributes, rows)


def content_lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered lines, without comments (after | or a leading ;) and without empty ones."""
    for number, raw in enumerate(text.split("\n"), 1):
        line = re.split(r"(?<!\\)\|", raw, maxsplit=1)[0].strip()
        if line and not line.startswith(";"):
            yield number, line


def _split(text: str) -> list[str]:
    parts = re.split(r"(?<!\\),", text) if "\\" in text else text.split(",")
    return list(map(_unescape if "\\" in text else str.strip, parts))


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text.strip())


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """An entry ends at a full stop before a space, or at a line end that follows no comma."""
    start, held = 0, ""
    for number, line in content_lines(text):
        start, held = start if held else number, f"{held} {line}".strip()
        if not held.endswith((",", ":")):
            entries = re.split(r"(?<!\\)\.(?:\s+(?=[^:,]+:)|$)", held)
            yield from ((start, entry) for entry in entries if entry)
            held = ""
    if held:
        yield start, held


def _attributes(name: str, text: str) -> list[Declaration]:
    """The columns of the data. The classes come last, unless they name an attribute."""
    entries = list(_entries(text))
    if len(entries) < 2:
        raise InputError(f"{name} should list the classes, and then `name: values.` on each line")
    attributes = []
    for number, entry in entries[1:]:
        label, *declared = re.split(r"(?<!\\):", entry, maxsplit=1)
        if not declared or not declared[0].strip() or declared[0].startswith("="):
            raise InputError(
                f"{name}, line {number}: expected `name: values.`, but found {entry[:60]!r}; "
                f"if this is no C4.5 file, read the data with {option('format', 'csv')}"
            )
        attributes.append(_attribute(_unescape(label), declared[0].strip()))
    classes, taken = _split(entries[0][1]), {attribute.name for attribute in attributes}
    if len(classes) == 1 and classes[0] in taken:
        return attributes
    return [*attributes, Declaration("class", "categorical", tuple(classes))]


def _attribute(name: str, declared: str) -> Declaration:
    word = declared.lower()
    if word == "ignore":
        return Declaration(name, None)
    if word in _KINDS or re.fullmatch(r"discrete\s+\d+", word):
        return Declaration(name, _KINDS.get(word, "categorical"))
    return Declaration(name, "categorical", tuple(_split(declared.removeprefix("[ordered]"))))
