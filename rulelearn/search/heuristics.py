"""Certainty functions, which accept a rule, and rankings, which order the beam.

Both take arrays of covered positives and negatives; a ranking also gets the two totals. Either
may also name `label`, `conditions` or `prices` as a parameter, to be told those of the rules.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rulelearn.base import Floats
from rulelearn.base.calling import asked_for

Certainty = Callable[..., Floats]
Ranking = Callable[..., Floats]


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


def apply(
    choice: Any,
    tp: Floats,
    fp: Floats,
    *totals: float,
    about: Mapping[str, Callable[[], Any]] | None = None,
) -> Floats:
    """Call a heuristic, or the one named, on arrays; or on single numbers if it needs them.

    `about` makes each extra argument, which is done only if the heuristic asks for it.
    """
    if isinstance(choice, str):
        return {**CERTAINTIES, **RANKINGS}[choice](tp, fp, *totals)
    names = asked_for(choice, 2 + len(totals))
    extras = {name: make() for name, make in (about or {}).items() if name in names}

    def of_rule(place: int) -> dict[str, Any]:
        return {name: value if name == "label" else value[place] for name, value in extras.items()}

    try:
        scores = choice(tp, fp, *totals, **extras)
    except (TypeError, ValueError):
        scores = [choice(tp[at], fp[at], *totals, **of_rule(at)) for at in range(len(tp))]
    return np.broadcast_to(np.asarray(scores, dtype=float), tp.shape)


def shifted(certainty: Any, factor: float) -> Any:
    """Certainties with their odds multiplied. One that is not between 0 and 1 stays as it is."""
    if factor == 1:
        return certainty
    inner = np.clip(certainty, 0, 1)
    return inner * factor / (inner * factor + 1 - inner) + (certainty - inner)
