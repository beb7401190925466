"""Rows that head the cases, rows of only gaps, and columns that start empty."""

import io

import pandas as pd
import pytest

from rulelearn import InputError, InputWarning, read_table
from rulelearn.io import read_chunks, read_written_chunks, reading_of

HEADER = "id,age,town,class\n"
ROWS = [f"c{n},{20 + n},{'ab'[n % 2]},{['ok', 'bad'][n % 3 == 0]}\n" for n in range(12)]
CLEAN = HEADER + "".join(ROWS)


@pytest.mark.parametrize(
    "second",
    [
        "Your number,How old are you?,Where do you live?,Verdict\n",
        'ID,Age in years,Home town,Verdict\n{"a":1},{"a":2},{"a":3},{"a":4}\n',
        "Number,Age in years,Town,Verdict\n",
        "string,int,string,factor\n",
        ",Open-Ended Response,Response,Response\n",
    ],
)
def test_a_second_header_is_passed_over(second, read, values):
    with pytest.warns(InputWarning, match="line 2: .* passed over as a second header"):
        assert values(read(HEADER + second + "".join(ROWS))) == values(read(CLEAN))


def test_questions_over_words_alone(read):
    with pytest.warns(InputWarning, match="second header"):
        assert len(read("q1,q2\nDo you smoke?,Are you well?\n" + "y,n\nn,y\n" * 3)) == 6


@pytest.mark.parametrize(
    ("line", "what"),
    [
        ("North region\n", "a section line"),
        ("North region,,,\n", "a section line"),
        ("\n--- North ---\n", "a section line"),
        ("Region: North,,,\n", "a section line"),
        ("\fPage 2\n" + HEADER, "a section line"),
        ("Printed today,,,Page 2 of 3\n" + HEADER, "a page banner"),
        ("Claims\n" + HEADER, "a page banner"),
        ("ACME,Confidential,Claims,Page 2\n", "a page banner"),
        ("North,,,\n", "a section line"),
        ("---,---,---,---\n", "a section line"),
        ("Subtotal,135,,\n", "a subtotal"),
    ],
)
def test_a_line_among_the_rows_is_passed_over(line, what, read, values):
    text = "Claims\n" + HEADER + "".join([*ROWS[:4], line, *ROWS[4:8], line, *ROWS[8:]])
    with pytest.warns(InputWarning, match=f"as {what}, like 1 more") as caught:
        assert values(read(text)) == values(read(CLEAN))
    assert len(caught) == 1


@pytest.mark.parametrize(("column", "title"), [("12345", "May 2024"), ("ababa", "2024")])
def test_a_lone_cell_unlike_its_column_is_a_section_line(column, title, read):
    with pytest.warns(InputWarning, match=f"'{title}' was passed over"):
        assert len(read(f"n,a,b\n{title},,\n" + "".join(f"{c},x,y\n" for c in column))) == 5


@pytest.mark.parametrize("line", ["Branch B,north side,c,d\n", "Branch B, Inc.,b,c,d,e\n"])
def test_any_other_row_is_refused_with_the_option_that_skips_it(line, read, values):
    text = HEADER + "".join([*ROWS[:4], line, *ROWS[4:]])
    with pytest.raises(InputError, match="--skip-row 6"):
        read(text)
    for skipped in ([6], "Branch"):
        assert values(read(text, skip_row=skipped)) == values(read(CLEAN))
    with pytest.warns(InputWarning, match="no line 60 under its header"):
        read(CLEAN, skip_row=[60])
    with pytest.raises(InputError, match="no skip_row"):
        read_table(read(CLEAN), skip_row=[2])


@pytest.mark.parametrize("row", ["c99,,,\n", ",,New York,\n", "?,,,\n", "Ann Lee,NA,c,fair\n"])
@pytest.mark.parametrize("at", [0, 5])
def test_a_case_with_few_values_is_kept(row, at, read):
    assert len(read(HEADER + "".join([*ROWS[:at], row, *ROWS[at:]]))) == 13


@pytest.mark.parametrize("rows", [1, 100])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\n,\n1,2\n\n,\n3,4\n,\n\n", ["", "1", "", "3", ""]),
        ("a,b\n,\n", [""]),
        ('a\n1\n\n2\n""\n\n', ["1", "", "2", ""]),
    ],
)
def test_a_row_of_gaps_is_kept_to_be_decided(text, expected, rows, read):
    reading = reading_of(read("a,b\n1,2\n"))
    pairs = list(read_written_chunks(io.StringIO(text), rows=rows, reading=reading))
    assert [cell for _, written in pairs for cell in written["a"]] == expected
    assert len(read(text, reading=reading, empty_rows=True)) == len(expected)


def test_an_empty_row_that_sets_off_a_footnote_is_no_case(read):
    with pytest.warns(InputWarning, match="footnote"):
        assert len(read(CLEAN + ",,,\nSource: the ledger,,,\n,,,\n", empty_rows=True)) == 12


def test_an_unnamed_column_may_start_empty(read, values):
    text = "a,,b,\n" + "1,,2,\n" * 5 + "1,x,2,\n"
    assert values(pd.concat(read_chunks(io.StringIO(text), rows=2))) == values(read(text))
    assert list(read(text)) == ["a", "column_2", "b"]
