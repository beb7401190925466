"""Opening and unpacking, within the size limits."""

import gzip

import pytest

from rulelearn import InputError, read_table
from rulelearn.base import limits
from rulelearn.io import sources


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="absent.csv: No such file"):
        read_table(tmp_path / "absent.csv")


def test_limits(read, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="20,001 columns"):
        read("a," * limits.MAX_COLUMNS + "a\n")
    monkeypatch.setattr(sources, "EXPANSION_GRACE", 2**16)
    with pytest.raises(InputError, match="500 times"):
        read(gzip.compress(b"a,b\n" + b"1,2\n" * 10**6))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    (tmp_path / "big.csv").write_text("a\n" * 99)
    with pytest.raises(InputError, match="more than 100 bytes"):
        read_table(tmp_path / "big.csv")
    with pytest.raises(InputError, match="more than 100 bytes"):
        read(gzip.compress(b"a\n" * 99))
