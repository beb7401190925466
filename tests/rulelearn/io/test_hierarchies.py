"""Value hierarchies."""

import io

import pytest

from rulelearn import InputError
from rulelearn.io import read_hierarchies


def test_hierarchies():
    text = "Attribute;Value;Parent\nzip;01;NA\nZip;02;na\nzip;NA;\nzip;03;NA\nsize;1;small\n"
    graphs = read_hierarchies(io.StringIO(text))
    assert set(graphs["zip"].edges) == {("NA", "01"), ("NA", "02"), ("NA", "03")}
    assert list(graphs["size"].edges) == [("small", "1")]
    with pytest.raises(InputError, match="line 7.*circle"):
        read_hierarchies(io.StringIO(text + "size;small;1\n"))
    with pytest.raises(InputError, match="no column 'parent'"):
        read_hierarchies(io.StringIO("attribute,value\na,b\n"))
