"""What a number of places for an action saves, as a curve and a table."""

from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import cheapest
from policies.model.allocating import Prospects, can_rank
from policies.model.display import capacity_lines
from policies.model.fitted import Fitted
from rulelearn.base import Floats, as_text
from rulelearn_cli.output import TextTable, figure
from rulelearn_cli.report.page import Content, Picture

_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
_MOST_CURVES = 2


@attrs.frozen(eq=False)
class SavingsCurve:
    """As an action goes to a rising share of the cases, the likeliest to gain first: the `saved`
    total that their true classes give, and the total that the model `expected`.

    Cases that tie share their places evenly. The curve is flat past the last that is worth one.
    """

    action: str
    limit: float | None
    shares: Floats
    saved: Floats
    expected: Floats
    cases: float

    @classmethod
    def of(cls, risks: Floats, rows: Problem, code: int, limit: float | None) -> "SavingsCurve":
        others, everyone = np.delete(np.arange(len(rows.actions)), code), np.arange(len(rows))
        usual, losses = (
            others[cheapest(risks[:, others])],
            rows.costs.losses(rows.labels, rows.amounts),
        )
        hoped, got = (costs[everyone, usual] - costs[:, code] for costs in (risks, losses))
        groups = np.unique(-hoped.clip(0), return_inverse=True)[1]
        cases, saved, expected = (
            np.append(0, np.bincount(groups, part * rows.mass).cumsum())
            for part in (1, got * (hoped > 0), hoped.clip(0))
        )
        name = as_text(rows.actions[code])
        return cls(name, limit, cases / cases[-1], saved, expected, float(cases[-1]))

    def at(self, share: float) -> tuple[float, float]:
        """The saving at a share, and what the model expects of one more place there."""
        slopes = np.diff(self.expected) / np.maximum(np.diff(self.shares) * self.cases, 1e-300)
        place = min(int(np.searchsorted(self.shares, share, side="right")), len(slopes))
        return float(np.interp(share, self.shares, self.saved)), float(slopes[place - 1])


def savings_curves(fitted: Fitted, rows: Problem) -> tuple[SavingsCurve, ...]:
    """For each limited action. Without limits, for those that save most, but for the commonest
    class's own. A model without probabilities has none.
    """
    if len(rows.actions) < 2 or not can_rank(fitted, rows.cases):
        return ()
    risks = rows.costs.risks(Prospects.of(fitted, rows.cases, rows.amounts).chances, rows.amounts)
    if fitted.limits:
        limits = [(fitted.actions.index(one.action), one.most) for one in fitted.limits]
        return tuple(SavingsCurve.of(risks, rows, *limit) for limit in limits)
    curves = [SavingsCurve.of(risks, rows, code, None) for code in range(1, len(rows.actions))]
    curves.sort(key=lambda curve: -curve.expected[-1])
    return tuple(curve for curve in curves[:_MOST_CURVES] if curve.expected[-1] > 0)


def capacity(fitted: Fitted, curves: tuple[SavingsCurve, ...], rows: str) -> Iterator[Content]:
    """The curves are of `rows`."""
    yield from capacity_lines(fitted, figure)
    if fitted.limits and not curves:
        yield "For the curve of savings against capacity, run evaluate with --report."
    for curve in curves:
        yield (
            f"What {curve.action} saves on {rows}, if its places go where the model expects most. "
            "Each saving is over the best other action, with every value known."
        )
        yield Picture.of(f"Savings against the capacity for {curve.action}", plot(curve))
        table = [
            [
                f"{share * 100:g}%" + " (the limit)" * (share == curve.limit),
                *(figure(round(n, 6)) for n in (round(share * curve.cases), *curve.at(share))),
            ]
            for share in sorted({*_SHARES[: _used(curve)], curve.limit or _SHARES[0]})
        ]
        header = ["Capacity", "Places", "Saving in all", "The next place, by this model"]
        yield TextTable(header, table, "<>>>")
    if curves:
        yield (
            "The curve is of this model, unchanged. One fitted with --max-share for another "
            "capacity may save more there."
        )


def _used(curve: SavingsCurve) -> int:
    """How many of the usual shares it takes to reach one with room to spare."""
    return 1 + sum(curve.at(share)[1] > 0 for share in _SHARES)


def plot(curve: SavingsCurve) -> Any:
    from matplotlib.ticker import PercentFormatter  # slow to import

    from evaluators.publishing.figures import BLUE, GREY, WIDTH, blank, drawable, tidy

    canvas = blank(WIDTH, 3.6)
    axes, shares = canvas.subplots(), np.linspace(0, 1, 501)
    axes.plot(shares, np.interp(shares, curve.shares, curve.saved), color=BLUE, label="saved")
    expected = np.interp(shares, curve.shares, curve.expected)
    axes.plot(shares, expected, "--", color=GREY, linewidth=1, label="expected by the model")
    if curve.limit is not None:
        axes.axvline(curve.limit, color="black", linewidth=1, linestyle=":", label="the limit")
    label = f"capacity for {curve.action}, as a share of the cases"
    axes.set_xlabel(drawable(label, "capacity, as a share of the cases"), parse_math=False)
    worthwhile = curve.shares[curve.expected.argmax()]
    axes.set(ylabel="saving in all", xlim=(0, min(1, 1.25 * max(worthwhile, curve.limit or 0.01))))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, fontsize=9)
    tidy(axes)
    return canvas
