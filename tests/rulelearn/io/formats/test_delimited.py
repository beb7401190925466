"""The same table, saved and laid out in the ordinary ways."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from rulelearn import InputError, InputWarning, read_table
from rulelearn.io import decoding

CLEAN = "name,amount,class\nZoë,1.5,ok\nBob,20,bad\nAl,-3,ok\n"
TABLE = {"name": ["Zoë", "Bob", "Al"], "amount": [1.5, 20, -3], "class": ["ok", "bad", "ok"]}
HEADER, BODY = CLEAN.split("\n", 1)


def zipped(**members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return out.getvalue()


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "padded": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace(",ok", ', "ok"'),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "empty rows": f"\n{HEADER}\n\n" + BODY.replace("\n", "\n , ,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in rows": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "leading empty column": "," + CLEAN.replace("\n", "\n,"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Claims, 2024\n\n" + CLEAN,
    "padded title": "Claims,,\n,,\n" + CLEAN,
    "details": "Exported by,Ann\nDate,2024-01-01\n" + CLEAN,
    "group names": "Person,Claim,Claim\n" + CLEAN,
    "comment": "# one, two, three\n" + CLEAN,
    "joined files": CLEAN.replace("Bob", f"{HEADER}\nBob"),
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in [HEADER, "---,---,---", *BODY.split()]
    ),
    "decomposed accent": CLEAN.replace("ë", "e\u0308"),
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped(table=CLEAN),
}


@pytest.mark.parametrize("form", SAME)
def test_an_ordinary_form_reads_as_the_clean_file(form, read, values):
    assert values(read(SAME[form])) == TABLE


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (f"{HEADER}\n,kg,\n{BODY}", "line 2.*units"),
        (CLEAN + "Total,18.5,\n", "line 5.*totals"),
        (CLEAN + "\nSource: the ledger\n", "line 6.*footnote"),
        (CLEAN.encode("cp1252"), "cp1252.*Zoë.*--encoding"),
    ],
)
def test_what_is_passed_over_or_guessed_is_said(content, warning, read, values):
    with pytest.warns(InputWarning, match=warning):
        assert values(read(content)) == TABLE


def test_paths_stdin_and_text_files(tmp_path, monkeypatch, values):
    (tmp_path / "t.CSV").write_bytes(CLEAN.encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAME["gzip"])))
    for source in (tmp_path / "t.CSV", str(tmp_path / "t.CSV"), "-", io.StringIO(CLEAN)):
        assert values(read_table(source)) == TABLE


def test_quoted_text_is_kept(read):
    frame = read('cost ($),a=b\n"a,b","say ""hi"""\n"two\nlines",O\'Brien\n5" nail,x AND y\n')
    assert list(frame["cost ($)"]) == ["a,b", "two\nlines", '5" nail']
    assert list(frame["a=b"]) == ['say "hi"', "O'Brien", "x AND y"]


def test_options_settle_the_layout(read, values):
    assert values(read("1.5,a\n2.5,a\n", header_row=0))["column_1"] == [1.5, 2.5]
    assert values(read("x,y\na,b\nc,d\n", header_row=2)) == {"a": ["c"], "b": ["d"]}
    assert values(read("a:b\n1:2\n", separator=":")) == {"a": [1], "b": [2]}
    assert values(read("a\nŁódź\n".encode("cp1250"), encoding="cp1250")) == {"a": ["Łódź"]}
    assert list(read(CLEAN, ignore=["Amount"])) == ["name", "class"]


def test_short_rows_and_repeated_names_are_said(read, values):
    with pytest.warns(InputWarning, match="line 3: 2 cells"):
        assert values(read('a,b,c\n"1,",2,\n4,5\n'))["c"] == [None, None]
    with pytest.warns(InputWarning, match="two columns are named 'a'"):
        assert list(read("a,a\n1,2\n")) == ["a", "a_2"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("a,b\n", {}, "no rows"),
        ('a,b\n"x\ny",1\nz,2,3\nw,4\nv,5\n', {}, "line 4: 3 cells.*--separator"),
        ('a,b\nx,1\n"y,2\nz,3\n', {}, "line 3: a quote is never closed"),
        ('a,b\n"x,1\n"y,2\nz,3\n', {}, "line 2: a quote is never closed"),
        ("5.1,3.5,setosa\n4.9,3.0,setosa\n", {}, "line 1.*--header-row 0"),
        ("amount\n1,5\n2,5\n", {}, "line 2.*looks like data"),
        (CLEAN, {"ignore": list(TABLE)}, "no column left"),
        ('[{"a": 1}]', {}, "JSON"),
        (bytes(range(32)) * 9, {}, "not text"),
        (SAME["gzip"][:-9], {}, "cut short"),
        (zipped(a="x", b="y"), {}, "'a', 'b'"),
        ("a\nééééé\n".encode() + b"\xff\n", {"encoding": "utf-8"}, "line 3.*utf-8.*--encoding"),
        (CLEAN, {"encoding": "klingon"}, "unknown encoding"),
        (CLEAN, {"sheet": "one"}, "--sheet one.*no meaning"),
        (CLEAN, {"types": {"amout": "numeric"}}, "did you mean amount"),
        (CLEAN, {"types": {"amount": "number"}}, "did you mean numeric"),
        (CLEAN, {"header_row": 9}, "line 9"),
        (CLEAN, {"separator": "::"}, "one ASCII character"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_refusals(content, options, message, read):
    with pytest.raises(InputError, match=message):
        read(content, **options)


@pytest.mark.parametrize("flaw", ["", "\n", '"two\nlines",NA\n'])
def test_a_long_file_keeps_every_digit(flaw, read, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", 2**16)
    x = np.random.default_rng(0).normal(size=14_000)
    rows = [f"t{at % 3},{value!r}\n" for at, value in enumerate(x.tolist())]
    frame = read("tag,x\n" + "".join(rows[:9000]) + flaw + "".join(rows[9000:]))
    assert np.array_equal(frame["x"].dropna(), x)
    assert len(frame) == len(x) + ("NA" in flaw)


def test_a_late_word_in_a_long_file_is_found_with_its_line(read):
    text = pd.DataFrame({"x": np.arange(30_000) + 0.25, "y": "abc"}).to_csv(index=False)
    with pytest.raises(InputError, match="line 30002: 'oops'"):
        read(text + "oops,abc\n")


@pytest.mark.parametrize("length", [7, 8, 9, 16, 24, 39, 40, 41, 200_000])
def test_a_late_long_cell_is_not_cut_short(length, read, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", 2**14)
    cells = ["x"] * 30_000 + ["y" * (length - 2) + "é", "z"]
    assert list(read("n,text\n" + "".join(f"1,{cell}\n" for cell in cells))["text"]) == cells
