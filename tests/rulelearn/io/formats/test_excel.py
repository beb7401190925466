"""Workbooks."""

import io
import struct
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import xlwt

from rulelearn import InputError, InputWarning
from rulelearn.io import read_chunks, reading_of
from rulelearn.io.formats.error_cells import error_cells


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


def test_durations_and_times_are_in_seconds(read, values):
    book = openpyxl.Workbook()
    book.active.append(["wait", "shift"])
    book.active.append([timedelta(minutes=90), time(1, 30)])
    book.active.append([timedelta(hours=26, seconds=1), 1.25])
    book.active["B3"].number_format = "h:mm"
    book.save(out := io.BytesIO())
    assert values(read(out.getvalue())) == {"wait": [5400, 93_601], "shift": [5400, 108_000]}


def xlsx_with_errors():
    return workbook(other=[["#REF!"]], data=[["n", "x"], [1, "#DIV/0!"], [2, 5], [3, "#N/A"]])


def xls_with_errors():
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for at, row in enumerate([["n", "x"], [1], [2, 5], [3]]):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    sheet.row(1).set_cell_error(1, "#DIV/0!")
    sheet.row(3).set_cell_error(1, "#N/A!")
    book.save(out := io.BytesIO())
    return out.getvalue()


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def ods_with_errors():
    def cell(value):
        kind = f'office:value-type="float" office:value="{value}"'
        if isinstance(value, str):
            error = 'office:string-value="" calcext:value-type="error"' * value.startswith("#")
            kind = f'office:value-type="string" {error}'
        return f"<table:table-cell {kind}><text:p>{value}</text:p></table:table-cell>"

    rows = [["n", "x"], [1, "#DIV/0!"], [2, 5], [3, "#N/A"]]
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(f'xmlns:{n}="urn:{n}"' for n in ("office", "table", "text", "calcext"))
    sheet = f'<table:table table:name="data">{body}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{sheet}</office:document-content>",
        }
    )


@pytest.mark.parametrize("book", [xlsx_with_errors, xls_with_errors, ods_with_errors])
def test_error_cells_are_gaps_and_are_counted(book, read, values):
    said = "row 2: .*'#DIV/0!' in column 'x'.* 2 error cells"
    with pytest.warns(InputWarning, match=said):
        assert values(read(book(), sheet="data")) == {"n": [1, 2, 3], "x": [None, 5, None]}
    with pytest.warns(InputWarning, match=said):
        list(read_chunks(io.BytesIO(book()), sheet="data", rows=1))


def test_error_cells_in_a_binary_workbook():
    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    sheet = bytes(8) + text("rId1") + text("data")
    links = '<Relationships><Relationship Id="rId1" Target="worksheets/s.bin"/></Relationships>'
    cells = struct.pack("<BBI BBIIB", 0, 4, 5, 3, 9, 2, 0, 7)  # row 5, and an error in column 2
    members = {"xl/workbook.bin": bytes([0x9C, 1, len(sheet)]) + sheet}
    members |= {"xl/_rels/workbook.bin.rels": links, "xl/worksheets/s.bin": cells}
    assert list(error_cells(zipped(members), "data")) == [(5, 2, "#DIV/0!")]
