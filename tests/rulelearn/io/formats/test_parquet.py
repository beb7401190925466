"""Parquet files."""

import io
from datetime import datetime, timedelta
from decimal import Decimal

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rulelearn import InputError, read_table
from rulelearn.io import Reading, read_chunks, read_written_chunks
from rulelearn.io.reading import ColumnReading


def test_parquet_keeps_its_types(read, values):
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


def saved(table, **options):
    pq.write_table(table, out := io.BytesIO(), **options)
    return out.getvalue()


def test_int96_reaches_the_year_9999(read, values):
    days = {"end": [datetime(9999, 12, 31), datetime(1, 1, 1), None]}
    assert values(read(saved(pa.table(days), use_deprecated_int96_timestamps=True))) == days


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_a_duration_is_in_seconds(unit, read, values):
    data = saved(pa.table({"wait": pa.array([timedelta(hours=25), None], pa.duration(unit))}))
    assert values(read(data)) == {"wait": [90_000, None]}
    [(_, written)] = read_written_chunks(io.BytesIO(data))
    assert list(written["wait"]) == ["25:00:00", ""]


def test_logical_and_nested_types(tmp_path, values):
    key = "00112233-4455-6677-8899-aabbccddeeff"
    columns = (
        f"'{key}'::uuid u, interval '1 day 90 minutes' i, time '10:00:01' t, 'ab'::blob b, "
        "{'n': 1, 'at': {'city': 'Ur'}} s, [1, 2] l, '{}'::json j, 0.3::float f"
    )
    duckdb.sql(f"copy (select {columns}) to '{tmp_path / 't.parquet'}'")
    found = {name: cell for name, [cell] in values(read_table(tmp_path / "t.parquet")).items()}
    assert found == {"u": key, "i": 91_800, "t": 36_001, "b": "ab", "s.n": 1} | {
        "s.at.city": "Ur",
        "l": "[1, 2]",
        "j": "{}",
        "f": 0.3,
    }


def test_pandas_periods_are_their_first_days(read):
    data = pd.DataFrame({"month": pd.PeriodIndex(["2011-12", None], freq="M")}).to_parquet()
    assert list(read(data)["month"].dropna()) == [datetime(2011, 12, 1)]


def test_a_stored_model_keeps_its_categories(read, values):
    data = saved(pa.table({"wait": pa.array([5000], pa.duration("ms")), "s": [{"n": 1}]}))
    stored = Reading((ColumnReading("wait", "categorical"), ColumnReading("s", "categorical")))
    assert values(read(data, reading=stored)) == {"wait": ["5000"], "s": ["{'n': 1}"]}


def test_a_partitioned_folder(tmp_path, values):
    table = {"x": [1.5, 2.5, 3.5], "year": [9, 10, 10], "zip": ["012/3", "01234", None]}
    pq.write_to_dataset(pa.table(table), tmp_path, partition_cols=["year", "zip"])
    (tmp_path / "_SUCCESS").touch()
    assert values(read_table(tmp_path)) == table
    assert values(pd.concat(read_chunks(tmp_path, rows=2)))["year"] == table["year"]
    pq.write_table(pa.table({"new": ["a"], "x": [7]}), tmp_path / "z.parquet")
    found = values(read_table(tmp_path))
    assert (found["x"], found["new"]) == ([*table["x"], 7], [None, None, None, "a"])
    (tmp_path / "notes.csv").touch()
    with pytest.raises(InputError, match="holds 'notes.csv'"):
        read_table(tmp_path)
    (tmp_path / "_delta_log").mkdir()
    with pytest.raises(InputError, match="old versions"):
        read_table(tmp_path)
