"""Yang, Figure 6: his two methods against EG2, CS-ID3, IDX and ICET, on eight sets."""

from functools import partial

from domains.studies import Study, plots, yang
from rulelearn.base import StrPath

RATES = (0.2, 0.5, 0.8)


def run(*, repeats: int = 1, seed: int = 0, data_dir: StrPath | None = None) -> Study:
    policies, costs = yang.PROPOSED + yang.RIVALS, partial(yang.random_costs, false_negative=200)
    rows = yang.averaged(
        yang.trial(policies, name, domain, costs(domain, draw), draw, missing)
        for name, domain in yang.data_sets(data_dir=data_dir).items()
        for missing in RATES
        for draw in yang.seeds(seed, repeats)
    )
    title = "cs-bayes and cs-tree against four earlier trees"
    errors = "A false positive costs 400, and missing the rarer class 200"
    return Study(
        title=title,
        method=yang.method(repeats, seed, errors),
        rows=rows,
        claims=yang.against_rivals(rows),
        figures={"costs": plots.curves(title, rows, "missing", "cost")},
    )


if __name__ == "__main__":
    print(run())
