"""No input to a parser ends in anything but a result or an InputError."""

import csv
import io
import warnings
from contextlib import contextmanager, suppress

from hypothesis import given, strategies as st

from evaluators import Costs
from rulelearn import InputError, InputWarning, read_table
from rulelearn.io import read_chunks, read_hierarchies, reading_of
from rulelearn.io.cells.dates import parse_date
from rulelearn.io.cells.numbers import parse_number
from tests.examples import examples

WORDS = [
    *("", " ", "a", "A", "b", "?", "NA", "true", "Total", "kg", "#N/A", "é", "*", "%", "\0", "²"),
    *("0", "1", "007", "-2", "1.5", "1,5", "1.234", "1,234", "$5", "5%", "(3)", "1e999", "9" * 19),
    *("01/02/2024", "13/1/24", "1/13/24", "2024-01-31", "0001-01-01T00:00+05:00", "Note: x"),
]
MARKS = [*",,;\t\n\n\n\"'|:.{}\\\r", "sep=;\n", "@data\n", "@attribute a ", "numeric", "date "]
cell = st.sampled_from(WORDS) | st.text(max_size=3)
noise = st.lists(st.sampled_from(WORDS + MARKS * 2) | st.text(max_size=2), max_size=30).map("".join)
many = examples(60)


def tables(*headers):
    @st.composite
    def table(draw):
        header = draw(st.sampled_from(headers))
        width, mark = header.count(",") + 1, draw(st.sampled_from(",;\t"))
        rows = draw(st.lists(st.lists(cell, min_size=width, max_size=width), max_size=5))
        return "\n".join(mark.join(row) for row in [header.split(","), *rows])

    return table() | st.tuples(table(), noise).map("".join) | noise


@contextmanager
def result_or_refusal():
    with warnings.catch_warnings(), suppress(InputError):
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", InputWarning)
        yield


@many
@given(
    tables("a", "a,b", "a,b,c", ",a,a"),
    tables("a,b", "A,c"),
    st.fixed_dictionaries(
        {},
        optional={
            "header_row": st.integers(0, 3),
            "decimal": st.sampled_from(".,"),
            "separator": st.sampled_from(" ,;"),
            "missing": st.lists(cell, max_size=1),
            "types": st.sampled_from([{"a": kind} for kind in ("date", "numeric", "boolean")]),
        },
    ),
)
def test_delimited(first, later, options):
    with result_or_refusal():
        frame = read_table(io.StringIO(first), **options)
        assert len(frame)
        assert frame.columns.is_unique
        assert all(map(len, read_chunks(io.StringIO(later), reading=reading_of(frame), rows=2)))


@many
@given(
    st.sampled_from([b"", b"a,b\n", b"\xff\xfe", b"\x1f\x8b", b"PK\3\4", b"PAR1\x15", b"\xd0\xcf"]),
    st.binary(max_size=40),
)
def test_bytes(start, rest):
    with result_or_refusal():
        assert len(read_table(io.BytesIO(start + rest)))


@many
@given(st.sampled_from(["numeric", "{a,b}", "date 'yy'", "string", ""]), noise, tables("1,a"))
def test_arff(kind, junk, rows):
    for text in (f"@attribute x {kind}\n@attribute y string\n@data\n{rows}", f"{junk}\n@data\n1"):
        with result_or_refusal():
            assert len(read_table(io.StringIO(text), format="arff"))


@many
@given(noise, tables("1,a"), st.sampled_from(["", "a, b.\nx: continuous.\n", "a: 1\n"]))
def test_c45_and_turney(tmp_path_factory, junk, rows, start):
    folder = tmp_path_factory.getbasetemp()
    texts = {"names": start + junk, "data": rows, "cost": start + junk, "group": junk}
    for suffix, text in texts.items():
        (folder / f"fuzz.{suffix}").write_bytes(text.encode())
    for suffix in ("names", "cost"):
        with result_or_refusal():
            assert len(read_table(folder / f"fuzz.{suffix}"))


@many
@given(
    tables(
        *("true,predicted,cost", "true,predicted,cost,per,plus", "true\\predicted,a,b"),
        *("attribute,cost", "test,price,discounted,group,delayed", "attribute,value,parent"),
    )
)
def test_costs_prices_and_hierarchies(text):
    for read in (Costs.read, lambda file: Costs.read(tests=file), read_hierarchies):
        with result_or_refusal():
            assert read(io.StringIO(text))


@many
@given(noise)
def test_one_cell(text):
    assert len(parse_date(text, declared=True)) == len(parse_number(text)[:2]) == 2


@given(st.lists(st.text('ab,;"\n\t', max_size=5).map("<{}>".format), min_size=1, max_size=6))
def test_what_the_csv_module_writes_reads_back(texts):
    texts = list({" ".join(text.split()): text for text in texts}.values())
    csv.writer(out := io.StringIO()).writerows([["n", "text"], *enumerate(texts)])
    assert list(read_table(io.StringIO(out.getvalue()))["text"]) == texts
