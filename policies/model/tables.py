"""A model's rules, lines and risks as DataFrames."""

from collections.abc import Sequence

import attrs
import numpy as np
import pandas as pd

from policies.model.summary import RuleFigures
from rulelearn import RuleSet, Scorecard
from rulelearn.base import as_text
from rulelearn.notation.cards.printer import PrintedLine, PrintedRange
from rulelearn.notation.printer import print_rules


def rule_table(rules: RuleSet, figures: Sequence[RuleFigures]) -> pd.DataFrame:
    rows = [(r.number, r.premise, r.action, r.certainty) for r in print_rules(rules)]
    table = pd.DataFrame(rows, columns=["rule", "conditions", "prediction", "certainty"])
    for name in attrs.fields_dict(RuleFigures):
        table[name] = [getattr(row, name) for row in figures] or np.nan
    return _named(_whole(table, "covers", "decides", "errors"), rules.names)


def line_table(card: Scorecard, lines: Sequence[PrintedLine]) -> pd.DataFrame:
    rows = [(line.number, line.premise) for line in lines]
    table = pd.DataFrame(rows, columns=["line", "conditions"])
    if card.by_class:
        table["points"] = [dict(zip(card.classes, x.points, strict=True)) for x in card.lines]
        for label, points in zip(card.classes, card.points.T, strict=True):
            table[f"points({as_text(label)})"] = points
    else:
        table["points"] = card.points[:, 0]
    table["covers"] = np.array([line.covers for line in lines], dtype=float)
    return _named(_whole(table, "covers"), [line.name for line in lines])


def risk_table(ranges: Sequence[PrintedRange]) -> pd.DataFrame:
    table = pd.DataFrame(map(attrs.astuple, ranges), columns=["total", "risk", "action", "cases"])
    return _whole(table, "cases")


def _whole(table: pd.DataFrame, *counts: str) -> pd.DataFrame:
    whole = (table[list(counts)] % 1 == 0).all(axis=None)  # they are weights otherwise
    return table.astype(dict.fromkeys(counts, int)) if whole else table


def _named(table: pd.DataFrame, names: Sequence[str | None]) -> pd.DataFrame:
    return table.assign(name=pd.Series(names, dtype=object)) if any(names) else table
