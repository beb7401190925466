import numpy as np
import pandas as pd
import pytest

from rulelearn import Condition, InputError, InputWarning, Rule, RuleSet, encode

CASES = encode(pd.DataFrame({"n": [1, 2, 3, 4, None]}))
RULES = [
    Rule([Condition("n", "<=", 3)], "eat", 0.9),
    Rule([Condition("n", ">", 1)], "avoid", 0.5),
    Rule([Condition("n", ">", 2)], "avoid", 0.5),
]


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ("first-match", ["eat", "eat", "eat", "avoid", "ask"]),
        ("vote", ["eat", "eat", "avoid", "avoid", "ask"]),
        ("veto", ["eat", "avoid", "avoid", "avoid", "ask"]),
    ],
)
def test_evidence_gathering(evidence, expected):
    rules = RuleSet(RULES, "ask", ["eat", "avoid", "ask"], evidence, caution=["avoid"])
    assert [rules.actions[code] for code in rules.predict(CASES)] == expected


def test_a_gap_fails_every_comparison_and_an_unseen_value_equals_nothing():
    schema = encode(pd.DataFrame({"x": ["a", "b"]})).schema
    with pytest.warns(InputWarning, match="never saw: 'c'"):
        cases = encode(pd.DataFrame({"x": ["a", "b", "c", None]}), schema)
    assert Condition("x", "!=", "a").holds(cases).tolist() == [False, True, True, False]
    assert Condition("x", "=", "a").holds(cases).tolist() == [True, False, False, False]
    assert cases.known[:, 0].tolist() == [True, True, True, False]


def test_a_threshold_is_exact():
    cases = encode(pd.DataFrame({"x": [5, np.nextafter(5, 6), None]}))
    assert Condition("x", "<=", 5).holds(cases).tolist() == [True, False, False]


def test_text_in_a_numeric_column_is_refused_by_row():
    with pytest.raises(InputError, match="row 2: 'many' in column 'n' is not a number"):
        encode(pd.DataFrame({"n": ["1", "many"]}), CASES.schema)
