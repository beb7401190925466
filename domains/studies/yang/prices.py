"""Yang, Figures 4 and 5: cost on Breast and Mushroom as tests get dearer."""

from domains.studies import Study, plots, yang
from rulelearn.base import StrPath

HIGHEST_PRICES = (0, 10, 20, 50, 100, 200)


def run(*, repeats: int = 8, seed: int = 0, data_dir: StrPath | None = None) -> Study:
    trials = (
        yang.trial(
            yang.PROPOSED, name, domain, yang.random_costs(domain, draw, highest=top), draw, missing
        ).assign(highest_price=top)
        for name, domain in yang.data_sets(["Breast", "Mushroom"], data_dir).items()
        for missing in (0.2, 0.6)
        for top in HIGHEST_PRICES
        for draw in yang.seeds(seed, repeats)
    )
    rows = yang.averaged(trials, "highest_price")
    cost = yang.side_by_side(rows, "data", "missing", "highest_price")
    low, high = cost.query("highest_price < 20"), cost.query("highest_price > 20")
    rise = cost.xs(HIGHEST_PRICES[-1], level="highest_price") - cost.xs(0, level="highest_price")
    title = "Cost as test prices rise"
    claims = [
        yang.mostly("at prices below 20, cs-tree wins", low["cs-tree"] < low["cs-bayes"], low),
        yang.mostly("at higher prices, cs-bayes wins", high["cs-bayes"] < high["cs-tree"], high),
        yang.mostly("the cost of cs-bayes rises less", rise["cs-bayes"] < rise["cs-tree"], rise),
    ]
    panels = rows.assign(data=rows["data"] + rows["missing"].map(", {:.0%} hidden".format))
    figures = {"costs": plots.curves(title, panels, "highest_price", "cost")}
    method = yang.method(repeats, seed)
    return Study(title=title, method=method, rows=rows, claims=claims, figures=figures)


if __name__ == "__main__":
    print(run())
