import csv
import io

import pandas as pd
import pytest

from rulelearn.io import write_csv


def written(frame, **options):
    write_csv(frame, out := io.BytesIO(), **options)
    return list(csv.reader(io.StringIO(out.getvalue().decode(), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =x", "\t=x", "\r=x", "＝1"])
def test_a_formula_stays_text(text):
    assert written(pd.DataFrame({text: [text]})) == [["'" + text], ["'" + text]]


@pytest.mark.parametrize(
    "text", ["-5", "-1.5e3", "-$1,200.50", "-", "+", "a=b", 'say "né"', "a,b\nc", "x;=1"]
)
def test_harmless_text_is_left_alone(text):
    assert written(pd.DataFrame({"x": [text]}), header=False) == [[text]]


def test_every_kind_of_column_reads_back(read, values):
    frame = read("a,b,c,d,e\n-1,0.30000000000000004,true,2024-01-31,x\n,-2.5,,,\n")
    write_csv(frame, out := io.BytesIO())
    assert values(read(out.getvalue())) == values(frame)


def test_values_that_compare_equal_keep_their_own_spelling():
    assert written(pd.DataFrame({"x": [1, True, None]}), header=False) == [["1"], ["True"], [""]]
