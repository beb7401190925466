"""How far each error's cost may move before a constant action is as cheap as the model."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from evaluators.costs import CostMatrix
from evaluators.costs.errors import ANY
from rulelearn.base import Floats

_NOISE = 1e-12  # of the sums compared


def cost_ranges(
    costs: CostMatrix, total: float, constants: Floats, volumes: dict[str | None, Floats]
) -> Iterator[dict[str, Any]]:
    """For each error, the open range of its cost in which `total` is below all the `constants`.

    `volumes` are classes by actions: what the model's cases of each kind add to its total for each
    unit of cost. Under None they are the cases, and under a column's name the sum of its amounts.
    """
    margins = constants - total
    margins[np.abs(margins) <= _NOISE * (np.abs(constants) + abs(total))] = 0
    margins[list(costs.limited)] = math.inf
    nearest = [np.delete(margins, n).min(initial=math.inf) for n in range(len(margins))]
    wholes = {column: cells.sum(axis=1) for column, cells in volumes.items()}
    for true, action, column, now in _prices(costs):
        if column not in volumes:
            continue
        taken, whole = volumes[column][:, action], wholes[column]
        own, every = (n.sum() if true is None else n[true] for n in (taken, whole))
        # A higher cost widens the margin over always taking this action, and narrows the others.
        steps = _steps(margins[action], every - own), _steps(nearest[action], -own)
        low, high = max(step[0] for step in steps), min(step[1] for step in steps)
        yield {
            "true": ANY if true is None else costs.classes[true],
            "predicted": costs.actions[action],
            "per": column,
            "cost": now,
            "exists": low < high,
            "low": now + low if low < high else math.nan,
            "high": now + high if low < high else math.nan,
        }


def _prices(costs: CostMatrix) -> Iterator[tuple[int | None, int, str | None, float]]:
    """Each error's class, action, column and price; for a cost per amount, its fixed part too.

    An action such as review that costs the same for every class also comes with None for a class.
    """
    tables = np.array([*costs.rates, costs.fixed])
    cells: list[Any] = np.argwhere(np.eye(*costs.fixed.shape) == 0).tolist()
    if len(costs.classes) > 1:
        flat = np.flatnonzero((tables == tables[:, :1]).all(axis=(0, 1))).tolist()
        cells += [(None, action) for action in flat if action >= len(costs.classes)]
    for true, action in cells:
        prices = zip((*costs.columns, None), tables[:, true or 0, action].tolist(), strict=True)
        for column, price in [part for part in prices if part[1]] or [(None, 0.0)]:
            yield true, action, column, price


def _steps(margin: float, slope: float) -> tuple[float, float]:
    """The range of steps for which margin + slope x step is above 0."""
    if slope == 0:
        return (-math.inf, math.inf) if margin > 0 else (0.0, 0.0)
    root = float(-margin / slope)
    return (root, math.inf) if slope > 0 else (-math.inf, root)
