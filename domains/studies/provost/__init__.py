"""The table and figure that Provost's two studies of risk share (section 3)."""

from collections.abc import Iterator, Mapping

import pandas as pd

from domains.studies import Claim, Study, means, plots
from evaluators import Comparison


def risk_study(
    title: str, comparison: Comparison, paper: Mapping[str, tuple[float, float]], method: str
) -> Study:
    """`paper` gives each setting's accuracy and risky errors, as shares of all cases."""
    theirs = pd.DataFrame(
        paper.values(), index=list(paper), columns=["paper_accuracy", "paper_risky_rate"]
    )
    columns = ["accuracy", "accuracy_se", "paper_accuracy"]
    columns += ["risky_rate", "risky_rate_se", "paper_risky_rate", "rules"]
    rows = means(comparison).join(theirs)[columns]
    bold, careful = rows.loc["accuracy"], rows.loc["risk-averse"]
    trade = Claim(
        "a penalty on risky errors trades accuracy for safety",
        careful.risky_rate < bold.risky_rate and careful.accuracy < bold.accuracy,
        f"Risky errors go from {bold.risky_rate:.2%} to {careful.risky_rate:.2%}, and accuracy "
        f"from {bold.accuracy:.1%} to {careful.accuracy:.1%}",
    )
    rows = rows.reset_index()
    return Study(
        title=title,
        method=f"{comparison.method.split(' Figures')[0]} {method} Figures are means, +- their "
        "standard error over the samples.",
        rows=rows,
        claims=[trade, *_matches(rows)],
        figures={"risk": plots.beside_paper(title, rows, "risky_rate", "accuracy")},
    )


def _matches(rows: pd.DataFrame) -> Iterator[Claim]:
    for row in rows.dropna(subset="paper_accuracy").itertuples():
        yield Claim(
            f"the setting {row.setting} is at least {row.paper_accuracy:.1%} accurate",
            row.accuracy >= row.paper_accuracy,
            f"Ours is {row.accuracy:.1%}",
        )
        yield Claim(
            f"the setting {row.setting} makes at most {row.paper_risky_rate:.2%} risky errors",
            row.risky_rate <= row.paper_risky_rate,
            f"Ours makes {row.risky_rate:.3%}",
        )
