"""Excel, Parquet, ARFF, C4.5, Turney's prices and hierarchy files."""

import io
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pytest

from rulelearn import InputError, InputWarning, read_table
from rulelearn.io import read_chunks, read_hierarchies, reading_of

ARFF = """% a comment
@RELATION r
@attribute 'the name' string
@attribute n REAL % another
@attribute grade {a, A, 'b, c', 1}
@attribute day date "dd/MM/yyyy"
@data
'O\\'Brien, 5%', 1.234, 'b, c', 01/02/2024
?, ?, A, ?
{0 'x y', 3 03/02/2024}
"""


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


def test_parquet_keeps_its_types(read, values):
    pytest.importorskip("pyarrow")
    table = {
        "code": ["12", None],
        "n": [2**60 + 1, None],
        "x": [1.234, None],
        "money": [Decimal("1.250"), None],
        "ok": [True, None],
        "on": [datetime(2024, 1, 31), None],
        "tag": ["a", "b"],
    }
    frame = pd.DataFrame(table | {"n": pd.array(table["n"], "Int64")}, index=[5, 3])
    data = frame.astype({"tag": "category"}).to_parquet(index=True)
    assert values(read(data)) == table
    assert values(pd.concat(read_chunks(io.BytesIO(data), rows=1)))["x"] == table["x"]
    assert values(read(data, types={"x": "categorical"}))["x"] == ["1.234", None]
    with pytest.raises(InputError, match="as Parquet"):
        read(data[:-20])


def test_arff(read, values):
    assert values(read(ARFF)) == {
        "the name": ["O'Brien, 5%", None, "x y"],
        "n": [1.234, None, 0],
        "grade": ["b, c", "A", "a"],
        "day": [datetime(2024, 2, 1), None, datetime(2024, 2, 3)],
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("x,1,a", "3 values"),
        ("x,1,z,?", "'z' is not a declared value"),
        ("x,one,a,?", "'one'.*not a number"),
        ("'x,1,a,?", "quotes"),
        ("{9 1}", "index below 4"),
        ("x,1,a,2024", "not a date"),
        ("x,1,a,?,{2}", "weights"),
    ],
)
def test_a_bad_arff_row_is_named(row, message, read):
    with pytest.raises(InputError, match=f"line 11: .*{message}"):
        read(ARFF + row)


def write(folder, **files):
    for suffix, text in files.items():
        (folder / f"t.{suffix}").write_text(text)


def test_c45(tmp_path, values):
    names = "ok,\nbad. | classes\n\nage: continuous.\nid: ignore.\nsize: 1, a\\,b.\n"
    write(tmp_path, names=names, data="30, 7, 1, ok.|1\n?,8,a\\,b,bad\n", test="|x\n1.5,9,1,bad.")
    data = {"age": [30, None], "size": ["1", "a,b"], "class": ["ok", "bad"]}
    assert values(read_table(tmp_path / "t.names")) == data
    assert values(read_table(tmp_path / "t.data")) == data
    assert values(read_table(tmp_path / "t.test"))["age"] == [1.5]
    write(tmp_path, names="A prose description.\nOf the data\n")
    with pytest.raises(InputError, match="t.names, line 2.*--format csv"):
        read_table(tmp_path / "t.data")


def test_turney_joins_the_files_that_exist(tmp_path, values):
    write(tmp_path, cost="a:\t1.00\nb:\t7.27\n")
    assert values(read_table(tmp_path / "t.cost"))["discounted_cost"] == [1, 7.27]
    write(tmp_path, expense="a: 1, 1\nb: 7.27, 5.17\n", group="A.\nb: A.", delay="b: delayed.")
    assert values(read_table(tmp_path / "t.group")) == {
        "attribute": ["a", "b"],
        "cost": [1, 7.27],
        "discounted_cost": [1, 5.17],
        "group": [None, "A"],
        "delayed": [False, True],
    }
    write(tmp_path, cost="a: 2\n")
    with pytest.raises(InputError, match="t.cost, line 1.*make them agree"):
        read_table(tmp_path / "t.delay")


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("airline.arff", (144, 2)),
        ("analcatdata_challenger.arff", (23, 6)),
        ("breast.cancer.arff", (286, 10)),
        ("cars_with_names.arff", (406, 9)),
        ("labor.arff", (57, 17)),
        ("soybean.arff", (683, 36)),
        ("sparseDataSet-test.arff", (61, 505)),
        ("allhypo.names", (2800, 30)),
        ("allhypo.test", (972, 30)),
        ("turney/heart-disease.delay", (13, 5)),
    ],
)
def test_public_samples(name, shape, public_data):
    assert read_table(public_data / "formats" / name).shape == shape


def test_arff_agrees_with_scipy(public_data):
    from scipy.io.arff import loadarff

    path = public_data / "formats" / "labor.arff"
    ours, theirs = read_table(path), loadarff(path)[0]
    for name in ours:
        cells = [c.decode() if isinstance(c, bytes) else c for c in theirs[name].tolist()]
        expected = ["?" if pd.isna(cell) else cell for cell in cells]
        assert ["?" if pd.isna(cell) else cell for cell in ours[name]] == expected


def test_hierarchies():
    text = "Attribute;Value;Parent\nzip;01;NA\nZip;02;na\nzip;NA;\nzip;03;NA\nsize;1;small\n"
    graphs = read_hierarchies(io.StringIO(text))
    assert set(graphs["zip"].edges) == {("NA", "01"), ("NA", "02"), ("NA", "03")}
    assert list(graphs["size"].edges) == [("small", "1")]
    with pytest.raises(InputError, match="line 7.*circle"):
        read_hierarchies(io.StringIO(text + "size;small;1\n"))
    with pytest.raises(InputError, match="no column 'parent'"):
        read_hierarchies(io.StringIO("attribute,value\na,b\n"))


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
