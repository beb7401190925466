"""Random small tables, and rules on them, with a row-by-row oracle that shares no code with us."""

import operator

import attrs
import numpy as np
import pandas as pd
from hypothesis import strategies as st

from rulelearn import Condition, Rule

_COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda value, members: value in members,
    "not in": lambda value, members: value not in members,
}


def holds(condition, row):
    value = row[condition.attribute]
    if condition.op == "is missing" or pd.isna(value):
        return (condition.op == "is missing" or condition.or_missing) and pd.isna(value)
    value = str(value).lower() if isinstance(value, bool) else value
    return _COMPARE[condition.op](value, condition.value)


def covered(conditions, X):
    return np.array([all(holds(c, row) for c in conditions) for row in X.to_dict("records")])


@st.composite
def tables(draw, most=150):
    """Text, boolean and numeric columns with gaps, and two or three classes that follow them."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = draw(st.integers(12, most))
    X = pd.DataFrame(
        {
            "hue": rng.choice(["red", "pink", "blue", "teal"], rows),
            "size": rng.integers(4, size=rows) / 2,
            "wet": pd.array(rng.random(rows) < 0.5, dtype="boolean"),
        }
    )
    signal = X["hue"].isin(["red", "pink"]).to_numpy(int) + (X["size"] > 0.5).to_numpy(int)
    noisy = np.where(rng.random(rows) < 0.2, rng.integers(3, size=rows), signal)
    y = pd.Series(np.array(["p", "q", "r"])[noisy % draw(st.integers(2, 3))])
    gaps = rng.random(X.shape) < 0.1
    gaps[0] = False
    return X.mask(gaps), y


_plain = st.one_of(
    st.builds(
        Condition, st.just("hue"), st.sampled_from(["=", "!="]), st.sampled_from(["red", "x"])
    ),
    st.builds(
        Condition, st.just("hue"), st.sampled_from(["in", "not in"]), st.just(("blue", "red"))
    ),
    st.builds(
        Condition,
        st.just("size"),
        st.sampled_from(["=", "!=", "<=", "<", ">", ">="]),
        st.sampled_from([0.5, 0.75, 1.0]),
    ),
    st.builds(Condition, st.just("wet"), st.just("="), st.booleans()),
    st.builds(Condition, st.sampled_from(["hue", "size", "wet"]), st.just("is missing")),
)
conditions = _plain | _plain.map(lambda c: attrs.evolve(c, or_missing=c.op != "is missing"))


def rules(actions):
    one = st.builds(
        Rule,
        st.lists(conditions, min_size=1, max_size=2),
        st.sampled_from(actions),
        st.sampled_from([0.3, 0.5, 0.6, 0.9]),
        st.sampled_from([False] * 7 + [True]),
    )
    return st.lists(one, min_size=3, max_size=12)
