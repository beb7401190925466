"""The difference in cost between two models on the same rows."""

from typing import Any

import attrs
import numpy as np

from evaluators.costs import CostMatrix
from evaluators.uncertainty.decisions import Decisions
from evaluators.uncertainty.intervals import mean_interval
from rulelearn.base import InputError
from rulelearn.notation.layout import figure


@attrs.frozen
class Difference:
    """One model's cost per case less another's, on the same rows. `Outcome.against` gives one.

    Parameters
    ----------
    cost
        The difference. It is negative if the first model is the cheaper.
    low, high
        Its paired 95% interval.
    changed
        The cases whose decision or bill for tests differs, or their weight.

    Examples
    --------
    >>> from evaluators import measure
    >>> y = ["ok", "bad"] * 50
    >>> difference = measure(y, y).against(measure(y, ["ok"] * 100))
    >>> difference.cost, difference.beyond_noise
    (-0.5, True)
    """

    cost: float
    low: float
    high: float
    changed: float

    @property
    def beyond_noise(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low > 0 or self.high < 0

    def as_dict(self) -> dict[str, Any]:
        """The figures as plain data, ready for `json.dumps`."""
        return attrs.asdict(self) | {"beyond_noise": self.beyond_noise}

    def __str__(self) -> str:
        if not self.changed:
            return "No case is treated differently, so these rows cannot tell the two apart."
        cost, low, high = (figure(round(n, 9)) for n in (self.cost, self.low, self.high))
        verdict = "within noise: these rows do not show which is cheaper"
        if self.beyond_noise:
            verdict = f"{'a saving' if self.cost < 0 else 'an extra cost'} beyond noise"
        return (
            f"The difference is {cost} per case (paired 95% interval {low} to {high}), "
            f"which is {verdict}."
        )


def paired(first: Decisions, second: Decisions) -> Difference:
    """The models may order their classes differently, and have different actions."""
    classes = _places(first.costs.classes, second.costs.classes)
    actions = _places(first.costs.actions, second.costs.actions)
    if not (
        np.array_equal(classes[first.labels], second.labels)
        and np.allclose(first.weights, second.weights, atol=0)
    ):
        raise InputError(
            "a paired difference needs the same rows, in the same order and with the same weights"
        )
    if not (
        _priced_alike(first.costs, second.costs) and np.allclose(first.amounts, second.amounts)
    ):
        raise InputError(
            "the two outcomes are at different error costs; evaluate both with the same costs="
        )
    counted, bills = first.weights > 0, first.spent - second.spent
    least, most = first.extremes
    other_least, other_most = (np.where(classes < 0, 0, end[classes]) for end in second.extremes)
    least = least - other_most + min(bills[counted].min(), 0)
    most = most - other_least + max(bills[counted].max(), 0)
    gaps = first.paid - second.paid
    changed = (actions[first.predictions] != second.predictions) | (bills != 0)
    cost = float(np.average(gaps, weights=first.weights))
    return Difference(
        cost, *mean_interval(first, gaps, least, most), float(first.weights @ changed)
    )


def _places(labels: tuple[Any, ...], others: tuple[Any, ...]) -> Any:
    """Where each label stands among the others, or -1."""
    places = {label: place for place, label in enumerate(others)}
    return np.array([places.get(label, -1) for label in labels])


def _priced_alike(first: CostMatrix, second: CostMatrix) -> bool:
    """For the classes and actions that both have."""
    rows, columns = _places(first.classes, second.classes), _places(first.actions, second.actions)
    ours, theirs = np.ix_(rows >= 0, columns >= 0), np.ix_(rows[rows >= 0], columns[columns >= 0])
    return (
        first.columns == second.columns
        and np.array_equal(first.fixed[ours], second.fixed[theirs])
        and all(
            np.array_equal(a[ours], b[theirs])
            for a, b in zip(first.rates, second.rates, strict=True)
        )
    )
