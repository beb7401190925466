"""What a gap scores, in columns where the training rows say too little."""

import math
from collections.abc import Collection, Iterable

import attrs
import numpy as np

from evaluators import Problem
from policies.auto.table import Table
from policies.loop.revisions.blanking.rows import HANDFUL
from policies.points.evidence import Evidence
from policies.points.start import costlier_class, stakes_by_class
from policies.points.terms import Terms
from policies.points.writing import measured
from rulelearn import Line, Scorecard
from rulelearn.base import Mask
from rulelearn.rules.partition import tested
from rulelearn.scorecards import MOST_POINTS
from rulelearn.scorecards.cells import failures

_ROWS = 3_000
_SHARES = (0.3, 0.7, 1.0)  # of the priced values, hidden in a third of the rows each


def with_scored_gaps(
    card: Scorecard, terms: Terms, table: Table, evidence: Evidence, *, priced: bool
) -> Scorecard:
    """The card with `or missing` settled on columns that have under ten gaps, or are for sale.

    If one of two classes is costlier to miss, a gap scores all that it can towards that class.
    Otherwise, and for a test that may go unbought, it scores what costs least.
    """
    problem = table.problem
    cases, index = problem.cases, problem.schema.index
    gaps = {name: problem.observed @ cases.gaps(index(name)) for name in tested(card.lines)}
    for_sale = [name for name in gaps if priced and problem.tariff.for_sale[index(name)]]
    rare, lines = rarely_missing(card, problem, priced=priced), card.lines
    if safer := toward_the_costlier(card, problem, rare):
        rare, lines = [], safer
    if rare or for_sale:
        lines = _cheapest(card.with_lines(lines), table, evidence, rare, for_sale)
    if not any(gaps.values()):
        return card.with_lines(lines)
    enough = (problem.observed @ line.covers(cases) >= table.settings.least for line in lines)
    lines = tuple(
        new if ok else old for new, old, ok in zip(lines, card.lines, enough, strict=True)
    )
    if lines == card.lines:
        return card
    return measured(card.with_lines(_joined(lines)), terms, problem, evidence.real)


def rarely_missing(card: Scorecard, problem: Problem, *, priced: bool) -> list[str]:
    """The card's columns that have under ten gaps, and are not for sale."""
    places = {name: problem.schema.index(name) for name in tested(card.lines)}
    free = {name: n for name, n in places.items() if not (priced and problem.tariff.for_sale[n])}
    return [name for name, n in free.items() if problem.weigh(problem.cases.gaps(n)) < HANDFUL]


def toward_the_costlier(card: Scorecard, problem: Problem, names: list[str]) -> tuple[Line, ...]:
    """Lines on which gaps in those columns count for the costlier of two classes, if any."""
    stakes = stakes_by_class(problem)
    if len(stakes) != 2 or math.isclose(stakes[0], stakes[1]):
        return ()
    side = 1 if costlier_class(problem) == card.toward else -1
    return tuple(_flagged(line, names, line.points[0] * side > 0) for line in card.lines)


def _joined(lines: Iterable[Line]) -> list[Line]:
    """Lines that differed only in their gaps may now be the same, and are added up."""
    kept: dict[object, Line] = {}
    for line in lines:
        key: object = frozenset(line.conditions)
        if key in kept:
            points = np.add(kept[key].points, line.points)
            if line.locked or kept[key].locked or np.abs(points).max() > MOST_POINTS:
                key = object()
            else:
                line = attrs.evolve(kept[key], points=points)
        kept[key] = line
    return [line for line in kept.values() if line.locked or any(line.points)]


def _flagged(line: Line, names: Collection[str], or_missing: bool) -> Line:
    if line.locked:
        return line
    conditions = [
        attrs.evolve(test, or_missing=or_missing)
        if test.attribute in names and test.op != "is missing"
        else test
        for test in line.conditions
    ]
    return attrs.evolve(line, conditions=conditions)


def _cheapest(
    card: Scorecard, table: Table, evidence: Evidence, rare: list[str], for_sale: list[str]
) -> tuple[Line, ...]:
    """A gap starts as a typical value, and a condition changes sides while that lowers the cost.

    Each column is judged on rows in which it is blanked, along with some of those for sale.
    """
    rng, problem = np.random.default_rng(0), table.problem
    rows = rng.permutation(len(problem))[:_ROWS]
    cases, amounts = problem.cases.take(rows), problem.amounts[rows]
    losses = problem.costs.risks(evidence.real[rows], amounts)
    lines, names, index = list(card.lines), [*rare, *for_sale], problem.schema.index
    for name in names:
        typical = problem.mass[rows] @ failures(lines, name, cases) < problem.mass[rows].sum() / 2
        lines = [_flagged(line, [name], own) for line, own in zip(lines, typical, strict=True)]
    hidden: Mask = rng.random(cases.known.shape) < np.resize(_SHARES, len(rows))[:, None]
    hidden &= np.isin(problem.schema.names, for_sale)

    def cost(totals: np.ndarray) -> float:
        chosen = card.decide(totals, amounts if card.amounts else None)
        return float(losses[np.arange(len(rows)), chosen].sum())

    noise = 1e-9 * np.abs(losses).sum()
    for name in (*names, *for_sale):
        blanked = cases.hide(hidden | (np.arange(hidden.shape[1]) == index(name)))
        totals = card.with_lines(lines).totals(blanked)
        least = cost(totals)
        for place, line in enumerate(lines):
            if own := [test for test in line.conditions if test.attribute == name]:
                other = _flagged(line, [name], not own[0].or_missing)
                change = other.covers(blanked).astype(int) - line.covers(blanked)
                moved = totals + change[:, None] * card.points[place]
                if (lost := cost(moved)) < least - noise:
                    lines[place], totals, least = other, moved, lost
    return tuple(lines)
