"""A ranking over many tables, as lines of text and as JSON."""

import textwrap
from typing import Any

import attrs

from evaluators import Ranking
from evaluators.comparison.ranking.tables import SHARE
from evaluators.comparison.tables import failures
from rulelearn_cli.views.comparisons import comparison_data


def ranking_data(result: Ranking) -> dict[str, Any]:
    shares, sizes = result.by_table("share"), result.by_table("size")
    tables = [
        {"name": name, **comparison_data(found)}
        | {"shares": shares.loc[name].to_dict(), "sizes": sizes.loc[name].to_dict()}
        for name, found in result.tables.items()
    ]
    return {
        "method": result.method,
        "measured_on": "held-out",
        "confidence": result.confidence,
        "ranks": result.ranks,
        "summary": result.summary.to_dict("records"),
        "friedman": attrs.asdict(result.friedman),
        "tests": result.tests.to_dict("records"),
        "verdict": result.verdict,
        "tables": tables,
        "provenance": result.provenance.as_dict(),
    }


def ranking_lines(result: Ranking) -> list[str]:
    shown = {name: table.text for name, table in result.paper_tables().items()}
    parts = [
        [SHARE, *shown["shares"].lines(), *ranking_failures(result)],
        shown["summary"].lines(),
        shown["tests"].lines() if shown["tests"].rows else [],
        textwrap.wrap(result.verdict, 100),
        textwrap.wrap(result.method, 100),
    ]
    return [line for part in parts if part for line in ("", *part)][1:]


def ranking_failures(result: Ranking) -> list[str]:
    return [f"{name}: {line}" for name, one in result.tables.items() for line in failures(one.runs)]
