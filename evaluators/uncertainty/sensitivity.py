"""How far each error's cost may move before a constant action is as cheap as the model."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from evaluators.costs import CostMatrix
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
    for true, action in np.argwhere(np.eye(*costs.fixed.shape) == 0).tolist():
        rates = zip(costs.columns, costs.rates[:, true, action].tolist(), strict=True)
        parts: dict[str | None, float] = {column: rate for column, rate in rates if rate}
        if costs.fixed[true, action] or not parts:
            parts[None] = float(costs.fixed[true, action])
        for column, now in parts.items():
            if column not in volumes:
                continue
            of_class = volumes[column][true]
            slopes = np.full(len(margins), -of_class[action])
            slopes[action] = np.delete(of_class, action).sum()
            low, high = _positive_range(margins, slopes)
            yield {
                "true": costs.classes[true],
                "predicted": costs.actions[action],
                "per": column,
                "cost": now,
                "exists": low < high,
                "low": now + low if low < high else np.nan,
                "high": now + high if low < high else np.nan,
            }


def _positive_range(margins: Floats, slopes: Floats) -> tuple[float, float]:
    """The steps for which every margin + slope x step is above 0."""
    if (margins[slopes == 0] <= 0).any():
        return 0.0, 0.0
    roots = -margins / np.where(slopes == 0, 1, slopes)
    low, high = roots[slopes > 0].max(initial=-np.inf), roots[slopes < 0].min(initial=np.inf)
    return float(low), float(high)
