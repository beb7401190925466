"""ARFF, C4.5 and Turney's prices, which declare their columns."""

from datetime import datetime

import pandas as pd
import pytest

from rulelearn import InputError, read_table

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
