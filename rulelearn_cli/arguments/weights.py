"""`--weights`, `--weights-as` and `--prevalence`, and a note when a model's own are left out."""

import shlex
from typing import Any

import numpy as np
import pandas as pd

from domains import Domain
from evaluators import Problem
from policies.model.fitted import Fitted
from rulelearn.base import InputError, as_text, quoted
from rulelearn.base.percents import percent
from rulelearn.data.sampling import shares_in_words
from rulelearn.data.weights import weight_column
from rulelearn.io.cells.numbers import is_number
from rulelearn.io.roles import Roles
from rulelearn_cli.arguments.rates import shares
from rulelearn_cli.flags import Flags

_CHANCE = 0.01  # of class shares so far from a model's prevalence, below which they differ


def fit_parameters(table: Domain, flags: Flags) -> dict[str, Any]:
    """The `weight_column`, `weights_as` and `prevalence` to fit or compare with."""
    column = _column(table.X, table.y, flags, table.name)
    kind = _kind(flags, column or Roles.of(table.X).weights)
    return {"weight_column": column, "weights_as": kind, "prevalence": _prevalence(flags)}


def measuring_options(X: pd.DataFrame, y: pd.Series, flags: Flags, source: str) -> dict[str, Any]:
    """The `sample_weight`, `weights_as` and `prevalence` to measure a model with."""
    column = _column(X, y, flags, source)
    weights = None if column is None else X[column]
    kind = _kind(flags, column)
    return {"sample_weight": weights, "weights_as": kind, "prevalence": _prevalence(flags)}


def unweighted_notes(fitted: Fitted, problem: Problem) -> list[str]:
    """What to say when a model was fitted with weights or a prevalence that these rows lack."""
    then, now, notes = fitted.sampling, problem.sampling, []
    if then is None:
        return []
    if then.weights_as and not (now and now.weights_as):
        source = "weights" if then.column is None else f"the weights in {quoted(then.column)}"
        flag = f"--weights {shlex.quote(then.column) if then.column else 'COL'}"
        notes.append(f"The model was fitted with {source}, but here each row counts once ({flag}).")
    if (wanted := then.prevalence) and not (now and now.prevalence):
        found = dict(zip(problem.classes, problem.totals / problem.totals.sum(), strict=True))
        pairs = (shlex.quote(f"{as_text(label)}={percent(n, 3)}") for label, n in wanted.items())
        flags = " ".join(f"--prevalence {pair}" for pair in pairs)
        here, own = (shares_in_words((c, n[c]) for c in wanted) for n in (found, wanted))
        note = f"The rows are taken as they come, with {here}; the model is for {own}."
        if any(_differs(found[label], n, problem.effective) for label, n in wanted.items()):
            note += f" If they were sampled by class, add {flags}"
        notes.append(note)
    return notes


def _differs(found: float, expected: float, cases: float) -> bool:
    from scipy.stats import binomtest

    size = max(round(cases), 1)
    return bool(binomtest(round(found * size), size, expected).pvalue < _CHANCE)


def _column(X: pd.DataFrame, y: pd.Series, flags: Flags, source: str) -> str | None:
    if (name := flags.weight_column) is None:
        return None
    column = weight_column(X, y, name, source)
    if not pd.api.types.is_numeric_dtype(column):
        _refuse_text(column)
    return str(column.name)


def _refuse_text(column: pd.Series) -> None:
    """Name the first cell that is no number in any usual spelling, which made the column text."""
    codes, cells = pd.factorize(column)
    text = [not is_number(str(cell)) for cell in cells]
    for row in np.flatnonzero(np.append(text, False)[codes])[:1]:
        raise InputError(
            f"the weight column {column.name!r} must hold numbers, "
            f"but has {as_text(column.iloc[row])!r} in row {row + 1}"
        )


def _kind(flags: Flags, column: str | None) -> str | None:
    if flags.weights_as is not None and column is None:
        raise InputError("--weights-as says what the weights mean, so it needs --weights COL")
    return None if flags.weights_as is None else flags.weights_as.strip().lower()


def _prevalence(flags: Flags) -> tuple[tuple[str, float], ...] | None:
    return shares(flags.prevalence, "--prevalence", "CLASS=SHARE, as fraud=2%")
