"""The cost to expect of a model on new cases."""

import attrs


@attrs.frozen
class ExpectedCost:
    """The cost per case to expect on new cases, as validation on the training rows shows it.

    A fitted classifier has one as `estimate_`. With test prices, it includes the tests.

    Parameters
    ----------
    cost
        The estimate.
    low, high
        Its 95% interval.
    constant
        What the best constant action costs per case, for comparison.
    tests
        The part of `cost` that is spent on tests.

    Examples
    --------
    >>> from evaluators import ExpectedCost
    >>> print(ExpectedCost(0.25, 0.2, 0.31, constant=0.7))
    0.25 per case (95% interval 0.2 to 0.31)
    """

    cost: float
    low: float
    high: float
    constant: float
    tests: float = 0.0

    def __str__(self) -> str:
        return f"{self.cost:.4g} per case (95% interval {self.low:.4g} to {self.high:.4g})"
