"""Tables in memory, whatever holds them. Table A is `bad` where `a` is over 60."""

import io
import sqlite3
import sys
import warnings
from collections import namedtuple
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from evaluators import Costs, Per, Problem, compare
from policies import PolicyClassifier
from rulelearn import InputError, InputWarning, encode, read_table
from rulelearn.data.inspection import inspect_table

pytestmark = pytest.mark.filterwarnings("error::rulelearn.InputWarning", "ignore:likely leak")

A = pd.DataFrame({"a": np.arange(1, 100), "b": np.arange(99) * 37 % 11})
Y = pd.Series(np.where(A["a"] > 60, "bad", "ok"), name="y")


def fit(X=A, y=Y, **options):
    return PolicyClassifier("eg2", **options).fit(X, y)


@pytest.fixture(scope="module")
def model():
    with warnings.catch_warnings(action="ignore"):
        return fit()


def test_whatever_has_names_is_matched_by_them(model):
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    rows = database.execute("SELECT 1 AS b, 88 AS a").fetchall()
    database.close()
    one = {"b": 1, "a": 88}
    for X in (rows, one, pd.Series(one), namedtuple("Row", one)(**one), [{"B": 1, "A ": 88}]):
        assert model.predict(X).tolist() == ["bad"]
        assert model.consultation(X).advice.prediction == "bad"
    assert fit(pa.table(A)).feature_names_in_.tolist() == ["a", "b"]


def test_a_masked_value_is_a_gap():
    assert encode(np.ma.array([[1, 2]], mask=[[True, False]])).known.tolist() == [[False, True]]


def test_polars_needs_no_pyarrow(monkeypatch):
    levels = pl.Series(["2", "1"], dtype=pl.Enum(["2", "1"]))
    codes = pl.Series(["7", "8"], dtype=pl.Categorical)
    table = pl.DataFrame({"n": [1, None], "text": ["1.5", "2"], "code": codes, "level": levels})
    expected = encode(table).schema
    monkeypatch.setattr(pl.DataFrame, "to_pandas", lambda *_, **__: __import__("pyarrow"))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pd.option_context("mode.string_storage", "python"):
        assert encode(table).schema == expected


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([{"a": 1}, (2,)], "row 2 has no names"),
        ({"a": [1, 2], "b": [1]}, "one value for each row"),
        ({"a": [1, 2], "b": 1}, "but 'b' only one"),
        (pa.table([[1], [2]], names=["a", "a"]), "more than one column"),
        ({"a": ["5", "high"]}, "row 2: 'high' in column 'a' is not a number"),
        ({"b": [1]}, "lacks the column 'a'"),
    ],
)
def test_bad_tables_are_refused(model, X, message):
    with pytest.raises(InputError, match=message):
        model.predict(X)


def test_a_column_that_is_never_tested_may_be_absent(model):
    assert model.predict({"a": [5, 88]}).tolist() == ["ok", "bad"]
    assert model.evaluate(A[["a"]], Y).cost == 0
    assert model.consult(A[["a"]], A[["a"]])["prediction"].tolist() == Y.tolist()
    with pytest.raises(InputError, match="lacks the column 'b'"):
        model.with_rules("IF b > 3 THEN bad\nELSE ok", A[["a"]], Y)


@pytest.mark.parametrize("dtype", ["float32", "float16", "Float32", "float[pyarrow]"])
def test_a_narrow_float_is_the_number_that_it_prints_as(model, dtype):
    edited = model.with_rules("IF a <= 0.3 THEN bad\nELSE ok")
    X = pd.DataFrame({"a": [0.3]}).astype(dtype)
    records = [{"a": np.float32(0.3)}, {"a": None}]
    assert [edited.predict(form)[0] for form in (X, pa.table(X), records)] == ["bad"] * 3
    assert edited.consultation(records[0]).advice.prediction == "bad"


def test_text_is_typed_but_a_category_is_respected():
    assert fit(A.astype(str)).predict({"a": ["88.88", "9", "N/A"]}).tolist() == ["bad", "ok", "ok"]
    X = pd.DataFrame({"code": ["1", "2", "?"], "zip": ["01", "02", "?"], "raw": [b"1", b"2", b""]})
    assert [(a.kind, a.values) for a in encode(X).schema][1:] == [
        ("categorical", ("01", "02")),
        ("numeric", ()),
    ]
    assert encode(X.astype("category")).schema["code"].values == ("1", "2", "?")
    assert encode(X, types={"CODE": "categorical"}).schema["code"].values == ("1", "2")
    assert [column.gaps for column in inspect_table(X.to_dict("records")).columns] == [1, 1, 1]


def test_an_odd_word_among_booleans_is_a_new_value():
    schema = encode({"paid": [True, False]}).schema
    with pytest.warns(InputWarning, match="never saw: 'maybe'"):
        cases = encode({"paid": [" TRUE", "no", "wahr", "n/a", "?", "maybe"]}, schema)
    assert cases.column("paid").tolist() == [1, 0, 1, -1, -1, -2]


def test_typed_columns_are_not_copied():
    X = pd.DataFrame({"x": [0.5, 1.5], "n": [3, 4]})
    for cases in (encode(X), encode(X, encode(X).schema)):
        assert all(np.shares_memory(cases.column(name), X[name].to_numpy()) for name in X)


def test_a_later_frame_is_read_as_the_training_file_was():
    text = "paid;zip;day;n\n2,5;01234;31/01/2024;-9\n3,5;North;30/01/2024;4\n"
    schema = encode(read_table(io.StringIO(text), missing=["-9"])).schema
    later = {"paid": ["1.234"], "zip": [1234], "day": ["01/02/1970"], "n": [-9.0]}
    values = [column[0] for column in encode(later, schema).columns]
    np.testing.assert_array_equal(values, [1234, 0, 31 * 86400, np.nan])
    assert encode({**later, "zip": [" NORTH"]}, schema).column("zip").tolist() == [1]
    with pytest.warns(InputWarning, match="never saw: 'NORTH'"):
        encode(read_table({**later, "zip": ["NORTH"]}, keep_case=True, day_first=True), schema)


def test_read_table_settles_what_a_frame_leaves_open():
    X = pd.DataFrame({"day": ["01/02/1970", "01/03/1970"], "n": [4, -9], "m": [-9, 5]}, [7, 8])
    X["end"] = pd.to_datetime(["2024-01-01", "2099-12-31"])
    with pytest.warns(InputWarning, match=r"day or the month first.* through read_table"):
        assert encode(X).schema["day"].kind == "categorical"
    typed = read_table(X, day_first=True, missing=["n=-9", "end=2099-12-31"])
    assert typed.index.tolist() == [7, 8]
    assert typed.isna().sum().tolist() == [0, 1, 0, 1]
    cases = encode(typed)
    np.testing.assert_array_equal(encode(X, cases.schema).columns, cases.columns)
    with pytest.raises(InputError, match="in memory has no sheet"):
        read_table(X, sheet=2)


def test_amounts_weights_groups_and_labels_may_be_text():
    X = A.assign(sum=[f"${n},000" for n in A["a"]], who=["ann", "ANN ", "bob"] * 33)
    costs = Costs({("bad", "ok"): Per("sum", 1), ("ok", "bad"): 5})
    assert (Problem.of(X, Y, costs, ignore=["sum"]).amounts[:, 0] == A["a"] * 1000).all()
    y = (" " + Y).mask(A["a"] == 3, "OK")
    found = fit(X, y, weight_column="sum", weights_as="relative", group_column="who").fitted_
    assert (found.sorted_classes, found.splitting.groups) == ([" bad", " ok"], 2)
    with pytest.raises(InputError, match="target is missing .* first in row 3"):
        fit(y=Y.mask(A["a"] == 3, "?"))


def test_every_fold_is_typed_as_the_whole_table_is():
    X = A.astype(str).assign(doors=["more"] * 2 + ["2"] * 97, day=["01/02/2024"] * 98 + ["13/2/24"])
    with warnings.catch_warnings(action="ignore"):
        result = compare(["eg2"], pl.from_pandas(X), pl.from_pandas(Y), folds=3, repeats=1)
    assert result.summary["cost"].item() < 0.05


def test_a_stored_model_reads_frames_as_it_did():
    """The file is of a model that an earlier version fitted on text and on float32."""
    model = PolicyClassifier.load(Path(__file__).with_name("fitted-on-text.json"))
    X = pd.DataFrame({"a": ["?", "1", "1", " 2"], "v": np.float32([0.9, 0.7, 0.9, 0.9])})
    with pytest.warns(InputWarning, match="never saw: ' 2'"):
        assert model.predict(X).tolist() == ["bad", "bad", "ok", "ok"]
    assert model.predict([{"v": "$0.5", "a": "1"}]).tolist() == ["bad"]


def test_fit_warns_of_a_leak_as_inspect_does():
    rng = np.random.default_rng(0)
    y = rng.random(5000) < 0.02
    X = pd.DataFrame({"noise": rng.random(5000), "refund": y * 5 + rng.random(5000)})
    X["note"] = np.where(y, rng.choice(list("abc"), 5000), None)
    assert {leak.column for leak in inspect_table(X.assign(y=y), target="y").leaks} == {*X} - {
        "noise"
    }
    with pytest.warns(InputWarning, match="likely leak: each of '(refund|note)', '(note|refund)'"):
        PolicyClassifier("cs-bayes").fit(X, y)
    with warnings.catch_warnings(action="error"):
        PolicyClassifier("cs-bayes", ignore=["refund", "note"]).fit(X, y)


def test_a_value_far_outside_training_gets_a_warning(model):
    for use in (model.predict, model.predict_proba, model.consultation):
        with pytest.warns(InputWarning, match="'a' .* range of 1 to 99, such as 450"):
            use({"a": 450})
    with pytest.warns(InputWarning, match="such as -999"):
        model.predict({"a": [5, None, -999]})
    model.predict({"a": [0, 120], "b": [1e9, 1e9]})


@pytest.mark.parametrize("seed", range(3))
def test_ordinary_rows_of_skewed_columns_get_none(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"income": rng.lognormal(10, 1.5, 1000), "loss": -rng.pareto(1.5, 1000)})
    X["claims"] = rng.exponential(100, 1000) * (rng.random(1000) < 0.05)
    PolicyClassifier("cs-bayes").fit(X[:300], rng.random(300) < 0.5).predict(X[300:])
