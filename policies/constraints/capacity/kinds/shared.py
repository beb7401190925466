"""What the changes to several kinds of model have in common."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import attrs
import numpy as np

from policies.constraints.capacity.changes import Changes, Scanner
from rulelearn import Condition
from rulelearn.base import Array, Floats
from rulelearn.data import Attribute
from rulelearn.data.bins import cut_between, distinct

_BUSIEST = 16
_FILLS = np.array([0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 1, 1.1, 1.3])  # of the room
_PRICE = Attribute("price", "numeric")


@attrs.frozen
class Shape:
    """A policy's own limits on the rules in a list and the conditions in a rule or path, and
    whether it was told the default.
    """

    rules: float
    conditions: float
    fixed_default: bool


def replaced(items: Sequence[Any], place: int, *new: Any) -> list[Any]:
    return [*items[:place], *new, *items[place + 1 :]]


def busiest(cases: Array) -> list[int]:
    """The few parts whose conditions are worth scanning, so that a large model stays quick."""
    return sorted(n for n in np.argsort(-cases, kind="stable")[:_BUSIEST].tolist() if cases[n])


def of_parts(
    parts: Sequence[Any], rebuilt: Callable[[list[Any]], Any], scan: Scanner, longest: float
) -> Iterator[Changes]:
    """Drop a rule or a line, or drop, revise or add one of its conditions."""

    def having(place: int, at: int, *tests: Condition) -> Any:
        conditions = replaced(parts[place].conditions, at, *tests)
        return rebuilt(replaced(parts, place, attrs.evolve(parts[place], conditions=conditions)))

    free = [place for place, part in enumerate(parts) if not part.locked]
    models = [rebuilt(replaced(parts, place)) for place in free]
    fallbacks = list(map(scan.decided, models))
    scanned = busiest(np.array([scan.rows.weights @ (no != scan.now) for no in fallbacks]))
    for number, (place, without, no) in enumerate(zip(free, models, fallbacks, strict=True)):
        part, size = parts[place], len(parts[place].conditions)
        yield scan.whole(without, -size, no)
        if number not in scanned:
            continue
        for at, test in enumerate(part.conditions):
            yes = scan.decided(wider := having(place, at))
            if size > 1:
                yield scan.whole(wider, -1, yes)
            yield from scan.revised(test, yes, no, partial(having, place, at))
        if size < longest:
            yield from scan.added(scan.now, no, partial(having, place, size))


def repriced(costs: Any, risks: Floats, scan: Scanner) -> Iterator[Floats]:
    """Costs, classes by actions, with a round amount added for one limited action, so that it takes
    about its room. `risks` is rows by actions: what the model expects under those costs.
    """
    rows, tidy = scan.rows, np.vectorize(lambda cost: float(f"{cost:.10g}"))
    for action, room, own in zip(rows.limited, rows.room, np.eye(len(rows.limited)), strict=True):
        gains = np.delete(risks, action, axis=1).min(axis=1) - risks[:, action]
        savings, mass = distinct(np.round(gains / rows.span, 9) * rows.span, rows.weights)
        above = mass[::-1].cumsum()[::-1] - mass  # the share that would save more than each
        edges = np.append(savings, savings[-1] + rows.span / 100)
        for place in np.unique(np.searchsorted(-above, -room * _FILLS).clip(max=len(savings) - 1)):
            low, high = edges[place : place + 2]
            price = cut_between(_PRICE, low + (high - low) / 8, high - (high - low) / 8)
            yield tidy(costs + rows.added(price * own))
