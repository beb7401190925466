"""What do a rule list's printed probabilities lose on gaps, against those from its patterns?

Run `python -m benchmarks.gap_chances`. `auto` is fitted on every other row of a table, and scored
on the rest with a share of the cells blanked at random.
"""

import warnings

import numpy as np
import pandas as pd

from domains import load
from policies import PolicyClassifier
from policies.model.inputs import as_cases
from rulelearn import InputWarning

TABLES = (
    *("breast-cancer-wisconsin", "credit-approval", "heart-cleveland"),
    *("hypothyroid", "mushroom", "vote"),
)
BLANKED = (0, 0.05, 0.2)


def brier_scores(table: str) -> dict[tuple[str, str], float]:
    data = load(table)
    fitted = PolicyClassifier("auto", data.costs).fit(data.X[::2], data.y[::2]).fitted_
    X, rules, scores = data.X[1::2], fitted.rules(), {}
    truth = np.array(data.y[1::2])[:, None] == np.array(fitted.classes, dtype=object)
    for share in BLANKED:
        cases = as_cases(fitted, X.mask(np.random.default_rng(0).random(X.shape) < share))
        ways = {"printed": rules.shares()[rules.decide(cases)], "patterns": rules.proba(cases)}
        for way, proba in ways.items():
            scores[f"{share:.0%} blanked", way] = ((proba - truth) ** 2).sum(axis=1).mean()
    return scores


if __name__ == "__main__":
    warnings.simplefilter("ignore", InputWarning)
    print(pd.DataFrame({table: brier_scores(table) for table in TABLES}).T.round(3).to_string())
