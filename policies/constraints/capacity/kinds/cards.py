"""Changes to a scorecard."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import attrs
import numpy as np

from evaluators import Problem
from policies.constraints.capacity.changes import Changes, Scanner
from policies.constraints.capacity.kinds.shared import Shape, of_parts, replaced, repriced
from policies.points.start import losses_of
from rulelearn import Condition, Line, Scorecard
from rulelearn.base import Codes, Floats, Label
from rulelearn.scorecards import MOST_CONDITIONS, MOST_POINTS, Cutoffs
from rulelearn.scorecards.totals import merged

_CUTOFF_STEP = 3


def of_card(card: Scorecard, scan: Scanner, shape: Shape) -> Iterator[Changes]:
    """Without cut-offs, the price in its losses moves. Its lines then stay, if it has a table of
    risks that they would outdate.
    """
    totals, longest = card.totals(scan.cases), min(shape.conditions, MOST_CONDITIONS)
    if card.cutoffs or card.by_class:
        yield from of_parts(card.lines, card.with_lines, scan, longest)
    if card.cutoffs:
        for other in _other_cutoffs(card.cutoffs, card.actions):
            if _in_order(moved := attrs.evolve(card, cutoffs=other), other, scan.rows.problem):
                yield scan.whole(moved, actions=moved.decide(totals))
        yield from () if card.by_class else _of_points(card, totals, scan)
    elif card.calibrated:
        losses = card.losses or losses_of(scan.rows.problem)
        amounts = losses.amounts(scan.cases) if losses.columns else None
        for fixed in repriced(losses.fixed, losses.expected(card.chances(totals), amounts), scan):
            priced = attrs.evolve(card, losses=attrs.evolve(losses, fixed=fixed))
            yield scan.whole(priced, actions=priced.decide(totals, amounts))


def dearer(card: Scorecard, extra: Floats) -> Scorecard:
    """With something added to each action's losses."""
    if card.losses is None:
        return card
    return attrs.evolve(card, losses=attrs.evolve(card.losses, fixed=extra + card.losses.fixed))


def with_shadow_prices(model: Any, problem: Problem) -> Any:
    """A scorecard is told how far its losses exceed the problem's costs, so that it can say so."""
    if not (isinstance(model, Scorecard) and model.losses):
        return model
    prices = [float(f"{n:.9g}") for n in (model.losses.fixed - problem.costs.fixed)[0].round(12)]
    losses = attrs.evolve(model.losses, shadow_prices=prices if any(prices) else ())
    return attrs.evolve(model, losses=losses)


def _of_points(card: Scorecard, totals: Codes, scan: Scanner) -> Iterator[Changes]:
    """A point more or less, for a line or for a new condition."""
    for step in (-1, 1):
        yield from scan.added(card.decide(totals + step), scan.now, partial(_with_line, card, step))
        for place, line in enumerate(card.lines):
            if not line.locked and 0 < abs(points := line.points[0] + step) <= MOST_POINTS:
                other = attrs.evolve(line, points=points)
                yield scan.whole(card.with_lines(replaced(card.lines, place, other)))


def _with_line(card: Scorecard, points: int, test: Condition) -> Scorecard:
    return card.with_lines([*card.lines, Line([test], points)])


def _other_cutoffs(cutoffs: Cutoffs, actions: Sequence[Label]) -> Iterator[Cutoffs]:
    """With another action for a whole range, or for up to three totals on one side of a start."""
    starts, own = cutoffs.starts or (0,), np.array(cutoffs.actions, dtype=object)
    totals = np.arange(starts[0] - _CUTOFF_STEP - 1, starts[-1] + _CUTOFF_STEP + 1)
    places = cutoffs.places(totals)
    spans = [places == place for place in range(len(own))]
    for start, step in product(cutoffs.starts, range(1, _CUTOFF_STEP + 1)):
        spans += [(low <= totals) & (totals < low + step) for low in (start - step, start)]
    found = (np.where(span, np.array(a, object), own[places]) for span in spans for a in actions)
    return iter(dict.fromkeys(Cutoffs(*merged(totals, one)) for one in found))


def _in_order(card: Scorecard, cutoffs: Cutoffs, problem: Problem) -> bool:
    """Whether each higher range's action suits the class that more points lead to better."""
    if not cutoffs.starts:
        return True
    costs = problem.matrix[:, list(map(card.actions.index, cutoffs.actions))]
    leaning = costs.mean(axis=0) - costs[card.classes.index(card.toward)]  # type: ignore[arg-type]
    return bool((np.diff(leaning) > 0).all())
