"""Exact binomial bounds on an error rate, and the certificate that records them."""

import math
from bisect import bisect_left
from typing import Any

import attrs
import numpy as np
from scipy.special import betaincinv

from evaluators.bounds.digest import rules_digest
from evaluators.bounds.terms import CapTerms
from rulelearn import released
from rulelearn.base import Codes, Label, checks, quoted
from rulelearn.base.percents import percent
from rulelearn.data.splitting import Splitting

MET, NOT_MET, TOO_FEW = "met", "not met", "too few cases"
MOST_HELD_OUT = 0.9  # of the rows; the rest must be left to learn from


def upper_bound(errors: float, cases: float, confidence: float) -> float:
    """Clopper and Pearson's one-sided limit: any higher rate makes so few errors too unlikely.

    >>> round(upper_bound(0, 299, 0.95), 5)
    0.00997
    """
    return 1.0 if errors >= cases else float(betaincinv(errors + 1, cases - errors, confidence))


def cases_needed(rate: float, confidence: float, errors: float = 0) -> int:
    """The fewest cases in which that many errors still bound the rate by `rate`.

    >>> cases_needed(0.05, 0.95), cases_needed(0.01, 0.95), cases_needed(0.01, 0.95, errors=1)
    (59, 299, 473)
    """
    return bisect_left(range(2**62), True, key=lambda n: upper_bound(errors, n, confidence) <= rate)


def independent_cases(sizes: Codes, confidence: float) -> float:
    """How many independent cases some groups are worth, if a group's cases may all err together.

    It is the number that gives the same bound when no error is seen. Errors hide best in the
    largest groups: the worst case is that a group of m cases is wrong with chance 1 - level / m.

    >>> independent_cases(np.array([5] * 60), 0.95)
    60.0
    >>> round(independent_cases(np.array([100] + [1] * 900), 0.95))
    30
    """
    sizes = np.sort(sizes[sizes > 0])[::-1]
    if not len(sizes):
        return 0.0
    risk = math.log1p(-confidence)
    levels = np.exp((risk + np.cumsum(np.log(sizes))) / np.arange(1, len(sizes) + 1))
    hidden = np.maximum(sizes - levels[sizes > levels][-1], 0).sum() / sizes.sum()
    return round(risk / math.log1p(-hidden), 3)


@released.with_later_fields
@attrs.frozen
class Bound:
    """The held-out evidence on one error cap.

    Parameters
    ----------
    true, predicted
        The error that is capped.
    max_rate
        The cap.
    cases
        The held-out cases that the rate is a share of. If nothing was tested, those of the whole
        table.
    errors
        How many of them had the error. None if nothing was tested.
    bound
        The upper confidence limit of the rate. None if nothing was tested.
    needed
        The fewest held-out cases that would certify the cap with as many errors. With groups,
        they are independent cases, as `independent` is.
    groups, independent
        With groups, how many the cases are in, and how many independent cases that is worth. The
        limit is that of the same error rate among so many.

    Examples
    --------
    >>> Bound("fraud", "pay", 0.01, cases=299, errors=0, bound=0.00997, needed=299).holds
    True
    """

    true: Label
    predicted: Label
    max_rate: float
    cases: int
    errors: int | None
    bound: float | None
    needed: int
    groups: int | None = attrs.field(default=None, metadata=released.OPTIONAL)
    independent: float | None = attrs.field(default=None, metadata=released.OPTIONAL)

    @property
    def evidence(self) -> float:
        """The cases, or with groups the independent cases that they are worth."""
        return self.cases if self.independent is None else self.independent

    @property
    def holds(self) -> bool:
        """Whether the limit is within the cap."""
        return self.bound is not None and self.bound <= self.max_rate

    @property
    def needed_in_table(self) -> int:
        """`needed`, plus the fewest cases that must be left to learn from."""
        return math.ceil(self.needed / MOST_HELD_OUT)


@released.with_later_fields
@attrs.frozen
class Certificate:
    """Whether caps on errors were certified. It is a classifier's `certificate_`.

    Parameters
    ----------
    status
        `"met"`, `"not met"` or `"too few cases"`. Only `"met"` claims anything.
    confidence
        The confidence at which all the caps hold together.
    rate_of
        Whether rates are shares of the true `"class"` or of `"all"` cases.
    bounds
        The evidence on each cap. With `"not met"`, it is that of the candidate that failed.
    fallback
        The action that an uncertified model always takes, if one can make no capped error.
    digest
        A fingerprint of the model that was tested.
    terms
        With test prices, the terms of the consultation that was tested; otherwise None.
    held_out
        With groups or times, the number of `groups` that were held out, and their `first` and
        `last` time; otherwise None.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 200}), ["edible", "poisonous"] * 200
    >>> model = PolicyClassifier("cs-tree", max_rate={("poisonous", "edible"): 0.05}).fit(X, y)
    >>> model.certificate_.status, model.certificate_.bounds[0].errors
    ('met', 0)
    """

    status: str = attrs.field(validator=checks.one_of(MET, NOT_MET, TOO_FEW))
    confidence: float = attrs.field(validator=checks.number(0, 1))
    rate_of: str = attrs.field(validator=checks.one_of("class", "all"))
    bounds: tuple[Bound, ...] = attrs.field(converter=checks.as_tuple)
    fallback: Label | None
    digest: str = attrs.field(repr=False)
    terms: CapTerms | None = attrs.field(default=None, metadata=released.OPTIONAL)
    held_out: Splitting | None = attrs.field(default=None, metadata=released.OPTIONAL)

    def __attrs_post_init__(self) -> None:
        if self.met and not (self.bounds and all(bound.holds for bound in self.bounds)):
            raise ValueError("a certificate says that its caps are met, but its bounds do not")

    @property
    def met(self) -> bool:
        """Whether the caps were certified."""
        return self.status == MET

    @property
    def max_rate(self) -> dict[tuple[Label, Label], float]:
        """The caps, as `{(true, predicted): rate}`."""
        return {(bound.true, bound.predicted): bound.max_rate for bound in self.bounds}

    def covers(self, model: object) -> bool:
        """Whether a model is the very one that was tested.

        Parameters
        ----------
        model
            Any model.
        """
        return rules_digest(model, buys=self.terms is not None) == self.digest

    def as_dict(self) -> dict[str, Any]:
        """The certificate as plain data, ready for `json.dumps`."""
        bounds = [{**attrs.asdict(b), "needed_in_table": b.needed_in_table} for b in self.bounds]
        terms = self.terms and self.terms.as_dict()
        return {**attrs.asdict(self), "terms": terms, "met": self.met, "bounds": bounds}

    def __str__(self) -> str:
        lines = [f"Error cap: {self.status}, at {percent(self.confidence)} confidence."]
        cap = "capped at" if self.met else "not certified as capped at"
        for bound in self.bounds:
            cases = "cases" if self.rate_of == "all" else f"true {quoted(bound.true)} cases"
            lines.append(
                f"  Predicting {quoted(bound.predicted)} for a true {quoted(bound.true)}: {cap} "
                f"{percent(bound.max_rate)} of all {cases}."
            )
            lines += [f"    {line}" for line in self._evidence(bound, cases)]
        lines += [f"  {line}" for line in self._scope()]
        if self.terms and self.status != TOO_FEW:
            scope = "It holds only on" if self.met else "It was tested on"
            lines.append(f"  The cap is on the whole consultation. {scope} these terms:")
            lines += [f"    {line}" for line in str(self.terms).split("\n")]
        if not self.met and self.fallback is None:
            subject = "This model is" if self.terms else "These rules are"
            lines.append(f"{subject} not certified, and may break a cap.")
        elif not self.met:
            subject = "model is" if self.terms else "rules are"
            lines.append(
                f"No useful {subject} certified. The model always predicts {quoted(self.fallback)}"
                ", which avoids the error only by deciding nothing."
            )
        return "\n".join(lines)

    def _scope(self) -> list[str]:
        """What was held out, and so what the cap is about."""
        held, lines = self.held_out, []
        if held and held.groups is not None:
            lines.append(f"{held.groups:,} {held.group_noun} were held out, and none learned from.")
            lines += ["The cap is on the cases of new groups like them."] * self.met
        if held and held.first is not None:
            lines.append(f"The latest rows were held out: {held.time_noun} {held.period}.")
            lines += ["The cap holds only while new cases are like that period's."] * self.met
        return lines

    def _evidence(self, bound: Bound, cases: str) -> list[str]:
        such, worth = "such cases", ""
        if bound.groups is not None:
            such = "independent cases"
            worth = f"{bound.groups:,} groups, and so count as {int(bound.evidence):,} {such}"
        has = f"The table has {bound.cases:,} {cases}" + f", which are in {worth}" * bool(worth)
        if self.status == TOO_FEW and bound.evidence >= bound.needed_in_table:
            return [f"{has}, which is enough for this cap."]
        if self.status == TOO_FEW:
            return [
                f"{has}. It needs at least "
                f"{bound.needed_in_table:,}: {bound.needed:,} to test on, and more to learn from."
            ]
        if bound.bound is None:
            kind, bill = ("model", ", with its tests,") if self.terms else ("rule list", "")
            return [f"No {kind} was found that{bill} costs less than never predicting it."]
        tested = "This model" if self.terms else "These rules"
        lines = [
            f"{tested if self.met else 'The candidate that failed'} erred on "
            f"{bound.errors:,} of {bound.cases:,} held-out {cases}: upper bound {bound.bound:.3%}."
        ]
        lines += [f"Those are in {worth}."] * bool(worth)
        if not bound.holds:
            lines.append(f"With as many errors, the cap would need {bound.needed:,} {such}.")
        return lines
