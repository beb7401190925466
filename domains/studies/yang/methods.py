"""Yang, Figures 1 and 2: four methods on eight sets, with 40% of the test values hidden."""

from domains.studies import Study, plots, yang
from rulelearn.base import StrPath

POLICIES = ["lazy-bayes", "exacting-bayes", "cs-bayes", "cs-tree"]


def run(*, repeats: int = 15, seed: int = 0, data_dir: StrPath | None = None) -> Study:
    rows = yang.averaged(
        yang.trial(POLICIES, name, domain, yang.random_costs(domain, draw), draw, missing=0.4)
        for name, domain in yang.data_sets(data_dir=data_dir).items()
        for draw in yang.seeds(seed, repeats)
    )
    cost = yang.side_by_side(rows, "data")
    errors = yang.side_by_side(rows, "data", figure="error_cost")
    title = "Four methods with 40% of values hidden"
    least_errors, two = errors.idxmin(axis=1) == "exacting-bayes", cost[["lazy-bayes", "cs-tree"]]
    claims = [
        yang.mostly("cs-bayes is the cheapest", cost.idxmin(axis=1) == "cs-bayes", cost),
        yang.mostly("exacting-bayes is the dearest", cost.idxmax(axis=1) == "exacting-bayes", cost),
        yang.mostly("exacting-bayes has the lowest cost of errors", least_errors, errors),
        yang.mostly("lazy-bayes is cheaper than cs-tree", two["lazy-bayes"] < two["cs-tree"], two),
    ]
    figures = {"costs": plots.cost_bars(title, rows)}
    method = yang.method(repeats, seed)
    return Study(title=title, method=method, rows=rows, claims=claims, figures=figures)


if __name__ == "__main__":
    print(run())
