"""From the lines that the search found to a card in the user's terms."""

import attrs
import numpy as np

from evaluators import Problem
from policies.auto.search.boxes import Box
from policies.auto.search.features import FIRST, GAP, OTHER
from policies.auto.table import Table
from policies.points.evidence import Evidence, emphasis
from policies.points.search.lines import Lines
from policies.points.search.rounding import Bounds, whole_points
from policies.points.terms import Terms
from rulelearn import Line, Scorecard
from rulelearn.base import Floats
from rulelearn.scorecards.calibration import calibrated, with_cutoffs

_NEARLY_ALL = 0.8


def written(terms: Terms, table: Table, evidence: Evidence, found: Lines) -> Scorecard:
    """The locked lines, and then the others from the most points down."""
    start, space = terms.start, table.settings.space
    bounds = Bounds.of(found.signs, len(found.fit.weights))
    for place, (line, learned) in enumerate(zip(start.locked.lines, start.learned, strict=True), 1):
        own = np.array(line.points)
        bounds.low[:, place] = np.where(learned & (own < 0), bounds.low[:, place], own)
        bounds.high[:, place] = np.where(learned & (own > 0), bounds.high[:, place], own)
    first, *points = whole_points(found.fit, bounds, np.log(emphasis(table.problem))).T
    locked = [
        attrs.evolve(one, points=own) for one, own in zip(start.locked.lines, points, strict=False)
    ]
    names = {space.box(guess.conditions): guess.name for guess in start.guesses}
    lines = []
    for box, own in zip(found.boxes, points[len(locked) :], strict=True):
        if own.any():
            name = names.get(box)
            if len(own) == 1 and not name and (other := _plainer(box, own[0], table)):
                box, own = other, -own
            lines.append(Line(space.conditions(box), own, name=name))
    lines.sort(key=lambda line: (int(np.argmax(line.points)), -max(line.points)))
    lines = [*[Line([], first)] * bool(first.any()), *locked, *lines]
    return measured(terms.blank.with_lines(lines), terms, table.problem, evidence.real)


def _plainer(box: Box, points: int, table: Table) -> Box | None:
    """The opposite of a lone condition, if the card may have it and it makes a better reason.

    Points against a case are plainer than a credit that it missed, unless nearly all get them.
    """
    (place, mask), space, sample = box[0], table.settings.space, table.sample
    feature, column = space.feature_set.features[place], sample.columns[place]
    other = ((1 << feature.size) - (1 << FIRST)) & ~mask
    if len(box) > 1 or not other or mask in feature.named or (column == OTHER).any():
        return None
    if (column == GAP).any() and not mask >> GAP & 1:
        other |= 1 << GAP
    opposite = ((place, other),)
    cases = sample.cases @ (np.uint64(other) >> column.astype(np.uint64) & np.uint64(1))
    share = cases / sample.cases.sum()
    if (points < 0) != ((share if points < 0 else 1 - share) <= _NEARLY_ALL):
        return None
    allowed = space.feature_set.or_missing or not other >> GAP & 1
    (size, reading), (_, other_reading) = space.measures(box), space.measures(opposite)
    plain = size == 1 and other_reading <= reading
    return opposite if allowed and plain and cases >= max(table.settings.least, 1e-9) else None


def measured(card: Scorecard, terms: Terms, problem: Problem, counts: Floats) -> Scorecard:
    """With the risks that these cases show, and the decisions that follow from the costs."""
    card = calibrated(card, card.totals(problem.cases), counts, problem.case_weights)
    return (
        attrs.evolve(card, cutoffs=None) if card.by_class or terms.own_costs else with_cutoffs(card)
    )
