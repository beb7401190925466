"""A scorecard from what a person wrote, with what its text leaves out filled in."""

from collections import Counter
from typing import Any

import attrs
import numpy as np

from evaluators import Problem
from evaluators.costs import CostMatrix
from policies.points.start import losses_of
from rulelearn import InputError, Scorecard
from rulelearn.base import Label, quoted, warn
from rulelearn.notation.cards.parser import WrittenCard, reach_of
from rulelearn.scorecards import Cutoffs, Losses
from rulelearn.scorecards.calibration import calibrated, with_cutoffs


def direction(
    written: WrittenCard, matrix: CostMatrix, old: Scorecard | None = None
) -> Label | None:
    """The class that more points lead to: as written, or as before, or as the cut-offs show."""
    if len(matrix.classes) != 2:
        return None
    known = (written.toward, old.toward if old else None, _shown(written.cutoffs, matrix))
    return next((label for label in known if label is not None), None)


def completed(
    written: WrittenCard,
    matrix: CostMatrix,
    source: str,
    problem: Problem | None,
    old: Scorecard | None = None,
    losses: Losses | None = None,
) -> Scorecard:
    """The card that takes the place of `old`. `problem` has labelled rows, if any were given."""
    card = _draft(written, matrix, old, source)
    losses = losses or _own_losses(matrix, problem)
    if written.highest_wins and not (losses and losses.flat):
        losses = None
    weighed = not (
        written.cutoffs or written.highest_wins or (card.by_class and losses and losses.flat)
    )
    if old and _scoring(card) != _scoring(old) and card.calibrated and _risks(card) == _risks(old):
        if weighed:
            stated = "`Odds double` line" if card.by_class else "Risk lines"
            warn(
                f"{source}: the points have changed, but not the risks, which decide the action. "
                f"They are kept as written; to measure them again, delete the {stated} and give "
                "labelled rows"
            )
        else:
            card = attrs.evolve(card, risks=None, doubling=None)
    if problem and not card.calibrated:
        counts = np.eye(len(card.classes))[problem.labels] * problem.mass[:, None]
        card = calibrated(card, card.totals(problem.cases), counts, problem.case_weights)
    if weighed and not (card.calibrated and losses):
        raise InputError(f"{source}: {_lack(card, matrix)}")
    card = attrs.evolve(card, cutoffs=written.cutoffs, losses=losses)
    if weighed and not (card.by_class or card.amounts):
        card = with_cutoffs(card)
    if old and (
        card == old or (not old.losses and not weighed and attrs.evolve(card, losses=None) == old)
    ):
        return old
    _warn_of_lost_actions(card, source)
    if (
        old
        and old.cells
        and [x.conditions for x in card.lines] == [x.conditions for x in old.lines]
    ):
        return attrs.evolve(card, cells=old.cells, patterns=old.patterns)
    if problem is None:
        return card
    return card.counted(problem.cases, problem.labels, problem.weights, problem.case_weights)


def _draft(
    written: WrittenCard, matrix: CostMatrix, old: Scorecard | None, source: str
) -> Scorecard:
    """The lines and risks, under cut-offs that only hold the place."""
    toward, shown = direction(written, matrix, old), _shown(written.cutoffs, matrix)
    if toward is None and len(matrix.classes) == 2 and (written.lines or written.risks):
        raise InputError(
            f"{source}: nothing says which class more points lead to; "
            f"add a line like `More points lead to {quoted(matrix.classes[1])}`"
        )
    if shown is not None and shown != toward:
        warn(
            f"{source}: more points lead to {toward!r}, but the cut-offs say {shown!r}; "
            f"if they are right, write `More points lead to {quoted(shown)}`"
        )
    return Scorecard(
        written.lines,
        matrix.classes,
        matrix.actions,
        toward=toward,
        cutoffs=Cutoffs([], matrix.actions[:1]),
        risks=written.risks,
        doubling=written.doubling,
    )


def _warn_of_lost_actions(card: Scorecard, source: str) -> None:
    """Deleting lines can leave a cut-off that no total reaches."""
    if card.cutoffs is None or card.by_class:
        return
    least, most = reach_of(card.lines)
    first, last = card.cutoffs.places(np.array([least, most]))
    actions = card.cutoffs.actions
    if lost := [one for one in dict.fromkeys(actions) if one not in actions[first : last + 1]]:
        warn(
            f"{source}: every total is from {least} to {most}, so no case gets "
            f"{' or '.join(map(repr, lost))}; move the cut-offs"
        )


def _shown(cutoffs: Cutoffs | None, matrix: CostMatrix) -> Label | None:
    """The class whose right action has the highest totals, or whose rival's has the lowest."""
    if cutoffs is None or cutoffs.actions[0] == cutoffs.actions[-1] or len(matrix.classes) != 2:
        return None
    low, high = (matrix.actions.index(cutoffs.actions[end]) for end in (0, -1))
    return matrix.classes[high] if high < 2 else matrix.classes[1 - low] if low < 2 else None


def _own_losses(matrix: CostMatrix, problem: Problem | None) -> Losses | None:
    """The model's costs. Per-row costs need rows, for the typical amounts."""
    if not matrix.columns:
        return Losses(matrix.fixed)
    return None if problem is None else losses_of(problem)


def _scoring(card: Scorecard) -> Any:
    """All that gives a total its meaning: not the names, locks or order of the lines."""
    lines = Counter((frozenset(x.conditions), x.points) for x in card.lines if any(x.points))
    return lines, card.toward


def _risks(card: Scorecard) -> Any:
    return card.risks, card.doubling


def _lack(card: Scorecard, matrix: CostMatrix) -> str:
    first, last = quoted(matrix.actions[0]), quoted(matrix.actions[len(matrix.classes) - 1])
    example = (
        "The highest total wins" if card.by_class else f"Total 6 or more: {last}. Under 6: {first}."
    )
    need = "nothing says what a total means"
    if card.calibrated:
        need = f"a cost is per {matrix.columns[0]!r}, and a gap there needs a typical amount"
    return f"{need}; add a line like `{example}`, or give labelled rows, as with_rules(text, X, y)"
