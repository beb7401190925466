"""Rules or a scorecard that a person wrote, checked against a model or a training table."""

import os
from typing import Any

from evaluators import Costs, Problem
from policies.model import card_editing
from policies.model.fitted import Fitted
from rulelearn import InputError, Line, RuleSet, Scorecard
from rulelearn.base import warn
from rulelearn.io.cells.ordinal import Types
from rulelearn.notation.cards.parser import first_card_line, parse_card
from rulelearn.notation.cards.printer import format_card
from rulelearn.notation.parser import parse_rules, rules_text
from rulelearn.notation.printer import format_rules

Written = str | os.PathLike[str]
Start = RuleSet | Scorecard | tuple[Line, ...]


def edited_rules(
    fitted: Fitted, rules: RuleSet | Scorecard | Written, problem: Problem | None = None
) -> RuleSet | Scorecard:
    """What to put in a model's place. A `str` is its text, and a `Path` is a file of it.

    `problem` has labelled rows, from which a scorecard takes what its text lacks.
    """
    if isinstance(rules, Scorecard):
        return _edited_card(fitted, format_card(rules), "the scorecard", problem, rules)
    text, source = _text(format_rules(rules) if isinstance(rules, RuleSet) else rules)
    if first_card_line(text, source):
        return _edited_card(fitted, text, source, problem)
    caution = fitted.rule_set.caution if fitted.rule_set else ()
    found = parse_rules(text, fitted.schema, fitted.actions, caution=caution, source=source)
    return fitted.model if found == fitted.model else found  # type: ignore[return-value]


def _edited_card(
    fitted: Fitted, text: str, source: str, problem: Problem | None, given: Scorecard | None = None
) -> Scorecard:
    old, labels = fitted.card, (fitted.classes, fitted.actions)
    written = parse_card(
        text, fitted.schema, *labels, columns=old.classes if old else (), source=source
    )
    losses = old.losses if old else None
    if given and given.losses:
        if (given.classes, given.actions) != labels:
            raise InputError(
                f"the scorecard's losses must be for the model's classes {fitted.classes} and "
                f"actions {fitted.actions}, in that order"
            )
        losses = given.losses
    card = card_editing.completed(written, fitted.matrix(), source, problem, old, losses)
    return given if given and card == given and not card.cells else card


def read_rules(
    rules: Written,
    X: Any,
    y: Any,
    costs: Costs | None = None,
    *,
    types: Types | None = None,
) -> Start:
    """Rules for a policy's `start`, checked against the table that it will learn from.

    IF rules give a `RuleSet`. Lines of points give a `Scorecard`, or just its lines if nothing says
    which class they lead to.

    Parameters
    ----------
    rules
        The text of the rules, or a `Path` to a file of them. They need no ELSE and no cut-offs.
    X
        A table, in any form that `rulelearn.encode` takes.
    y
        The class of each row: text, whole numbers or booleans.
    costs
        The costs, if a rule takes an action that is no class.
    types
        Column name to `"categorical"`, `"numeric"`, `"boolean"` or `"date"`, where the inferred
        kind is wrong, or to a list of its categories in rising order.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Auto, read_rules
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> start = read_rules("IF odor = FOUL THEN poisonous LOCKED", X, y)
    >>> print(*Auto(start=start).start)
    IF odor = foul THEN poisonous
    >>> print(*read_rules("5 odor = foul", X, y))
    +5 odor = foul
    """
    return starting_rules(rules, Problem.of(X, y, costs, types=types))


def starting_rules(rules: Written, problem: Problem) -> Start:
    text, source = _text(rules)
    if first_card_line(text, source):
        return _starting_card(text, source, problem)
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


def _starting_card(text: str, source: str, problem: Problem) -> Scorecard | tuple[Line, ...]:
    written = parse_card(text, problem.schema, problem.classes, problem.actions, source=source)
    if not written.lines:
        raise InputError(f"{source}: there is no line to start from; write one like `+4 debt > 5`")
    if len(problem.classes) == 2 and card_editing.direction(written, problem.costs) is None:
        return written.lines
    return card_editing.completed(written, problem.costs, source, problem)


def _text(rules: Written) -> tuple[str, str]:
    if isinstance(rules, os.PathLike):
        return rules_text(rules), os.fspath(rules)
    if not isinstance(rules, str):
        raise InputError(
            f"rules are text, a Path, a RuleSet or a Scorecard, not {type(rules).__name__}"
        )
    if os.path.isfile(rules):
        raise InputError(f"a str is the text of the rules; to read a file, pass Path({rules!r})")
    return rules, "the rules"
