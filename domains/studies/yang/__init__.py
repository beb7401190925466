"""The studies of Yang et al. (2006), and the steps that they share (section 6).

`SETS` maps the paper's names for its data sets to ours. `PROPOSED` lists the paper's two
policies, and `RIVALS` the four earlier trees that it compares them with.
"""

from collections.abc import Iterable, Sequence

import attrs
import numpy as np
import pandas as pd

from domains import Domain, load
from domains.studies import Claim, means
from evaluators import Costs, Policy, compare
from policies import Icet
from policies.registry import resolve
from rulelearn import InputError
from rulelearn.base import StrPath, listing, progress
from rulelearn.base.checks import check_whole

SETS = {
    "Ecoli": "ecoli-two-class",
    "Breast": "breast-cancer-wisconsin",
    "Heart": "heart-cleveland",
    "Thyroid": "hypothyroid",
    "Australia": "credit-approval",
    "Cars": "car-two-class",
    "Voting": "vote",
    "Mushroom": "mushroom",
}
PROPOSED = ["cs-bayes", "cs-tree"]
RIVALS = ["eg2", "cs-id3", "idx", "icet"]


def data_sets(names: Iterable[str] = SETS, data_dir: StrPath | None = None) -> dict[str, Domain]:
    """Load data sets by the paper's names for them.

    Parameters
    ----------
    names : iterable of str, default all eight
        Any of `Ecoli`, `Breast`, `Heart`, `Thyroid`, `Australia`, `Cars`, `Voting` and `Mushroom`.
    data_dir : str or path, optional
        A folder with your own copies, as for `load`.

    Returns
    -------
    dict of str to Domain
        The sets, in the order given. Each has two classes.

    Examples
    --------
    >>> data_sets(["Heart"])["Heart"].name
    'heart-cleveland'
    """
    if unknown := [name for name in names if name not in SETS]:
        raise InputError(f"Yang has no set {unknown[0]!r}; choose from {listing(SETS)}")
    return {name: load(SETS[name], data_dir=data_dir) for name in names}


def random_costs(
    domain: Domain, seed: int, *, highest: float = 100, false_negative: float = 400
) -> Costs:
    """Draw a random price for each test, and set the two error costs.

    The rarer class is the positive one. A false positive costs 400.

    Parameters
    ----------
    domain : Domain
        A data set with two classes. Its own costs are not used.
    seed : int
        The random seed for the prices.
    highest : float, default 100
        Prices are uniform from 0 to this, rounded to the cent.
    false_negative : float, default 400
        The cost of missing the rarer class.

    Returns
    -------
    evaluators.Costs
        The two error costs, and a price for every column.

    Examples
    --------
    >>> costs = random_costs(load("vote"), 0, highest=20)
    >>> len(costs.tests), all(price.cost <= 20 for price in costs.tests)
    (16, True)
    """
    counts = domain.y.value_counts()
    if len(counts) != 2:
        raise InputError(f"{domain.name} has {len(counts)} classes, but this study needs two")
    negative, positive = counts.index
    prices = np.random.default_rng([seed, 2]).uniform(0, highest, domain.X.shape[1]).round(2)
    errors = {(negative, positive): 400, (positive, negative): false_negative}
    return Costs(errors, tests=dict(zip(domain.X, prices, strict=True)))


def seeds(seed: int, repeats: int) -> list[int]:
    """Derive a seed for each repeat of a study.

    Parameters
    ----------
    seed : int
        The study's seed; at least 0.
    repeats : int
        How many seeds to give; at least 1.

    Returns
    -------
    list of int
        The seeds. Asking for more leaves the earlier ones unchanged.

    Examples
    --------
    >>> seeds(0, 2)
    [2968811710, 3677149159]
    """
    check_whole("seed", seed, 0)
    check_whole("repeats", repeats, 1)
    return np.random.SeedSequence(seed).generate_state(repeats).tolist()


def trial(
    policies: Sequence[str],
    name: str,
    domain: Domain,
    costs: Costs,
    seed: int,
    missing: float,
    budget: float | None = None,
) -> pd.DataFrame:
    """Compare policies in one three-fold cross-validation, with some values hidden.

    Parameters
    ----------
    policies : sequence of str
        The names of built-in policies.
    name : str
        What to call the data set in the results.
    domain : Domain
        The data. Its own costs are not used.
    costs : evaluators.Costs
        The error costs and test prices.
    seed : int
        The random seed for the folds, the hidden values and the policies.
    missing : float
        The fraction of the held-out rows' priced values that are hidden, and must be bought.
    budget : float, optional
        The most to spend on a case. With it, tests are ordered in one batch; without, one by one.

    Returns
    -------
    pandas.DataFrame
        A row for each policy: its name as `setting`, its mean `accuracy`, `error_cost`,
        `test_cost` and `cost` per case, `name` as `data`, and `missing`.

    Examples
    --------
    >>> votes = load("vote")
    >>> rows = trial(["lazy-bayes"], "Voting", votes, random_costs(votes, 0), 0, missing=0.4)
    >>> rows[["setting", "data", "missing", "test_cost"]]
          setting    data  missing  test_cost
    0  lazy-bayes  Voting      0.4        0.0
    """
    progress.report(f"{name}, {missing:.0%} hidden")
    with progress.listening(None):
        comparison = compare(
            {name: _as_published(name) for name in policies},
            domain.X, domain.y, costs, folds=3, repeats=1, random_state=seed,
            hide=missing, budget=budget, batch=budget is not None,
        )  # fmt: skip
    rows = means(comparison)[["accuracy", "error_cost", "test_cost", "cost"]].reset_index()
    return rows.assign(data=name, missing=missing)


def _as_published(name: str) -> Policy:
    policy = resolve(name)
    return attrs.evolve(policy, constant=False) if isinstance(policy, Icet) else policy


def averaged(trials: Iterable[pd.DataFrame], *also: str) -> pd.DataFrame:
    """Average the repeats of each trial.

    Parameters
    ----------
    trials : iterable of pandas.DataFrame
        Results of `trial`.
    *also : str
        Columns that you added to tell trials apart, besides `data`, `missing` and `setting`.

    Returns
    -------
    pandas.DataFrame
        A row for each combination of those columns, with the means of the others, and the
        standard error of `cost` as `cost_se`.

    Examples
    --------
    >>> first = pd.DataFrame({"data": ["Heart"], "missing": 0.2, "setting": "idx", "cost": 30.0})
    >>> averaged([first, first.assign(cost=34.0)])
        data  missing setting  cost  cost_se
    0  Heart      0.2     idx  32.0      2.0
    """
    groups = pd.concat(trials).groupby(["data", "missing", *also, "setting"], sort=False)
    return groups.mean().assign(cost_se=groups["cost"].sem()).reset_index()


def side_by_side(rows: pd.DataFrame, *index: str, figure: str = "cost") -> pd.DataFrame:
    """Lay out one measure with a column for each setting.

    Parameters
    ----------
    rows : pandas.DataFrame
        Results with a column `setting`, as from `averaged`.
    *index : str
        The columns whose values label the rows of the result.
    figure : str, default "cost"
        The column to lay out. Rows that fall in the same cell are averaged.

    Returns
    -------
    pandas.DataFrame
        The measure by `index` and setting, each in order of first appearance.

    Examples
    --------
    >>> rows = pd.DataFrame({"data": "Heart", "setting": ["idx", "eg2"], "cost": [30.0, 34.0]})
    >>> side_by_side(rows, "data").loc["Heart"].to_dict()
    {'idx': 30.0, 'eg2': 34.0}
    """
    return rows.pivot_table(figure, list(index), "setting", sort=False)


def mostly(text: str, holds: pd.Series, costs: pd.DataFrame, *, share: float = 0.51) -> Claim:
    """Make a claim that holds if it is true in enough cases, such as on most data sets.

    Parameters
    ----------
    text : str
        The statement, with no full stop.
    holds : pandas.Series of bool
        Whether it is true in each case.
    costs : pandas.DataFrame
        The figures to quote where it is not, with the same index as `holds`. A float in the index
        is shown as the share of values hidden.
    share : float, default 0.51
        The least fraction of the cases in which it must be true.

    Returns
    -------
    Claim
        Its evidence counts the true cases, and quotes up to three exceptions.

    Examples
    --------
    >>> cost = pd.DataFrame({"idx": [1, 2, 5], "eg2": [2, 3, 4]}, ["Ecoli", "Heart", "Cars"])
    >>> print(mostly("idx is cheaper", cost["idx"] < cost["eg2"], cost))
    Holds: idx is cheaper. True in 2 of 3; not at Cars (idx 5.0, eg2 4.0).
    """
    evidence = f"True in {holds.sum()} of {len(holds)}"
    for number, (place, row) in enumerate(costs[~holds].head(3).iterrows()):
        figures = ", ".join(f"{name} {cost:.1f}" for name, cost in row.items())
        parts = place if isinstance(place, tuple) else [place]
        where = ", ".join(f"{p:.0%} hidden" if isinstance(p, float) else str(p) for p in parts)
        evidence += f"; {'nor' if number else 'not'} at {where} ({figures})"
    return Claim(text, holds.mean() >= share, evidence)


def against_rivals(rows: pd.DataFrame) -> list[Claim]:
    """Test whether each of the paper's two policies is cheaper than all four earlier trees.

    Parameters
    ----------
    rows : pandas.DataFrame
        Results from `averaged`, for every policy in `PROPOSED` and `RIVALS`.

    Returns
    -------
    list of Claim
        One for each policy in `PROPOSED`. It holds if it is true for most pairs of a data set and
        a share of hidden values.

    Examples
    --------
    >>> rows = pd.DataFrame({"setting": PROPOSED + RIVALS, "cost": [20, 35, 30, 40, 40, 40]})
    >>> [claim.holds for claim in against_rivals(rows.assign(data="Heart", missing=0.2))]
    [True, False]
    """
    cost = side_by_side(rows, "data", "missing")
    best = cost["best rival"] = cost[RIVALS].min(axis=1)
    text = "is cheaper than all four earlier trees"
    return [mostly(f"{p} {text}", cost[p] < best, cost[[p, "best rival"]]) for p in PROPOSED]


def method(repeats: int, seed: int, costs: str = "Both errors cost 400") -> str:
    """Describe how a study with random test prices was measured.

    Parameters
    ----------
    repeats : int
        The number of cross-validations.
    seed : int
        The study's seed.
    costs : str, default "Both errors cost 400"
        A sentence on the error costs, with no full stop.

    Returns
    -------
    str
        The text for a study's `method`.

    Examples
    --------
    >>> method(5, 0).split(". ")[0]
    'Mean cost per held-out case over 5 three-fold cross-validations with seed 0'
    """
    return (
        f"Mean cost per held-out case over {repeats} three-fold cross-validations with seed {seed}."
        f" {costs}. Each repeat draws new folds, hidden values and test prices (0 to 100 unless "
        "stated), the same for all policies. The paper gives these results only as plots."
    )
