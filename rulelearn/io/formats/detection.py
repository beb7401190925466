"""The table of file formats, and which of them a source is in."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

import attrs

from rulelearn.base import InputError, suggest
from rulelearn.io.formats import arff, c45, delimited, excel, parquet, turney
from rulelearn.io.layout.raw import RawTable
from rulelearn.io.options import Options, option
from rulelearn.io.sources import Origin, Source, opened


@attrs.frozen
class FileFormat:
    """`read` also takes names that the header probably has. `options` are those that it uses."""

    read: Callable[[Source, Options, Collection[str]], RawTable]
    recognises: Callable[[Source], object]
    options: tuple[str, ...] = ()


# The first format that recognises a source reads it.
FORMATS = {
    "excel": FileFormat(excel.read_excel, excel.is_excel, ("sheet", "header_row", "skip_row")),
    "parquet": FileFormat(parquet.read_parquet, parquet.is_parquet),
    "arff": FileFormat(arff.read_arff, arff.is_arff, ("encoding",)),
    "c45": FileFormat(c45.read_c45, c45.is_c45, ("encoding",)),
    "turney": FileFormat(turney.read_turney, turney.is_turney, ("encoding",)),
    "csv": FileFormat(
        delimited.read_delimited,
        lambda _: True,
        ("separator", "header_row", "skip_row", "encoding"),
    ),
}


@contextmanager
def open_table(
    origin: Origin, options: Options, *, whole: bool, known: Collection[str] = ()
) -> Iterator[RawTable]:
    """`known` holds names that the header probably has, which helps to find it and its sheet."""
    if options.format not in (None, *FORMATS):
        raise InputError(f"unknown format {options.format!r}; {suggest(options.format, FORMATS)}")
    if options.reading:
        known = [*known, *(column.name for column in options.reading.columns)]
    name = os.fspath(origin) if isinstance(origin, str | os.PathLike) else "-"
    is_folder = name != "-" and os.path.isdir(os.path.expanduser(name))
    try:
        if is_folder and options.format in (None, "parquet"):
            _check_options(name, "parquet", options)
            yield parquet.read_folder(name, options, whole=whole)
            return
        with opened(origin, whole=whole) as source:
            name = source.name
            key = options.format or next(k for k, row in FORMATS.items() if row.recognises(source))
            _check_options(name, key, options)
            yield FORMATS[key].read(source, options, known)
    except MemoryError:
        raise InputError(f"{name} does not fit in memory; use fewer rows") from None


def _check_options(name: str, format: str, options: Options) -> None:
    for key in ("separator", "sheet", "header_row", "skip_row", "encoding"):
        value = next(iter(options.skip_row), None) if key == "skip_row" else getattr(options, key)
        if value is not None and key not in FORMATS[format].options:
            raise InputError(
                f"{name} is read as {format}, where {option(key, value)} has no meaning; "
                "leave it out"
            )
