"""The table by which a scorecard turns class probabilities into an action."""

from typing import Any

import attrs
import numpy as np

from rulelearn import released
from rulelearn.base import Codes, Floats, InputError, checks
from rulelearn.data import Cases

TIE = 1e-9  # of the sum of the sizes of a case's expected losses

Table = tuple[tuple[float, ...], ...]


def _nested(values: Any) -> Any:
    return tuple(map(_nested, values)) if np.ndim(values) else float(values)


@attrs.frozen
class Losses:
    """What each action loses on each class: `fixed`, plus `rates` times a case's own amounts.

    Parameters
    ----------
    fixed
        Classes by actions.
    columns
        The columns that hold the amounts.
    rates
        For each of those columns, classes by actions: the loss for each unit.
    typical
        For each of those columns, the amount that stands in for a gap.
    shadow_prices
        For each action, the part of `fixed` that is no real cost, but keeps to a capacity.

    Examples
    --------
    >>> import numpy as np
    >>> from rulelearn.scorecards import Losses
    >>> Losses([[0, 1], [5, 0]]).expected(np.array([[0.75, 0.25]])).tolist()
    [[1.25, 0.75]]
    """

    fixed: Table = attrs.field(converter=_nested)
    columns: tuple[str, ...] = attrs.field(default=(), converter=checks.as_tuple)
    rates: tuple[Table, ...] = attrs.field(default=(), converter=_nested)
    typical: tuple[float, ...] = attrs.field(default=(), converter=_nested)
    shadow_prices: tuple[float, ...] = attrs.field(
        default=(), converter=_nested, metadata=released.OPTIONAL
    )

    def __attrs_post_init__(self) -> None:
        shapes = {np.shape(table) for table in (self.fixed, *self.rates)}
        if len(shapes) > 1 or not len(self.columns) == len(self.rates) == len(self.typical):
            raise InputError("each column of losses needs a typical amount and a table of rates")
        if not all(np.isfinite(part).all() for part in (self.fixed, self.rates, self.typical)):
            raise InputError("losses and typical amounts must be finite numbers")
        if self.shadow_prices and np.shape(self.shadow_prices) != np.shape(self.fixed)[1:]:
            raise InputError("shadow prices must be one for each action")

    @property
    def flat(self) -> bool:
        """Whether the likeliest class is always the best action, as when all errors cost alike."""
        fixed = np.array(self.fixed)
        if self.columns or fixed.shape[0] != fixed.shape[1]:
            return False
        errors = (fixed - fixed.diagonal()[:, None])[~np.eye(len(fixed), dtype=bool)]
        return bool(np.allclose(errors, errors.max(initial=0), TIE, 0) and (errors > 0).all())

    def amounts(self, cases: Cases) -> Floats:
        """Cases by `columns`, with the typical amount for a gap.

        Parameters
        ----------
        cases
            The encoded cases.
        """
        own = np.reshape(list(map(cases.amount, self.columns)), (len(self.columns), len(cases))).T
        return np.where(np.isfinite(own), own, self.typical)

    def expected(self, proba: Floats, amounts: Floats | None = None) -> Floats:
        """Cases by actions: the expected loss.

        Parameters
        ----------
        proba
            Cases by classes.
        amounts
            Cases by `columns`. It defaults to the typical amounts.
        """
        amounts = np.array([self.typical]) if amounts is None else amounts
        expected = proba @ np.array(self.fixed)
        for rates, amount in zip(self.rates, amounts.T, strict=True):
            expected += (proba @ np.array(rates)) * amount[:, None]
        return expected


def least(expected: Floats) -> Codes:
    """For each case, the first action whose expected loss is within `TIE` of the least."""
    slack = TIE * np.abs(expected).sum(axis=1, keepdims=True)
    return (expected <= expected.min(axis=1, keepdims=True) + slack).argmax(axis=1)
