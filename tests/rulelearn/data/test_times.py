import io
from datetime import date

import pandas as pd
import pytest

from rulelearn import InputError, encode, read_table
from rulelearn.data.times import sortable


@pytest.mark.parametrize(
    "rising",
    [
        [9, 10, 100],
        [7.2020, 12.2020, 1.2021],
        ["07.2020", "12.2020", "01.2021"],
        [1.2021, 7.202, 12.5],
        ["9", "10", " 100"],
        ["20231231", "20240102", "20240110"],
        ["2023-12-31", "2024-1-2", "2024-01-02 09:30"],
        ["31/12/2023", "02/01/2024", "01/02/2024"],
        ["12/31/2023", "01/02/2024", "02/01/2024"],
        ["9 Dec 2023", "10 Dec 2023", "April 1, 2024"],
        ["Nov-2011", "Dec-2011", "April 2012"],
        ["Q4 2020", "2021Q1", "2021-Q2"],
        ["2020-W53", "2021-W01", "2021-W10"],
        ["2024-01-01T12:00+09:00", "2024-01-01T06:00Z", "2024-01-01T02:00-08:00"],
        [date(1999, 1, 2), date(2000, 1, 1), "2001-01-01"],
        pd.period_range("2020-11", periods=3, freq="M"),
        pd.Categorical(["9", "10", "11"]),
        pd.Categorical(["spring", "summer", "fall"], ["spring", "summer", "fall"], ordered=True),
    ],
)
def test_times_sort_from_the_earliest(rising):
    shuffled = pd.Series(rising).iloc[[1, 2, 0]]
    assert pd.factorize(sortable(shuffled, "it"), sort=True)[0].tolist() == [1, 2, 0]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["2024-01-31", "soon", "2024-02-01"], "'soon' in row 2"),
        (["Jan", "Feb"], "'Jan' in row 1"),
        (["01/02/2024", "02/01/2024"], "two ways"),
    ],
)
def test_times_without_one_order_are_refused(texts, message):
    with pytest.raises(InputError, match=message):
        sortable(pd.Series(texts), "it")


@pytest.mark.parametrize("texts", [["Dec-2011", "Nov-2011"], ["1:00:00", "2:00:00"]])
def test_categories_are_known_again_after_they_were_read_as_times(texts):
    schema = encode(pd.DataFrame({"x": pd.Categorical(texts)})).schema
    later = read_table(io.StringIO("\n".join(["x", *texts])))
    assert encode(later, schema).column("x").tolist() == [0, 1]
