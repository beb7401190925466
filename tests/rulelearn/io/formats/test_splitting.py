"""Cells and line numbers, against the csv module's."""

import csv
import io

import numpy as np
from hypothesis import given, strategies as st

from rulelearn.io.formats.splitting import split_columns, split_rows

tables = st.lists(st.lists(st.text('aé,;"\n\t ', max_size=4), min_size=1, max_size=3), min_size=1)


def written(rows, separator):
    csv.writer(out := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


@given(tables, st.sampled_from(",;\t"))
def test_rows_of_any_length(rows, separator):
    text = written(rows, separator)
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    found = split_rows(text.encode(), separator, 1, padded=False)
    assert [(r.cells, r.last_line) for r in found] == [(row, reader.line_num) for row in reader]


@given(tables)
def test_columns_only_for_one_full_row_to_a_line(rows):
    text = written(rows, ";")
    columns = split_columns(text.encode(), ";", ["O", "O"], trailing=False)
    if any(len(row) != 2 for row in rows) or text.count("\n") > len(rows):
        assert columns is None
    elif '; "' not in text:
        assert np.transpose(columns).tolist() == rows
