"""Months, durations, padded amounts and one column's markers of a gap."""

import io
from datetime import datetime

import pandas as pd
import pytest

from rulelearn import InputError, InputWarning
from rulelearn.io import Reading, read_chunks, read_table, reading_of


def column(*cells, name="x"):
    return f"{name};n\n" + "".join(f"{cell};1\n" for cell in cells)


@pytest.mark.parametrize(
    "text",
    [
        *("Dec-2011", "DEC2011", "December, 2011", "2011-Dec", "2011M12", "2011年12月"),
        *("12/2011", "2011-Dec-01", "01DEC2011:00:00:00", "20111201T0000", "Dec '11"),
        *("Thu Dec  1 00:00:00 UTC 2011", "2011-W48-4"),
    ],
)
def test_forms_of_one_date(text, read):
    assert read(column(text, text))["x"][0] == datetime(2011, 12, 1)


@pytest.mark.parametrize(
    "cells", [("2011-10", "2012-01"), ("Q4 2011", "2012-Q1"), ("Oct-11", "Jan-12", "Jan-99")]
)
def test_months_and_quarters_are_their_first_days(cells, read):
    assert list(read(column(*cells))["x"])[:2] == [datetime(2011, 10, 1), datetime(2012, 1, 1)]


@pytest.mark.parametrize(
    "cells",
    [
        ("2010-11", "2011-12"),
        ("Oct-14", "15-19", "20-24"),
        ("1001-01", "1002-02"),
        ("1:20", "1:40"),
    ],
)
def test_seasons_ranges_codes_and_ratios_are_categories(cells, read):
    assert tuple(read(column(*cells))["x"]) == cells


def test_a_month_that_may_be_a_day_gets_a_warning(read):
    with pytest.warns(InputWarning, match="'Dec-11' .* a month and a year"):
        assert read(column("Dec-11", "Jan-12"))["x"][0] == datetime(2011, 12, 1)


def test_months_may_name_columns(read):
    assert list(read("Jan-2011,Feb-2011\n1,2\n3,4\n")) == ["Jan-2011", "Feb-2011"]


def test_durations_are_in_seconds(read):
    frame = read(column("1:30:00", "2 days 00:00:01", "-0:00:02.5", "PT1M"))
    assert list(frame["x"]) == [5400, 172_801, -2.5, 60]
    assert list(read(column("1:30", "2:00 PM"), reading=reading_of(frame))["x"]) == [5400, 50_400]


@pytest.mark.parametrize("cells", [("Dec-2011", "Jan-2012"), ("1:30:00", "2:00:00")])
def test_a_stored_model_keeps_its_categories(cells, read):
    for stored in (reading_of(read(column(*cells), types={"x": "categorical"})), Reading()):
        assert tuple(read(column(*cells), reading=stored)["x"]) == cells


def test_many_padded_values_get_a_warning(read):
    cells = [f"{n * 50:07}" for n in range(200)]
    with pytest.warns(InputWarning, match="--type x=numeric"):
        frame = read(column(*cells))
    assert read(column(*cells), types={"x": "numeric"})["x"][25] == 1250
    read(column(*cells), reading=reading_of(frame))
    read(column(*cells, name="ZipCode"))
    read(column(*cells[:12]))


@pytest.mark.parametrize("missing", [["Age=-9", "x"], {"age": -9, "c": ["x"]}])
def test_a_marker_for_one_column(missing, read, values):
    text = "age,balance,c\n-9,-9,x\n-9.0,5,y\n30,1,y\n"
    expected = {"age": [None, None, 30], "balance": [-9, 5, 1], "c": [None, "y", "y"]}
    assert values(frame := read(text, missing=missing)) == expected
    assert values(pd.concat(read_chunks(io.StringIO(text), rows=1, missing=missing))) == expected
    assert values(read(text, reading=reading_of(frame))) == expected


def test_a_code_among_categories_may_have_become_a_float(read, values):
    frame = read("a,b\n-9.0,x\n1.0,y\n", missing=["a=-9"], types={"a": "categorical"})
    assert values(frame)["a"] == [None, "1.0"]


def test_a_marker_may_hold_an_equals_sign_but_not_a_slip(read, values):
    assert values(read("age,c\n1,a=b\n2,<=0\n", missing=["a=b", "<=0"]))["c"] == [None, None]
    for missing in (["agee=-9"], {"agee": -9}):
        with pytest.raises(InputError, match="no column 'agee'; did you mean age"):
            read("age,c\n1,a\n", missing=missing)


def test_a_date_marks_a_gap_however_it_is_held(read, values):
    ends = pd.DataFrame({"end": [datetime(1900, 1, 1), datetime(2024, 1, 31)]})
    for data in (ends.to_parquet(), "end\n01/01/1900\n31/01/2024\n"):
        found = values(read(data, missing={"end": "1900-01-01"}))
        assert found == {"end": [None, datetime(2024, 1, 31)]}


def test_numbers_that_parquet_stores_as_text(tmp_path, recwarn):
    texts, path = [f"{n}.5" for n in range(60)], tmp_path / "a.parquet"
    pd.DataFrame({"zip": texts, "word": [f"w{text}" for text in texts]}).to_parquet(path)
    read_table(path)
    read_table(pd.DataFrame({"a": pd.Categorical(texts)}))
    pd.DataFrame({"a": texts}).to_parquet(path)
    assert read_table(path, types={"a": "numeric"})["a"].sum() == 1800
    assert not recwarn
    with pytest.warns(InputWarning, match="stores column 'a' as text.*--type a=numeric"):
        read_table(path)
