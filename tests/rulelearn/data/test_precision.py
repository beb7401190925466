"""Values that float64 cannot tell apart get a message that names the column."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from evaluators import Costs
from policies import PolicyClassifier
from rulelearn import InputError, InputWarning, encode
from tests.properties.models import ERRORS, KINDS, kinds

STEPS = np.arange(200)
LARGEST = np.finfo(float).max
MERGED = {
    "int64": 10**17 + STEPS,
    "negative": -(10**17) - STEPS,
    "uint64": np.uint64(2**64 - 1) - STEPS.astype("uint64"),
    "with gaps": pd.array([None, *(10**17 + STEPS[1:])], dtype="Int64"),
    "python": [10**30 + step for step in range(200)],
    "overflowing": pd.Series([10**400 * step for step in range(200)], dtype=object),
    "decimal": [1 + Decimal(step) / 10**22 for step in range(200)],
    "nanoseconds": pd.Timestamp("2024-01-01") + pd.to_timedelta(STEPS, "ns"),
    "long durations": pd.to_timedelta(2 * 10**17 + STEPS, "ns"),
    "after 9999": np.datetime64("12000-01-01", "s") + STEPS,
}
DISTINCT = {
    "long": 10**17 + 1000 * STEPS,
    "huge": (STEPS - 100) / 100 * LARGEST,
    "the ends": np.where(STEPS < 100, -LARGEST, LARGEST),
    "tiny": STEPS * 5e-324,
    "last date": np.where(STEPS < 100, "2024-01-01", "9999-12-31T23:59:59.999999").astype("M8[us]"),
}


@pytest.mark.parametrize("name", MERGED)
def test_values_that_merge_are_refused(name):
    X = pd.DataFrame({"a": MERGED[name]})
    with pytest.raises(InputError, match="column 'a'"):
        encode(X)
    assert encode(X, ignore=["a"]).schema.ignored == ("a",)


@pytest.mark.parametrize(
    ("values", "message"),
    [([10**17, 10**17 + 1], "cannot be told apart"), ([np.inf], "infinite in 1 of 201 rows")],
)
def test_a_few_such_values_get_a_warning(values, message):
    with pytest.warns(InputWarning, match=f"column 'a' .*{message}"):
        encode(pd.DataFrame({"a": [*STEPS, *values]}))


@pytest.mark.parametrize("kind", kinds("eg2"))
@pytest.mark.parametrize("name", DISTINCT)
def test_extremes_that_stay_apart_are_learned(name, kind, tmp_path):
    X, y = pd.DataFrame({"age": DISTINCT[name]}), np.where(STEPS < 100, "ok", "bad")

    given = Costs(ERRORS, tests={"age": 0.1})
    PolicyClassifier(KINDS[kind], given, random_state=0).fit(X, y).save(tmp_path / "model.json")
    assert (PolicyClassifier.load(tmp_path / "model.json").predict(X) == y).mean() > 0.95
