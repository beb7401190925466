"""The lines that a user gives `points` to start from."""

from collections.abc import Iterable
from typing import Any

import attrs
import numpy as np

from evaluators import Problem
from evaluators.outcome import cheapest, place_of, regrets
from rulelearn import InputError, Line, Rule, RuleSet, Scorecard
from rulelearn.base import Floats

Given = tuple[Line | Rule, ...]


def given_lines(given: Scorecard | RuleSet | Iterable[Any]) -> Given:
    items = getattr(given, "lines", getattr(given, "rules", given))
    items = tuple(items) if isinstance(items, Iterable) else (items,)
    if not all(isinstance(item, Line | Rule) for item in items):
        raise InputError("start takes a Scorecard or a list of Line objects, as read_rules gives")
    return items


def stakes_by_class(problem: Problem) -> Floats:
    """What is lost, at worst, by taking a case of each class for another."""
    count = len(problem.classes)
    return regrets(problem.matrix)[:, :count].max(axis=1)


def leading_class(problem: Problem) -> int:
    """Of two classes, the one that more points lead to: the costlier to miss, or else the rarer."""
    return len(problem.classes) - 1 - int(cheapest(-stakes_by_class(problem)[::-1]))


def as_line(item: Line | Rule, problem: Problem, toward: int) -> Line:
    """A rule becomes a line of one point for its class."""
    if isinstance(item, Line):
        return item
    place = place_of(item.action, problem.classes, f"class, for the points of `{item}`")
    count = len(problem.classes)
    points = np.eye(count, dtype=int)[place] if count > 2 else 1 if place == toward else -1
    try:
        return Line(item.conditions, points, item.locked, item.name)
    except InputError as error:
        raise InputError(f"`{item}` cannot be a line of a scorecard: {error}") from None


@attrs.frozen(eq=False)
class Start:
    """The `locked` lines, whether each has points that are `learned`, and the others."""

    locked: tuple[Line, ...]
    learned: tuple[bool, ...]
    guesses: tuple[Line, ...]

    @classmethod
    def of(cls, given: Given, problem: Problem, toward: int) -> "Start":
        lines = [as_line(item, problem, toward) for item in given]
        locked = tuple(line for line in lines if line.locked)
        learned = tuple(isinstance(item, Rule) for item in given if item.locked)
        return cls(locked, learned, tuple(line for line in lines if not line.locked))
