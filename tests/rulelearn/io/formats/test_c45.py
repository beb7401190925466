"""What C5.0 adds to C4.5's files."""

from datetime import datetime

import pandas as pd
import pytest

from evaluators import Costs
from rulelearn import InputError, read_table
from rulelearn.io.roles import Roles

NAMES = """result.   | the target
ID: label.
result: ok, bad.
size: [ordered] low, mid, high.
firm: Co\\., other.
case weight: continuous.
at: time.
on: timestamp.
x: continuous.
attributes excluded: x.
"""
DATA = """7, ok, high, N/A, 2, 01:00:05, 1999/09/30 15:04:00, N/A.
8, bad, N/A, other, ?,
   N/A, ?, 3
9, ok, low, Co\\., 4, 23:59:59, N/A, 1
"""


@pytest.fixture
def c50(tmp_path):
    def read(names, data, suffix="data"):
        (tmp_path / "t.names").write_text(names)
        (tmp_path / f"t.{suffix}").write_text(data)
        return read_table(tmp_path / f"t.{suffix}")

    return read


@pytest.mark.parametrize("suffix", ["data", "cases"])
def test_types_and_roles(c50, values, suffix):
    frame = c50(NAMES, DATA, suffix)
    assert values(frame) == {
        "ID": ["7", "8", "9"],
        "result": ["ok", "bad", "ok"],
        "size": ["high", None, "low"],
        "firm": ["N/A", "other", "Co."],
        "case weight": [2, 3, 4],
        "at": [3605, None, 86_399],
        "on": [datetime(1999, 9, 30, 15, 4), None, None],
        "x": [None, 3, 1],
    }
    assert frame["size"].dtype == pd.CategoricalDtype(["low", "mid", "high"], ordered=True)
    assert Roles.of(frame) == Roles("result", "case weight", ("ID", "x"), "relative")
    included = c50(NAMES.replace("excluded: x", "included: at, on, firm, x"), DATA)
    assert Roles.of(included) == Roles("result", None, ("ID", "size", "case weight"))


def test_thresholds_make_classes_of_a_number(c50, values):
    frame = c50("age: 12, 19.\nage: continuous.\nx: a, b.\n", "12,a\n12.5,b\n20,a\n?,a")
    assert values(frame)["age"] == ["age <= 12", "12 < age <= 19", "age > 19", None]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a/b c + 2 * -a ^ 2", [-16.5, None]),
        ("int(a/b c * 3) % 3", [1, None]),
        ("log(a - 3)", [None, 0]),
        ('a > 3 or kind = "x y"\n and a <> 0', ["t", "t"]),
        ("b c = ?", ["f", "t"]),
        ("on - 2024/01/01", [2, 31]),
        ("(on + 1) % 7 + 1", [3, 4]),  # a Wednesday and a Thursday
    ],
)
def test_formulas(formula, expected, c50, values):
    names = f"p, q.\na: continuous.\nb c: continuous.\nkind: x y, z.\non: date.\nf := {formula}.\n"
    found = values(c50(names, "3,2,x y,2024/01/03,p\n4,?,z,2024-02-01,q"))
    assert (found["f"], found["class"]) == (expected, ["p", "q"])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("f := a + b.", "'b' is no earlier attribute"),
        ("f := (a.", "lacks a '\\)'"),
        ('f := a * "x".', "no numbers"),
        ("attributes excluded: aa.", "no attribute 'aa'"),
    ],
)
def test_a_bad_entry_is_named(entry, message, c50):
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        c50(f"p, q.\na: continuous.\n{entry}", "1,p")


def test_a_costs_file_has_the_predicted_class_first(c50, tmp_path):
    c50(NAMES, "ok, bad: 5 | a miss\n", "costs")
    errors = set(Costs.read(tmp_path / "t.costs").errors)
    assert {("bad", "ok", 5), ("ok", "bad", 1)} <= errors
