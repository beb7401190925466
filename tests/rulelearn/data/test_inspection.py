import numpy as np
import pandas as pd
import pytest

from rulelearn import InputError, InputWarning, encode
from rulelearn.data.inspection import inspect_table


@pytest.fixture(scope="module")
def claims():
    rng = np.random.default_rng(0)
    bad = rng.permutation(np.arange(400) < 40)
    return pd.DataFrame(
        {
            "ref": [f"c{n}" for n in range(400)],
            "row": np.arange(400),
            "noise": rng.normal(size=400),
            "signal": bad + rng.normal(size=400),
            "copy": np.where(bad, "x", "y"),
            "refund": np.where(bad, 100, 0) + rng.random(400),
            "closed": pd.Series(pd.date_range("2024-01-01", periods=400)).where(bad),
            "class": np.where(bad, "bad", "ok"),
        }
    )


def test_types_gaps_and_balance(claims):
    found = inspect_table(claims, target="Class")
    closed = found.columns[6]
    assert (closed.kind, closed.gaps, closed.distinct) == ("date", 360, 40)
    assert found.columns[1].values == ("0", "399")
    assert (found.rows, found.target, found.classes) == (400, "class", (("ok", 360), ("bad", 40)))


def test_leaks_by_value_by_threshold_and_by_gap(claims):
    leaks = inspect_table(claims, target="class").leaks
    assert {leak.column: leak.accuracy for leak in leaks} == {"copy": 1, "refund": 1, "closed": 1}


def test_identifiers_agree_with_fitting(claims):
    found = inspect_table(claims)
    with pytest.warns(InputWarning):
        ignored = encode(claims).schema.ignored
    assert tuple(column.name for column in found.columns if column.left_out) == ignored
    assert found.identifiers == ("ref", "row")


def test_rows_sorted_by_class_make_their_number_a_leak():
    frame = pd.DataFrame({"n": range(60), "y": [0] * 30 + [1] * 30})
    assert [leak.column for leak in inspect_table(frame, target="y").leaks] == ["n"]


@pytest.mark.parametrize("y", [[1], [None, None], [1, 1, 2], [1, 2] * 9])
def test_small_and_empty_columns(y):
    frame = pd.DataFrame({"none": np.nan, "same": "a", "y": y})
    assert inspect_table(frame, target="y").leaks == ()


def test_an_unknown_target(claims):
    with pytest.raises(InputError, match="did you mean class"):
        inspect_table(claims, target="clas")
