"""The model itself, in a report."""

import math

from evaluators.protocols import is_editable
from policies.model.fitted import Fitted
from rulelearn.notation.printer import EVIDENCE_IN_WORDS
from rulelearn_cli.output import figure
from rulelearn_cli.report.page import (
    Bar,
    Clauses,
    Listing,
    Section,
    Table,
)


def model_section(fitted: Fitted, heading: str = "") -> Section:
    if (rules := fitted.rule_set) is None:
        return Section(heading or "The model", [Listing(fitted.description())])
    rows = []
    for rule in fitted.printed_rules():
        conditions, conclusion = rule.in_words()
        catch_all = "otherwise" if rule.number > len(rules.rules) > 0 else "any case"
        row = [str(rule.number), Clauses(conditions) if conditions else catch_all, conclusion]
        if found := rule.figures:
            errors = figure(found.get("errors", math.nan))
            row += [figure(found["cases"]), errors, Bar.of(found["cost"])]
        rows.append(row)
    header = ["Rule", "If", "Then", *["Cases", "Errors", "Cost in all"] * bool(fitted.training)]
    intro = EVIDENCE_IN_WORDS[rules.evidence]
    if not is_editable(fitted.model):
        intro = f"The model is a tree, written here as a rule for each path. {intro}"
    return Section(heading or "The rules", [intro, Table(header, rows, "<<<>><")])
