"""ARFF by Weka's description of it, with dates as Java's SimpleDateFormat reads them."""

from datetime import datetime

import attrs
import pytest

from rulelearn import InputError
from rulelearn.io import reading_of
from rulelearn.io.roles import Roles


def arff(*attributes, rows):
    declared = "".join(f"@attribute {attribute}\n" for attribute in attributes)
    return f"@relation r\n{declared}@data\n{rows}\n"


def test_a_quoted_question_mark_is_a_value(read, values):
    text = arff("a {x,'?'}", "s string", "b {u,?}", rows="'?',\"?\",?\n?,?,u\nx,w,u")
    found = {"a": ["?", None, "x"], "s": ["?", None, "w"], "b": [None, "u", "u"]}
    assert values(read(text)) == found
    later = arff("a {x,'?'}", "s string", "b {u}", rows="?,?,u\n{0 '?'}")
    assert values(read(later, reading=reading_of(read(text))))["a"] == [None, "?"]


def test_escapes(read, values):
    text = arff("s string", rows="\n".join([r"'caf\u00e9'", r"'\101\%\\'", r"'a\tb'", "A", "a"]))
    assert values(read(text))["s"] == ["café", "A%\\", "a\tb", "A", "a"]


def test_declared_values_stay_apart(read, values):
    text = arff("a {Co,Co.,10%off}", rows="Co\nCo.\n10%off")
    assert values(read(text))["a"] == ["Co", "Co.", "10%off"]


def test_tabs_comments_and_weights(read, values):
    rows = "1\t'x y'\tp\n2, 'x y' q, {5}\n3,z,p%a remark\n{0 4}, {0.5}\n"
    frame = read(arff("n numeric {2}", "s {z 'x y'}", "c {p,q} {0.5}", rows=rows))
    assert values(frame) == {
        "n": [1, 2, 3, 4],
        "s": ["x y", "x y", "z", "z"],
        "c": ["p", "q", "p", "p"],
        "case weight": [1, 5, 1, 0.5],
    }
    assert Roles.of(frame).weights == "case weight"


def test_a_date_that_a_sparse_row_leaves_out_is_zero(read):
    assert read(arff("n real", "d date", rows="{0 1}"))["d"][0] == datetime(1970, 1, 1)


@pytest.mark.parametrize(
    ("pattern", "text", "moment"),
    [
        ("dd/MM/yy", "01/02/68", "1968-02-01"),
        ("dd/MM/yy", "01/02/24", "2024-02-01"),
        ("dd/MM/yy", "01/02/1901", "1901-02-01"),
        ("yyyy-MM-dd", "24-1-2", "0024-01-02"),
        ("yyyyMMddHHmmssSSS", "20240131093005007", "2024-01-31 09:30:05.007"),
        ("yyyy-MM-dd HH:mm:ss.SSS", "2024-01-31 09:30:05.7", "2024-01-31 09:30:05.007"),
        ("yyyy-MM-dd'T'HH:mmXXX", "2024-01-31T00:30+01:00", "2024-01-30 23:30"),
        ("EEE, d MMM yyyy kk:mm z", "Wednesday, 31 January 2024 24:30 PST", "2024-01-31 08:30"),
        ("MMMM ''yy 'at' K 'o''clock' a", "Dec '11 at 0 o'clock PM", "2011-12-01 12:00"),
        ("yyyy.DDD G", "2024.366 AD", "2024-12-31"),
        ("YYYY-'W'ww-u", "2024-W02-3", "2024-01-10"),
        ("yyyy-MM F EEE", "2024-02 2 Mon", "2024-02-12"),
        ("h:mm a", "12:05 AM", "1970-01-01 00:05"),
    ],
)
def test_date_patterns(pattern, text, moment, read):
    frame = read(arff(f'd date "{pattern}"', rows=f'"{text}"'))
    assert frame["d"][0] == datetime.fromisoformat(moment)


@pytest.mark.parametrize(
    ("attribute", "row", "message"),
    [
        ("d date yyyy-qq", "2024-01", "line 2: 'qq' means nothing"),
        ("d date yyyy-MM-dd", "2023-02-29", "line 4.*not a date"),
        ("bag relational", "1", "holds a table in each row"),
    ],
)
def test_refusals(attribute, row, message, read):
    with pytest.raises(InputError, match=message):
        read(arff(attribute, rows=row))


def test_a_stored_model_reads_as_it_did(read, values):
    text = arff("d date 'yy ss.SSS'", "s string", rows=r"'68 01.5','\u00e9'")
    stored = attrs.evolve(reading_of(read(text)), revision=1)
    found = {"d": [datetime(2068, 1, 1, 0, 0, 1, 500_000)], "s": ["u00e9"]}
    assert values(read(text, reading=stored)) == found
