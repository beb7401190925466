"""A simulated table of telephone troubles, standing in for Provost's private NYNEX data.

A trouble has one cause. A few common causes explain most troubles and move the line-test
readings. A long tail of special cases look like a common cause but, on some equipment or with a
rare result code, go elsewhere. A few labels are noise.
"""

import attrs
import numpy as np
import pandas as pd

from evaluators import Costs
from rulelearn.base.checks import check_whole

PRICES = {"cable": 158, "home": 158, "central-office": 79, "retest": 5, "human": 0}
COSTS = Costs({("*", dispatch): price for dispatch, price in PRICES.items()})

_SPECIAL_SHARE, _SPECIAL_CASES, _NOISE = 0.33, 80, 0.015
_LAYOUT_SEED = 1994  # the special cases are the same in every sample

# Each reading on a healthy line: its median, and the spread of its logarithm.
_HEALTHY = {
    "tip_ground_kohm": (2500, 0.3),
    "ring_ground_kohm": (2500, 0.3),
    "tip_ring_kohm": (2000, 0.3),
    "dc_volts": (1.0, 0.4),
    "ac_volts": (2.0, 0.4),
    "loop_kft": (12, 0.3),
}
_EQUIPMENT = {
    "switch": ("step", "crossbar", "analogue", "digital"),
    "line": ("residential", "business", "coin"),
    "carrier": ("copper", "pair-gain"),
}


@attrs.frozen
class _Cause:
    """A common cause of trouble. `readings` has the medians that differ from a healthy line's."""

    dispatch: str
    share: float
    code: str
    readings: tuple[tuple[str, float], ...] = ()


_COMMON = (
    _Cause("home", 0.20, "short", (("tip_ring_kohm", 8),)),
    _Cause("home", 0.11, "open", (("loop_kft", 14),)),
    _Cause("home", 0.07, "ground", (("tip_ground_kohm", 40),)),
    _Cause("cable", 0.07, "open", (("loop_kft", 2),)),
    _Cause("cable", 0.06, "ground", (("tip_ground_kohm", 40), ("ring_ground_kohm", 40))),
    _Cause("cable", 0.06, "cross", (("dc_volts", 30), ("ring_ground_kohm", 150))),
    _Cause("central-office", 0.08, "no-dial-tone", (("loop_kft", 0.2),)),
    _Cause("retest", 0.06, "busy", (("dc_volts", 48),)),
    _Cause("human", 0.20, "test-ok"),
    _Cause("human", 0.09, "cross", (("ac_volts", 35),)),
)


def simulate_dispatch(rows: int = 1500, *, seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """Simulate telephone troubles, and where each should be sent.

    The simulated table stands in for the private one in Provost (1994), and describes no real
    line. `load("simulated-dispatch")` gives the default sample with the paper's error costs.

    Parameters
    ----------
    rows : int, default 1500
        How many troubles to simulate; at least 1.
    seed : int, default 0
        The random seed; at least 0. The same `rows` and `seed` give the same table.

    Returns
    -------
    X : pandas.DataFrame
        A result code, six line-test readings and three columns of equipment.
    y : pandas.Series
        The right dispatch: `cable`, `home`, `central-office`, `retest` or `human`.

    Examples
    --------
    >>> X, y = simulate_dispatch(200, seed=1)
    >>> X.shape
    (200, 10)
    >>> sorted(set(y))
    ['cable', 'central-office', 'home', 'human', 'retest']
    """
    check_whole("rows", rows, 1)
    check_whole("seed", seed, 0)
    rng = np.random.default_rng(seed)
    causes = rng.choice(len(_COMMON), rows, p=[cause.share for cause in _COMMON])
    table = pd.DataFrame({"result_code": np.array([cause.code for cause in _COMMON])[causes]})
    for name, (healthy, spread) in _HEALTHY.items():
        medians = np.array([dict(cause.readings).get(name, healthy) for cause in _COMMON])
        table[name] = np.round(medians[causes] * rng.lognormal(0, spread, rows), 1)
    for name, kinds in _EQUIPMENT.items():
        table[name] = rng.choice(kinds, rows)
    table["class"] = np.array([cause.dispatch for cause in _COMMON])[causes]

    special = np.flatnonzero(rng.random(rows) < _SPECIAL_SHARE)
    cases = _special_cases()
    zipf = 1 / np.arange(3, len(cases) + 3)
    drawn = cases.iloc[rng.choice(len(cases), len(special), p=zipf / zipf.sum())]
    table.loc[special, cases.columns] = drawn.to_numpy()

    noisy = np.flatnonzero(rng.random(rows) < _NOISE)
    table.loc[noisy, "class"] = rng.permutation(table["class"])[noisy]
    return table.drop(columns="class"), table["class"]


def _special_cases() -> pd.DataFrame:
    """The special cases, commonest first: a rare result code, a kind of switch and a dispatch."""
    rng = np.random.default_rng(_LAYOUT_SEED)
    switches = _EQUIPMENT["switch"]
    codes = [f"rare-{number + 1:02}" for number in range(_SPECIAL_CASES * 3 // 4)]
    pairs = rng.choice(len(codes) * len(switches), _SPECIAL_CASES, replace=False)
    turns = ("home", "cable", "human", "central-office", "home", "human", "cable", "retest")
    rows = [(codes[pair // len(switches)], switches[pair % len(switches)]) for pair in pairs]
    table = pd.DataFrame(rows, columns=["result_code", "switch"])
    return table.assign(**{"class": np.resize(turns, _SPECIAL_CASES)})
