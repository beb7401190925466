"""`points`' learner and its bias, as parts for any `Loop`."""

from typing import Any, ClassVar

import attrs
import numpy as np

from evaluators import Problem
from policies.auto.learner import VOCABULARY, valid_vocabulary
from policies.loop.guarantees import Guarantees, Trends, as_trends
from policies.loop.learning import Context, Fit
from policies.points.start import Given, given_lines
from rulelearn import Scorecard, Vocabulary
from rulelearn.base import InputError, Label, checks, plain
from rulelearn.scorecards import MOST_CONDITIONS

FIRST_LIMIT, PRICED_LIMIT = 3, 20

valid_length = checks.require(
    lambda value: checks.is_whole(value) and 1 <= value <= MOST_CONDITIONS, "1, 2 or 3"
)


@attrs.frozen(kw_only=True)
class CardBias:
    """The bias of `PointSearch`: what a scorecard is fitted to, and what it may hold.

    Parameters
    ----------
    method
        `"labels"` fits the rows' own classes. `"imitation"` blends them with a smooth model's
        probabilities, on real and simulated cases; where no such model can be fitted, it is
        `"labels"`.
    limit
        The most conditions for this round, beside those of locked lines and within `size`. None
        takes all of `size`; without a `size` it is 3, or 20 with test prices.
    thrift
        How much test prices count in the search. At 0 they are left to the consultation.
    size, min_cases, monotone, max_conditions, vocabulary, start, toward
        As for `Points`.
    or_missing
        Whether conditions may say `or missing`.

    Examples
    --------
    >>> import attrs
    >>> import pandas as pd
    >>> from policies import Points, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 40}), ["edible", "poisonous"] * 40
    >>> def also_labels(history):
    ...     if len(history) == 1:
    ...         yield attrs.evolve(history[0].bias, method="labels")
    >>> PolicyClassifier(Points(steer=also_labels)).fit(X, y).history_["method"].tolist()
    ['constant', 'imitation', 'labels']
    """

    method: str = attrs.field(default="labels", validator=checks.one_of("labels", "imitation"))
    limit: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))
    thrift: float = attrs.field(default=1.0, validator=checks.number(0))
    size: int | None = attrs.field(default=None, validator=checks.whole(0, optional=True))
    min_cases: int | None = attrs.field(default=None, validator=checks.whole(1, optional=True))
    monotone: Trends = attrs.field(default=(), converter=as_trends)
    max_conditions: int = attrs.field(default=MOST_CONDITIONS, validator=valid_length)
    vocabulary: Vocabulary = attrs.field(default=VOCABULARY, validator=valid_vocabulary)
    start: Given = attrs.field(default=(), converter=given_lines)
    toward: Label | None = attrs.field(default=None, converter=plain)
    or_missing: bool = attrs.field(default=True, validator=checks.flag)

    @property
    def guarantees(self) -> Guarantees:
        """`size`, `min_cases` and `monotone`, for whatever changes the card later."""
        return Guarantees(self.size, self.min_cases, self.monotone)


@attrs.frozen
class PointSearch:
    """`points`' learner: the lines of least cost-weighted logistic loss, in whole points.

    Its bias is a `CardBias`, and its costs are those that the loop's score implies. It does not
    build on a held card.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import CardBias, Loop, PointSearch, PolicyClassifier
    >>> from policies.loop.steering import once
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 40}), ["edible", "poisonous"] * 40
    >>> loop = Loop(learner=PointSearch(), bias=CardBias(size=4), steer=once)
    >>> PolicyClassifier(loop).fit(X, y).size_
    1
    """

    by_name: ClassVar = True  # so the loop may reorder the attributes

    def prepare(self, bias: CardBias, context: Context) -> CardBias:
        """The bias with its `limit` and `method` settled. The loop calls it on each new bias.

        Parameters
        ----------
        bias
            A bias.
        context
            The loop's `Context`.
        """
        from policies.points.terms import terms_of  # loads numba

        if not isinstance(bias, CardBias):
            raise InputError(f"PointSearch takes a CardBias, not a {type(bias).__name__}")
        if context.start:
            raise InputError(
                "PointSearch starts from the lines in its bias, as CardBias(start=...)"
            )
        terms, limit = terms_of(bias, context), bias.limit
        if limit is None:
            limit = (
                bias.size
                if bias.size is not None
                else PRICED_LIMIT
                if context.hidden
                else FIRST_LIMIT
            )
        method = bias.method if terms.table.teachable else "labels"
        return attrs.evolve(bias, method=method, limit=int(min(limit, terms.room)))

    def constant(self, bias: CardBias, context: Context, action: Label) -> Scorecard:
        """The card that the loop's rounds have to beat: no line but the locked ones.

        Parameters
        ----------
        bias
            The loop's first bias.
        context
            The loop's `Context`.
        action
            The best constant action.
        """
        from policies.points.fitting import bare_card

        return bare_card(bias, context, action)

    def __call__(
        self,
        problem: Problem,
        bias: CardBias,
        held: Any,
        rng: np.random.Generator,
        context: Context,
    ) -> Fit:
        from policies.points.fitting import fit_card

        return fit_card(bias, rng, context)
