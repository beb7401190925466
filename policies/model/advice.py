"""What a consultation says of a case."""

import attrs

from rulelearn import released
from rulelearn.base import Label


@attrs.frozen
class Alternative:
    """A test that is on sale now, as listed in `Advice.alternatives`.

    Parameters
    ----------
    test
        The attribute's name.
    price
        Its price now, after any discount earned.
    saving
        The fall in risk to expect of this test alone, at least 0. None if the model has no
        probabilities, or the amount of a per-row cost is unknown.
    affordable
        Whether the budget covers it.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier("cs-bayes", Costs(tests={"odor": 0.1})).fit(X, y)
    >>> [option] = model.consultation().advice.alternatives
    >>> option.test, option.price, round(option.saving, 2)
    ('odor', 0.1, 0.42)
    """

    test: str
    price: float
    saving: float | None
    affordable: bool


@released.with_later_fields
@attrs.frozen(kw_only=True)
class Advice:
    """Where a case stands: the decision now, and the tests to order next.

    Parameters
    ----------
    prediction
        The action to take if nothing more is learned.
    risk
        The expected cost of taking it. None if the model cannot tell.
    probabilities
        Each class's chance, allowing for all that is unknown, if the model has probabilities.
    rule
        The rule that decides the case, if the model has rules, and None while tests are ordered.
        From a scorecard, its total.
    order
        The tests to run next. It is empty when the model stops.
    price
        What that order costs.
    final
        Whether no order will follow this one.
    stop_reason
        Why the order is empty.
    alternatives
        The tests on sale, the most worthwhile first.
    unpriced
        Gaps that would help, or may lower the order's price, but are not for sale.
    tests
        The tests paid for so far.
    spent
        What they cost.
    left
        The rest of the budget, or None without one.
    cheaper
        An action with less risk than `prediction`, when rules or points leave the case open.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs
    >>> from policies import PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier("cs-bayes", Costs(tests={"odor": 0.1})).fit(X, y)
    >>> advice = model.consultation().advice
    >>> advice.risk, advice.order, advice.price
    (0.5, ('odor',), 0.1)
    """

    prediction: Label
    risk: float | None
    probabilities: dict[Label, float] | None
    rule: str | None
    order: tuple[str, ...]
    price: float
    final: bool
    stop_reason: str | None
    alternatives: tuple[Alternative, ...]
    unpriced: tuple[str, ...]
    tests: tuple[str, ...]
    spent: float
    left: float | None
    cheaper: Label | None = None
