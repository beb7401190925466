"""Columns with thousands of distinct values, which are read without a step for each cell."""

import numpy as np
import pytest

from rulelearn import InputError, InputWarning
from rulelearn.io import reading_of
from rulelearn.io.cells import arrays

NUMBERS = np.random.default_rng(0).permutation(5000).tolist()


@pytest.fixture
def column(read):
    return lambda cells, **options: read("k,x\n" + "".join(f"k,{c}\n" for c in cells), **options)


@pytest.mark.parametrize("scale", [1, -7, 0.25, 2**50 + 1])
def test_numbers_with_gaps(scale, column, values):
    numbers = [scale * n for n in NUMBERS]
    frame = column([*numbers, "", "NA", "-99999"], missing=["-99999"])
    assert values(frame)["x"] == [*numbers, None, None, None]
    assert reading_of(frame).columns[1].gaps == ("-99999", "NA")


def test_one_leading_zero_makes_codes(column):
    with pytest.warns(InputWarning, match="'007'.*--type x=numeric"):
        assert list(column([*NUMBERS, "007"])["x"]) == [*map(str, NUMBERS), "007"]


def test_a_stray_word_is_named(column):
    with pytest.raises(InputError, match="line 5002: '12x'"):
        column([*NUMBERS, "12x"])


def test_a_decimal_comma_that_was_asked_for_is_not_overruled(column):
    with pytest.raises(InputError, match="line 5002: '0.5'.*decimal point"):
        column([*NUMBERS, 0.5], decimal=",")


@pytest.mark.parametrize("stem", ["c", "Customer-", "é"])
def test_identifiers_become_sorted_categories(stem, column):
    names = [f"{stem}{n}" for n in NUMBERS]
    found = column([*names, names[0], names[0].upper() + "."])["x"]
    assert list(found) == [*names, names[0], names[0]]
    assert list(found.cat.categories) == sorted(names)


def test_cells_with_equal_digests_stay_apart(monkeypatch):
    monkeypatch.setattr(arrays, "_ODD", np.uint64(1))  # the digest is now the sum of the halves
    cells = np.array([b"aaaaaaaabbbbbbbb", b"bbbbbbbbaaaaaaaa"] * 2, dtype="S16")
    codes, texts = arrays.factorize(cells)
    assert [texts[code].encode() for code in codes] == cells.tolist()
