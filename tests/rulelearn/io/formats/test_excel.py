"""Workbooks."""

import io
from datetime import date, datetime

import openpyxl
import pytest

from rulelearn import InputError, InputWarning
from rulelearn.io import reading_of


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_excel(read, values):
    rows = [["Claims"], [], [None, "zip", "paid", "on", "ok", "rate"]]
    rows += [[None, "01234", 1.234, date(2024, 2, 1), True, "1,5"], []]
    rows += [[None, 90210, "$5", datetime(2024, 2, 2, 9, 30), False, 2]]
    assert values(read(workbook(data=rows))) == {
        "zip": ["01234", "90210"],
        "paid": [1.234, 5],
        "on": [datetime(2024, 2, 1), datetime(2024, 2, 2, 9, 30)],
        "ok": [True, False],
        "rate": [1.5, 2],
    }


def test_choosing_a_sheet(read):
    book = workbook(small=[["a", "b"], [1, 2]], large=[["c", "d"], [1, 2], [3, 4], [5, "x"]])
    small = read(book, sheet="Small")
    assert list(small) == list(read(book, sheet=2)) == ["a", "b"]
    assert list(read(book, reading=reading_of(small))) == ["a", "b"]
    with (
        pytest.warns(InputWarning, match="--sheet large"),
        pytest.raises(InputError, match="sheet 'large', row 4: 'x'"),
    ):
        read(book)
    with pytest.raises(InputError, match="did you mean large"):
        read(book, sheet="larg")
    with pytest.raises(InputError, match="damaged"):
        read(book[:-50])


def test_a_far_off_cell_is_refused_before_it_fills_memory(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(out := io.BytesIO())
    with pytest.raises(InputError, match="column XFD and row 1048576"):
        read(out.getvalue())


@pytest.mark.parametrize("header_row", [None, 2, 3])
def test_a_cell_merged_downwards_holds_for_each_of_its_rows(read, values, header_row):
    book = openpyxl.Workbook()
    rows = [["Claims"], ["region", "Details"], [None, "n", "y"], ["N", 1, "a"], [None, 2, "b"], []]
    for row in [*rows, ["S", 3, "a"], [None, 4, "b"]]:
        book.active.append(row)
    for cells in ("A1:C1", "A2:A3", "B2:C2", "A4:A6"):
        book.active.merge_cells(cells)
    book.save(out := io.BytesIO())
    found = values(read(out.getvalue(), header_row=header_row))
    assert found == {"region": ["N", "N", "S", None], "n": [1, 2, 3, 4], "y": list("abab")}


def test_formulas_that_were_never_calculated_get_a_warning(read):
    book = openpyxl.Workbook()
    for row in (["n", "double"], [1, 2], [2, "=2*A3"]):
        book.active.append(row)
    book.save(out := io.BytesIO())
    with pytest.warns(InputWarning, match="no saved value, first in cell B3"):
        assert read(out.getvalue())["double"].isna().tolist() == [False, True]
