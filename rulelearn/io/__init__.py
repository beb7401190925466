"""Tables in and out: one way in for data, cost and price files, however they were saved.

A source is opened and unpacked (`sources`), and text is decoded (`decoding`). One of the `formats`
cuts it into cells, with `layout` to find the header and the cases. Then `columns` gives each
column a type, by what `cells` makes of its texts, and records that in a `Reading`.
"""

from rulelearn.io.hierarchies import read_hierarchies
from rulelearn.io.reading import Reading, reading_of
from rulelearn.io.table import read_chunks, read_table, read_written_chunks
from rulelearn.io.writing import write_csv

__all__ = [
    "Reading",
    "read_chunks",
    "read_hierarchies",
    "read_table",
    "read_written_chunks",
    "reading_of",
    "write_csv",
]
