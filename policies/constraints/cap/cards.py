"""Scorecards as candidates for an error cap: the same points, read under ever safer costs."""

from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np

from evaluators import Policy, Problem
from policies.points.policy import Points
from policies.points.start import Start, losses_of
from rulelearn import Line, RuleSet, Scorecard
from rulelearn.base import Floats
from rulelearn.scorecards import Cutoffs
from rulelearn.scorecards.calibration import calibrated, with_cutoffs

_LEVELS = (0.0, *np.geomspace(2.0**-9, 2.0**12, 127))


def pinned(policy: Policy, problem: Problem) -> Policy:
    """`points`, with the meaning of its points fixed for any costs and any part of the rows."""
    if not isinstance(policy, Points):
        return policy
    blank, start = Start.of(policy.start, policy.toward, problem).locked, policy.start
    if isinstance(start, tuple) and all(isinstance(item, Line) for item in start):
        start = blank.with_lines(start)  # type: ignore[arg-type]
    return attrs.evolve(policy, toward=blank.toward, start=start)


def recut(
    card: Scorecard, problem: Problem, surcharge: Floats
) -> Iterator[tuple[Scorecard, float]]:
    """The card as it decides under each multiple of a surcharge on the capped errors.

    With test prices it keeps the surcharge in its losses, which tell what a test is worth.
    """
    if not card.calibrated:
        return
    own, buys = losses_of(problem), problem.tariff.for_sale.any()
    totals, seen = card.totals(problem.cases), set()
    for level in _LEVELS:
        added = np.vectorize(lambda amount: float(f"{amount:.3g}"))(level * surcharge)
        losses = attrs.evolve(own, fixed=np.array(own.fixed) + added)
        variant = attrs.evolve(card, cutoffs=None, losses=losses)
        if card.cutoffs and not card.by_class:
            variant = attrs.evolve(with_cutoffs(variant), losses=losses if buys else own)
        decided = variant.decide(totals, problem.amounts if variant.amounts else None).tobytes()
        if decided not in seen:
            seen.add(decided)
            yield variant, level


def reordered(card: Scorecard, problem: Problem) -> Scorecard:
    """The same card, with its classes and actions in the problem's order."""
    classes = list(map(card.classes.index, problem.classes))
    actions, changes = list(map(card.actions.index, problem.actions)), dict[str, Any]()
    if card.by_class:
        changes["lines"] = [attrs.evolve(x, points=np.array(x.points)[classes]) for x in card.lines]
    if losses := card.losses:
        fixed, *rates = (
            np.array(t)[np.ix_(classes, actions)] for t in (losses.fixed, *losses.rates)
        )
        changes["losses"] = attrs.evolve(losses, fixed=fixed, rates=rates)
    cells = [
        attrs.evolve(
            cell,
            counts=[cell.counts[n] for n in classes],
            case_weights=[cell.case_weights[n] for n in classes] if cell.case_weights else (),
        )
        for cell in card.cells
    ]
    return attrs.evolve(
        card, classes=problem.classes, actions=problem.actions, cells=cells, **changes
    )


def constant_card(rules: RuleSet, like: Scorecard, problem: Problem) -> Scorecard:
    """A card without lines, which takes the default action of some rules."""
    cutoffs = Cutoffs([], [rules.default])
    card = Scorecard([], problem.classes, problem.actions, toward=like.toward, cutoffs=cutoffs)
    totals = np.zeros((1, card.width), dtype=int)
    return calibrated(card, totals, problem.totals[None], problem.case_weights)
