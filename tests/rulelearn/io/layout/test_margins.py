"""Rows that are not cases."""

import pytest

from rulelearn import InputWarning


def test_rows_that_only_resemble_units_or_totals_are_kept(read):
    assert len(read("size,code\nm,a\n2,a\n3,b\n", types={"size": "categorical"})) == 3
    assert len(read("loss,paid\ntotal,5\npartial,1\ntotal,6\n")) == 3
    with pytest.warns(InputWarning, match="not their sum"):
        assert len(read("loss,paid\nnone,5\npartial,1\ntotal,9\n")) == 3
