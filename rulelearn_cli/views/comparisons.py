"""Comparisons and frontiers as lines of text, and as JSON."""

import textwrap
from typing import Any

import attrs

from evaluators import Comparison, Curve, Frontier
from evaluators.comparison.tables import baseline_sentence, failures
from policies.model.fitted import Fitted
from rulelearn_cli.output import TextTable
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
    return {name: getattr(result, name) for name in names} | measurement_data(result)


def measurement_data(result: Comparison | Curve) -> dict[str, Any]:
    """How a result was measured."""
    return {
        "method": result.method,
        "measured_on": "held-out",
        "includes_tests": result.includes_tests,
        "confidence": result.confidence,
        "sampling": sampling_data(result.sampling),
        "splitting": result.splitting and attrs.asdict(result.splitting),
        "provenance": result.provenance.as_dict(),
    }


def frontier_lines(result: Frontier) -> list[str]:
    key = "Each point maximises weight x accuracy - cost: 0 is cost alone, and inf accuracy alone."
    notes = [_baseline(result.comparison), *failures(result.comparison.runs)]
    return [key, *point_table(result).lines(), *notes, "", *textwrap.wrap(result.method, 100)]


def policy_table(result: Comparison) -> TextTable:
    return result.paper_tables()["summary"].text


def paired_table(result: Comparison) -> TextTable | None:
    table = result.paper_tables()["tests"].text
    return table if table.rows else None


def point_table(result: Frontier) -> TextTable:
    return result.paper_tables()["summary"].text


def _baseline(result: Comparison) -> str:
    return baseline_sentence(result.baseline_action, result.baseline_cost)
