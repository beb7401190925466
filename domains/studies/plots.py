"""Figures for a study's rows. Each is a matplotlib `Figure`, made without pyplot."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from domains.studies.result import RATES

_COLOURS = ("#1f5fa8", "#c8551b", "#2c8c5a", "#8a4fb0", "#8a8f98", "#b8901c", "#17a2b8", "#222222")
_MARKERS = "osD^vPX*"
_LABELS = {
    "cost": "cost per case",
    "risky_rate": "risky errors, share of all cases",
    "missing": "values hidden",
    "cost_of_500": "cost of 500 test cases",
    "highest_price": "highest test price",
}


def beside_paper(title: str, rows: pd.DataFrame, x: str, y: str, by: str = "setting") -> Figure:
    """Plot our results as filled points, and the paper's as hollow ones.

    Parameters
    ----------
    title : str
        The figure's title.
    rows : pandas.DataFrame
        A row for each point. The paper's values, if any, are in columns named as `x` and `y` with
        `paper_` in front.
    x, y : str
        The columns to plot across and up.
    by : str, default "setting"
        The column whose values each get a colour. Points of one colour are joined.

    Returns
    -------
    matplotlib.figure.Figure
        The plot. Save it with `savefig`, or put it in a study's `figures`.

    Examples
    --------
    >>> import pandas as pd
    >>> ours = pd.DataFrame({"setting": ["loop"], "cost": [2.0], "accuracy": [0.9]})
    >>> rows = ours.assign(paper_cost=2.5, paper_accuracy=0.85)
    >>> figure = beside_paper("Made-up figures", rows, "cost", "accuracy")
    >>> [line.get_label() for line in figure.axes[0].lines]
    ['loop', 'loop, paper']
    """
    figure, [(axes, _)] = _panels(title, rows, None, x, y)
    for place, (name, part) in enumerate(rows.groupby(by, sort=False)):
        style = _style(place)
        axes.plot(part[x], part[y], label=name, **style)
        if f"paper_{x}" in part and part[f"paper_{x}"].notna().any():
            spots = part[f"paper_{x}"], part[f"paper_{y}"]
            axes.plot(*spots, ":", markerfacecolor="none", label=f"{name}, paper", **style)
    return _with_legend(figure, columns=3)


def curves(title: str, rows: pd.DataFrame, x: str, y: str, panel: str = "data") -> Figure:
    """Plot a line for each setting, in a panel for each data set.

    Parameters
    ----------
    title : str
        The figure's title.
    rows : pandas.DataFrame
        A row for each point, with a column `setting` that names its line.
    x, y : str
        The columns to plot across and up.
    panel : str, default "data"
        The column whose values each get a panel.

    Returns
    -------
    matplotlib.figure.Figure
        The plot. Save it with `savefig`, or put it in a study's `figures`.

    Examples
    --------
    >>> import pandas as pd
    >>> rows = pd.DataFrame({"missing": [0.2, 0.8], "cost": [30, 45]})
    >>> rows = rows.assign(setting="cs-tree", data="Heart")
    >>> [axes] = curves("Made-up figures", rows, "missing", "cost").axes
    >>> axes.get_title(), axes.get_xlabel(), axes.get_ylabel()
    ('Heart', 'values hidden', 'cost per case')
    """
    figure, panels = _panels(title, rows, panel, x, y)
    for axes, part in panels:
        for place, (name, line) in enumerate(part.groupby("setting", sort=False)):
            axes.plot(line[x], line[y], label=name, linewidth=1.3, markersize=4, **_style(place))
    return _with_legend(figure, columns=6)


def cost_bars(title: str, rows: pd.DataFrame, panel: str = "data") -> Figure:
    """Plot each setting's cost as a bar, with the cost of tests stacked on that of errors.

    Parameters
    ----------
    title : str
        The figure's title.
    rows : pandas.DataFrame
        A row for each bar, with the columns `setting`, `error_cost`, `test_cost` and their sum,
        `cost`.
    panel : str, default "data"
        The column whose values each get a panel.

    Returns
    -------
    matplotlib.figure.Figure
        The plot. Save it with `savefig`, or put it in a study's `figures`.

    Examples
    --------
    >>> import pandas as pd
    >>> rows = pd.DataFrame({"error_cost": [30], "test_cost": [12], "cost": [42]})
    >>> figure = cost_bars("Made-up figures", rows.assign(setting="cs-tree", data="Heart"))
    >>> [label.get_text() for label in figure.axes[0].texts]
    ['42']
    """
    figure, panels = _panels(title, rows, panel, "", "cost")
    for axes, part in panels:
        places, errors = np.arange(len(part)), part["error_cost"]
        axes.bar(places, errors, color=_COLOURS[0], label="errors")
        tests = axes.bar(places, part["test_cost"], bottom=errors, color="#a9c6e8", label="tests")
        axes.bar_label(tests, [f"{cost:.3g}" for cost in part["cost"]], fontsize=8)
        axes.set_xticks(places, part["setting"], rotation=35, ha="right", fontsize=8)
        axes.set_ylim(0, 1.15 * part["cost"].max() or 1)
        axes.grid(visible=False, axis="x")
    return _with_legend(figure, columns=2)


def dots(title: str, rows: pd.DataFrame, x: str, by: str, panel: str) -> Figure:
    """Plot means as dots with error bars, in a colour for each setting.

    Parameters
    ----------
    title : str
        The figure's title.
    rows : pandas.DataFrame
        A row for each dot, with a column `setting`. Within a panel, every setting must have the
        same values of `by`, in the same order.
    x : str
        The column of means. Their standard errors are in the column of that name plus `_se`.
    by : str
        The column whose values are listed down the side.
    panel : str
        The column whose values each get a panel.

    Returns
    -------
    matplotlib.figure.Figure
        The plot. Save it with `savefig`, or put it in a study's `figures`.

    Examples
    --------
    >>> import pandas as pd
    >>> rows = pd.DataFrame({"data": ["car", "vote"], "accuracy": [0.8, 0.9]})
    >>> rows = rows.assign(accuracy_se=0.01, setting="loop", pruning="redundant")
    >>> figure = dots("Made-up figures", rows, "accuracy", "data", "pruning")
    >>> [label.get_text() for label in figure.axes[0].get_yticklabels()]
    ['car', 'vote']
    """
    figure, panels = _panels(title, rows, panel, x, "")
    for axes, part in panels:
        for place, (name, line) in enumerate(part.groupby("setting", sort=False)):
            style = _style(place, linestyle="none", markersize=4)
            heights = np.arange(len(line)) + 0.2 * (place - 1)
            axes.errorbar(line[x], heights, xerr=line[f"{x}_se"].fillna(0), label=name, **style)
        axes.set_yticks(range(len(line)), line[by])
        axes.invert_yaxis()
        axes.label_outer()
    return _with_legend(figure, columns=3)


def _style(place: int, **more: Any) -> dict[str, Any]:
    place %= len(_COLOURS)
    return {"color": _COLOURS[place], "marker": _MARKERS[place], **more}


def _panels(
    title: str, rows: pd.DataFrame, panel: str | None, x: str, y: str
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    """A figure, and labelled axes with their rows for each value of `panel` (one pair if None)."""
    parts = [("", rows)] if panel is None else list(rows.groupby(panel, sort=False))
    columns = min(len(parts), 4 if len(parts) % 4 == 0 else 3)
    lines = math.ceil(len(parts) / columns)
    size = (7.2, 4.4) if len(parts) == 1 else (max(2.5 * columns, 7.2), 1 + 2.4 * lines)
    figure = Figure(figsize=size, layout="constrained")
    figure.suptitle(title, fontsize=11, parse_math=False, wrap=True)
    for place, (name, _) in enumerate(parts):
        axes = figure.add_subplot(lines, columns, place + 1, axisbelow=True)
        axes.set_title(str(name), fontsize=9, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        axes.tick_params(labelsize=8)
        for axis, column in ((axes.xaxis, x), (axes.yaxis, y)):
            if axis is axes.xaxis or place % columns == 0:
                axis.set_label_text(_LABELS.get(column, column), fontsize=9)
            if column in RATES:
                axis.set_major_formatter(PercentFormatter(1))
    return figure, [(axes, part) for axes, (_, part) in zip(figure.axes, parts, strict=True)]


def _with_legend(figure: Figure, *, columns: int) -> Figure:
    entries = figure.axes[-1].get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=columns, frameon=False, fontsize=9)
    return figure
