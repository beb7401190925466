"""What the changes to several kinds of model have in common."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import attrs
import numpy as np

from policies.constraints.capacity.changes import Changes, Scanner
from rulelearn import Condition
from rulelearn.base import Array, Floats

_BUSIEST = 16
_PRICE_STEPS = 2.0 ** -np.arange(16)  # times the most at stake in one decision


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


def repriced(costs: Any, scan: Scanner) -> Iterator[Floats]:
    """Costs, classes by actions, with one limited action dearer or cheaper by a round amount."""
    rows, tidy = scan.rows, np.vectorize(lambda cost: float(f"{cost:.10g}"))
    for step in rows.span * np.append(_PRICE_STEPS, -_PRICE_STEPS):
        for prices in float(f"{step:.1g}") * np.eye(len(rows.limited)):
            yield tidy(costs + rows.added(prices))
