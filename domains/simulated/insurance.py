"""A simulated table of insurance customers, standing in for Yang's private one.

Only the first four attribute names, the ten prices and the two error costs are the paper's
(Table 4 and section 6.3). Whether a customer leaves is drawn from a logistic model of our own.
"""

import numpy as np
import pandas as pd

from evaluators import Costs
from rulelearn.base.checks import check_whole

PRICES = {
    "age": 16,
    "sex": 7,
    "income": 23,
    "cars": 17,
    "years_insured": 11,
    "premium_rise": 28,
    "rival_quote": 31,
    "region": 5,
    "payment": 9,
    "claim_refused": 14,
}
"""The ten test prices of Yang's Table 4, by simulated attribute."""
COSTS = Costs({("leave", "stay"): 400, ("stay", "leave"): 200}, tests=PRICES)


def simulate_insurance(rows: int = 950, *, seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """Simulate insurance customers, and whether each will stay or leave.

    The simulated table stands in for the private one in Yang et al. (2006), and describes no real
    customer. `load("simulated-insurance")` gives the default sample with the paper's costs.

    Parameters
    ----------
    rows : int, default 950
        How many customers to simulate; at least 1.
    seed : int, default 0
        The random seed; at least 0. The same `rows` and `seed` give the same table.

    Returns
    -------
    X : pandas.DataFrame
        Ten attributes, of which `sex` and `region` have no bearing on the label.
    y : pandas.Series
        `stay` or `leave`.

    Examples
    --------
    >>> X, y = simulate_insurance(200, seed=1)
    >>> list(X.columns[:4]), sorted(set(y))
    (['age', 'sex', 'income', 'cars'], ['leave', 'stay'])
    """
    check_whole("rows", rows, 1)
    check_whole("seed", seed, 0)
    rng = np.random.default_rng(seed)
    age = rng.integers(18, 80, rows)
    income = np.round(rng.lognormal(10.4 + age / 120, 0.4), -3)
    rise = np.round(rng.normal(5, 6, rows), 1)
    table = pd.DataFrame(
        {
            "age": age,
            "sex": rng.choice(["female", "male"], rows),
            "income": income,
            "cars": 1 + rng.binomial(2, income / (income + 120_000)),
            "years_insured": rng.binomial(age - 18, rng.beta(2, 5, rows)),
            "premium_rise": rise,
            "rival_quote": np.where(rng.random(rows) < 0.2 + rise / 50, "yes", "no"),
            "region": rng.choice(["east", "north", "west"], rows),
            "payment": rng.choice(["automatic", "by-hand"], rows),
            "claim_refused": rng.choice(["no", "yes"], rows, p=[0.85, 0.15]),
        }
    )
    log_odds = (
        -1.5
        + 0.14 * rise
        + 2.5 * (table["rival_quote"] == "yes")
        + 2.5 * (table["claim_refused"] == "yes")
        + 1.3 * (table["payment"] == "by-hand")
        + 1.0 * (age < 30)
        - 0.15 * table["years_insured"]
        - 0.9 * (table["cars"] - 1)
    )
    leaves = rng.logistic(size=rows) < log_odds
    return table, pd.Series(np.where(leaves, "leave", "stay"), name="class")
