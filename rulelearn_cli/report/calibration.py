"""A scorecard's risks beside what happened, as a plot and a table."""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy as np

from policies.model.fitted import Fitted
from policies.model.summary import RiskGroup, Summary
from rulelearn import Scorecard
from rulelearn.base import Floats, as_text
from rulelearn.base.percents import rough
from rulelearn.search.heuristics import shifted
from rulelearn_cli.output import TextTable, figure
from rulelearn_cli.report.page import Content, Picture

_Z = 1.959964  # for 95%


def calibration(fitted: Fitted, summary: Summary | None, rows: str) -> Iterator[Content]:
    """`summary` is of `rows`. A model that is no scorecard gives nothing."""
    if (card := fitted.card) is None:
        return
    if not (summary and summary.card and summary.card.calibration):
        lack = "has not been measured on labelled cases" if card.calibrated else "has no risks"
        remedy = "evaluate it on some" if card.calibrated else "give labelled cases with an edit"
        yield f"The card {lack}, so there is nothing to check. For that, {remedy}."
        return
    groups = summary.card.calibration
    subject = "each class" if card.by_class else as_text(card.toward)
    yield (
        f"The card's chance of {subject} beside the share observed, on {rows}. Cases of like "
        "chance are grouped. Where the card is right, a group lies on the diagonal."
    )
    if card.by_class:
        yield "A case counts once for each class, so the intervals are approximate."
    if summary == fitted.training:
        were = "may have been" if fitted.was_edited else "were"
        yield f"The chances {were} fitted to these same cases. Only other cases can test them."
    units = _case_weights(card, summary)
    yield Picture.of(f"Predicted against observed, on {rows}", plot(groups, subject, rows, *units))
    cells = [
        [rough(group.predicted), rough(group.observed), " to ".join(map(rough, ends))]
        for group, ends in zip(groups, intervals(groups, *units).T, strict=True)
    ]
    table = [[figure(group.cases), *row] for group, row in zip(groups, cells, strict=True)]
    yield TextTable(["Cases in the group", "Predicted", "Observed", "95% interval"], table, ">>>>")


def _case_weights(card: Scorecard, summary: Summary) -> tuple[float, float]:
    """What one effective case weighs: of the class that is plotted, and of the other."""
    if (sampling := summary.sampling) is None:
        return 1.0, 1.0
    if card.by_class or not all(one.cases for one in sampling.classes):
        return (summary.cases / sampling.effective,) * 2
    shares = sorted(sampling.classes, key=lambda one: one.label != card.toward)
    uneven = 1 / sampling.effective / sum(one.share**2 / one.cases for one in shares)
    own, other = (uneven * summary.cases * n.share / n.cases for n in (shares[0], shares[-1]))
    return own, other


def intervals(groups: Sequence[RiskGroup], own: float = 1.0, other: float = 1.0) -> Floats:
    """Wilson's interval for each observed share: a row of low ends, and one of high.

    It is of the cases as sampled, and then weighted: a case of the class by `own`.
    """
    weights, _, shares = np.transpose(list(map(attrs.astuple, groups)))
    cases = weights * (shares / own + (1 - shares) / other)
    seen = shifted(shares, other / own)
    middle = seen * cases + _Z**2 / 2
    half = _Z * np.sqrt(np.maximum(cases * seen * (1 - seen), 0) + _Z**2 / 4)
    ends = np.clip(np.array([middle - half, middle + half]) / (cases + _Z**2), 0, 1)
    return np.asarray(shifted(ends, own / other))


def plot(groups: Sequence[RiskGroup], subject: str, rows: str, *units: float) -> Any:
    """Observed against predicted, over the size of each group. `units` go to `intervals`."""
    from matplotlib.ticker import PercentFormatter  # slow to import

    from evaluators.publishing.figures import BLUE, GREY, WIDTH, blank, drawable, tidy

    cases, predicted, observed = np.transpose(list(map(attrs.astuple, groups)))
    low, high = intervals(groups, *units)
    top = min(1, 1.1 * max(high.max(), predicted.max()))
    canvas = blank(WIDTH, 4.6)
    axes, sizes = canvas.subplots(2, sharex=True, height_ratios=[4, 1])
    axes.plot([0, top], [0, top], "--", color=GREY, linewidth=1, label="as predicted")
    axes.vlines(predicted, low, high, color=BLUE, alpha=0.5, label="95% interval")
    axes.plot(predicted, observed, "o", color=BLUE, label="a group of cases")
    axes.set_title(drawable(f"On {rows}", "On the report's cases"), fontsize=10, parse_math=False)
    axes.set_ylabel("observed share")
    axes.legend(frameon=False, fontsize=9)
    sizes.vlines(predicted, 0, cases, color=GREY, linewidth=3)
    sizes.set(ylabel="cases", ylim=(0, None))
    label = drawable(f"predicted chance of {subject}", "predicted chance")
    sizes.set_xlabel(label, parse_math=False)
    for axis in (axes.yaxis, sizes.xaxis):
        axis.set_major_formatter(PercentFormatter(1))
    for panel in (axes, sizes):
        tidy(panel)
    return canvas
