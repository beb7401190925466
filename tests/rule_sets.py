"""A small table with every kind of column and awkward names, and random rule sets about it."""

import itertools
import math
from datetime import datetime

import attrs
import pandas as pd
from hypothesis import strategies as st

from rulelearn import Condition, Rule, RuleSet, encode
from rulelearn.rules import EVIDENCE

NOON = datetime(2024, 1, 31, 12)
WORDS = ["O'Brien", "a,b", "x AND y", "né", 'say "hi"\n-- \\']
NAMES = [*WORDS, "1", "ELSE", "a: IF # b"]
ACTIONS = ("ok", "it's bad", "review")
TRAINING = pd.DataFrame(
    {
        "order": WORDS,
        "cost ($)": [0.1, 5, 6, 7, 8],
        "a=b": [True, False, True, False, True],
        "when": [NOON] * 5,
    }
)
SCHEMA = encode(TRAINING).schema
CUTS = [0.1, 5.0]
NUMBERS = [-1e9, 0.1, math.nextafter(0.1, 1), 5.0, math.nextafter(5, 6), None]
MOMENTS = [datetime(2024, 1, 31), NOON, datetime(2024, 1, 31, 12, 0, 1), None]
# A row for every combination of values that the conditions below can tell apart.
EVERY_CASE = pd.DataFrame(
    itertools.product([*WORDS, "new", "", None], NUMBERS, [True, False, None], MOMENTS),
    columns=TRAINING.columns,
)

_COMPARISONS = st.sampled_from(["=", "!=", "<", "<=", ">", ">="])
_EQUALITY = st.sampled_from(["=", "!="])
_plain = st.one_of(
    st.builds(Condition, st.just("order"), _EQUALITY, st.sampled_from(WORDS)),
    st.builds(
        Condition,
        st.just("order"),
        st.sampled_from(["in", "not in"]),
        st.sets(st.sampled_from(WORDS), min_size=1),
    ),
    st.builds(Condition, st.just("cost ($)"), _COMPARISONS, st.sampled_from(CUTS)),
    st.builds(Condition, st.just("a=b"), _EQUALITY, st.booleans()),
    st.builds(Condition, st.just("when"), _COMPARISONS, st.just(NOON)),
    st.builds(Condition, st.sampled_from(SCHEMA.names), st.just("is missing")),
)
conditions = _plain | _plain.map(lambda c: attrs.evolve(c, or_missing=c.op != "is missing"))


def _named(rules, names):
    return [attrs.evolve(rule, name=name) for rule, name in zip(rules, names, strict=False)]


def rule_sets(conditions=conditions, actions=ACTIONS):
    action, certainty = st.sampled_from(actions), st.sampled_from([1, 0.5, 0.1 + 0.2])
    rule = st.builds(Rule, st.lists(conditions, max_size=3), action, certainty, st.booleans())
    return st.builds(
        RuleSet,
        st.builds(_named, st.lists(rule, max_size=7), st.permutations(NAMES + [None] * 8)),
        action,
        st.just(actions),
        st.sampled_from(EVIDENCE),
        st.permutations(actions),
        default_name=st.sampled_from([None, None, "default"]),
    )
