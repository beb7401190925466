"""Numbers in cells, and numbers that a person types."""

import math

import numpy as np
import pytest
from hypothesis import given, strategies as st

from rulelearn import InputError
from rulelearn.io.cells.numbers import parse_number, parse_numbers, plain_numbers, typed_number


@given(
    st.lists(
        st.sampled_from(["(3)", "5 m2", "$ -", "9" * 19])
        | st.text("0123456789.,-%$e", max_size=9)
        | st.floats().map(repr)
    )
)
def test_numbers_by_shape_equal_numbers_one_by_one(texts):
    expected = np.array([parse_number(text)[:2] for text in texts]).reshape(-1, 2)
    assert np.array_equal(parse_numbers(texts)[0], expected, equal_nan=True)


@given(st.integers(-(10**12), 10**12))
def test_money_reads_back_under_either_mark(cents):
    text = f"{cents / 100:,.2f}"
    assert parse_number(f"${text}").point == cents / 100
    assert parse_number(text.translate(str.maketrans(".,", ",.")) + " €").comma == cents / 100


@given(st.lists(st.integers(0, 10**15).map(str) | st.floats(-1e30, 1e30).map(repr), min_size=1))
def test_bytes_give_the_numbers_that_python_does(texts):
    width = 8 * (max(map(len, texts)) // 8 + 1)
    assert plain_numbers(np.array(texts, f"S{width}")).tolist() == list(map(float, texts))


@pytest.mark.parametrize("text", ["1-2", "e", "1e999", "1,5", "nan", "-", "1.2.3"])
def test_bytes_that_are_no_plain_number(text):
    assert plain_numbers(np.array(["1", text], "S8")) is None


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1.234", {}, (1.234, "")),
        ("1.234", {"decimal": ","}, (1234, "")),
        ("0,5", {"decimal": "."}, (0.5, "")),
        ("$1,234", {}, (1234, "$")),
        ("1.234,5 €", {}, (1234.5, "€")),
        ("12,5 %", {}, (0.125, "%")),
        ("1,000", {"within": (0, 1)}, (1, "")),
        ("0." + "0" * 99 + "1", {}, (1e-100, "")),
    ],
)
def test_a_typed_number(text, options, expected):
    assert typed_number(text, **options) == expected


@pytest.mark.parametrize("text", ["", "many", "inf", "nan", "1e999", "1.2.3"])
def test_what_is_no_typed_number(text):
    assert math.isnan(typed_number(text)[0])


@pytest.mark.parametrize("text", ["1,234", "1.234 €"])
def test_an_ambiguous_typed_number_is_refused(text):
    with pytest.raises(InputError, match="could be 1.234 or 1234"):
        typed_number(text)
