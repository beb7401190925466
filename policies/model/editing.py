"""Rules that a person wrote or edited, checked against a model or a training table."""

import os
from collections.abc import Mapping
from typing import Any

from evaluators import Costs, Problem
from policies.model.fitted import Fitted
from rulelearn import InputError, RuleSet
from rulelearn.base import warn
from rulelearn.notation.parser import parse_rules, rules_text
from rulelearn.notation.printer import format_rules

Written = str | os.PathLike[str]


def edited_rules(fitted: Fitted, rules: RuleSet | Written) -> RuleSet:
    """Rules to put in a model's place. A `str` is their text, and a `Path` is a file of them."""
    text, source = _text(format_rules(rules) if isinstance(rules, RuleSet) else rules)
    caution = fitted.rule_set.caution if fitted.rule_set else ()
    found = parse_rules(text, fitted.schema, fitted.actions, caution=caution, source=source)
    return fitted.model if found == fitted.model else found  # type: ignore[return-value]


def read_rules(
    rules: Written,
    X: Any,
    y: Any,
    costs: Costs | None = None,
    *,
    types: Mapping[str, str] | None = None,
) -> RuleSet:
    """Rules for a policy's `start`, checked against the table that it will learn from.

    Parameters
    ----------
    rules
        The text of the rules, or a `Path` to a file of them. They need no ELSE.
    X
        A pandas DataFrame, a 2-d array or a list of rows. Columns may hold text, numbers, booleans,
        dates and gaps.
    y
        The class of each row: text, whole numbers or booleans.
    costs
        The costs, if a rule takes an action that is no class.
    types
        Column name to `"categorical"`, `"numeric"`, `"boolean"` or `"date"`, where the inferred
        kind is wrong.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Auto, read_rules
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> start = read_rules("IF odor = FOUL THEN poisonous LOCKED", X, y)
    >>> print(*Auto(start=start).start)
    IF odor = foul THEN poisonous
    """
    return starting_rules(rules, Problem.of(X, y, costs, types=types))


def starting_rules(rules: Written, problem: Problem) -> RuleSet:
    text, source = _text(rules)
    found = parse_rules(
        text, problem.schema, problem.actions, default=problem.actions[0], source=source
    )
    if not found.rules:
        raise InputError(f"{source}: there is no rule to start from; write `IF ... THEN ...` lines")
    if found.evidence != "first-match":
        warn(
            f"{source}: EVIDENCE {found.evidence} is not taken up; the policy's settings choose it"
        )
    return found


def _text(rules: Written) -> tuple[str, str]:
    if isinstance(rules, os.PathLike):
        return rules_text(rules), os.fspath(rules)
    if not isinstance(rules, str):
        raise InputError(f"rules are text, a Path or a RuleSet, not {type(rules).__name__}")
    if os.path.isfile(rules):
        raise InputError(f"a str is the text of the rules; to read a file, pass Path({rules!r})")
    return rules, "the rules"
