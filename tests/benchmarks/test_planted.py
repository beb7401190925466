import pandas as pd
import pytest

from benchmarks.planted import planted


def test_labels_are_the_rules_with_five_percent_flipped():
    X, y, rules = planted(20_000, attributes=8)
    query = " or ".join(" and ".join(f"{a} == '{v}'" for a, v in rule) for rule in rules)
    assert (X.eval(query) != (y == "yes")).mean() == pytest.approx(0.05, abs=0.005)
    assert len(set(rules)) == 10
    assert all(len(dict(rule)) == 3 for rule in rules)
    assert all(isinstance(dtype, pd.CategoricalDtype) for dtype in [*X.dtypes, y.dtype])


def test_the_seed_fixes_the_table_and_the_length_leaves_the_rules_alone():
    X, y, rules = planted(50)
    again = planted(50)
    assert X.equals(again[0])
    assert y.equals(again[1])
    assert planted(80)[2] == rules != planted(50, seed=1)[2]
