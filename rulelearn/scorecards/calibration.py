"""The probabilities that a scorecard's totals stand for, from labelled cases."""

import attrs
import numpy as np

from rulelearn.base import Codes, Floats
from rulelearn.scorecards.card import Scorecard
from rulelearn.scorecards.totals import Cutoffs, RiskTable, merged

_KNOTS = 13  # of the curve of log odds against the total
_STIFFNESS = 30.0  # against a bend at a knot, in units of log likelihood
_DOUBT = 0.5  # imagined cases of the wrong class, so that no total is certain


def calibrated(
    card: Scorecard, totals: Codes, counts: Floats, case_weights: Floats | None = None
) -> Scorecard:
    """The card with `risks`, or `doubling`, that fit some cases.

    `totals` is rows by columns of points, and `counts` has each row's weight in each class.
    `case_weights` has what one observed case of each class weighs, if that is not 1. The curve is
    then fitted to the cases as observed, and its odds are shifted to the weights.
    """
    units = np.ones(len(card.classes)) if case_weights is None else case_weights
    if card.by_class:
        return attrs.evolve(card, doubling=_doubling(totals, counts / units, np.log(units)))
    toward = card.classes.index(card.toward)  # type: ignore[arg-type]
    counts, factor = counts / units, units[toward] / units[toward - 1]
    hits = counts[:, toward]
    low, high = totals.min(), totals.max()
    places = totals[:, 0] - low
    hits, cases = (np.bincount(places, one).astype(float) for one in (hits, counts.sum(axis=1)))
    risks = _smooth(hits, cases) if len(card.classes) > 1 else np.ones(len(cases))
    risks = risks * factor / (1 + risks * (factor - 1))
    listed = np.union1d(totals, [total for total in _sums(card) if low <= total <= high]).astype(
        int
    )
    table = RiskTable(*merged(listed, list(map(_rounded, risks[listed - low]))))
    return attrs.evolve(card, risks=table)


def with_cutoffs(card: Scorecard) -> Scorecard:
    """A card of two classes, with the action of least expected loss for each of its risks."""
    starts = card.risks.starts if card.risks else ()
    totals = np.array([starts[0] - 1 if starts else 0, *starts])
    actions = attrs.evolve(card, cutoffs=None).decide(totals[:, None])
    changes, codes = merged(totals, actions)
    return attrs.evolve(card, cutoffs=Cutoffs(changes, [card.actions[code] for code in codes]))


def _sums(card: Scorecard) -> set[int]:
    """The totals that some of its lines add up to. No other needs a row in the table."""
    sums = {0}
    for points in card.points[:, 0].tolist():
        sums |= {total + points for total in sums}
    return sums


def _rounded(risk: float) -> float:
    """To three digits of the smaller chance, as it is printed. The printed risk is the model."""
    smaller = min(risk, 1 - risk)
    digits = 3 if smaller >= 0.01 or not smaller else 1 - int(np.floor(np.log10(smaller)))
    return round(float(risk), min(digits, 7))


def _smooth(hits: Floats, cases: Floats) -> Floats:
    """A risk that never falls, for each total in turn.

    The log odds are a broken line that resists bending. So a small table gets a logistic curve,
    and a large one follows its counts.
    """
    from scipy.special import expit

    if len(cases) == 1:
        return (hits + _DOUBT) / (cases + 2 * _DOUBT)
    doubt = _DOUBT * cases / cases.sum()
    hits, cases = hits + doubt, cases + 2 * doubt
    knots = np.linspace(0, len(cases) - 1, min(_KNOTS, len(cases)))
    unit = np.eye(len(knots))
    basis = np.column_stack([np.interp(np.arange(len(cases)), knots, row) for row in unit])
    bends = np.diff(unit, 2, axis=0)
    penalty = _STIFFNESS * ((len(knots) - 1) / (_KNOTS - 1)) ** 3 * bends.T @ bends + 1e-9 * unit
    odds = np.zeros(len(knots))
    for _ in range(50):
        risks = expit(basis @ odds)
        slope = basis.T @ (hits - cases * risks) - penalty @ odds
        step = np.linalg.solve(basis.T * (cases * risks * (1 - risks)) @ basis + penalty, slope)
        odds += step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-6:
            break
    return _rising(expit(basis @ odds), cases + 1e-9)


def _rising(risks: Floats, weights: Floats) -> Floats:
    from sklearn.isotonic import isotonic_regression

    return (
        risks if (np.diff(risks) >= 0).all() else isotonic_regression(risks, sample_weight=weights)
    )


def _doubling(totals: Codes, counts: Floats, shifts: Floats) -> float:
    """The likeliest points to double the odds, to three digits.

    The log odds among the `counts` are those of the totals, less each class's shift.
    """
    from scipy.optimize import minimize_scalar
    from scipy.special import logsumexp

    behind = (totals - totals.max(axis=1, keepdims=True)) * np.log(2)
    cases = counts.sum(axis=1)
    counts = counts + _DOUBT * cases[:, None] / cases.sum()
    cases, seen = counts.sum(axis=1), float((counts * behind).sum())

    def loss(log_points: float) -> float:
        points = np.exp(log_points)
        return float(cases @ logsumexp(behind / points - shifts, axis=1)) - seen / points

    found = minimize_scalar(loss, bounds=(-3, 6), method="bounded", options={"xatol": 1e-3})
    return float(f"{np.exp(found.x):.3g}")
