"""Figures of comparisons and frontiers. Nothing here touches pyplot's state."""

import textwrap
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rulelearn.base import InputError, Label, StrPath, as_text, printable, replacing

_BLUE, _GREY, _ORANGE = "#1f5fa8", "#8a8f98", "#c8551b"
_AXES = {
    "cost": "cost per case",
    "error_cost": "error cost per case",
    "test_cost": "test cost per case",
    "risky_rate": "costliest error, share of all cases",
}
_NEAR = 0.025  # of the length of each axis
FORMATS = ("png", "svg", "pdf")

Baseline = tuple[Label, float, float]  # the best constant action, its cost and its accuracy


def comparison_plot(
    rows: pd.DataFrame, runs: pd.Series, metric: str, baseline: Baseline, confidence: float
) -> Figure:
    """`rows` has each policy's mean, low, high, runs and failed; `runs` is indexed by policy."""
    figure, axes = _canvas(1.5 + 0.5 * len(rows))
    for place, label in enumerate(rows["policy"]):
        values = runs[[label]].to_numpy()
        heights = place + np.linspace(0.12, 0.3, len(values))
        name = None if place else "one split"
        axes.plot(values, heights, ".", color=_GREY, alpha=0.6, label=name)
    places = np.arange(len(rows))
    axes.hlines(places, rows["low"], rows["high"], color=_BLUE, linewidth=2)
    label = f"mean, {confidence * 100:g}% interval"
    axes.plot(rows["mean"], places, "o", color=_BLUE, label=label)
    if metric == "cost":
        label = f"always {_short(baseline[0])}"
        axes.axvline(baseline[1], color=_ORANGE, linestyle="--", linewidth=1.2, label=label)
    names = [
        _short(row.policy) + (f"\n({row.failed} of {row.runs} failed)" if row.failed else "")
        for row in rows.itertuples()
    ]
    axes.set_yticks(places, names, parse_math=False)
    axes.set_ylim(len(rows) - 0.4, -0.5)
    axes.set_xlabel(_AXES.get(metric, metric) + ", on held-out rows")
    if metric in ("accuracy", "risky_rate"):
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", alpha=0.25)
    return _with_legend(figure)


def frontier_plot(points: pd.DataFrame, baseline: Baseline) -> Figure:
    """Accuracy against cost for each weighting, and for the constant."""
    figure, axes = _canvas(4.6)
    points = points.dropna(subset="cost")
    best = points[points["frontier"]].sort_values("cost")
    rest = points[~points["frontier"]]
    faint: dict[str, Any] = {"color": _BLUE, "alpha": 0.22, "linewidth": 1}
    axes.hlines(best["accuracy"], best["cost_low"], best["cost_high"], **faint, label="intervals")
    axes.vlines(best["cost"], best["accuracy_low"], best["accuracy_high"], **faint)
    axes.plot(best["cost"], best["accuracy"], "o-", color=_BLUE, label="frontier")
    if len(rest):
        axes.plot(rest["cost"], rest["accuracy"], "x", color=_GREY, label="beaten on both")
    style: dict[str, Any] = {"color": _ORANGE, "markerfacecolor": "none", "markersize": 10}
    axes.plot(*baseline[1:], "s", **style, label=f"always {_short(baseline[0])}")
    _number(axes, points)
    axes.set(xlabel="cost per case, on held-out rows", ylabel="accuracy")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.25)
    return _with_legend(figure)


def _number(axes: Axes, points: pd.DataFrame) -> None:
    """Points too near to be labelled apart share one label."""
    near = _NEAR * np.ptp([axes.get_xlim(), axes.get_ylim()], axis=1)
    groups: dict[tuple[float, float], list[str]] = {}
    for point in points.itertuples():
        spot = point.cost, point.accuracy
        close = (first for first in groups if (np.abs(np.subtract(first, spot)) < near).all())
        groups.setdefault(next(close, spot), []).append(str(point.point))
    for spot, numbers in groups.items():
        text = ", ".join(numbers)
        axes.annotate(text, spot, (-5, 5), textcoords="offset points", ha="right", fontsize=8)


def image_format(path: StrPath) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"cannot draw to {path}: name a .png, .svg or .pdf file")
    return kind


def save(figure: Figure, path: StrPath) -> None:
    kind = image_format(path)
    with replacing(path) as file:
        figure.savefig(file, format=kind, dpi=150)


def _canvas(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(7.2, height), layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _with_legend(figure: Figure) -> Figure:
    legend = figure.legend(loc="outside upper center", ncols=4, frameon=False, fontsize=9)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def _short(label: Label) -> str:
    return "\n".join(textwrap.wrap(printable(as_text(label)), 32, max_lines=2, placeholder="..."))
