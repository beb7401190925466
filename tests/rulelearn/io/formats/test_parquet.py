"""Parquet files."""

import io
from datetime import datetime
from decimal import Decimal

import pandas as pd
import pytest

from rulelearn import InputError
from rulelearn.io import read_chunks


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
