"""A learned scorecard does what its printed lines say."""

import re

import numpy as np
import pytest

from policies import PolicyClassifier
from tests.properties.models import costs, table


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_whole_points_decide_and_the_largest_are_the_reasons(seed):
    model = PolicyClassifier("points", costs("points")).fit(*table(seed))
    X, text = table(seed + 10, rows=400)[0], model.to_text()
    assert "\nMore points lead to bad.\n" in text
    lines = re.findall(r"^([+-]\d+) +(.*?)  # line", text, re.MULTILINE)
    cutoff = int(re.search(r"Total (-?\d+) or more: bad", text)[1])
    holds = [model.with_rules(f"IF {test} THEN bad\nELSE ok").apply(X) == 1 for _, test in lines]
    points = np.transpose(holds) * [int(worth) for worth, _ in lines]
    found = model.explain(X)
    assert cutoff in points.sum(axis=1)
    assert list(found["prediction"] == "bad") == list(points.sum(axis=1) >= cutoff)
    for row in np.flatnonzero(points.max(axis=1) > 0):
        named = [int(n) for n in re.findall(r"\(([+-]\d+)[,)]", found["reason"][row])]
        assert named == sorted(points[row][points[row] > 0], reverse=True)[:4]
