"""Small tables whose right answers can be worked by hand."""

import attrs
import pandas as pd

from evaluators import Costs
from policies import Flowchart, Icet, Limits, TrainingRows
from policies.registry import POLICIES

ERRORS = {("bad", "ok"): 10, ("ok", "bad"): 1}
COSTS = Costs(ERRORS)

# The policies that search longest, cut short.
SHORTENED = {
    "hill-climb": attrs.evolve(POLICIES["hill-climb"], stop=Limits(rounds=2)),
    "widen-beam": attrs.evolve(POLICIES["widen-beam"], stop=Limits(rounds=2)),
    "flowchart": Flowchart(critic=TrainingRows()),
    "icet": Icet(population=6, generations=2),
}


def table_p(ok="ok", bad="bad"):
    """A constant column, 8 ok and 2 bad."""
    return pd.DataFrame({"x": ["same"] * 10}), pd.Series([ok] * 8 + [bad] * 2, name="y")


def table_s():
    """x = a is ok and x = b is bad, ten rows each."""
    X = pd.DataFrame({"x": ["a"] * 10 + ["b"] * 10})
    return X, pd.Series(["ok"] * 10 + ["bad"] * 10, name="y")
