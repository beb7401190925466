"""Tables in and out: one way in for data, cost and price files, however they were saved."""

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
