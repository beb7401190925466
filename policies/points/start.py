"""What a card starts from: its direction, its losses, and the lines that a user gives."""

from collections.abc import Iterable, Sequence
from typing import Any

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import cheapest, place_of, regrets
from rulelearn import InputError, Line, Rule, RuleSet, Scorecard
from rulelearn.base import Floats, Label
from rulelearn.scorecards import Cutoffs, Losses

Given = Scorecard | tuple[Line | Rule, ...]


def given_lines(given: Scorecard | RuleSet | Iterable[Any]) -> Given:
    if isinstance(given, Scorecard):
        return given
    items = getattr(given, "rules", given)
    items = tuple(items) if isinstance(items, Iterable) else (items,)
    if not all(isinstance(item, Line | Rule) for item in items):
        raise InputError("start takes a Scorecard or a list of Line objects, as read_rules gives")
    return items


def stakes_by_class(problem: Problem) -> Floats:
    """What is lost, at worst, by taking a case of each class for another."""
    return regrets(problem.matrix)[:, : len(problem.classes)].max(axis=1)


def costlier_class(problem: Problem) -> Label:
    """The class that is costlier to miss, or else the rarer."""
    return problem.classes[::-1][cheapest(-stakes_by_class(problem)[::-1])]


def losses_of(problem: Problem) -> Losses:
    """Its costs, with the mean of each amount, to four digits, for a case that lacks it."""
    costs, means = problem.costs, problem.mass @ problem.amounts / problem.mass.sum()
    return Losses(costs.fixed, costs.columns, costs.rates, [float(f"{m:.4g}") for m in means])


@attrs.frozen(eq=False)
class Start:
    """A card of the `locked` lines, whether the points of each are `learned`, and the others."""

    locked: Scorecard
    learned: tuple[bool, ...]
    guesses: tuple[Line, ...]

    @classmethod
    def of(cls, given: Given, toward: Label | None, problem: Problem) -> "Start":
        classes, actions = problem.classes, problem.actions
        toward = _direction(given, toward, problem)
        items: Sequence[Line | Rule] = given.lines if isinstance(given, Scorecard) else given
        if isinstance(given, Scorecard) and given.by_class:
            items = _by_classes(given, classes)
        blank = Scorecard([], classes, actions, toward=toward, cutoffs=Cutoffs([], actions[:1]))
        lines = blank.with_lines(_as_line(item, blank) for item in items).lines
        learned = tuple(isinstance(item, Rule) for item in items if item.locked)
        locked = blank.with_lines(line for line in lines if line.locked)
        return cls(locked, learned, tuple(line for line in lines if not line.locked))


def _direction(given: Given, toward: Label | None, problem: Problem) -> Label | None:
    classes = problem.classes
    if len(classes) > 2:
        if toward is not None:
            raise InputError(f"toward needs two classes, and this table has {len(classes)}")
        return None
    stated = (label for label in (toward, getattr(given, "toward", None)) if label is not None)
    places = {place_of(label, classes, "class for points to lead to") for label in stated}
    if len(places) > 1:
        raise InputError(f"toward is {toward!r}, but the card in start leads to the other class")
    return classes[places.pop()] if places else costlier_class(problem)


def _by_classes(card: Scorecard, classes: Sequence[Label]) -> list[Line]:
    """Its lines, with their points in the order of these classes."""
    order = [place_of(label, card.classes, "class of the card in start") for label in classes]
    return [attrs.evolve(line, points=np.array(line.points)[order]) for line in card.lines]


def _as_line(item: Line | Rule, card: Scorecard) -> Line:
    """A rule becomes a line of one point for its class."""
    if isinstance(item, Line):
        return item
    right = card.actions[: len(card.classes)]
    place = place_of(item.action, right, f"class, for the points of `{item}`")
    sign = 1 if card.classes[place] == card.toward else -1
    points = np.eye(card.width, dtype=int)[place] if card.by_class else sign
    try:
        return Line(item.conditions, points, item.locked, item.name)
    except InputError as error:
        raise InputError(f"`{item}` cannot be a line of a scorecard: {error}") from None
