"""The sentences that say how a model's rows were weighted."""

import math

from policies.model.fitted import Fitted
from rulelearn.data import Sampling
from rulelearn.notation.layout import figure


def weighting_lines(fitted: Fitted) -> list[str]:
    """How the rows of a model's figures were weighted; and its training rows, if those differ."""
    own, shown = fitted.sampling, fitted.training.sampling if fitted.training else None
    earlier = [f"The {own.rows:,} training rows {own.in_words()}."] if own and own != shown else []
    if earlier and fitted.training and not shown:
        return [*earlier, "The counts here are of rows taken as they come."]
    return [*earlier, *weighting_in_words(shown, "rows measured" if earlier else "rows")]


def weighting_in_words(sampling: Sampling | None, rows: str = "rows") -> list[str]:
    """How the rows were weighted and what that means for counts, a sentence each; or nothing."""
    if sampling is None:
        return []
    counts = f"Counts, shares and totals are of {weighted(sampling)}cases, not of rows."
    return [f"The {sampling.rows:,} {rows} {sampling.in_words()}.", counts]


def counted(cases: float, sampling: Sampling | None) -> str:
    """A total weight, to put before "cases". Weights are rounded, which leaves a trace in it."""
    whole = sampling and math.isclose(cases, round(cases), rel_tol=1e-6)
    return f"{figure(round(cases) if whole else cases)} {weighted(sampling)}"


def weighted(sampling: Sampling | None) -> str:
    """The word to put before "cases", with its space, unless they are observed cases."""
    return "" if sampling is None or sampling.counts_cases else "weighted "
