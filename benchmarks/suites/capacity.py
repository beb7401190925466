"""With room to call a tenth of the cases: the sales of a readable model beside boosting's."""

import warnings
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from benchmarks import data
from benchmarks.report import markdown
from benchmarks.runner import Runner
from evaluators import Costs
from evaluators.splits import on_a_fold
from policies import PolicyClassifier
from rulelearn import InputWarning

# The two-class tables of over 3,000 rows in which more than a tenth are of the rarer class.
SETS = (
    "adult", "compas", "hmeq", "icu-mortality", "kr-vs-kp", "magic", "online-shoppers", "phoneme",
    "spambase", "taiwan-default", "telco-churn",
)  # fmt: skip
PEERS = ()
POLICIES = ("auto", "points")
SHARE = 0.1
COSTS = Costs({("sale", "none"): 9, ("none", "sale"): 1})


def fold_counts(name: str, data_dir: Path | None, fold: int) -> list[float]:
    """The places; the sales of boosting and of `auto` without a limit; and for each policy, the
    cases that it calls, its sales, those of `allocate`, and its size.
    """
    X, y = data.table(name, data_dir)
    test, sale = data.folds(y, seeds=[0])[fold], (y == y.value_counts().idxmin()).to_numpy()
    places, labels = int(SHARE * test.sum()), np.where(sale[~test], "sale", "none")

    def allocated(model: PolicyClassifier) -> int:
        return sale[test][model.allocate(X[test], {"sale": places})["prediction"] == "sale"].sum()

    with threadpool_limits(1), on_a_fold(), warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)
        boosting = HistGradientBoostingClassifier(random_state=0).fit(X[~test], sale[~test])
        top = np.argsort(-boosting.decision_function(X[test]), kind="stable")[:places]
        unlimited = PolicyClassifier("auto", COSTS).fit(X[~test], labels)
        counts = [places, sale[test][top].sum(), allocated(unlimited)]
        for policy in POLICIES:
            model = PolicyClassifier(policy, COSTS, max_share={"sale": SHARE}).fit(X[~test], labels)
            called = model.predict(X[test]) == "sale"
            counts += [called.sum(), sale[test][called].sum(), allocated(model), model.size_ / 5]
    return counts


def run(runner: Runner) -> str:
    rows = {}
    for name in runner.chosen(SETS):
        jobs = (delayed(fold_counts)(name, runner.data_dir, fold) for fold in range(5))
        places, boosting, unlimited, *own = np.sum(Parallel(runner.jobs)(jobs), axis=0)
        ratios = np.reshape(own, (-1, 4)) / [places, boosting, boosting, 1]
        rows[name] = [boosting / places, unlimited / boosting, *ratios.ravel()]
    rows["**Mean**"] = list(np.mean(list(rows.values()), axis=0))
    parts = "share", "sales", "allocated", "size"
    header = ["Data", "Boosting's hit rate", "`auto` without a limit, allocated"]
    header += [f"`{policy}` {part}" for policy in POLICIES for part in parts]
    formats = [".0%", ".2f", *[".2f", ".2f", ".2f", ".0f"] * len(POLICIES)]
    return markdown(header, [[name, *map(format, row, formats)] for name, row in rows.items()])
