"""Text from bytes."""

import io

import pytest

from rulelearn import InputError, InputWarning
from rulelearn.io import decoding, read_chunks, sources
from rulelearn.io.options import Options


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", ["Москва", "Новосибирск", "Екатеринбург", "Казань"]),
        ("cp932", ["東京のお客さま", "大阪のおみせ", "さっぽろ", "ふくおか"]),
    ],
)
def test_other_scripts_are_recognised(encoding, words, read):
    with pytest.warns(InputWarning, match="not UTF-8"):
        assert list(read("\n".join(["city", *words]).encode(encoding))["city"]) == words


def test_an_encoding_may_show_late(read, monkeypatch):
    monkeypatch.setattr(sources, "_HEAD", 64)
    monkeypatch.setattr(decoding, "PIECE_BYTES", 64)
    with pytest.warns(InputWarning, match="cp1252"):
        assert read(("a,b\n" + "x,1\n" * 200 + "né,2\n").encode("cp1252"))["a"].iloc[-1] == "né"


@pytest.mark.parametrize("word", ["José", "café", "Zoë", "Müller", "£5", "5€", "Málaga", "25°C"])
@pytest.mark.parametrize("form", ["a\n{}\n", "name,n\n{},1\nBob,2\n"])
def test_one_accent_or_currency_sign_is_western(form, word, read):
    text = form.format(f"x {word}")
    with pytest.warns(InputWarning, match="cp1252"):
        assert read(text.encode("cp1252")).iloc[0, 0] == f"x {word}"


def test_a_byte_order_mark_outranks_the_option(read):
    assert list(read("né\nx\n".encode("utf-8-sig"), encoding="cp1252")) == ["né"]


def test_a_stray_zero_byte_says_nothing_of_the_encoding(read, values):
    assert values(read(b"a,b\nx\0y,1\n")) == {"a": ["xy"], "b": [1]}


def test_a_late_byte_that_the_encoding_lacks_is_named(monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", 2**12)
    data = ("a\n" + "né\n" * 40_000).encode() + b"n\xe9\n"
    with pytest.raises(InputError, match="line 40002: the text is not valid utf-8.*--encoding"):
        list(read_chunks(io.BytesIO(data), rows=1000))


@pytest.mark.parametrize("end", ["\r\n", "\r"])
@pytest.mark.parametrize("size", range(1, 8))
def test_a_line_end_cut_between_pieces_is_one(end, size, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", size)
    with sources.opened(io.BytesIO(f"ab{end}c{end}{end}d{end}".encode())) as source:
        assert decoding.read_text(source, Options()) == "ab\nc\n\nd\n"
