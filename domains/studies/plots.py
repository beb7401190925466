"""The kinds of figure that the studies draw. Nothing here touches pyplot's state."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

_COLOURS = ("#1f5fa8", "#c8551b", "#2c8c5a", "#8a4fb0", "#8a8f98", "#b8901c", "#17a2b8", "#222222")
_MARKERS = "osD^vPX*"
_SHARES = ("accuracy", "risky_rate", "missing")
_LABELS = {
    "cost": "cost per case",
    "risky_rate": "risky errors, share of all cases",
    "missing": "values hidden",
    "cost_of_500": "cost of 500 test cases",
    "highest_price": "highest test price",
}


def beside_paper(title: str, rows: pd.DataFrame, x: str, y: str, by: str = "setting") -> Figure:
    """`y` against `x`, a colour for each value of `by`: ours filled, and the paper's hollow."""
    figure, [axes] = _panels(title, 1)
    for place, (name, part) in enumerate(rows.groupby(by, sort=False)):
        style = _style(place)
        axes.plot(part[x], part[y], label=name, **style)
        if f"paper_{x}" in part and part[f"paper_{x}"].notna().any():
            spots = part[f"paper_{x}"], part[f"paper_{y}"]
            axes.plot(*spots, ":", markerfacecolor="none", label=f"{name}, paper", **style)
    _label(axes, x, y)
    return _with_legend(figure, axes, columns=3)


def curves(title: str, rows: pd.DataFrame, x: str, y: str, panel: str = "data") -> Figure:
    """`y` against `x`, with a line for each `setting` and a panel for each value of `panel`."""
    figure, panels = _by_panel(title, rows, panel)
    for axes, part in panels:
        for place, (name, line) in enumerate(part.groupby("setting", sort=False)):
            axes.plot(line[x], line[y], label=name, linewidth=1.3, markersize=4, **_style(place))
        _label(axes, x, y)
    return _with_legend(figure, axes, columns=6)


def cost_bars(title: str, rows: pd.DataFrame, panel: str = "data") -> Figure:
    """A bar for each `setting`, of errors below and tests above, in a panel for each data set."""
    figure, panels = _by_panel(title, rows, panel)
    for axes, part in panels:
        places, errors = np.arange(len(part)), part["error_cost"]
        axes.bar(places, errors, color=_COLOURS[0], label="errors")
        tests = axes.bar(places, part["test_cost"], bottom=errors, color="#a9c6e8", label="tests")
        axes.bar_label(tests, [f"{cost:.3g}" for cost in part["cost"]], fontsize=8)
        axes.set_xticks(places, part["setting"], rotation=35, ha="right", fontsize=8)
        axes.set_ylim(0, 1.15 * part["cost"].max() or 1)
        axes.grid(visible=False, axis="x")
        _label(axes, "", "cost")
    return _with_legend(figure, axes, columns=2)


def dots(title: str, rows: pd.DataFrame, x: str, by: str, panel: str) -> Figure:
    """Each `setting`'s `x` with its standard error, on a line for each value of `by`."""
    figure, panels = _by_panel(title, rows, panel)
    for axes, part in panels:
        for place, (name, line) in enumerate(part.groupby("setting", sort=False)):
            style = _style(place, linestyle="none", markersize=4)
            heights = np.arange(len(line)) + 0.2 * (place - 1)
            axes.errorbar(line[x], heights, xerr=line[f"{x}_se"].fillna(0), label=name, **style)
        axes.set_yticks(range(len(line)), line[by])
        axes.invert_yaxis()
        _label(axes, x, "")
        axes.label_outer()
    return _with_legend(figure, axes, columns=3)


def _style(place: int, **more: Any) -> dict[str, Any]:
    place %= len(_COLOURS)
    return {"color": _COLOURS[place], "marker": _MARKERS[place], **more}


def _by_panel(
    title: str, rows: pd.DataFrame, panel: str
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    parts = dict(iter(rows.groupby(panel, sort=False)))
    figure, panels = _panels(title, len(parts))
    for axes, name in zip(panels, parts, strict=True):
        axes.set_title(str(name), fontsize=9, parse_math=False)
    return figure, list(zip(panels, parts.values(), strict=True))


def _panels(title: str, count: int) -> tuple[Figure, list[Axes]]:
    columns = min(count, 4 if count % 4 == 0 else 3)
    lines = math.ceil(count / columns)
    size = (7.2, 4.4) if count == 1 else (max(2.5 * columns, 7.2), 1 + 2.4 * lines)
    figure = Figure(figsize=size, layout="constrained")
    figure.suptitle(title, fontsize=11, parse_math=False, wrap=True)
    panels = [figure.add_subplot(lines, columns, place + 1) for place in range(count)]
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
        axes.grid(alpha=0.25)
        axes.tick_params(labelsize=8)
    return figure, panels


def _label(axes: Axes, x: str, y: str) -> None:
    axes.set_xlabel(_LABELS.get(x, x), fontsize=9)
    place = axes.get_subplotspec()
    if place is None or place.is_first_col():
        axes.set_ylabel(_LABELS.get(y, y), fontsize=9)
    for axis, name in ((axes.xaxis, x), (axes.yaxis, y)):
        if name in _SHARES:
            axis.set_major_formatter(PercentFormatter(1))


def _with_legend(figure: Figure, axes: Axes, *, columns: int) -> Figure:
    entries = axes.get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=columns, frameon=False, fontsize=9)
    return figure
