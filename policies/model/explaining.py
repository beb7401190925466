"""A fitted model's decisions, each with its reason."""

from typing import Any

import numpy as np
import pandas as pd

from policies.model.fitted import Fitted
from policies.model.inputs import aligned, as_labels, encoded
from rulelearn import Cases, InputError
from rulelearn.base import Array, quoted
from rulelearn.notation.cards.reasons import card_reasons
from rulelearn.notation.reasons import rule_reasons

_MOST_CLASSES = 3  # in a reason that gives probabilities


def explanation(fitted: Fitted, X: Any) -> pd.DataFrame:
    frame = aligned(fitted, X)
    cases = encoded(fitted, frame)
    columns = {
        "prediction": as_labels(fitted.actions, used=fitted.model.predict(cases)),
        "reason": reasons(fitted, cases),
    }
    return pd.DataFrame(columns | grounds(fitted, cases), index=frame.index)


def grounds(fitted: Fitted, cases: Cases) -> dict[str, Array]:
    """What decides each case: its `total`, or the number of its `rule` and any `rule_name`."""
    if fitted.card:
        return {"total": fitted.card.totals(cases).max(axis=1)}
    if (rules := fitted.rule_set) is None:
        return {}
    deciders = rules.decide(cases)
    return {"rule": deciders + 1, "rule_name": np.array(rules.names, dtype=object)[deciders]}


def reasons(fitted: Fitted, cases: Cases) -> Any:
    """The model's own `reasons`, or else its rules or lines, or else its probabilities."""
    if not len(cases):
        return []
    if own := getattr(fitted.model, "reasons", None):
        return list(own(cases))
    if fitted.rule_set:
        return rule_reasons(fitted.rule_set, cases)
    if fitted.card:
        return card_reasons(fitted.card, cases)
    if (proba := fitted.proba_if_any(cases)) is None:
        raise InputError(
            f"a {type(fitted.model).__name__} cannot explain its decisions: it has no rules and "
            "no probabilities. Give it a method reasons(cases)"
        )
    labels = list(map(quoted, fitted.classes))
    likeliest = np.argsort(-proba, axis=1, kind="stable")[:, :_MOST_CLASSES].tolist()
    return [
        "the chances are " + ", ".join(f"{labels[n]} {100 * row[n]:.3g}%" for n in codes)
        for row, codes in zip(proba.tolist(), likeliest, strict=True)
    ]
