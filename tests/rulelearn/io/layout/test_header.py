"""Finding the header and naming the columns."""

import pytest


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        (",a,b\n0,x,y\n1,z,w\n", ["column_1", "a", "b"], 2),
        (",b\n0,x\n1,y\n", ["column_1", "b"], 2),
        ("a,b,c,d,class\na,b,c,d,ok\nd,c,b,a,ok\n", [*"abcd", "class"], 2),
        ("a,,c\n1,2,3\n4,5,6\n", ["a", "column_2", "c"], 2),
        ("0,1,2\n5,3,1\n2,2,9\n", ["0", "1", "2"], 2),
        ("full name\nAnn Lee\nBo Ek\n", ["full name"], 2),
        ("a,b\nx,y\n", ["a", "b"], 1),
        ("a,b\nx,1\n\nz,NA\nu,3\n", ["a", "b"], 3),
        ("Report,Q1\nBy,Ann\n\ntest,cost\nx,1\ny,2\n", ["test", "cost"], 2),
        ("a,b\nx,y\n\nz,w\nu,v\n", ["a", "b"], 3),
    ],
)
def test_headers(content, names, rows, read):
    frame = read(content)
    assert (list(frame), len(frame)) == (names, rows)
