"""Yang, Figures 8 and 9: all tests ordered at once, within a budget of 100."""

from domains.studies import Study, plots, yang
from rulelearn.base import StrPath

SWEPT, RATES = ("Breast", "Mushroom"), (0.2, 0.4, 0.6, 0.8, 1.0)


def run(*, repeats: int = 12, seed: int = 0, data_dir: StrPath | None = None) -> Study:
    rows = yang.averaged(
        yang.trial(yang.PROPOSED, name, domain, yang.random_costs(domain, draw), draw, missing, 100)
        for name, domain in yang.data_sets(data_dir=data_dir).items()
        for missing in (RATES if name in SWEPT else RATES[:1])
        for draw in yang.seeds(seed, repeats)
    )
    at_20, swept = rows[rows["missing"] == 0.2], rows[rows["data"].isin(SWEPT)]
    cost, sweep = yang.side_by_side(at_20, "data"), yang.side_by_side(swept, "data", "missing")
    rise = sweep.xs(0.8, level="missing") - sweep.xs(0.2, level="missing")
    title = "One batch of tests, with a budget of 100"
    claims = [
        yang.mostly("at 20% hidden, cs-bayes wins", cost["cs-bayes"] < cost["cs-tree"], cost),
        yang.mostly("it wins at other rates too", sweep["cs-bayes"] < sweep["cs-tree"], sweep),
        yang.mostly(
            "its cost rises less from 20% to 80% hidden", rise["cs-bayes"] < rise["cs-tree"], rise
        ),
    ]
    figures = {
        "costs": plots.cost_bars(f"{title}: 20% hidden", at_20),
        "rates": plots.curves(title, swept, "missing", "cost"),
    }
    method = yang.method(repeats, seed)
    return Study(title=title, method=method, rows=rows, claims=claims, figures=figures)


if __name__ == "__main__":
    print(run())
