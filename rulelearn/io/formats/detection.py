"""Which format a source is in, and its grid."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from rulelearn.base import InputError
from rulelearn.io.decoding import read_text
from rulelearn.io.formats import turney
from rulelearn.io.formats.arff import read_arff
from rulelearn.io.formats.c45 import read_c45, sibling
from rulelearn.io.formats.delimited import read_delimited
from rulelearn.io.formats.excel import read_excel
from rulelearn.io.formats.parquet import read_parquet
from rulelearn.io.layout.grid import Grid
from rulelearn.io.options import Options
from rulelearn.io.sources import Origin, Source, opened


@contextmanager
def open_grid(
    origin: Origin, options: Options, *, whole: bool, known: Collection[str] = ()
) -> Iterator[Grid]:
    """`known` holds names that the header probably has, which helps to find it and its sheet."""
    if options.reading:
        known = [*known, *(column.name for column in options.reading.columns)]
    with opened(origin, whole=whole) as source:
        format = options.format or _format(source)
        options.refuse_unused(source.name, format)
        try:
            if format == "parquet":
                with source.seekable() as file:
                    yield read_parquet(source.name, file, whole)
            elif format == "csv":
                yield read_delimited(source, options, known, whole)
            elif format == "excel":
                yield read_excel(source, options, known)
            elif format == "arff":
                yield read_arff(source.name, read_text(source, options))
            else:
                yield (read_c45 if format == "c45" else turney.read_turney)(source, options)
        except MemoryError:
            raise InputError(f"{source.name} does not fit in memory; use fewer rows") from None


def _format(source: Source) -> str:
    """By content where a format has a signature, since endings are often wrong or absent."""
    head, suffix = source.head, source.suffix
    if head.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return "excel"
    if re.match(rb"PAR1[\0-\x08\x15-\x19]", head) or suffix == ".parquet":
        return "parquet"
    if suffix == ".arff" or re.match(rb"(?i)(\xef\xbb\xbf)?(\s|%[^\r\n]*+)*+@relation\s", head):
        return "arff"
    if suffix in turney.SUFFIXES:
        return "turney"
    if suffix == ".names" or (suffix in (".data", ".test") and sibling(source, ".names")):
        return "c45"
    return "csv"
