"""Later files and later chunks are read as the first was."""

import gzip
import io
import json
from datetime import datetime

import cattrs
import pandas as pd
import pytest

from rulelearn import InputError, InputWarning, read_table
from rulelearn.io import Reading, decoding, read_chunks, read_written_chunks, reading_of

FIRST = (
    "id;zip;home_region;paid;share;when\n"
    "a1;01234;North;1.234,5;12%;31/01/2024\na2;90210;NA;2,5;7%;01/02/2024\n"
)


@pytest.fixture(scope="module")
def reading(read):
    return reading_of(read(FIRST).drop(columns="id"))


def test_the_reading_is_plain_data_about_the_remaining_columns(reading):
    stored = json.dumps(cattrs.unstructure(reading))
    assert cattrs.structure(json.loads(stored), Reading) == reading
    assert "a1" not in stored
    assert [column.name for column in reading.restrict(["zip"]).columns] == ["zip"]
    assert reading_of(pd.DataFrame({"a": [1]})) is None


def test_a_retyped_column_loses_its_reading(read):
    assert reading_of(read("a,b\n1,2\n").astype({"a": str})).columns[0].name == "b"


def test_cleaning_is_listed_in_words(reading, read):
    cleaning = reading.cleaning()
    assert "the comma is the decimal mark" in cleaning["paid"]
    assert "divided by 100" in cleaning["share"][-1]
    assert "day first" in cleaning["when"][0]
    assert reading_of(read("a,b\n1,2.5\n")).cleaning() == {}


def test_a_later_file_is_read_alike(reading, read, values):
    later = "ZIP;Home Region;paid;when\n90210;NORTH ;1.234;01/02/2024\n1234;na;7;02/02/2024\n"
    assert values(read(later, reading=reading)) == {
        "zip": ["90210", "01234"],
        "home_region": ["North", "NA"],
        "paid": [1234, 7],
        "when": [datetime(2024, 2, 1), datetime(2024, 2, 2)],
    }


def test_a_later_file_may_be_saved_another_way(reading, read, values):
    later = values(read("paid,share,when\n1.234,0.125,1/13/2024\n", reading=reading))
    assert later == {"paid": [1.234], "share": [0.125], "when": [datetime(2024, 1, 13)]}


def test_a_change_of_scale_is_never_silent(reading, read):
    with pytest.raises(InputError, match="'12' in column 'share' has no % sign"):
        read("share,zip\n12,1\n", reading=reading)
    with pytest.warns(InputWarning, match="'paid' is in %"):
        read("paid,zip\n12%,1\n", reading=reading)


def test_only_known_columns_can_stop_a_later_file(reading, read):
    later = "paid,note,seen\n1,1,01/02/2024\n2,2,\n3,oops,\n"
    assert list(read(later, reading=reading)["note"]) == ["1", "2", "oops"]
    with pytest.raises(InputError, match="line 2: 'oops' in column 'paid'"):
        read("paid,zip\noops,1\n", reading=reading)


def test_markers_and_the_encoding_travel(read, values):
    first = read("a,b\nŁ,-1\nx,5\n".encode("cp1250"), encoding="cp1250", missing=["-1"])
    later = read("a,b\nŁ,-1\n".encode("cp1250"), reading=reading_of(first))
    assert values(later) == {"a": ["Ł"], "b": [None]}


def test_an_identifier_does_not_bloat_the_frame(read):
    frame = read("id\n" + "".join(f"k{n}\n" for n in range(6000)))
    assert len(json.dumps(frame.attrs)) < 500


@pytest.mark.parametrize("rows", [1, 7, 1000])
def test_chunks_equal_the_whole(rows, read, values):
    text = "t\n\nzip,n,note\n" + "".join(f'0{n},{n}.5,"a\nb{n % 3}"\n\n' for n in range(30))
    whole = read(text)
    packed = io.BytesIO(gzip.compress(text.encode()))
    chunks = list(read_chunks(packed, reading=reading_of(whole), rows=rows))
    assert [len(chunk) for chunk in chunks[:-1]] == [rows] * (len(chunks) - 1)
    assert values(pd.concat(chunks)) == values(whole)
    assert list(pd.concat(chunks).index) == list(range(30))


def test_chunks_do_not_read_far_ahead(monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", 2**14)
    file = io.BytesIO(b"a,b\n" + b"x,1\n" * 10**6)
    assert len(next(read_chunks(file, rows=100))) == 100
    assert file.tell() < 2**18


def test_a_chunk_cannot_contradict_an_earlier_one(reading):
    file = io.StringIO("when,zip\n01/02/2024,1\n01/13/2024,1\n")
    with pytest.raises(InputError, match="line 3.*--month-first"):
        list(read_chunks(file, reading=reading, rows=1))


def test_cells_can_be_had_as_written(reading):
    file = io.StringIO('Paid,home_region,x\n"$1,200.50", NORTH,?\n')
    ((frame, written),) = read_written_chunks(file, reading=reading, ignore=["x"])
    assert frame.to_dict("list") == {"paid": [1200.5], "home_region": ["North"]}
    assert written.to_dict("list") == {"Paid": ["$1,200.50"], "home_region": [" NORTH"], "x": ["?"]}


def test_a_saved_model_reads_alike(read, tmp_path):
    from policies import PolicyClassifier

    first = read("zip;paid;y\n" + "01234;1,5;ok\n90210;2.000,5;bad\n" * 10)
    with pytest.warns(UserWarning, match="likely leak"):
        model = PolicyClassifier("hill-climb").fit(first.drop(columns="y"), first["y"])
    model.save(tmp_path / "m.json")
    loaded = PolicyClassifier.load(tmp_path / "m.json")
    later = read_table(io.StringIO("zip;paid\n90210;2.001\n"), reading=loaded.fitted_.reading)
    assert later.to_dict("list") == {"zip": ["90210"], "paid": [2001]}
    assert list(loaded.predict(later)) == ["bad"]
