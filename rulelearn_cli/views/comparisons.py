"""Comparisons and frontiers as lines of text, and as JSON."""

import math
import textwrap
from typing import Any

import pandas as pd

from evaluators import Comparison, Frontier
from policies.model.fitted import Fitted
from rulelearn.base import quoted
from rulelearn_cli.output import TextTable, figure
from rulelearn_cli.views.models import model_data, sampling_data


def comparison_data(result: Comparison) -> dict[str, Any]:
    tables = {"summary": result.summary, "tests": result.tests, "runs": result.runs}
    return {**_common(result), **{name: rows.to_dict("records") for name, rows in tables.items()}}


def frontier_data(result: Frontier, point: int | None, fitted: Fitted | None) -> dict[str, Any]:
    """A frontier for JSON. That has no infinity, so the weight of accuracy alone is null."""
    points = {"method": result.method, "summary": result.summary.to_dict("records")}
    chosen = {"point": point, "model": fitted and model_data(fitted)}
    return _common(result.comparison) | points | chosen


def _common(result: Comparison) -> dict[str, Any]:
    names = ("method", "confidence", "baseline_action", "baseline_cost")
    sampling = {"sampling": sampling_data(result.sampling)}
    return {name: getattr(result, name) for name in names} | sampling


def comparison_lines(result: Comparison) -> list[str]:
    lines = [*policy_table(result).lines(), _baseline(result), *failures(result)]
    if paired := paired_table(result):
        lines += ["", *paired.lines()]
    return [*lines, "", *textwrap.wrap(result.method, 100)]


def frontier_lines(result: Frontier) -> list[str]:
    key = "Each point maximises weight x accuracy - cost: 0 is cost alone, and inf accuracy alone."
    notes = [_baseline(result.comparison), *failures(result.comparison)]
    return [key, *point_table(result).lines(), *notes, "", *textwrap.wrap(result.method, 100)]


def policy_table(result: Comparison) -> TextTable:
    rows = result.summary
    return _table({"policy": list(rows["policy"]), **_figure_columns(rows, result)}, left=1)


def paired_table(result: Comparison) -> TextTable | None:
    tests = result.tests.dropna(subset="difference")
    if tests.empty:
        return None
    columns = {
        "policy": list(tests["policy"]),
        "against": list(tests["against"]),
        "cost difference": list(map(figure, tests["difference"])),
        "relative": ["-" if math.isnan(share) else f"{share:+.1%}" for share in tests["relative"]],
        _interval(result): list(map(_span, tests["low"], tests["high"])),
        "won-tied-lost": [f"{row.wins}-{row.ties}-{row.losses}" for row in tests.itertuples()],
        "p (Holm)": list(map(_probability, tests["p_holm"])),
    }
    return _table(columns, left=2)


def point_table(result: Frontier) -> TextTable:
    points = result.summary
    columns = {
        "point": list(map(str, points["point"])),
        "weight": [f"{weight:g}" for weight in points["weight"]],
        **_figure_columns(points, result.comparison),
        "frontier": ["yes" if on else "" for on in points["frontier"]],
    }
    return _table(columns, left=0)


def _figure_columns(rows: pd.DataFrame, result: Comparison) -> dict[str, list[str]]:
    """Columns of text by heading, leaving out those that would say nothing."""
    columns = {
        "cost": list(map(figure, rows["cost"])),
        _interval(result): list(map(_span, rows["cost_low"], rows["cost_high"])),
    }
    if (rows["test_cost"] > 0).any():
        columns["on tests"] = list(map(figure, rows["test_cost"]))
    for heading, name in {"accuracy": "accuracy", "costliest error": "risky_rate"}.items():
        if rows[name].notna().any():
            columns[heading] = ["-" if math.isnan(rate) else f"{rate:.2%}" for rate in rows[name]]
    if rows["rules"].notna().any():
        columns["rules"] = ["-" if math.isnan(count) else f"{count:.1f}" for count in rows["rules"]]
    if rows["failed"].any():
        columns["failed"] = [f"{row.failed} of {row.runs}" for row in rows.itertuples()]
    return columns


def _table(columns: dict[str, list[str]], left: int) -> TextTable:
    """A table from its columns. The first `left` are aligned left."""
    rows = list(zip(*columns.values(), strict=True))
    return TextTable(list(columns), rows, "<" * left + ">" * (len(columns) - left))


def _interval(result: Comparison) -> str:
    return f"{result.confidence * 100:g}% interval"


def _span(low: float, high: float) -> str:
    return "-" if math.isnan(low) else f"{figure(low)} to {figure(high)}"


def _probability(value: float) -> str:
    return "-" if math.isnan(value) else "<0.001" if value < 0.001 else f"{value:.3f}"


def _baseline(result: Comparison) -> str:
    return (
        f"The best constant action, always {quoted(result.baseline_action)}, costs "
        f"{figure(result.baseline_cost)} per case."
    )


def failures(result: Comparison) -> list[str]:
    failed = result.runs[result.runs["status"] == "failed"].drop_duplicates("policy")
    return [
        f"{run.policy} failed on split {run.split}: {run.error.splitlines()[0]}"
        for run in failed.itertuples()
    ]
