"""`auto`'s learner and its bias, as parts for any `Loop`."""

from typing import Any, ClassVar

import attrs
import numpy as np

from evaluators import Problem
from policies.loop.guarantees import Guarantees, Trends, as_trends
from policies.loop.learning import Context, Fit
from rulelearn import RuleSet, Vocabulary
from rulelearn.base import InputError, checks

VOCABULARY = Vocabulary(negation=True, missing=True, cuts=48)
valid_vocabulary = checks.require(
    lambda value: isinstance(value, Vocabulary) and value.cuts <= 61,
    "a Vocabulary of at most 61 cuts",
)


@attrs.frozen(kw_only=True)
class ListBias:
    """The bias of `CostSearch`: how much a condition has to save, and what a list may hold.

    Parameters
    ----------
    method
        `"labels"` fits the rows' own costs. `"imitation"` fits a smooth model's, on real and
        simulated cases; where no such model can be fitted, it is `"labels"`.
        `"direct"` is for a table too small to validate on: one search, at the given charge alone.
    charge
        What each condition must save, in all, over the rows. None starts well above chance gains,
        or takes `"direct"` if there are under 50 cases.
    size, min_cases, monotone, max_rules, max_conditions, vocabulary
        As for `Auto`.
    or_missing
        Whether the search may give a condition `or missing`, where the rows have gaps.

    Examples
    --------
    >>> import attrs
    >>> import pandas as pd
    >>> from policies import Auto, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 40}), ["edible", "poisonous"] * 40
    >>> def two_charges(history):
    ...     if len(history) == 1:
    ...         yield attrs.evolve(history[0].bias, charge=0.1)
    >>> PolicyClassifier(Auto(steer=two_charges)).fit(X, y).history_["charge"].tolist()[1:]
    [0.625, 0.1]
    """

    method: str = attrs.field(
        default="labels", validator=checks.one_of("labels", "imitation", "direct")
    )
    charge: float | None = attrs.field(default=None, validator=checks.number(0, optional=True))
    size: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))
    min_cases: int | None = attrs.field(default=None, validator=checks.whole(1, optional=True))
    monotone: Trends = attrs.field(default=(), converter=as_trends)
    max_rules: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))
    max_conditions: int = attrs.field(default=8, validator=checks.whole(1))
    vocabulary: Vocabulary = attrs.field(default=VOCABULARY, validator=valid_vocabulary)
    or_missing: bool = attrs.field(default=True, validator=checks.flag)

    @property
    def guarantees(self) -> Guarantees:
        """`size`, `min_cases` and `monotone`, for whatever changes the list later."""
        return Guarantees(self.size, self.min_cases, self.monotone)


@attrs.frozen
class CostSearch:
    """`auto`'s learner: local search for the list of least cost plus a charge for each condition.

    Its bias is a `ListBias`, and its costs are those that the loop's score implies. It does not
    build on held rules. Numbers are binned once, on all of the loop's rows.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import CostSearch, ListBias, Loop, PolicyClassifier
    >>> from policies.loop.steering import once
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 40}), ["edible", "poisonous"] * 40
    >>> loop = Loop(learner=CostSearch(), bias=ListBias(charge=2), steer=once)
    >>> PolicyClassifier(loop).fit(X, y).history_["conditions"].tolist()
    [1]
    """

    by_name: ClassVar = True  # so the loop may reorder the attributes

    def prepare(self, bias: ListBias, context: Context) -> ListBias:
        """The bias with its `charge` filled in. The loop calls it on each new bias.

        Parameters
        ----------
        bias
            A bias.
        context
            The loop's `Context`.
        """
        from policies.auto.table import table_of  # loads numba

        if not isinstance(bias, ListBias):
            raise InputError(f"CostSearch takes a ListBias, not a {type(bias).__name__}")
        table = table_of(bias, context)
        if bias.charge is not None:
            return bias
        if table.tiny:
            return attrs.evolve(bias, method="direct", charge=table.direct_charge)
        method = "labels" if bias.method == "imitation" and not table.teachable else bias.method
        return attrs.evolve(bias, method=method, charge=table.charges(method)[0])

    def keeps(self, rules: RuleSet, bias: ListBias, context: Context) -> bool:
        """Whether a changed list still has the bias's `size`, `min_cases` and `monotone`.

        Parameters
        ----------
        rules
            The list.
        bias
            The bias that it was learned under.
        context
            The loop's `Context`.
        """
        return bias.guarantees.breach(rules, context.whole) is None

    def __call__(
        self,
        problem: Problem,
        bias: ListBias,
        held: Any,
        rng: np.random.Generator,
        context: Context,
    ) -> Fit:
        from policies.auto.fitting import fit_list

        return fit_list(bias, rng, context)
