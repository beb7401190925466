"""Certainty functions, which accept a rule, and rankings, which order the beam.

Both take arrays of covered positives and negatives; a ranking also gets the two totals.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from rulelearn.base import Floats

Certainty = Callable[[Floats, Floats], Floats]
Ranking = Callable[[Floats, Floats, float, float], Floats]


def corrected(tp: Floats, fp: Floats) -> Floats:
    """Precision with half a case taken off, so that small rules are less certain.

    Parameters
    ----------
    tp
        For each rule, the weight of the cases of its class that it covers.
    fp
        The weight of the other cases that it covers.

    Examples
    --------
    >>> corrected(10, 0), corrected(2, 0)
    (0.95, 0.75)
    """
    return (tp - 0.5) / (tp + fp)


def laplace(tp: Floats, fp: Floats) -> Floats:
    """Precision with one imagined case added on each side.

    Parameters
    ----------
    tp
        For each rule, the weight of the cases of its class that it covers.
    fp
        The weight of the other cases that it covers.

    Examples
    --------
    >>> laplace(8, 0)
    0.9
    """
    return (tp + 1) / (tp + fp + 2)


def correlation(tp: Floats, fp: Floats, positives: float, negatives: float) -> Floats:
    """The phi coefficient between the rule and the class, up to a constant factor.

    Parameters
    ----------
    tp
        For each rule, the weight of the cases of its class that it covers.
    fp
        The weight of the other cases that it covers.
    positives
        The weight of the whole class.
    negatives
        The weight of all the other cases.

    Examples
    --------
    >>> float(correlation(10, 0, 10, 10)), float(correlation(5, 5, 10, 10))
    (10.0, 0.0)
    """
    covered = tp + fp
    spread = covered * (positives + negatives - covered)
    return (tp * negatives - fp * positives) / np.sqrt(np.maximum(spread, 1e-12))


def wracc(tp: Floats, fp: Floats, positives: float, negatives: float) -> Floats:
    """Weighted relative accuracy, which favours wide rules.

    Parameters
    ----------
    tp
        For each rule, the weight of the cases of its class that it covers.
    fp
        The weight of the other cases that it covers.
    positives
        The weight of the whole class.
    negatives
        The weight of all the other cases.

    Examples
    --------
    >>> wracc(10, 0, 10, 10), wracc(2, 0, 10, 10)
    (0.25, 0.05)
    """
    return (tp * negatives - fp * positives) / (positives + negatives) ** 2


def precision(tp: Floats, fp: Floats, positives: float, negatives: float) -> Floats:
    """Corrected precision, which favours narrow rules.

    Parameters
    ----------
    tp
        For each rule, the weight of the cases of its class that it covers.
    fp
        The weight of the other cases that it covers.
    positives
        The weight of the whole class.
    negatives
        The weight of all the other cases.

    Examples
    --------
    >>> precision(10, 0, 50, 50)
    0.95
    """
    return corrected(tp, fp)


CERTAINTIES: dict[str, Certainty] = {"corrected": corrected, "laplace": laplace}
RANKINGS: dict[str, Ranking] = {"correlation": correlation, "wracc": wracc, "precision": precision}


def apply(choice: Any, tp: Floats, fp: Floats, *totals: float) -> Floats:
    """Call a heuristic, or the one named, on arrays; or on single numbers if it needs them."""
    heuristic: Any = {**CERTAINTIES, **RANKINGS}[choice] if isinstance(choice, str) else choice
    try:
        scores = heuristic(tp, fp, *totals)
    except (TypeError, ValueError):
        scores = [heuristic(*counts, *totals) for counts in zip(tp, fp, strict=True)]
    return np.broadcast_to(np.asarray(scores, dtype=float), tp.shape)
