"""Orders and durations through files and commands."""

import io

import numpy as np
import pandas as pd
import pytest

from rulelearn import InputWarning, read_table
from rulelearn.io import reading_of

GRADES = pd.DataFrame({"g": list("BCDE") * 10, "y": ["ok", "ok", "bad", "bad"] * 10})
FIT = "--target", "y", "--policy", "eg2", "-o", "model.json"


def decided(cli, table):
    written = cli("predict", "model.json", table).stdout
    return pd.read_csv(io.StringIO(written))["prediction"].tolist()


def as_parquet(folder):
    GRADES.astype({"g": pd.CategoricalDtype(list("ABCDEF"), True)}).to_parquet(folder / "t.parquet")
    return ["t.parquet"]


def as_c50(folder):
    (folder / "t.names").write_text("y.\ng: [ordered] A, B, C, D, E, F.\ny: ok, bad.\n")
    GRADES.to_csv(folder / "t.data", header=False, index=False)
    return ["t.data"]


def as_csv(folder):
    GRADES.to_csv(folder / "t.csv", index=False)
    return ["t.csv", "--type", 'G=Ordinal:A,B,C,D,E,"x=1, y",F']


@pytest.mark.parametrize("written", [as_parquet, as_c50, as_csv])
def test_an_order_reaches_levels_that_training_lacks(cli, tmp_path, written):
    table = written(tmp_path)
    assert "g <= C" in cli("fit", *table, *FIT).stdout
    (tmp_path / "later.csv").write_text("g\nA\n f\nC\n")
    assert decided(cli, "later.csv") == ["ok", "bad", "ok"]
    assert "ordinal" in cli("inspect", *table).stdout


def test_a_duration_has_one_unit_in_every_format(cli, tmp_path):
    minutes = np.arange(40) * 60
    table = pd.DataFrame({"wait": pd.to_timedelta(minutes, "min")})
    table["y"] = np.where(minutes > 1500, "bad", "ok")
    table.to_parquet(tmp_path / "t.parquet")
    table.to_csv(tmp_path / "t.csv", index=False)
    table.assign(wait=[f"{n / 60:g} hours" for n in minutes]).to_csv(tmp_path / "hours.csv")
    table.assign(wait=minutes * 60).to_csv(tmp_path / "seconds.csv")
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [("wait", "y"), *zip(table["wait"].array.to_pytimedelta(), table["y"], strict=True)]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert "wait <= 92000 seconds" in cli("fit", "t.parquet", *FIT).stdout
    for name in ("t.parquet", "t.csv", "t.xlsx", "hours.csv", "seconds.csv"):
        assert decided(cli, name) == table["y"].tolist()


def test_durations_where_plain_numbers_stood_get_a_warning():
    reading = reading_of(read_table(io.StringIO("wait\n5\n")))
    with pytest.warns(InputWarning, match="'wait' is in seconds, but was in plain numbers"):
        read_table(io.StringIO("wait\n1:30:00\n"), reading=reading)


def test_long_integers_in_a_file_get_a_message(cli, tmp_path):
    GRADES.assign(a=10**17 + np.arange(40)).to_csv(tmp_path / "t.csv", index=False)
    assert "column 'a' has values that cannot" in cli("fit", "t.csv", *FIT, status=2).stderr
    cli("inspect", "t.csv", "--target", "y")
