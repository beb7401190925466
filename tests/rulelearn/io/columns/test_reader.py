"""Numbers, dates, booleans, gaps and spellings."""

from datetime import datetime

import pytest

from rulelearn import InputError, InputWarning


@pytest.fixture
def column(read, values):
    def column(*cells, between="\t", **options):
        text = "".join(f'"{cell}"{between}k\n' for cell in cells)
        return values(read(f"x{between}key\n{text}", **options))["x"]

    return column


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$1,234.50", "$7", "($3.25)", "-$2"], [1234.5, 7, -3.25, -2]),
        ([" $ 1,200.00 ", " $ -   ", " $ (35.00)", "-"], [1200, 0, -35, None]),
        (["1,50 €", "-   €"], [1.5, 0]),
        (["$1,234", "$20"], [1234, 20]),
        (["1.234,5 €", "7 €", "1.000 €"], [1234.5, 7, 1000]),
        (["1\u202f234,5", "2,25"], [1234.5, 2.25]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["12%", "0", "0.7 %"], [0.12, 0, 0.007]),
        (["1e3", "\u22125", "７", "4-", "+2", ".5"], [1000, -5, 7, -4, 2, 0.5]),
        (["12 kg", "7.5kg"], [12, 7.5]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1", "NA", "", "?", "n/a", "-", "2"], [1, None, None, None, None, None, 2]),
        (["9007199254740993", ""], [9007199254740993, None]),
        (["TRUE", "false", "NA"], [True, False, None]),
        (["yes", "no", "?"], ["yes", "no", None]),
        (["NA", "EU", "", "null"], ["NA", "EU", None, "null"]),
        (["NA", "NA"], ["NA", "NA"]),
        (["+", "-", "+"], ["+", "-", "+"]),
        (["01234", "90210"], ["01234", "90210"]),
        (["99999999999999999999", "1"], ["99999999999999999999", "1"]),
        (["2", "4", "more"] * 2, ["2", "4", "more"] * 2),
        (["10-19", "20-29"], ["10-19", "20-29"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        (["North", " north", "NORTH.", "north\xa0"], ["north"] * 4),
        (["New  York", "new york", "New York", "New York"], ["New York"] * 4),
        (["Y", "y", "Y", "y", "Y"], ["Y"] * 5),
    ],
    ids=str,
)
def test_values(cells, expected, column):
    assert column(*cells) == expected


def test_dtypes(read):
    frame = read("a,b,c,d,e,f\n1.0,1,1.5,true,2024-01-31,x\n2,,2,,,\n")
    assert list(map(str, frame.dtypes)) == [
        *("int64", "Int64", "float64", "boolean", "datetime64[us]", "category")
    ]


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "31-Jan-24"),
        *("January 31st, 2024", "Wed, 31 Jan 2024", "2024年1月31日", "1/31/2024 12:00 AM"),
        *("2024-01-31T02:00:00+02:00", "31/01/2024 05:30 +05:30"),
    ],
)
def test_dates(text, column):
    assert column(text, "") == [datetime(2024, 1, 31), None]


def test_an_ambiguous_date_needs_evidence_or_an_option(column, read):
    with pytest.raises(InputError, match="line 2: '01/02/2024' in column 'x'.*--day-first"):
        column("01/02/2024")
    assert column("01/02/2024", day_first=False) == [datetime(2024, 1, 2)]
    assert column("01/02/2024", "13/02/2024")[0] == datetime(2024, 2, 1)
    assert read("a,b\n01/02/2024,1/13/2024\n")["a"][0] == datetime(2024, 1, 2)
    with pytest.raises(InputError, match="line 4: '02/13/2024'.*month first"):
        column("13/02/2024", "14/02/2024", "02/13/2024")


def test_an_ambiguous_number_needs_evidence_or_an_option(column, read):
    with pytest.raises(InputError, match="line 3: '1.234'.*1.234 or 1234.*--decimal"):
        column("7", "1.234", between=";")
    assert column("1.234", between=";", decimal=",") == [1234]
    assert read("a;b\n1.234;2,5\n")["a"][0] == 1234
    with pytest.warns(InputWarning, match="read as 1234"):
        assert column("1,234", between=",") == [1234]
    with pytest.raises(InputError, match="line 4: '2,5'.*decimal comma"):
        column("1.5", "3.5", "2,5")


def test_a_stray_word_among_numbers_is_never_silent(column):
    numbers = [str(number) for number in range(30)]
    with pytest.raises(InputError, match="line 32: 'unknown'.*--missing unknown.*x=categorical"):
        column(*numbers, "unknown", "unknown")
    assert column(*numbers, "Unknown", missing=["unknown"])[-2:] == [29, None]
    assert column(*numbers, "x", types={"x": "categorical"})[0] == "0"
    with pytest.warns(InputWarning, match="read as text"):
        assert column(*numbers, *"abcd")[0] == "0"
    with pytest.warns(InputWarning, match="line 3.*#DIV/0!"):
        assert column("1", "#DIV/0!") == [1, None]


@pytest.mark.parametrize(
    "cells", [["$1", "$2", "€3"], ["1%", "2%", "3"], ["1", "2", "inf"], ["1", "2", "1e999"]]
)
def test_another_unit_or_no_finite_value_is_refused(cells, column):
    with pytest.raises(InputError, match="line 4"):
        column(*cells)


def test_declared_types(column):
    assert column("007", types={"x": "numeric"}) == [7]
    assert column("Y", "no", "1", types={"x": "boolean"}) == [True, False, True]
    assert column("20240131", "45322", types={"x": "date"}) == [datetime(2024, 1, 31)] * 2
    assert column("-999.0", "1", missing=["-999"]) == [None, 1]
    with pytest.raises(InputError, match="'maybe'.*not true or false"):
        column("maybe", types={"x": "boolean"})


def test_serial_dates_are_pointed_out(read):
    with pytest.warns(InputWarning, match="serial.*start_date=date"):
        read("start_date,y\n45322,a\n")


def test_case_is_kept_where_it_means_something(column):
    genes = ["AA", "Aa", "aa"] * 3
    with pytest.warns(InputWarning, match="kept apart.*--merge-case"):
        assert column(*genes) == genes
    assert len(set(column(*genes, keep_case=False))) == 1
    assert column("Bad", "bad", keep_case=True) == ["Bad", "bad"]
    assert set(column(*["NY"] * 9, "ny")) == {"NY"}


def test_the_kept_spelling_does_not_depend_on_row_order(column):
    cells = ["Bad", "bad", "BAD", "Good", "Fair"]
    assert set(column(*cells)) == set(column(*cells[::-1])) == {"Bad", "Good", "Fair"}


def test_a_doubtful_century_is_said(column):
    with pytest.warns(InputWarning, match="line 3: '1/25/55' .* in 2055; if it is in 1955"):
        column("3/4/70", "1/25/55")
    assert [day.year for day in column("1/25/2055", "3/4/24", "3/4/70")] == [2055, 2024, 1970]
